import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createVolume, openVolume, type Platform } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, test } from 'vitest';
import { ThreadPool } from '../../apps/cli/src/threads/pool.ts';
import { MIB, seededBytes } from '../support/index.ts';
import { CLI } from '../support/sandbox.ts';

const TEXT = Buffer.from(Buffer.from(seededBytes('threads', 4 * MIB)).toString('hex'));

/** A stored file, and how many tasks of each kind the built script's threads have done. */
async function storeOnThreads(script: string) {
  const pool = new ThreadPool(pathToFileURL(join(dirname(CLI), script)), 2);
  const done = { seal: 0, open: 0 };
  const platform: Platform = {
    ...testPlatform,
    onThread: (task) =>
      pool.run(task)?.then((result) => {
        if (result) done[task.name]++;
        return result;
      }),
  };
  const store = new MemoryStore();
  const volume = await createVolume(store, 'password', { platform });
  await volume.writeFile('/text', TEXT);
  await volume.commit();
  const read = async (platform: Platform) => {
    const pieces: Uint8Array[] = [];
    const reader = await openVolume(store, { password: 'password' }, { platform });
    for await (const piece of reader.read('/text')) pieces.push(piece);
    return Buffer.concat(pieces);
  };
  return { store, platform, done, read };
}

test('other threads seal and open blocks as the main thread does, and damage is still named', async () => {
  const { store, platform, done, read } = await storeOnThreads('thread.js');
  expect((await read(testPlatform)).equals(TEXT)).toBe(true);
  expect((await read(platform)).equals(TEXT)).toBe(true);
  expect(Math.min(done.seal, done.open)).toBeGreaterThan(5);
  expect(store.storedBytes).toBeLessThan(0.7 * TEXT.length);

  [...store.files.values()]
    .find(({ bytes }) => bytes.length > 3 * MIB)
    ?.bytes.fill(0, 3 * MIB, 3 * MIB + 100);
  await expect(read(platform)).rejects.toMatchObject({ code: 'damaged', path: '/text' });
});

test('threads that cannot start cost nothing but speed', async () => {
  const { platform, done, read } = await storeOnThreads('missing.js');
  expect((await read(platform)).equals(TEXT)).toBe(true);
  expect(done).toEqual({ seal: 0, open: 0 });
});
