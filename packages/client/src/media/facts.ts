import type { Media } from '@ffs/core';
import type { InputVideoTrack } from 'mediabunny';
import { readMedia, type Size } from './exif.ts';
import { decodeHeic, isHeic, type Pixels } from './heic.ts';
import { hasVideoName, MAX_PICTURE_BYTES, mayHaveThumbnail, THUMBNAIL_EDGE } from './kinds.ts';

/** Of a picture that is too large to scale, this much is searched for its date. */
const HEAD_BYTES = 1024 * 1024;

/** What is stored beside the bytes of a picture or video. */
export interface PictureFacts {
  thumbnail?: Uint8Array;
  media?: Media;
}

/** A file that may be a picture or video, wherever it is. */
export interface PictureFile {
  name: string;
  size: number;
  read(position: number, length: number): Promise<Uint8Array>;
}

export type PictureReader = (file: PictureFile) => Promise<PictureFacts>;

/** What Node and browsers do differently. Thumbnails are made from pixels alone, so no location gets into one. */
export interface Thumbnailer {
  /** The size is the upright one. */
  ofPicture(picture: Uint8Array): Promise<{ size?: Size; thumbnail?: Uint8Array }>;
  ofPixels(pixels: Pixels): Promise<Uint8Array | undefined>;
  ofVideo(track: InputVideoTrack): Promise<Uint8Array | undefined>;
}

async function decode(picture: Uint8Array, thumbnailer: Thumbnailer) {
  const decoded = await thumbnailer.ofPicture(picture);
  if (decoded.thumbnail || !isHeic(picture)) return decoded;
  // A browser may be unable to fetch the decoder. The date is read all the same.
  const heic = await decodeHeic(picture, THUMBNAIL_EDGE).catch(() => undefined);
  const thumbnail = heic?.pixels && (await thumbnailer.ofPixels(heic.pixels).catch(() => undefined));
  return { size: heic?.size, thumbnail };
}

/** The thumbnail, capture time and size, as far as each can be read. Without a thumbnailer nothing is decoded. */
export async function factsOf(
  { name, size, read }: PictureFile,
  thumbnailer?: Thumbnailer,
): Promise<PictureFacts> {
  if (!mayHaveThumbnail(name, size)) return {};
  if (hasVideoName(name))
    return (await import('./video.ts')).readVideo(size, read, async (track) => thumbnailer?.ofVideo(track));
  if (size > MAX_PICTURE_BYTES) return { media: await readMedia(await read(0, HEAD_BYTES)) };
  const picture = await read(0, size);
  const decoded = thumbnailer && (await decode(picture, thumbnailer));
  return { thumbnail: decoded?.thumbnail, media: await readMedia(picture, decoded?.size) };
}
