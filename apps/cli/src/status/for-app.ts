import { knownMembersOf } from '@ffs/client/node';
import type { Store } from '@ffs/core';
import { pendingWork, type SyncedFolder } from '@ffs/machine';
import { foldersOf } from './folders.ts';

/** The app asks every few seconds, and scanning large folders must not take more than this share of the time. */
const SCAN_SHARE = 0.1;

/** Answers the app's question of how a volume stands on this machine. */
export function standingsIn(store: Store) {
  let last: { volumeId: string; folders: Promise<SyncedFolder[]>; until: number } | undefined;

  function folders(volumeId: string): Promise<SyncedFolder[]> {
    const began = performance.now();
    if (last?.volumeId === volumeId && began < last.until) return last.folders;
    const scan = { volumeId, until: Infinity, folders: foldersOf(volumeId) };
    scan.folders = scan.folders.finally(() => {
      scan.until = began + (performance.now() - began) / SCAN_SHARE;
    });
    last = scan;
    return scan.folders;
  }

  return async (volumeId: string) => {
    const { mounts, pendingBytes } = await pendingWork(volumeId, [
      store.address,
      ...(await knownMembersOf(store)),
    ]);
    const standings = mounts.map(async ({ mountPoint, standing }) => {
      const answer = await standing();
      return answer ? [{ ...answer, mountPoint }] : [];
    });
    return {
      mounts: (await Promise.all(standings)).flat(),
      folders: await folders(volumeId),
      leftBytes: mounts.reduce((left, mount) => left - mount.pendingBytes, pendingBytes),
    };
  };
}
