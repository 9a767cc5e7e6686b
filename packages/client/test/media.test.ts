import sharp from 'sharp';
import { expect, it } from 'vitest';
import { readMedia } from '../src/index.ts';
import { readPicture } from '../src/node/index.ts';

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

it('finds nothing in what is no picture', async () => {
  for (const bytes of [Buffer.from('text'), Buffer.from('ffd8ffe1ffff', 'hex')])
    expect(await readPicture(bytes)).toEqual({});
});
