import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  describeTree,
  imagesIn,
  KIB,
  MIB,
  seededBytes,
  storedBytes,
  writeSeededFile,
  writeTree,
} from '../support/index.ts';
import { newVolume } from './volume.ts';

test('incompressible data takes at most 1.05 times its size, and a copy from another machine under 1 MiB', async () => {
  const { box, ffs, store, key } = await newVolume();
  writeSeededFile(box.path('large'), 'large', 256 * MIB);
  await ffs.ok(['put', 'store', 'large', '/first']);
  const once = storedBytes(store);
  expect(once / (256 * MIB)).toBeGreaterThan(1);
  expect(once / (256 * MIB)).toBeLessThanOrEqual(1.05);
  expect(await box.machine({ FFS_PASSWORD: key }).json(['put', 'store', 'large', '/second'])).toMatchObject({
    bytes: 256 * MIB,
  });
  expect(storedBytes(store) - once).toBeLessThan(MIB);
});

test('C headers take at most a third, and all of their size with --no-compression', async () => {
  const candidates = [join(process.execPath, '../../include/node'), '/usr/include'];
  const headers =
    candidates.find((path) => fs.existsSync(path)) ?? expect.fail(`No C headers in ${candidates}.`);
  const ratio = async (...flags: string[]) => {
    const { ffs, store } = await newVolume(...flags);
    const { bytes } = await ffs.json<{ bytes: number }>([
      'put',
      'store',
      headers,
      '/',
      '--exclude',
      'archs/',
    ]);
    expect(bytes).toBeGreaterThan(2 * MIB);
    return storedBytes(store) / bytes;
  };
  expect(await ratio()).toBeLessThanOrEqual(1 / 3);
  expect(await ratio('--no-compression')).toBeGreaterThan(0.95);
});

test('10,000 files of 4 KiB take at most 10 images, and changing one takes one more', async () => {
  const { box, ffs, store } = await newVolume();
  const bytes = seededBytes('small', 10_000 * 4 * KIB);
  const files = Array.from({ length: 10_000 }, (_, n) => [
    `${n % 20}/${n}`,
    bytes.subarray(n * 4 * KIB, (n + 1) * 4 * KIB),
  ]);
  const source = writeTree(box.path('in'), Object.fromEntries(files));
  const uploadsOfPut = async () => {
    const before = new Set(imagesIn(store).map(({ path }) => path));
    await ffs.ok(['put', 'store', 'in', '/']);
    return imagesIn(store).filter(({ path }) => !before.has(path)).length;
  };
  expect(await uploadsOfPut()).toBeLessThanOrEqual(10);
  writeTree(source, { '7/7': 'changed' });
  expect(await uploadsOfPut()).toBe(1);
  await ffs.ok(['get', 'store', '/', 'out']);
  expect(describeTree(box.path('out'))).toEqual(describeTree(source));
});
