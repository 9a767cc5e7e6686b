import { decodeHeic, MAX_PICTURE_BYTES, readCamera, storedPicture } from '@ffs/client';
import type { Files } from '@ffs/core';
import { partMissing } from '../offline/part-missing.ts';
import { canvasOf } from './thumbnail.ts';
import type { Entry } from './types.ts';

const HEAD_BYTES = 256 << 10;

export async function cameraOf(files: Files, { path, size }: Entry) {
  return readCamera(await storedPicture(files, path, size).read(0, HEAD_BYTES));
}

/** A HEIC picture in a format that every browser shows. Undefined if it is damaged or too large. */
export async function heicAsJpeg(files: Files, { path, size }: Entry): Promise<Blob | undefined> {
  if (size > MAX_PICTURE_BYTES) return undefined;
  const decoded = await decodeHeic(await storedPicture(files, path, size).read(0, size)).catch(partMissing);
  return decoded?.pixels && canvasOf(decoded.pixels).convertToBlob({ type: 'image/jpeg', quality: 0.92 });
}
