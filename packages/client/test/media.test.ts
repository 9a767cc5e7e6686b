import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createVolume, openVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import sharp from 'sharp';
import { expect, it, onTestFinished, vi } from 'vitest';
import {
  addFacts,
  decodeHeic,
  inspectSource,
  put,
  putTar,
  readCamera,
  statOrFail,
  Tally,
  walk,
} from '../src/index.ts';
import { readMedia } from '../src/media/exif.ts';
import * as node from '../src/node/index.ts';
import { volumeAndFolder } from './local-disk.ts';

const HEIC = fs.readFileSync(new URL('fixtures/phone.heic', import.meta.url));

const readPicture = (bytes: Uint8Array, name = 'a.jpg') =>
  node.readPicture({ name, size: bytes.length, read: async (at, length) => bytes.subarray(at, at + length) });

/** A thumbnail's size, and the colours of its first and last pixel. */
async function look(thumbnail: Uint8Array | undefined): Promise<string> {
  const { data, info } = await sharp(thumbnail).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const colour = ([red, , blue]: Uint8Array) => (red > 200 ? 'red' : blue > 200 ? 'blue' : 'neither');
  return `${info.width}x${info.height} ${colour(data)} ${colour(data.subarray(-3))}`;
}

/** Red on the left and blue on the right, with its index at the end, as a phone writes it. */
function film(path: string, ...options: string[]): Buffer {
  const source = 'color=red:64x48:d=0.2:r=10,drawbox=x=32:w=32:c=blue:t=fill';
  execFileSync('ffmpeg', ['-loglevel', 'error', '-f', 'lavfi', '-i', source, ...options, path]);
  return fs.readFileSync(path);
}

const blank = () => sharp({ create: { width: 60, height: 40, channels: 3, background: 'red' } });
const withExif = (IFD2: Record<string, string>) =>
  blank().withMetadata({ orientation: 6 }).withExifMerge({ IFD2 });

it.each(['jpeg', 'png', 'webp', 'avif'] as const)(
  'reads the capture time and upright size of a %s',
  async (format) => {
    const exif = {
      DateTimeOriginal: '2021:03:04 05:06:07',
      OffsetTimeOriginal: '-03:30',
      SubSecTimeOriginal: '12',
    };
    const picture = await withExif(exif).toFormat(format).toBuffer();
    const media = {
      width: 40,
      height: 60,
      taken: Date.parse('2021-03-04T05:06:07.120-03:30'),
      utcOffset: -210,
    };
    expect((await readPicture(picture)).media).toEqual(media);
    // As where no decoder knows the format, and from the middle of a larger buffer.
    expect(await readMedia(Buffer.concat([Buffer.alloc(9), picture]).subarray(9))).toEqual(media);
    expect((await readPicture(await blank().toFormat(format).toBuffer())).media).toEqual({
      width: 60,
      height: 40,
    });
  },
);

it.each([
  [{ DateTimeOriginal: '2021:03:04 05:06:07' }, Date.parse('2021-03-04T05:06:07Z')],
  [
    { DateTimeOriginal: '0000:00:00 00:00:00', DateTimeDigitized: '1999:01:02 03:04:05' },
    Date.parse('1999-01-02T03:04:05Z'),
  ],
  [{ DateTimeOriginal: '2021:02:31 05:06:07' }, undefined],
  [{ DateTimeOriginal: '    :  :     :  :  ' }, undefined],
])('takes %j for the time %d', async (exif, taken) => {
  expect(await readMedia(await withExif(exif).jpeg().toBuffer())).toEqual({ width: 40, height: 60, taken });
});

it('finds nothing in what is no picture or video', async () => {
  for (const name of ['a.jpg', 'a.heic', 'a.mov'])
    for (const bytes of [Buffer.from('text'), Buffer.from('ffd8ffe1ffff', 'hex'), HEIC.subarray(0, 60)])
      expect(await readPicture(bytes, name)).toEqual({});
});

it.each([0, -1])('stores a HEIC that claims a width of %i, with its date', async (width) => {
  const { volume, stored } = await volumeAndFolder();
  const damaged = Buffer.from(HEIC);
  damaged.writeInt32BE(width, damaged.indexOf('ispe') + 8);
  await volume.writeFile('/a.heic', damaged, await readPicture(damaged));
  expect(await stored('/a.heic')).toEqual(damaged);
  expect((await volume.stat('/a.heic'))?.media?.taken).toBe(Date.parse('2022-07-08T09:10:11+02:00'));
});

it('prints nothing about a video in an unknown codec', async () => {
  const video = film((await volumeAndFolder()).at('a.mp4'));
  video.write('none', video.lastIndexOf('avc1'));
  const warn = vi.spyOn(console, 'warn');
  onTestFinished(() => warn.mockRestore());
  expect(await readPicture(video, 'a.mp4')).toEqual({ media: { width: 64, height: 48 } });
  expect(warn).not.toHaveBeenCalled();
});

it('reads a HEIC under any picture’s name, from its small copy', async () => {
  const { thumbnail, media } = await readPicture(HEIC);
  expect(media).toEqual({
    width: 640,
    height: 480,
    taken: Date.parse('2022-07-08T09:10:11+02:00'),
    utcOffset: 120,
  });
  expect(await look(thumbnail)).toBe('256x192 red blue');
  const widths = [256, 321].map(async (edge) => (await decodeHeic(HEIC, edge))?.pixels?.width);
  expect(await Promise.all(widths)).toEqual([320, 640]);
  expect((await readCamera(HEIC)).camera).toBe('Pear Phone 9');
});

it('leaves the location out of a thumbnail', async () => {
  const jpeg = await blank()
    .withExif({ IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '59/1 51/1 0/1' } })
    .jpeg()
    .toBuffer();
  for (const picture of [jpeg, HEIC]) {
    expect((await sharp(picture).metadata()).exif).toBeDefined();
    const { exif, xmp } = await sharp((await readPicture(picture)).thumbnail).metadata();
    expect([exif, xmp]).toEqual([undefined, undefined]);
  }
});

it('dates videos as phones do, and without ffmpeg too', async () => {
  const { at } = await volumeAndFolder();
  const utc = ['-metadata', 'creation_time=2023-01-31T23:30:00Z'];
  const apple = [
    '-movflags',
    'use_metadata_tags',
    '-metadata',
    'com.apple.quicktime.creationdate=2023-02-01T00:30:00+0100',
  ];
  const taken = Date.parse('2023-01-31T23:30:00Z');
  const iphone = film(
    at('a.mov'),
    '-c:v',
    'libx265',
    '-x265-params',
    'log-level=0',
    '-tag:v',
    'hvc1',
    ...utc,
    ...apple,
  );
  for (const [bytes, name, time] of [
    [iphone, 'a.MOV', { taken, utcOffset: 60 }],
    [film(at('a.webm'), '-c:v', 'libvpx'), 'a.webm', {}],
  ] as const) {
    const { media, thumbnail } = await readPicture(bytes, name);
    expect([media, await look(thumbnail)]).toEqual([{ width: 64, height: 48, ...time }, '64x48 red blue']);
  }

  const upright = film(at('a.mp4'), ...utc);
  // The track's matrix, set to a quarter turn clockwise.
  const matrix = upright.indexOf('tkhd') + 44;
  for (const [i, value] of [0, 1, 0, -1, 0].entries()) upright.writeInt32BE(value << 16, matrix + 4 * i);
  const { media, thumbnail } = await readPicture(upright, 'a.mp4');
  expect([media, await look(thumbnail)]).toEqual([
    { width: 48, height: 64, taken, utcOffset: 0 },
    '48x64 red blue',
  ]);
  vi.stubEnv('PATH', at());
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await readPicture(upright, 'a.mp4')).toEqual({ media });
});

it('describes a video alike from a folder and from a tar', async () => {
  const { volume, at } = await volumeAndFolder();
  film(at('a.mp4'));
  fs.utimesSync(at('a.mp4'), 1e9, 1e9);
  const options = { readPicture: node.readPicture };
  await put(volume, await inspectSource(node.nodeFiles, at(), {}), '/put', new Tally({}), options);
  async function* tar() {
    yield execFileSync('tar', ['-C', at(), '-cf', '-', 'a.mp4']);
  }
  await putTar(volume, tar(), '/tar', new Tally({}), options);
  for (const path of ['/put/a.mp4', '/tar/a.mp4'])
    expect(await volume.stat(path)).toMatchObject({ hasThumbnail: true, media: { width: 64, taken: 1e12 } });
});

it('gives no file the facts of what it held before', async () => {
  const { volume } = await volumeAndFolder();
  await volume.writeFile('/a.heic', HEIC);
  const read = await statOrFail(volume, '/a.heic');
  await volume.writeFile('/a.heic', HEIC.subarray(1));
  expect(await addFacts(volume, '/a.heic', read, await readPicture(HEIC))).toEqual({
    thumbnail: false,
    media: false,
  });
  expect(await volume.thumbnail('/a.heic')).toBeUndefined();
});

const FACTS = { thumbnail: Uint8Array.of(1), media: { width: 1, height: 1 } };

it('gives no facts to a file that takes the name while they are being stored', async () => {
  const { volume } = await volumeAndFolder();
  for (const path of ['/a.jpg', '/blacked out.jpg']) await volume.writeFile(path, Buffer.from(path));
  const read = await statOrFail(volume, '/a.jpg');
  await Promise.all([
    addFacts(volume, '/a.jpg', read, FACTS),
    Promise.resolve().then(() => volume.rename('/blacked out.jpg', '/a.jpg')),
  ]);
  expect(await volume.stat('/a.jpg')).toMatchObject({ hasThumbnail: false, media: undefined });
});

it.each([true, false])("adds facts without undoing another device's changes (first: %s)", async (isFirst) => {
  const [store, options] = [new MemoryStore(), { platform: testPlatform }];
  const volume = await createVolume(store, 'password', options);
  const paths = ['/deleted', '/edited', '/moved', '/folder/below', '/left'];
  await volume.mkdir('/folder');
  for (const path of paths) await volume.writeFile(path, Buffer.from('old'));
  await volume.commit();
  const other = await openVolume(store, { password: 'password' }, options);
  await other.remove('/deleted');
  await other.writeFile('/edited', Buffer.from('newer'));
  await other.rename('/moved', '/there');
  await other.rename('/folder', '/private');
  for (const path of paths) await addFacts(volume, path, await statOrFail(volume, path), FACTS);
  for (const each of isFirst ? [volume, other] : [other, volume]) await each.commit();
  for (const each of [volume, other]) {
    await each.refresh();
    const files: Record<string, unknown> = {};
    for await (const { path, stat } of walk(each, '/', (error) => expect.fail(error.message)))
      if (stat.kind === 'file') files[path] = [stat.size, stat.hasThumbnail];
    expect(files).toEqual({
      '/edited': [5, false],
      '/left': [3, true],
      '/private/below': [3, false],
      '/there': [3, false],
    });
    expect(await each.mediaMonths?.('/')).toMatchObject([{ count: 1 }]);
    await each.close();
  }
});
