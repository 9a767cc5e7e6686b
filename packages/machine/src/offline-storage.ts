import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { FfsError, type OfflineStorage } from '@ffs/core';
import { opaqueName, stateDirectory } from './directories.ts';
import { filesIn } from './local-state.ts';
import { unlessMissing } from './private-files.ts';

const MOST_SPARED_BYTES = 2 ** 30;

/** The journals are on the same disk, and writes must not fail for the sake of a copy. */
async function requireRoom(): Promise<void> {
  const disk = await statfs(stateDirectory()).catch(unlessMissing);
  if (!disk || disk.bavail * disk.bsize >= Math.min(MOST_SPARED_BYTES, (disk.blocks * disk.bsize) / 20))
    return;
  throw new FfsError(
    'full',
    `The disk of ${stateDirectory()} is too full for the offline copy. Free some space there, or unpin something.`,
  );
}

/** Not among the caches, which may be deleted at any time. Nothing is created until something is set. */
export function offlineStorageOf(storeName: string): OfflineStorage {
  const directory = join(stateDirectory(), 'offline', opaqueName(storeName));
  return {
    records: filesIn(directory),
    blocksOf(volumeId) {
      const blocks = filesIn(join(directory, `blocks.${opaqueName(volumeId)}`));
      return { ...blocks, set: (name, bytes) => requireRoom().then(() => blocks.set(name, bytes)) };
    },
  };
}
