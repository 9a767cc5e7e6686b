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
  const missing = missingFacts(volume, replace ? {} : read);
  const thumbnail = missing.thumbnail ? facts.thumbnail : undefined;
  const media = missing.media ? facts.media : undefined;
  const isSet = (thumbnail || media) && (await volume.setDerived?.(path, { thumbnail, media }, read));
  return { thumbnail: Boolean(isSet && thumbnail), media: Boolean(isSet && media) };
}
