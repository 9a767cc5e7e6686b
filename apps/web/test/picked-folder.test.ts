import { mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSession, openSession } from '@ffs/client';
import { createVolume, openVolume, type Store } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { copyStore, openStore } from '@ffs/stores';
import { holdsNoVolume, pickedFolderStore } from '@ffs/stores/direct';
import { expect, onTestFinished, test } from 'vitest';
import { folderHandle } from './folder-handle.ts';
import { contentsOf } from './support.ts';

const [secret, options] = [{ password: 'password' }, { platform: testPlatform }];
const device = { ...options, openPool: async () => undefined };
const storedIn = async (path: string) => contentsOf(await openVolume(await openStore(path), secret, options));

function picked() {
  const root = mkdtempSync(join(tmpdir(), 'ffs-picked-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const path = join(root, 'disk');
  mkdirSync(path);
  return { path, store: pickedFolderStore(folderHandle(path)) };
}

test.each([1, 2])('a making that was cut short after %i of its uploads can be done again', async (count) => {
  const { path, store } = picked();
  let left = count;
  const put: Store['put'] = (...args) =>
    left-- > 0 ? store.put(...args) : Promise.reject(new Error('closed'));
  await expect(createSession(device, { ...store, put }, secret.password)).rejects.toThrow('closed');
  // The second upload is a key image, with which the password opens the volume.
  await expect.poll(() => holdsNoVolume(store)).toBe(count === 1);
  if (count === 1) await createSession(device, store, secret.password);
  expect([await holdsNoVolume(store), await storedIn(path)]).toEqual([false, {}]);
});

test('an image is not left in the folder of a disk that was unmounted for a while', async () => {
  const { path, store } = picked();
  await createVolume(await openStore(path), secret.password, options);
  let isAway = true;
  const put: Store['put'] = (...args) => {
    if (!isAway) return store.put(...args);
    isAway = false;
    renameSync(path, `${path} away`);
    mkdirSync(path);
    return store.put(...args).finally(() => {
      rmSync(path, { recursive: true });
      renameSync(`${path} away`, path);
    });
  };
  const { volume } = await openSession(device, { ...store, put }, secret);
  const content = 'written meanwhile';
  await volume.writeFile('/a', Buffer.from(content));
  await expect(volume.commit()).rejects.toThrow('Check that its disk is there');
  await volume.commit();
  expect(await storedIn(path)).toEqual({ '/a': content });
});

test('the index folder of a store is not taken for the store', async () => {
  const { path, store } = picked();
  await createVolume(store, secret.password, options);
  const index = join(path, 'ffs-index');
  for (const part of [pickedFolderStore(folderHandle(index)), await openStore(`${index}/`)]) {
    await expect(openSession(device, part, secret)).rejects.toThrow('Use the folder that holds ffs-index');
    await expect(copyStore(part, picked().store)).rejects.toThrow('Use the folder that holds ffs-index');
  }
});

test('a store may itself be called ffs-index', async () => {
  const path = join(picked().path, 'ffs-index');
  await createVolume(await openStore(path, { create: true }), secret.password, options);
  expect(await storedIn(path)).toEqual({});
});
