import { fileLengthOf, hasCode, isLabel, readLabel, type StoredImage } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { pngDepth, pngPixels } from './png-shape.ts';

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

/** Those of every chunk, since a copy decodes no image, and a recompressed one may have any number. */
async function hasGoodChecksums(png: Uint8Array): Promise<boolean> {
  const bytes = Buffer.from(png.buffer, png.byteOffset, png.length);
  for (let at = 8; at + 12 <= bytes.length; ) {
    const end = at + 8 + bytes.readUInt32BE(at);
    if (end + 4 > bytes.length) break;
    if (bytes.readUInt32BE(end) !== (await nodePlatform.crc32(bytes.subarray(at + 4, end)))) break;
    if (bytes.toString('latin1', at + 4, at + 8) === 'IEND') return true;
    at = end + 4;
  }
  return false;
}

/** Flickr lists no sizes, but an image's length follows from its width and height. */
export function sizeOf({ size, width, height }: StoredImage): number | undefined {
  return size ?? (width && height ? fileLengthOf({ width, height }) : undefined);
}

/** An optimiser leaves a valid PNG of another size. Only if it lost nothing is the label still in the pixels. */
export async function isSound(png: Uint8Array, listed: StoredImage) {
  const { label } = listed;
  // A listing may be from after the change. But noise does not compress, so no original is smaller than its pixels.
  const hasOtherSize = png.length !== (sizeOf(listed) ?? png.length) || png.length < 3 * pngPixels(png);
  const isRecoded = isLabel(label) && hasOtherSize;
  return (await hasGoodChecksums(png)) && (!isRecoded || (await readLabel(png, nodePlatform)) === label);
}
