import { FfsError } from '@ffs/core';
import { connectionFailure, reasonOf, statusFailure } from '../contract/failures.ts';

const BAD_KEYS = ['InvalidAccessKeyId', 'SignatureDoesNotMatch', 'ExpiredToken', 'InvalidToken'];
const SPOILED_UPLOAD = ['RequestTimeout', 'BadDigest', 'IncompleteBody', 'OperationAborted'];

/** S3's own name for what went wrong, such as `NoSuchKey`. */
export function s3Code(error: unknown): string {
  return error instanceof Error ? error.name : '';
}

export function s3Status(error: unknown): number | undefined {
  return (error as { $metadata?: { httpStatusCode?: number } } | undefined)?.$metadata?.httpStatusCode;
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
  if (code === 'RequestTimeTooSkewed') {
    const message = `${address} refuses the request, because its clock and this device's differ.`;
    return new FfsError('restricted', message, { cause, next: 'set-clock' });
  }
  if (code === 'SlowDown') return statusFailure(address, 429);
  if (/Quota|StorageFull/.test(code)) return statusFailure(address, 507);
  if (status >= 500 || [401, 403, 429].includes(status)) return statusFailure(address, status);
  return new FfsError('unreachable', `${address} refuses the request (${code}: ${reasonOf(cause)}).`, {
    cause,
    retryable: SPOILED_UPLOAD.includes(code),
  });
}
