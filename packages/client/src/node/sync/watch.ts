import { setTimeout as sleep } from 'node:timers/promises';
import { FfsError, hasCode } from '@ffs/core';
import type { Session } from '../../session/session.ts';
import type { FolderSync } from './folder-sync.ts';
import { FolderWatcher } from './folder-watcher.ts';
import type { SyncOptions, SyncReport } from './options.ts';

const TICK_MS = 100;
/** A sync waits until the folder has been quiet for this long, but not for ever. */
const QUIET_MS = 400;
const LONGEST_DELAY_MS = 3000;
/** Listing a disk costs nothing, so it need not keep a host's pace. */
const LOCAL_PACE_MS = 1500;
/** For the changes that the system does not announce, as on a network disk, and for paths that have failed. */
const RESCAN_MS = 60_000;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [1000, 30_000];

export interface WatchOptions extends SyncOptions {
  signal: AbortSignal;
  /** Called again after every failure, which also follows a rekey. */
  open(): Promise<Session>;
  onSynced(report: SyncReport): void;
  /** Told of a failure that it will wait out. */
  onTrouble(error: Error): void;
  /** Told if a folder cannot be watched. Its changes are then found within a minute. */
  onUnwatched(error: Error): void;
}

/** Keeps a folder in step until `signal` aborts. It throws only what waiting cannot mend. */
export async function watchFolder(sync: FolderSync, options: WatchOptions): Promise<void> {
  const { signal } = options;
  const matters = (folder: string, name: string) => {
    const parent = folder.slice(sync.folder.length).replace(/^\//, '');
    return !sync.ignores(parent, name, false) || !sync.ignores(parent, name, true);
  };
  const watcher = new FolderWatcher(matters, options.onUnwatched);
  let session: Session | undefined;
  let retryMs = FIRST_RETRY_MS;
  try {
    while (!signal.aborted) {
      try {
        session ??= await options.open();
        const opened = session;
        options.onSynced(await watcher.during(() => sync.run(opened, { ...options, onFolder: watcher.add })));
        retryMs = FIRST_RETRY_MS;
        await untilChanged(opened, watcher, signal);
      } catch (error) {
        if (signal.aborted) return;
        await sync.noteFailure(error as Error);
        if (!session?.volume.halt && !mayPass(error)) throw error;
        options.onTrouble(error as Error);
        await session?.close();
        session = undefined;
        await sleep(retryMs, undefined, { signal }).catch(() => {});
        retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
      }
    }
  } finally {
    watcher.close();
    await session?.close();
  }
}

/** Polls the store at its pace, and returns with the volume up to date once either side may have changed. */
async function untilChanged(
  { volume, store }: Session,
  watcher: FolderWatcher,
  signal: AbortSignal,
): Promise<void> {
  const began = performance.now();
  for (let polled = began; ; ) {
    await sleep(TICK_MS, undefined, { signal });
    const { local, commitIntervalMs, pollIntervalMs } = store.traits;
    const [now, { changes }] = [performance.now(), watcher];
    const isQuiet = !changes || now - changes.last >= QUIET_MS || now - changes.first >= LONGEST_DELAY_MS;
    const isDue = now - began >= (changes ? (local ? LOCAL_PACE_MS : commitIntervalMs) : RESCAN_MS);
    if (!isQuiet || (!isDue && now - polled < (local ? LOCAL_PACE_MS : pollIntervalMs))) continue;
    if ((await volume.refresh()) || isDue || volume.halt) return;
    polled = performance.now();
  }
}

function mayPass(error: unknown): boolean {
  if (!(error instanceof FfsError)) return error instanceof Error && 'syscall' in error;
  if (hasCode(error, 'no-volume')) return error.reason !== 'wrong-password';
  return hasCode(
    error,
    'unreachable',
    'restricted',
    'full',
    'image-missing',
    'damaged',
    'rolled-back',
    'EBUSY',
  );
}
