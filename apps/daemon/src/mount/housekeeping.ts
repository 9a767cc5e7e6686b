import { setTimeout as sleep } from 'node:timers/promises';
import type { StoreTraits, Volume } from '@ffs/core';

const COLLECT_INTERVAL_MS = 30 * 60_000;

export const COMMIT_MESSAGE = 'mount';

export interface HousekeepingOptions extends Pick<StoreTraits, 'commitIntervalMs' | 'pollIntervalMs'> {
  writable: boolean;
  collectIntervalMs?: number;
  afterPoll?(): Promise<void>;
  afterCommit?(): void;
  /** False while the mount may not see every commit, so that it cannot tell what is unused. */
  mayCollect?(): boolean;
  onError(error: unknown): void;
}

/**
 * Publishes changes, picks up other devices' and frees space, each at its own pace. A step that fails is
 * reported and tried again at its next turn. The result stops them.
 */
export function startHousekeeping(volume: Volume, options: HousekeepingOptions): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;

  async function repeat(intervalMs: () => number, step: () => Promise<unknown> | undefined): Promise<void> {
    while (await sleep(intervalMs(), true, { signal }).catch(() => false)) {
      await step()?.catch((error) => signal.aborted || options.onError(error));
    }
  }

  void repeat(
    () => options.pollIntervalMs,
    () => volume.refresh().then(options.afterPoll),
  );
  if (options.writable) {
    void repeat(
      () => options.commitIntervalMs,
      () => (volume.activity().dirty ? publish(volume).then(options.afterCommit) : undefined),
    );
    void repeat(
      () => options.collectIntervalMs ?? COLLECT_INTERVAL_MS,
      () =>
        options.mayCollect?.() === false ? undefined : volume.upkeep?.collect({ onlyIfItPays: true, signal }),
    );
  }
  return () => stopping.abort();
}

export function publish(volume: Volume): Promise<void> {
  return volume.commit({ message: COMMIT_MESSAGE, version: 'minute' });
}
