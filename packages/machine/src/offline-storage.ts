import { readdir, readFile, statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { type BlockCache, FfsError, type OfflineStorage } from '@ffs/core';
import { cacheDirectory, opaqueName, stateDirectory } from './directories.ts';
import { filesIn } from './local-state.ts';
import { unlessMissing } from './private-files.ts';

const MOST_SPARED_BYTES = 2 ** 30;

const blocksFolderOf = (volumeId: string) => `blocks.${opaqueName(volumeId)}`;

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
      const blocks = filesIn(join(directory, blocksFolderOf(volumeId)));
      return { ...blocks, set: (name, bytes) => requireRoom().then(() => blocks.set(name, bytes)) };
    },
  };
}

/** The blocks of a volume in every offline copy and its cache, whichever name of the store was mounted. Only read. */
export async function blocksKeptOf(volumeId: string): Promise<BlockCache | undefined> {
  const copies = join(stateDirectory(), 'offline');
  const namesIn = (folder: string) => readdir(folder).catch(unlessMissing);
  const folders = new Map<string, string>();
  for (const store of (await namesIn(copies)) ?? []) {
    const [kept, cache] = [
      join(copies, store, blocksFolderOf(volumeId)),
      join(cacheDirectory(), 'images', store),
    ];
    const names = await namesIn(kept);
    if (!names) continue;
    for (const name of (await namesIn(cache)) ?? []) if (!folders.has(name)) folders.set(name, cache);
    for (const name of names) folders.set(name, kept);
  }
  if (folders.size === 0) return undefined;
  return {
    has: (name) => folders.has(name),
    async get(name) {
      const folder = folders.get(name);
      return folder === undefined ? undefined : readFile(join(folder, name)).catch(() => undefined);
    },
    set: async () => {},
    delete: async (name) => void folders.delete(name),
  };
}
