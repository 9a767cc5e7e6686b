import { statSync } from 'node:fs';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { BlockCache } from '@ffs/core';
import { LRUCache } from 'lru-cache';
import { cacheDirectory, opaqueName } from './directories.ts';
import { makePrivateDirectory } from './private-files.ts';

const BLOCK_NAME = /^[0-9a-f]{32}$/;

/** Up to `maxBytes` of the blocks that were last used, one a file. Whoever reads one authenticates it. */
export async function openDiskCache(storeName: string, maxBytes: number): Promise<BlockCache> {
  const directory = join(cacheDirectory(), 'images', opaqueName(storeName));
  const removals = new Set<Promise<unknown>>();
  function remove(name: string): void {
    const removal = rm(join(directory, name), { force: true })
      .catch(() => undefined)
      .finally(() => removals.delete(removal));
    removals.add(removal);
  }
  const sizes = new LRUCache<string, number>({
    maxSize: maxBytes,
    sizeCalculation: (size) => Math.max(1, size),
    noDisposeOnSet: true,
    dispose: (_size, name) => remove(name),
  });
  async function admit(name: string, size: number): Promise<void> {
    if (!sizes.set(name, size).has(name)) remove(name);
    await Promise.all(removals);
  }

  await makePrivateDirectory(directory);
  // A large cache has too many files to ask for each through the thread pool.
  const files = (await readdir(directory)).flatMap((name) => {
    const file = statSync(join(directory, name), { throwIfNoEntry: false });
    return file ? { name, size: file.size, usedAt: Math.max(file.atimeMs, file.mtimeMs) } : [];
  });
  for (const { name, size } of files.sort((a, b) => a.usedAt - b.usedAt)) {
    if (!BLOCK_NAME.test(name) || !sizes.set(name, size).has(name)) remove(name);
  }

  return {
    has: (name) => sizes.has(name),
    async get(name) {
      return sizes.get(name) === undefined
        ? undefined
        : readFile(join(directory, name)).catch(() => undefined);
    },
    async set(name, bytes) {
      if (sizes.has(name)) return;
      await writeFile(join(directory, name), bytes, { mode: 0o600 }).then(
        () => admit(name, bytes.length),
        () => remove(name),
      );
    },
    async delete(name) {
      if (sizes.delete(name)) await Promise.all(removals);
    },
  };
}
