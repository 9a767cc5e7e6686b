import type { OpenOptions, Store, Unlocked, UnlockOptions } from '@ffs/core';
import type { PoolNote } from '@ffs/stores/portable';

export interface JoinRequest {
  /** The pool's name. */
  pool: string;
  /** The members that have not been agreed to. */
  members: PoolNote['members'];
  /** True if the volume is already in use, and they have been added since. */
  isOpen: boolean;
}

export interface FindOptions extends Omit<UnlockOptions, 'platform' | 'afterListing'> {
  /**
   * Whoever can write to a volume can name any folder, bucket or rclone command as a member, so none is
   * contacted until this agrees. Otherwise the session goes on with a part of the pool, and destroys nothing.
   */
  joinPool?: (request: JoinRequest) => boolean | Promise<boolean>;
  /** Told when the open volume has moved to other members. */
  onPoolChange?: (members: string[]) => void;
}

export interface SessionOptions extends FindOptions, OpenOptions {
  /** False leaves the note alone where the store is a pool that the volume does not name yet. */
  recordPool?: boolean;
  /** Runs once the volume is found, for options that depend on which it is, such as a journal. */
  prepare?: (unlocked: Unlocked, store: Store) => Promise<OpenOptions>;
  /** Told before a journal that another process left is published. */
  onRecovering?: (bytes: number) => void;
  /** Told if that fails. The journal stays and the session opens, since it may be the one to make room. */
  onRecoveryFailure?: (error: unknown) => void;
}
