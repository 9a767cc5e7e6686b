import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVolume, openVolume, type Store } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { openStore } from '@ffs/stores';
import { pickedFolderStore } from '@ffs/stores/direct';
import { expect, onTestFinished, test, vi } from 'vitest';
import { StoreWatch } from '../src/worker/store-watch.ts';
import { until } from './fakes.ts';
import { folderHandle } from './folder-handle.ts';
import { contentsOf } from './support.ts';

const [secret, options] = [{ password: 'password' }, { platform: testPlatform }];
const disk = vi.hoisted(() => ({ holdUpNextFile: undefined as (() => Promise<void>) | undefined }));

// A folder store makes its temporary file with `open`, and the stand-in for a browser with `writeFile`.
vi.mock('node:fs/promises', async (original) => {
  const real = await original<typeof import('node:fs/promises')>();
  async function slowly<Result>(making: Promise<Result>): Promise<Result> {
    const hold = disk.holdUpNextFile;
    disk.holdUpNextFile = undefined;
    return (await Promise.all([making, hold?.()]))[0];
  }
  return {
    ...real,
    open: (...args: Parameters<typeof real.open>) => slowly(real.open(...args)),
    writeFile: (...args: Parameters<typeof real.writeFile>) => slowly(real.writeFile(...args)),
  };
});

test.each([
  { kind: 'a folder', storeAt: (path: string) => openStore(path) },
  { kind: 'a picked folder', storeAt: async (path: string) => pickedFolderStore(folderHandle(path)) },
])('a classic table that was given up on a slow disk never replaces a later one: $kind', async (given) => {
  const path = mkdtempSync(join(tmpdir(), 'ffs-late-'));
  onTestFinished(() => rmSync(path, { recursive: true }));
  await createVolume(await openStore(path), secret.password, { ...options, format: 'classic' });
  const store = await given.storeAt(path);
  let release: (() => void) | undefined;
  let late: ReturnType<Store['put']> | undefined;
  const put: Store['put'] = (label, png, placement) => {
    if (late || placement?.name !== 'i') return store.put(label, png, placement);
    disk.holdUpNextFile = () => new Promise((resolve) => (release = resolve));
    late = store.put(label, png, placement);
    return late;
  };
  const watch = Object.assign(new StoreWatch(() => {}), { repeatsUploads: false });
  const volume = await openVolume(watch.watch({ ...store, put }), secret, options);
  await volume.mkdir('/a');
  const stalled = volume.commit();
  await until(() => release !== undefined);
  watch.onWait('Waiting.');
  watch.retry();
  await expect(stalled).rejects.toThrow('not answering');
  await volume.mkdir('/b');
  await volume.commit();

  release?.();
  await Promise.allSettled([late]);
  const reopened = await openVolume(await openStore(path), secret, options);
  expect(await contentsOf(reopened)).toEqual({ '/a/': '', '/b/': '' });
  expect(readdirSync(path).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});

test.each([
  { kind: 'a bucket', choosesNames: true },
  { kind: 'Flickr', choosesNames: false },
])('no classic table follows one that the host may yet finish: $kind', async ({ choosesNames }) => {
  const store = new MemoryStore({ choosesNames });
  await createVolume(store, secret.password, { ...options, format: 'classic' });
  const show = vi.fn();
  const watch = Object.assign(new StoreWatch(show), { repeatsUploads: false });
  const volume = await openVolume(watch.watch(store), secret, options);
  const put = store.put.bind(store);
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  // The top folder goes first, and then the table, which no signal stops.
  const puts = vi
    .spyOn(store, 'put')
    .mockImplementationOnce(put)
    .mockImplementationOnce((...request) => released.then(() => put(...request)));
  await volume.mkdir('/a');
  const first = volume.commit().catch(() => {});
  await until(() => puts.mock.calls.length === 2);
  watch.onWait('Waiting.');
  watch.retry();
  const second = first.then(() => volume.mkdir('/b')).then(() => volume.commit());
  await Promise.race([second, new Promise((resolve) => setTimeout(resolve, 200))]);

  store.skewMs = 1000;
  release();
  await Promise.all([second, puts.mock.results[1].value]);
  expect(await contentsOf(await openVolume(store, secret, options))).toEqual({ '/a/': '', '/b/': '' });
  expect(show).toHaveBeenLastCalledWith(undefined);
});
