import { hasCode, hasGoodChecksum, isLabel, readLabel, type StoredImage } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { pngDepth } from './png-shape.ts';

export const isSame = (a: Uint8Array, b: Uint8Array) => Buffer.compare(a, b) === 0;

/** A volume needs only the pixels, which a host's lossless optimiser keeps. */
export async function hasSamePixels(sent: Uint8Array, fetched: Uint8Array): Promise<boolean> {
  if (isSame(sent, fetched)) return true;
  const depth = pngDepth(sent) === 16 ? 16 : 8;
  try {
    const before = await nodePlatform.decodePng(sent, depth, Infinity);
    const after = await nodePlatform.decodePng(fetched, depth, before.width * before.height);
    return before.width === after.width && isSame(before.samples, after.samples);
  } catch (error) {
    if (hasCode(error, 'damaged')) return false;
    throw error;
  }
}

/** An optimiser leaves a valid PNG of another size. Only if it lost nothing is the label still in the pixels. */
export async function isSound(png: Uint8Array, { label, size }: Pick<StoredImage, 'label' | 'size'>) {
  const isRecoded = isLabel(label) && png.length !== (size ?? png.length);
  return (
    (await hasGoodChecksum(nodePlatform, png)) &&
    (!isRecoded || (await readLabel(png, nodePlatform)) === label)
  );
}
