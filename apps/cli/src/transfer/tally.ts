import { setImmediate } from 'node:timers/promises';
import { FfsError, hasCode } from '@ffs/core';
import { hasErrno } from '@ffs/machine';
import { systemReason } from '../frame/exit.ts';
import type { Output } from '../frame/output.ts';
import { quote } from '../frame/quote.ts';
import { formatCount, formatSize } from '../frame/units.ts';

export type Change = 'added' | 'replaced' | 'updated' | 'deleted';

/** How long synchronous file calls may hold up transfers, signals and the progress line. */
const TURN_MS = 4;

/** The count of what a `put` or `get` has done, and its policy on errors. */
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
  readonly #changes: { change: Change; path: string }[] = [];
  #turnStarted = 0;

  constructor(
    readonly out: Output,
    readonly signal: AbortSignal,
    private readonly listChanges: boolean,
  ) {}

  record(change: Change, path: string, counter: keyof Tally['counts'] = change): void {
    this.counts[counter]++;
    if (!this.listChanges) return;
    if (this.out.json) this.#changes.push({ change, path });
    else this.out.line(`${change.padEnd(8)} ${quote(path)}`);
  }

  recordUnchanged(size: number): void {
    this.counts.unchanged++;
    this.skippedBytes += size;
  }

  /** Runs the work for one path. A failure that concerns only that path is reported, and the rest goes on. */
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
    this.counts.failed++;
    if (!(error instanceof FfsError)) this.out.fail(new Error(`${quote(path)}: ${systemReason(error)}`));
    else this.out.fail(error.path ? error : new FfsError(error.code, `${path}: ${error.message}`, { path }));
  }

  /** Lets the event loop turn if it is due, and throws once interrupted. */
  async pause(): Promise<void> {
    if (performance.now() - this.#turnStarted > TURN_MS) {
      await setImmediate();
      await this.out.drained();
      this.#turnStarted = performance.now();
    }
    this.signal.throwIfAborted();
  }

  toJSON(): object {
    const changes = this.listChanges ? this.#changes : undefined;
    return { ...this.counts, bytes: this.bytes, interrupted: this.signal.aborted, changes };
  }

  /** `3 files (1.2 MiB), 2 unchanged, 1 failed` */
  describe(): string {
    const { added, replaced, updated, unchanged, deleted, directories, failed } = this.counts;
    const others = Object.entries({ updated, unchanged, deleted, failed }).filter(([, count]) => count > 0);
    return [
      `${formatCount(added + replaced, 'file')} (${formatSize(this.bytes)})`,
      ...(directories > 0 ? [formatCount(directories, 'new folder')] : []),
      ...others.map(([word, count]) => formatCount(count, word, word)),
    ].join(', ');
  }
}

function concernsOnePath(error: unknown): error is Error {
  if (error instanceof FfsError)
    return hasCode(error, 'damaged') || (/^E/.test(error.code) && error.code !== 'EROFS');
  return error instanceof Error && 'syscall' in error && !hasErrno(error, 'ENOSPC', 'EDQUOT', 'EROFS');
}
