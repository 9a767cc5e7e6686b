import { isLabel, labelOfPath, looksLikePng, type Platform, readLabel } from '@ffs/core';

const HEAD_BYTES = 4096;
/** The 72 random bytes of a label hold about 63 distinct values. */
const FEWEST_DISTINCT_BYTES = 36;

interface LabelledFile {
  name: string;
  size: number;
  /** The file's first bytes. */
  read(length: number): Promise<Uint8Array>;
}

/** The label in a file's name or, if it was renamed, in its pixels. Other files are labelled by their name. */
export async function findLabel(
  file: LabelledFile,
  maxBytes: number,
  loadPlatform: () => Promise<Platform>,
): Promise<string> {
  const named = labelOfPath(file.name);
  if (isLabel(named) || file.size > maxBytes) return named;
  const head = await file.read(Math.min(HEAD_BYTES, file.size));
  if (!looksLikePng(head)) return named;
  const platform = await loadPlatform();
  const label = (await readLabel(head, platform)) ?? (await readLabel(await file.read(file.size), platform));
  return label && looksRandom(label) ? label : named;
}

/** A dark photo's first pixels can parse as a label, but have far fewer distinct bytes than a random one. */
function looksRandom(label: string): boolean {
  return new Set(label.match(/../g)).size >= FEWEST_DISTINCT_BYTES;
}
