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
  expect(await ffs.json(['thumbs', 'store'])).toEqual({ made: 1, unreadable: 1 });
  expect((await ffs.json<Entry[]>(['ls', 'store', '/album'])).map((entry) => entry.hasThumbnail)).toEqual([
    true,
    false,
  ]);
  expect(await ffs.json(['put', 'store', 'in', '/'])).toMatchObject({ unchanged: 2, uploadedBytes: 0 });
});
