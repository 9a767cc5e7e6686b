import { FfsError } from '@ffs/core';
import { connectionFailure, reasonOf, statusFailure } from '../contract/failures.ts';

const BAD_KEYS = ['InvalidAccessKeyId', 'SignatureDoesNotMatch', 'ExpiredToken', 'InvalidToken'];
const WRONG_REGION = /^(Authorization(HeaderMalformed|QueryParametersError)|IllegalLocationConstraint)/;
const THROTTLED = /^(SlowDown|Throttl|TooManyRequests|RequestLimitExceeded)/;
/** Backblaze B2 calls a spent cap AccessDenied. */
export const SPENT_CAP = /cap exceeded/i;
const SPOILED_UPLOAD = ['RequestTimeout', 'BadDigest', 'IncompleteBody', 'OperationAborted'];

/** S3's own name for what went wrong, such as `NoSuchKey`. */
export function s3Code(error: unknown): string {
  return error instanceof Error ? error.name : '';
}

export function s3Status(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } } | undefined)?.$metadata?.httpStatusCode;
}

/** The region that a refusal names as the bucket's. */
export function wantedRegion(error: unknown): string | undefined {
  const { Region, $response } = error as {
    Region?: string;
    $response?: { headers?: Record<string, string> };
  };
  const isAboutRegion = [301, 307].includes(s3Status(error) ?? 0) || WRONG_REGION.test(s3Code(error));
  return isAboutRegion ? ($response?.headers?.['x-amz-bucket-region'] ?? Region) : undefined;
}

export function s3Failure(address: string, cause: unknown): FfsError {
  if (cause instanceof FfsError) return cause;
  const code = s3Code(cause);
  const status = s3Status(cause);
  if (code === 'CredentialsProviderError' || code === 'TokenProviderError') {
    const next = 'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.';
    return new FfsError('restricted', `No AWS credentials for ${address} (${reasonOf(cause)}). ${next}`, {
      cause,
    });
  }
  if (status === undefined || status < 300) return connectionFailure(address, cause);
  if (code === 'NoSuchBucket') {
    const message = `The bucket of ${address} does not exist. Check the address.`;
    return new FfsError('unreachable', message, { cause, next: 'create-store' });
  }
  if (BAD_KEYS.includes(code)) {
    return new FfsError(
      'restricted',
      `${address} refuses the AWS credentials (${code}). Check or renew them.`,
      { cause },
    );
  }
  if (code === 'InvalidObjectState') {
    const message = `${address} has moved an image to an archive storage class. Restore the images at the host, then try again.`;
    return new FfsError('restricted', message, { cause });
  }
  if (code === 'RequestTimeTooSkewed') {
    const message = `${address} refuses the request, because its clock and this device's differ.`;
    return new FfsError('restricted', message, { cause, next: 'set-clock' });
  }
  const [region, reason] = [wantedRegion(cause), reasonOf(cause)];
  if (region || status < 400) {
    const place = region ? `in the region ${JSON.stringify(region)}` : 'at another address';
    const message = `The host of ${address} says that the bucket is ${place}. Give the endpoint and region that serve it.`;
    return new FfsError('unreachable', message, { cause });
  }
  if (THROTTLED.test(code)) return statusFailure(address, 429);
  if (/Quota|StorageFull/.test(code) || /storage cap exceeded/i.test(reason))
    return statusFailure(address, 507);
  if (SPENT_CAP.test(reason))
    return new FfsError('restricted', `${address} says "${reason}". Raise that cap, or try tomorrow.`, {
      cause,
    });
  // A request that the host has not implemented will never work.
  if ((status >= 500 && status !== 501) || [401, 403, 429].includes(status))
    return statusFailure(address, status);
  return new FfsError('unreachable', `${address} refuses the request (${code}: ${reason}).`, {
    cause,
    retryable: SPOILED_UPLOAD.includes(code),
  });
}
