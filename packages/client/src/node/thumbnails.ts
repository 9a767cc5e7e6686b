import type sharpLibrary from 'sharp';
import { factsOf, type PictureReader, type Thumbnailer } from '../media/facts.ts';
import type { Pixels } from '../media/heic.ts';
import { MAX_PIXELS, THUMBNAIL_EDGE } from '../media/kinds.ts';

const TARGET_BYTES = 8 * 1024;
/** Tried in turn until the result is small enough. Most photos fit at once. */
const SETTINGS = [
  { edge: THUMBNAIL_EDGE, quality: 60 },
  { edge: THUMBNAIL_EDGE, quality: 30 },
  { edge: 192, quality: 25 },
  { edge: 96, quality: 25 },
];

let loading: Promise<typeof sharpLibrary> | undefined;

async function loadSharp(): Promise<typeof sharpLibrary> {
  // libvips would otherwise unpack large pictures into a temporary file, in the clear.
  process.env.VIPS_DISC_THRESHOLD = '100g';
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  sharp.block({ operation: ['VipsForeignLoadSvg'] });
  return sharp;
}

/** A small upright WebP, or undefined for whatever cannot be read as a picture. */
export async function makeThumbnail(picture: Uint8Array | Pixels): Promise<Uint8Array | undefined> {
  try {
    loading ??= loadSharp();
    const sharp = await loading;
    const fitting = (edge: number) =>
      ({ width: edge, height: edge, fit: 'inside', withoutEnlargement: true }) as const;
    const { data, info } = await sharp('data' in picture ? picture.data : picture, {
      raw: 'data' in picture ? { width: picture.width, height: picture.height, channels: 4 } : undefined,
      autoOrient: true,
      // Viewers show a picture whose end is missing, so it gets a thumbnail too.
      failOn: 'none',
      limitInputPixels: MAX_PIXELS,
    })
      .timeout({ seconds: 30 })
      .resize(fitting(SETTINGS[0].edge))
      .raw()
      .toBuffer({ resolveWithObject: true });
    const raw = { width: info.width, height: info.height, channels: info.channels };
    for (const { edge, quality } of SETTINGS) {
      const encoder = sharp(data, { raw }).resize(fitting(edge));
      const thumbnail = await encoder.webp({ quality, alphaQuality: quality, effort: 2 }).toBuffer();
      if (thumbnail.length <= TARGET_BYTES) return thumbnail;
    }
  } catch {
    // The gallery shows an icon in its place.
  }
  return undefined;
}

async function uprightSize(picture: Uint8Array) {
  loading ??= loadSharp();
  const { width, height } = (await (await loading)(picture, { limitInputPixels: false }).metadata())
    .autoOrient;
  return { width, height };
}

const thumbnailer: Thumbnailer = {
  async ofPicture(picture) {
    const [thumbnail, size] = await Promise.all([
      makeThumbnail(picture),
      uprightSize(picture).catch(() => undefined),
    ]);
    return { thumbnail, size };
  },
  ofPixels: makeThumbnail,
  async ofVideo(track) {
    const frame = await (await import('./video-frame.ts')).firstFrame(track);
    return frame && makeThumbnail(frame);
  },
};

export const readPicture: PictureReader = (file) => factsOf(file, thumbnailer);
