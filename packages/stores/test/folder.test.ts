import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { createVolume, pathOfLabel } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { expect, test } from 'vitest';
import { openStore } from '../src/index.ts';
import { filesStore } from '../src/picked-files/store.ts';
import { listAll, randomLabel, randomPng, storeContract } from './support/contract.ts';
import { recompress } from './support/recompress.ts';
import { scratchFolders } from './support/scratch.ts';

const newFolder = scratchFolders();

const pick = (folder: string) =>
  filesStore(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map(({ name, parentPath }) => new File([readFileSync(join(parentPath, name))], name)),
  );

storeContract('a folder', () => openStore(newFolder()));
storeContract('a folder with an upload limit', () =>
  openStore(newFolder(), { uploadBytesPerSecond: 50 << 20 }),
);
storeContract('files picked in a browser', () => openStore(newFolder()), {
  reader: async ({ address }) => pick(address),
  listsEverything: true,
});

test('a missing folder is an error, and only `create` makes one', async () => {
  const folder = join(newFolder(), 'disk', 'vault');
  await expect(openStore(folder)).rejects.toMatchObject({ code: 'unreachable' });
  expect(existsSync(folder)).toBe(false);
  const store = await openStore(folder, { create: true });
  const { locator } = await store.put(randomLabel(), randomPng(9));

  rmSync(folder, { recursive: true });
  const calls = [
    store.get(locator),
    store.delete(locator),
    store.put('a', randomPng(9)),
    store.put(randomLabel(2), randomPng(9)),
    listAll(store),
    store.list({ indexOnly: true })[Symbol.asyncIterator]().next(),
    store.space(),
  ];
  for (const outcome of await Promise.allSettled(calls))
    expect(outcome).toMatchObject({ reason: { code: 'unreachable' } });
  expect(existsSync(folder)).toBe(false);

  writeFileSync(folder, '');
  for (const create of [false, true])
    await expect(openStore(folder, { create })).rejects.toThrow(/not a folder/);
});

test("strangers' files are listed by name, and whatever is no regular file is not", async () => {
  const folder = newFolder();
  for (const name of ['.DS_Store', '._x', 'i']) writeFileSync(join(folder, name), 'text');
  writeFileSync(join(folder, 'holiday.png'), randomPng(9_000, Buffer.alloc(72, 1)));
  mkdirSync(join(folder, 'album.png'));
  symlinkSync('nowhere', join(folder, 'dangling'));
  symlinkSync('loop', join(folder, 'loop'));
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  const labels = (await listAll(await openStore(folder))).map(({ label }) => label);
  expect(labels.sort()).toEqual(['.DS_Store', '._x', 'holiday', 'i']);
});

test('images that were renamed or recompressed keep their labels', async () => {
  const folder = newFolder();
  const store = await openStore(folder);
  await (await createVolume(store, 'a password', { platform: testPlatform })).close();
  const images = await listAll(store);
  for (const [index, { name }] of images.entries()) {
    const path = join(folder, `${index}_5f3a_o.png`);
    renameSync(join(folder, name), path);
    if (index % 2) writeFileSync(path, recompress(readFileSync(path)));
  }
  const labels = images.map(({ label }) => label).sort();
  expect(labels.length).toBeGreaterThan(1);
  for (const reader of [store, pick(folder)]) {
    expect((await listAll(reader)).map(({ label }) => label).sort()).toEqual(labels);
  }
});

test('an image in the wrong folder, or under its label in hex, is listed', async () => {
  const folder = newFolder();
  const labels = [randomLabel(2), randomLabel(3), randomLabel(3)];
  mkdirSync(join(folder, 'ffs-index'));
  const names = [basename(pathOfLabel(labels[0])), `ffs-index/${pathOfLabel(labels[1])}`, `${labels[2]}.png`];
  for (const name of names) writeFileSync(join(folder, name), name);
  const store = await openStore(folder);
  const images = await listAll(store);
  for (const [index, label] of labels.entries()) {
    const { bytes } = await store.get(images.find((image) => image.label === label)?.locator ?? '');
    expect(Buffer.from(bytes).toString()).toBe(names[index]);
  }
});

test('the index folder is as open as the store, and a file in its place is named', async () => {
  const [shared, blocked] = [newFolder(), newFolder()];
  chmodSync(shared, 0o775);
  await (await openStore(shared)).put(randomLabel(2), randomPng(9));
  expect(statSync(join(shared, 'ffs-index')).mode & 0o777).toBe(0o775);
  writeFileSync(join(blocked, 'ffs-index'), 'mine');
  const store = await openStore(blocked);
  expect(await listAll(store)).toMatchObject([{ name: 'ffs-index' }]);
  await expect(store.put(randomLabel(2), randomPng(9))).rejects.toThrow('ffs-index is not a folder');
});

test('no name leads out of the folder', async () => {
  const parent = newFolder();
  writeFileSync(join(parent, 'outside'), 'kept');
  const store = await openStore(join(parent, 'store'), { create: true });
  await expect(store.get('../outside')).rejects.toMatchObject({ code: 'image-missing' });
  await expect(store.put('x', randomPng(9), { name: '../outside' })).rejects.toMatchObject({ code: 'usage' });
  await expect(store.put('../new', randomPng(9))).rejects.toMatchObject({ code: 'usage' });
  await store.put(randomLabel(2), randomPng(9));
  for (const locator of ['../outside', 'ffs-index/../../outside']) await store.delete(locator);
  expect([readdirSync(parent).sort(), readFileSync(join(parent, 'outside'), 'utf8')]).toEqual([
    ['outside', 'store'],
    'kept',
  ]);
});

test('an upload is invisible until it is whole, and leaves nothing if it is cancelled', async () => {
  const folder = newFolder();
  const store = await openStore(folder, { uploadBytesPerSecond: 1000 });
  const controller = new AbortController();
  const upload = store.put(randomLabel(), randomPng(1 << 20), { signal: controller.signal });
  await expect.poll(() => readdirSync(folder), { timeout: 60_000 }).toHaveLength(1);
  expect(await listAll(store)).toEqual([]);
  controller.abort();
  await expect(upload).rejects.toMatchObject({ code: 'cancelled' });
  expect(readdirSync(folder)).toEqual([]);
});

test("a writer removes the temporary files of dead ones, but not a live one's or a stranger's", async () => {
  const folder = newFolder();
  const [dead, live, stranger] = ['.ffs-0000000000000000.tmp', '.ffs-1111111111111111.tmp', 'notes.tmp'];
  for (const name of [dead, live, stranger]) writeFileSync(join(folder, name), '');
  for (const name of [dead, stranger]) utimesSync(join(folder, name), 1000, 1000);
  const store = await openStore(folder);
  await listAll(store);
  expect(readdirSync(folder)).toHaveLength(3);
  await store.put('a', randomPng(9));
  expect(readdirSync(folder).sort()).toEqual([live, 'a.png', stranger]);
});

test("nothing is written into an unmounted disk's folder, though that holds a stranger's file", async () => {
  const disk = join(newFolder(), 'disk');
  const store = await openStore(disk, { create: true });
  const { locator } = await store.put(randomLabel(), randomPng(9));
  await listAll(store);
  renameSync(disk, `${disk}-away`);
  mkdirSync(disk);
  writeFileSync(join(disk, '.DS_Store'), '');
  await listAll(store);
  await expect(store.get(locator)).rejects.toThrow('its disk is mounted');
  await expect(store.delete(locator)).rejects.toThrow('its disk is mounted');
  await expect(store.put(randomLabel(), randomPng(9))).rejects.toThrow('its disk is mounted');
});
