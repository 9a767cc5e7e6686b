import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openVolume } from '@ffs/core';
import { nodePlatform as platform } from '@ffs/core/node';
import { openStore } from '@ffs/stores';
import { relayInfo } from '@ffs/stores/browser';
import { listAll, randomPng } from '@ffs/stores/testing';
import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { nativeLabel, workbench } from './support.ts';

const CLASSIC_VOLUME = join(import.meta.dirname, '../../../../packages/core/test/classic/fixtures/volume');
const bench = workbench();

async function folderWithStrangers() {
  const folder = bench.folder();
  const square = (background: string) =>
    sharp({ create: { width: 40, height: 40, channels: 3, background } });
  const strangers = {
    '.DS_Store': Buffer.from('Bud1'),
    taxes: Buffer.from('private'),
    'holiday.png': await square('skyblue').png().toBuffer(),
    // Its first sample is a format version.
    'night.png': await square('#010a20').png().toBuffer(),
    // Square and of 16 bits a sample, as classic images are.
    '2024': await square('black').toColourspace('rgb16').png().toBuffer(),
  };
  for (const [name, bytes] of Object.entries(strangers)) writeFileSync(join(folder, name), bytes);
  return { folder, strangers };
}

async function isEmpty(folder: string) {
  const { origin, token } = await bench.start({ store: await openStore(folder) });
  return (await relayInfo(origin, token)).store?.empty;
}

test("strangers' files are listed, but never handed out, deleted or replaced", async () => {
  const { folder, strangers } = await folderWithStrangers();
  const relay = await bench.relay(await openStore(folder));
  const attempts = [
    () => relay.put('holiday', randomPng(100)),
    () => relay.put('i', randomPng(100), { name: 'taxes' }),
    () => relay.put(nativeLabel(), randomPng(100), { name: '2024' }),
    ...Object.keys(strangers).map((name) => () => relay.delete(name)),
  ];
  for (const attempt of attempts) await expect(attempt()).rejects.toMatchObject({ code: 'EPERM' });
  expect((await listAll(relay)).map(({ name }) => name).sort()).toEqual(Object.keys(strangers).sort());
  for (const [name, bytes] of Object.entries(strangers)) {
    expect((await relay.get(name)).bytes).toHaveLength(0);
    expect(readFileSync(join(folder, name))).toEqual(bytes);
  }
});

test('a locator that the store did not give out never reaches it', async () => {
  const outside = join(bench.root, `${nativeLabel()}.png`);
  writeFileSync(outside, randomPng(100));
  const store = await openStore(bench.folder());
  const calls = { get: vi.fn(store.get), delete: vi.fn(store.delete), prove: vi.fn(async () => {}) };
  const relay = await bench.relay({ ...store, ...calls });
  const missing = { code: 'image-missing' };
  for (const locator of [outside, outside.replace(bench.root, '..'), 'https://example.test/a.png', '', '.']) {
    await expect(relay.get(locator)).rejects.toMatchObject(missing);
    const image = { label: '', name: '', time: 0, locator };
    await expect(relay.prove?.(image, randomPng(100))).rejects.toMatchObject(missing);
    await relay.delete(locator);
  }
  for (const call of Object.values(calls)) expect(call).not.toHaveBeenCalled();
  expect(existsSync(outside)).toBe(true);
});

test('labels and names cannot be paths', async () => {
  const folder = bench.folder();
  const relay = await bench.relay(await openStore(folder));
  for (const word of ['../escape', 'a/b', '.hidden', 'x'.repeat(256)]) {
    await expect(relay.put(word, randomPng(100))).rejects.toMatchObject({ code: 'usage' });
    await expect(relay.put('i', randomPng(100), { name: word })).rejects.toMatchObject({ code: 'usage' });
  }
  expect(readdirSync(folder)).toEqual([]);
});

test("another writer's image can be read before the browser has listed it", async () => {
  const store = await openStore(bench.folder());
  const relay = await bench.relay(store);
  await listAll(relay);
  const png = randomPng(100);
  const { locator } = await store.put(nativeLabel(), png);
  expect(Buffer.from((await relay.get(locator)).bytes)).toEqual(png);
});

test("the first FFS's images are recognised, though they have no label", async () => {
  const { folder } = await folderWithStrangers();
  cpSync(CLASSIC_VOLUME, folder, { recursive: true });
  const relay = await bench.relay(await openStore(folder));
  const names = readdirSync(CLASSIC_VOLUME);
  expect(names).toHaveLength(12);
  for (const name of names) {
    expect(readFileSync(join(folder, name)).equals((await relay.get(name)).bytes), name).toBe(true);
  }
  expect(await isEmpty(folder)).toBe(false);

  const volume = await openVolume(relay, { password: 'correct horse battery staple' }, { platform });
  expect((await volume.stat('/empty-dir'))?.kind).toBe('directory');
  await volume.close();
  await expect(openVolume(relay, { password: 'wrong' }, { platform })).rejects.toMatchObject({
    code: 'no-volume',
  });
});

test('a store is empty until it holds an FFS image', async () => {
  const { folder } = await folderWithStrangers();
  expect(await isEmpty(folder)).toBe(true);
  writeFileSync(join(folder, `${nativeLabel()}.png`), randomPng(100));
  expect(await isEmpty(folder)).toBe(false);
});
