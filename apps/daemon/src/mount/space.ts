import { setTimeout as sleep } from 'node:timers/promises';
import type { Store, Volume } from '@ffs/core';

/** What a store with no limit reports. Programs take zero for a full disk. */
const UNLIMITED_BYTES = 2 ** 50;
const LOCAL_LIFETIME_MS = 1000;
/** File managers ask every few seconds, and a host counts every call. */
const REMOTE_LIFETIME_MS = 5 * 60_000;
/** `df` asks every mount, so a store that is away must not hang it. */
const PATIENCE_MS = 2000;

export interface Space {
  totalBytes: number;
  freeBytes: number;
}

/** Gives the room in a store, as last measured, less what is still to be uploaded. */
export function spaceGauge(store: Store, volume: Volume): () => Promise<Space> {
  const lifetime = store.traits.local ? LOCAL_LIFETIME_MS : REMOTE_LIFETIME_MS;
  let known: Space = { totalBytes: UNLIMITED_BYTES, freeBytes: UNLIMITED_BYTES };
  let measuredAt = Number.NEGATIVE_INFINITY;
  let measuring: Promise<unknown> | undefined;

  return async () => {
    if (performance.now() - measuredAt > lifetime) {
      measuredAt = performance.now();
      const measured = measure(store, volume).then((space) => {
        known = space;
      });
      measuring = Promise.race([
        measured.catch(() => undefined),
        sleep(PATIENCE_MS, undefined, { ref: false }),
      ]);
    }
    await measuring;
    return { ...known, freeBytes: Math.max(0, known.freeBytes - volume.activity().pendingBytes) };
  };
}

async function measure(store: Store, volume: Volume): Promise<Space> {
  const { totalBytes, freeBytes, maxImages } = await store.space();
  if (totalBytes !== undefined && freeBytes !== undefined && maxImages === undefined)
    return { totalBytes, freeBytes };
  const { storedBytes, storeImages } = await volume.status({ estimate: true });
  const free = Math.min(
    freeBytes ?? (totalBytes ?? UNLIMITED_BYTES) - storedBytes,
    maxImages === undefined ? UNLIMITED_BYTES : (maxImages - storeImages) * store.traits.imageBytes,
  );
  return { totalBytes: totalBytes ?? storedBytes + Math.max(0, free), freeBytes: free };
}
