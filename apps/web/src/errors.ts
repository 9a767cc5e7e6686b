import { type ErrorCode, FfsError } from '@ffs/core';

const TITLES: Partial<Record<ErrorCode, string>> = {
  'no-volume': 'Nothing opens with this password',
  unreachable: 'The store cannot be reached',
  restricted: 'The host refuses access',
  full: 'The store is full',
  'image-missing': 'An image is missing',
  damaged: 'Stored data is damaged',
  'rolled-back': 'The store has gone back in time',
  'newer-format': 'This needs a newer FFS',
  unsupported: 'This browser cannot do that',
  usage: 'That does not look right',
  cancelled: 'Cancelled',
  ENOENT: 'It is not there any more',
  EEXIST: 'That is taken',
  EROFS: 'This volume is read-only',
  ENAMETOOLONG: 'The name is too long',
};

export function describeError(error: unknown): { title: string; message: string } {
  const title = (error instanceof FfsError && TITLES[error.code]) || 'That did not work';
  return { title, message: error instanceof Error ? error.message : String(error) };
}
