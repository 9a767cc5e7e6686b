import type { NextStep } from './next-step.ts';

/** What a filesystem call can be refused with, named as in POSIX. */
export type ErrnoCode =
  | 'ENOENT'
  | 'EEXIST'
  | 'ENOTDIR'
  | 'EISDIR'
  | 'ENOTEMPTY'
  | 'EINVAL'
  | 'ENAMETOOLONG'
  | 'EILSEQ'
  | 'EPERM'
  | 'EROFS'
  | 'EFBIG'
  | 'E2BIG'
  | 'ENOTSUP'
  | 'EBUSY';

/** Front ends branch on these codes, never on a message. */
export type ErrorCode =
  | ErrnoCode
  /** An argument, address or setting makes no sense. */
  | 'usage'
  /** No volume or share in this store opens with this secret. */
  | 'no-volume'
  /** The store cannot be reached, or does not answer as a store should. */
  | 'unreachable'
  /** The host answers but withholds service: a free, restricted or closed account, or bad credentials. */
  | 'restricted'
  /** The store or the journal has no room. */
  | 'full'
  /** The store has no such image. Volumes report this as `damaged` once every other copy has failed. */
  | 'image-missing'
  /** Stored bytes are absent or fail authentication. */
  | 'damaged'
  /** The store shows an older state than this machine has already seen. */
  | 'rolled-back'
  /** A later FFS wrote this. */
  | 'newer-format'
  /** This machine or browser lacks something that the job needs. */
  | 'unsupported'
  | 'cancelled';

/** Tells apart the causes that share a code. Later releases add more. */
export type ErrorReason =
  /** `no-volume`: the store has images, and the password opens none of them. */
  | 'wrong-password'
  /** `no-volume`: the store has no image that any password could open. */
  | 'no-images'
  /** `no-volume`: the share's password is wrong or was not given. */
  | 'share-password'
  /** `no-volume`: the share was revoked, or is not in this store. */
  | 'share-gone'
  /** `unreachable`: the host lists images that it does not deliver. */
  | 'images-missing'
  /** `damaged`: a commit is stored, but data of files in it was collected first. `activity().lostFiles` names them. */
  | 'writes-lost'
  /** `damaged`: a journal needs data that neither it nor the store has. */
  | 'journal-incomplete'
  /** `EBUSY`: the start of a file was collected while it was being written. Writing it again works. */
  | 'collected-meanwhile'
  /** `EPERM`: another session changed the password first. */
  | 'password-changed'
  /** Any code: passwords that should not open the volume still do. The message names them. */
  | 'passwords-remain';

export interface ErrorDetails {
  reason?: ErrorReason;
  /** The path in the volume that the error is about. */
  path?: string;
  next?: NextStep;
  /** Set by stores: another try may succeed. */
  retryable?: boolean;
  /** Set by stores: the host asks for a slower pace, so wait longer and do not give up. */
  rateLimited?: boolean;
  cause?: unknown;
}

/** Every failure that FFS foresees. The message names the cause, and never a command. */
export class FfsError extends Error {
  override readonly name = 'FfsError';
  readonly code: ErrorCode;
  readonly reason: ErrorReason | undefined;
  readonly path: string | undefined;
  /** What the user can do about it, where that takes a command or a button. Later releases add more. */
  readonly next: NextStep | undefined;
  readonly retryable: boolean;
  readonly rateLimited: boolean;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, { cause: details.cause });
    this.code = code;
    this.reason = details.reason;
    this.path = details.path;
    this.next = details.next;
    this.rateLimited = details.rateLimited ?? false;
    this.retryable = details.retryable ?? this.rateLimited;
  }
}

/** Whether `error` is an {@link FfsError} with one of these codes. */
export function hasCode(error: unknown, ...codes: ErrorCode[]): error is FfsError & { code: ErrorCode } {
  return error instanceof FfsError && codes.includes(error.code);
}

/** For `catch`: gives undefined for an error with one of these codes, and throws any other. */
export function ignoring(...codes: ErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

const REFUSALS: Record<ErrnoCode, string> = {
  ENOENT: 'no such file or folder',
  EEXIST: 'already exists',
  ENOTDIR: 'not a folder',
  EISDIR: 'is a folder',
  ENOTEMPTY: 'the folder is not empty',
  EINVAL: 'not a valid argument',
  ENAMETOOLONG: 'the name is too long',
  EILSEQ: 'the name is not valid UTF-8',
  EPERM: 'not permitted',
  EROFS: 'the volume is read-only',
  EFBIG: 'the file is too large',
  E2BIG: 'the attributes are too large',
  ENOTSUP: 'not supported by this volume',
  EBUSY: 'in use',
};

export function refusal(code: ErrnoCode, path: string, reason = REFUSALS[code], next?: NextStep): FfsError {
  return new FfsError(code, `${path}: ${reason}`, { path, next });
}

/** `what` is the subject of a sentence, such as "A named pipe". */
export function needsFormat2(what: string): FfsError {
  return new FfsError('ENOTSUP', `${what} needs format 2, and this volume is format 1.`, {
    next: 'upgrade-volume',
  });
}

export function damage(message: string, cause?: unknown): FfsError {
  return new FfsError('damaged', message, { cause });
}

export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw new FfsError('cancelled', 'Cancelled.');
}

/** For the `catch` of an `import()`. Parts that few calls need load late, which keeps a browser's first load small. */
export function partNotLoaded(cause: unknown): never {
  throw new FfsError('unreachable', 'A part of FFS itself could not be loaded. Try again.', { cause });
}
