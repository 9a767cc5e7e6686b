import type { Files, Stat, Volume } from '@ffs/core';
import type { PictureFacts, PictureFile } from './facts.ts';

export function storedPicture(files: Files, path: string, size: number): PictureFile {
  async function read(start: number, length: number): Promise<Uint8Array> {
    const bytes = new Uint8Array(Math.min(length, size - start));
    let filled = 0;
    for await (const piece of files.read(path, { start, end: start + bytes.length })) {
      bytes.set(piece, filled);
      filled += piece.length;
    }
    return bytes.subarray(0, filled);
  }
  return { name: path, size, read };
}

/** What a stored picture or video has yet to be given. Format 1 keeps no dates. */
export function missingFacts({ formatVersion }: Volume, { hasThumbnail, media }: Partial<Stat>) {
  return { thumbnail: !hasThumbnail, media: formatVersion !== 1 && !media };
}

/** Stores facts with the file that was `read` for them, unless that has changed. Tells which it stored. */
export async function addFacts(
  volume: Volume,
  path: string,
  read: Stat,
  facts: PictureFacts,
  { replace = false } = {},
): Promise<{ thumbnail: boolean; media: boolean }> {
  const now = await volume.stat(path);
  if (now?.id !== read.id || now.ctime !== read.ctime || now.size !== read.size)
    return { thumbnail: false, media: false };
  const missing = missingFacts(volume, replace ? {} : now);
  const [thumbnail, media] = [missing.thumbnail && facts.thumbnail, missing.media && facts.media];
  if (thumbnail) await volume.setThumbnail(path, thumbnail);
  if (media) await volume.setMedia?.(path, media);
  return { thumbnail: Boolean(thumbnail), media: Boolean(media) };
}
