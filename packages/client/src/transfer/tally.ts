import { FfsError, hasCode } from '@ffs/core';

export type Change = 'added' | 'replaced' | 'updated' | 'deleted';

/** Something worth telling that is no failure. Each front end words it. */
export type Notice =
  /** Left out, because it is the store itself or a mount of it. */
  | 'own-folder'
  /** Listed, but gone when its turn came. */
  | 'vanished'
  /** What was stored may mix two versions. The next put stores it again. */
  | 'changed-while-read'
  /** The volume's file was changed later than the local one that replaces it, as by another device. */
  | 'replaced-later-edit'
  /** Fetched, but this user may not give it its stored owner. */
  | 'owner-not-kept'
  /** Fetched, but the disk refused its mode, or a set-id bit would have passed to another owner. */
  | 'mode-not-kept'
  | 'time-not-kept'
  /** Copied without some of its extended attributes or its access list. */
  | 'attributes-not-kept'
  /** Fetched as a copy, since the disk could not give the file another name. */
  | 'link-not-kept'
  /** This machine cannot read extended attributes at all. Given once, for the source. */
  | 'attributes-unseen'
  /** The volume's format, a tar or the disk has no sockets. One holds no data, so that is no failure. */
  | 'socket-left-out'
  | 'too-large'
  /** An excluded folder, in which a pattern with `!` names a path in vain. */
  | 'not-taken-back'
  /** A pattern that can match nothing, as one with `..` in it. It stands in place of the path. */
  | 'pattern-matches-nothing'
  /** A pattern that starts with the source's path, which also names a folder in the source. The source is taken. */
  | 'pattern-is-ambiguous'
  /** Named in the list of paths, or on the way to one, but left out by a pattern or as part of a cache. */
  | 'listed-but-excluded'
  /** Not deleted, because another filesystem is mounted there. */
  | 'mount-point'
  /** Part of the volume could not be read, so the local files that it lacks may be the only copies. */
  | 'nothing-deleted';

export interface TransferObserver {
  signal?: AbortSignal;
  /** A folder's path ends with a slash. */
  onChange?(change: Change, path: string): void;
  onNotice?(notice: Notice, path: string): void;
  /** With this, a failure that concerns one path is reported and the rest goes on. Without, it is thrown. */
  onFailure?(error: Error, path: string): void;
  /** Awaited every few milliseconds, so that an observer that is behind can hold the transfer back. */
  drained?(): Promise<void>;
}

/** How long synchronous file calls may hold up uploads, signals and progress. */
const TURN_MS = 4;
const DISK_WIDE_FAILURES = ['ENOSPC', 'EDQUOT', 'EROFS'];

/** Browsers lack `setImmediate`, and in Node a timer would idle for a millisecond. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
}

/** The running count of what a transfer has done, and its policy on errors. */
export class Tally {
  /** Files and links. `updated` means attributes alone. A deleted folder counts once, and `directories` are new ones. */
  readonly counts = {
    added: 0,
    replaced: 0,
    updated: 0,
    unchanged: 0,
    deleted: 0,
    directories: 0,
    failed: 0,
  };
  /** Bytes copied, and bytes that needed no copying. */
  bytes = 0;
  skippedBytes = 0;
  hasMetDamage = false;
  readonly signal: AbortSignal;
  #turnStarted = 0;

  constructor(private readonly observer: TransferObserver = {}) {
    this.signal = observer.signal ?? new AbortController().signal;
  }

  /** For going over the same files again: only failures and torn reads reach this tally. */
  forSecondPass(): Tally {
    const onFailure = (error: Error, path: string) => this.fail(path, error);
    const onNotice = (notice: Notice, path: string) =>
      notice === 'changed-while-read' && this.notice(notice, path);
    return new Tally({ signal: this.signal, onFailure, onNotice });
  }

  record(change: Change, path: string, counter: keyof Tally['counts'] = change): void {
    this.counts[counter]++;
    this.observer.onChange?.(change, path);
  }

  recordUnchanged(size: number): void {
    this.counts.unchanged++;
    this.skippedBytes += size;
  }

  notice(notice: Notice, path: string): void {
    this.observer.onNotice?.(notice, path);
  }

  /** Runs the work for one path. */
  async attempt(path: string, work: () => Promise<void>): Promise<void> {
    await this.pause();
    try {
      await work();
    } catch (error) {
      if (this.signal.aborted || !concernsOnePath(error)) throw error;
      this.fail(path, error);
    }
  }

  fail(path: string, error: Error): void {
    const named =
      error instanceof FfsError && !error.path
        ? new FfsError(error.code, `${path}: ${error.message}`, { path, next: error.next })
        : error;
    if (!this.observer.onFailure) throw named;
    this.hasMetDamage ||= hasCode(error, 'damaged');
    this.counts.failed++;
    this.observer.onFailure(named, path);
  }

  /** Yields to the event loop every few milliseconds, and throws once interrupted. */
  async pause(): Promise<void> {
    if (performance.now() - this.#turnStarted > TURN_MS) {
      await nextTurn();
      await this.observer.drained?.();
      this.#turnStarted = performance.now();
    }
    this.signal.throwIfAborted();
  }
}

function concernsOnePath(error: unknown): error is Error {
  if (error instanceof FfsError)
    return hasCode(error, 'damaged') || (/^E/.test(error.code) && error.code !== 'EROFS');
  const isSystemError = error instanceof Error && 'syscall' in error && 'code' in error;
  return isSystemError && !DISK_WIDE_FAILURES.includes(String(error.code));
}
