import { constants } from 'node:os';
import { type ErrorCode, FfsError } from '@ffs/core';

type ErrnoName = keyof typeof constants.errno;

const DARWIN_ENOATTR = 93;

/** Node's table holds this platform's numbers, which differ between Linux and macOS. */
const ERRNO = {
  ...constants.errno,
  ENOATTR: process.platform === 'darwin' ? DARWIN_ENOATTR : constants.errno.ENODATA,
};

const ERRNO_OF_CODE: Record<ErrorCode, ErrnoName> = {
  ENOENT: 'ENOENT',
  EEXIST: 'EEXIST',
  ENOTDIR: 'ENOTDIR',
  EISDIR: 'EISDIR',
  ENOTEMPTY: 'ENOTEMPTY',
  EINVAL: 'EINVAL',
  ENAMETOOLONG: 'ENAMETOOLONG',
  EILSEQ: 'EILSEQ',
  EPERM: 'EPERM',
  EROFS: 'EROFS',
  EFBIG: 'EFBIG',
  E2BIG: 'E2BIG',
  ENOTSUP: 'ENOTSUP',
  EBUSY: 'EBUSY',
  usage: 'EINVAL',
  full: 'ENOSPC',
  unsupported: 'ENOTSUP',
  'no-volume': 'EIO',
  unreachable: 'EIO',
  restricted: 'EIO',
  'image-missing': 'EIO',
  damaged: 'EIO',
  'rolled-back': 'EIO',
  'newer-format': 'EIO',
  cancelled: 'EIO',
};

/** An everyday refusal by the mount itself. It is no `Error`, because a stack trace costs more than a request. */
export class Refusal {
  readonly errno: number;

  constructor(name: keyof typeof ERRNO) {
    this.errno = ERRNO[name];
  }
}

export function errnoOf(error: unknown): number {
  if (error instanceof Refusal) return error.errno;
  return ERRNO[error instanceof FfsError ? ERRNO_OF_CODE[error.code] : 'EIO'];
}

/** Whether the errno alone would leave the user guessing, so that the error deserves a message too. */
export function needsExplaining(errno: number, error: unknown): boolean {
  const needsUpgrade = error instanceof FfsError && error.next === 'upgrade-volume';
  return errno === ERRNO.EIO || errno === ERRNO.ENOSPC || needsUpgrade;
}
