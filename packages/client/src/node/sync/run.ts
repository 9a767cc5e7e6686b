import { FfsError, joinPath, type Volume } from '@ffs/core';
import { parentOf, type Side } from '../../sync/trees.ts';
import { Tally } from '../../transfer/tally.ts';
import type { SyncChange, SyncNotice, SyncOptions, SyncReport } from './options.ts';

/** What a path that is in use may be refused with. The next pass then plans for it afresh. */
const SIGNS_OF_CHANGE = ['EBUSY', 'ENOENT', 'EEXIST', 'ENOTEMPTY', 'ENOTDIR', 'EISDIR', 'ELOOP', 'EINVAL'];
const MOST_TRIES = 3;

export function overtaken(): FfsError {
  return new FfsError('EBUSY', 'keeps changing, so it waits for the next sync.');
}

const noChanges = () => ({ added: 0, replaced: 0, updated: 0, deleted: 0, moved: 0, conflict: 0 });

/** What the passes of one sync share: where it works, what it has done, and which paths it has given up. */
export class Run {
  readonly tally: Tally;
  readonly counts: Pick<SyncReport, Side> = { local: noChanges(), volume: noChanges() };
  /** The paths that have failed. No later pass touches them. */
  readonly failed = new Set<string>();
  wantsAnotherPass = false;
  /** The paths at which a step of this pass was not made. */
  readonly #blocked = new Set<string>();
  readonly #tries = new Map<string, number>();
  readonly #noticed = new Set<string>();

  constructor(
    readonly volume: Volume,
    readonly tops: Record<Side, string>,
    /** This device's name in conflict copies. */
    readonly device: string | undefined,
    /** The files that have filled the disk, in this sync or an earlier one of this process. */
    readonly tooLarge: Set<string>,
    readonly options: SyncOptions,
  ) {
    this.tally = new Tally({
      signal: options.signal,
      onFailure: (error, path) => {
        if (!this.failed.has(path)) options.onFailure?.(error, path);
        this.failed.add(path);
      },
    });
  }

  at(side: Side, path: string): string {
    return path ? joinPath(this.tops[side], path) : this.tops[side];
  }

  beginPass(): void {
    this.wantsAnotherPass = false;
    this.#blocked.clear();
  }

  tell(change: SyncChange): void {
    this.counts[change.side][change.change]++;
    this.options.onChange?.(change);
  }

  readonly notice = (notice: SyncNotice, path: string): void => {
    if (!this.#noticed.has(notice + path)) this.options.onNotice?.(notice, path);
    this.#noticed.add(notice + path);
  };

  /** Runs one step, unless an earlier one at or above its path was not made. */
  attempt(path: string, work: () => Promise<void>): Promise<void> {
    return this.tally.attempt(path, async () => {
      for (let above = path; above && this.#blocked.size > 0; above = parentOf(above))
        if (this.#blocked.has(above)) return;
      try {
        await work();
      } catch (error) {
        const tries = (this.#tries.get(path) ?? 0) + 1;
        this.#blocked.add(path);
        this.#tries.set(path, tries);
        if (tries >= MOST_TRIES || !SIGNS_OF_CHANGE.includes((error as FfsError)?.code)) throw error;
        this.wantsAnotherPass = true;
      }
    });
  }
}
