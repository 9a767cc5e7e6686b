import { FfsError } from '@ffs/core';

export function cancellation(): FfsError {
  return new FfsError('cancelled', 'Cancelled.');
}

export function missingImage(address: string, locator: string): FfsError {
  return new FfsError('image-missing', `${address} has no image ${JSON.stringify(locator)}.`);
}

export function notABucket(address: string): FfsError {
  return new FfsError('unreachable', `${address} does not answer as an S3 bucket. Check the address.`);
}

export function expiryWarning(address: string, expires: number): string {
  const day = new Date(expires).toISOString().slice(0, 10);
  return `A lifecycle rule will delete images in ${address}, today's on ${day}, and files will be lost with them. Have it expire only noncurrent versions there.`;
}

/** The `code` of a system or library error. */
export function codeOf(error: unknown): string | undefined {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : undefined;
}

export function reasonOf(error: unknown): string {
  const text = error instanceof Error ? error.message || codeOf(error) || error.name : String(error);
  return text.replace(/\.$/, '');
}

/** A request that got no answer. */
export function connectionFailure(address: string, cause: unknown): FfsError {
  const message = `Cannot reach ${address} (${reasonOf(cause)}). Check the address and the connection.`;
  return new FfsError('unreachable', message, { retryable: true, cause });
}

/** What an HTTP status means for any store. */
export function statusFailure(address: string, status: number): FfsError {
  if (status === 429) {
    return new FfsError('unreachable', `${address} asks for a slower pace.`, { rateLimited: true });
  }
  if (status === 401 || status === 403) {
    return new FfsError('restricted', `${address} refuses access (HTTP ${status}). Check its permissions.`);
  }
  if (status === 507) return new FfsError('full', `${address} is full.`, { next: 'free-space' });
  return new FfsError(
    'unreachable',
    `${address} answered with HTTP ${status}. Check the address, or try later.`,
    {
      retryable: status >= 500 || status === 408,
    },
  );
}
