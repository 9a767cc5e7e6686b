import { utimesSync } from 'node:fs';
import { openVolume } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { openStore } from '@ffs/stores';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { KIB, seededBytes, writeTree } from '../support/index.ts';
import { type Entry, newVolume } from './volume.ts';

const noise = (width: number, height: number) =>
  sharp(seededBytes('noise', width * height * 3), { raw: { width, height, channels: 3 } });

test('put makes small upright thumbnails, and no file that only looks like a picture fails it', async () => {
  const { box, ffs, store, key } = await newVolume();
  const sideways = await noise(1200, 600).withMetadata({ orientation: 6 }).jpeg().toBuffer();
  writeTree(box.path('in'), {
    'sideways.JPG': sideways,
    'noise.png': await noise(256, 256).png().toBuffer(),
    'deep-grey.png': await noise(40, 30).toColourspace('grey16').png().toBuffer(),
    'endless.jpg': sideways.subarray(0, -2),
    'cut.jpg': sideways.subarray(0, 100),
    'drawing.png': '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    'empty.gif': '',
  });
  expect((await ffs.ok(['put', 'store', 'in', '/'])).stderr).toBe('');

  const volume = await openVolume(
    await openStore(store),
    { password: key },
    { platform: nodePlatform, readOnly: true },
  );
  const sizeOf = async (path: string) => {
    const thumbnail = await volume.thumbnail(path);
    if (!thumbnail) return undefined;
    expect(thumbnail.length).toBeLessThanOrEqual(8 * KIB);
    const { width, height } = await sharp(thumbnail).metadata();
    return `${width}x${height}`;
  };
  expect(await sizeOf('/sideways.JPG')).toBe('128x256');
  expect(await sizeOf('/endless.jpg')).toBe('128x256');
  expect(await sizeOf('/deep-grey.png')).toBe('40x30');
  expect(await sizeOf('/noise.png')).toMatch(/^(\d+)x\1$/);
  for (const path of ['/cut.jpg', '/drawing.png', '/empty.gif']) expect(await sizeOf(path)).toBeUndefined();
  await volume.close();
});

test('thumbs makes the missing ones, and leaves the files as they are', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.path('in'), {
    'album/a.webp': await noise(300, 200).webp().toBuffer(),
    'album/b.jpg': 'text',
  });
  await ffs.ok(['put', 'store', 'in', '/', '--no-thumbnails']);
  expect(await ffs.json(['thumbs', 'store'])).toEqual({ made: 1, dated: 1, unreadable: 1 });
  expect((await ffs.json<Entry[]>(['ls', 'store', '/album'])).map((entry) => entry.hasThumbnail)).toEqual([
    true,
    false,
  ]);
  expect(await ffs.json(['put', 'store', 'in', '/'])).toMatchObject({ unchanged: 2, uploadedBytes: 0 });
});

test('put dates pictures, by their modification time if need be, and photos lists them by month', async () => {
  const { box, ffs } = await newVolume();
  const IFD2 = { DateTimeOriginal: '2021:04:01 00:30:00', OffsetTimeOriginal: '+02:00' };
  writeTree(box.path('in'), {
    'trip/dated.jpg': await noise(30, 20).withExif({ IFD2 }).jpeg().toBuffer(),
    'undated.png': await noise(8, 9).png().toBuffer(),
  });
  utimesSync(box.path('in/undated.png'), new Date(), new Date('2019-05-06T07:08:09Z'));
  await ffs.ok(['put', 'store', 'in', '/']);
  expect(await ffs.json(['ls', 'store', '/trip'])).toMatchObject([
    { taken: '2021-03-31T22:30:00.000Z', width: 30 },
  ]);
  expect((await ffs.ok(['photos', 'store'])).stdout).toBe('2021-04  1 picture\n2019-05  1 picture\n');
  expect(await ffs.json(['photos', 'store', '--month', '2019-05'])).toEqual([
    { path: '/undated.png', taken: '2019-05-06T07:08:09.000Z', width: 8, height: 9 },
  ]);
});
