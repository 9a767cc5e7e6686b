import { isLabel, looksLikePng, type Platform, readLabel } from '@ffs/core';
import { labelFromName } from './names.ts';

const HEAD_BYTES = 4096;
const DEPTH_OFFSET = 24;

/** The bits in a sample: 8 in native images, 16 in classic ones. Undefined if this is not a PNG's start. */
export function pngDepth(head: Uint8Array): number | undefined {
  return looksLikePng(head) ? head[DEPTH_OFFSET] : undefined;
}

interface LabelledFile {
  name: string;
  size: number;
  /** The file's first bytes. */
  read(length: number): Promise<Uint8Array>;
}

/** The label in a file's name or, if it was renamed, in its pixels. A stranger's file keeps its name. */
export async function findLabel(
  file: LabelledFile,
  maxBytes: number,
  loadPlatform: () => Promise<Platform>,
): Promise<string> {
  const named = labelFromName(file.name);
  if (isLabel(named) || file.size > maxBytes) return named;
  const head = await file.read(Math.min(HEAD_BYTES, file.size));
  if (pngDepth(head) !== 8) return named;
  const platform = await loadPlatform();
  return (
    (await readLabel(head, platform)) ?? (await readLabel(await file.read(file.size), platform)) ?? named
  );
}
