import { constants, inflateSync } from 'node:zlib';
import { readLabel } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';

/** How much of a file `isFfsImage` needs. */
export const HEAD_BYTES = 4096;

const PNG_SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');

export function isPng(file: Uint8Array): boolean {
  return PNG_SIGNATURE.equals(file.subarray(0, PNG_SIGNATURE.length));
}

/** Whether a file begins as an image of some volume does, in either format. It takes no key. */
export async function isFfsImage(file: Uint8Array): Promise<boolean> {
  const head = Buffer.from(file.subarray(0, HEAD_BYTES));
  return isPng(head) && (isClassic(head) || (await readLabel(head, nodePlatform)) !== undefined);
}

/** A classic image has no label, but its first four bytes of pixels fix its width and height. */
function isClassic(head: Buffer): boolean {
  try {
    const isRgb16 = head[24] === 16 && head[25] === 2;
    if (!isRgb16) return false;
    let chunk = 8;
    while (head.toString('latin1', chunk + 4, chunk + 8) !== 'IDAT') chunk += 12 + head.readUInt32BE(chunk);
    const compressed = head.subarray(chunk + 8, chunk + 8 + head.readUInt32BE(chunk));
    // No row filter alters an image's first pixel.
    const length = inflateSync(compressed, { finishFlush: constants.Z_SYNC_FLUSH }).readUInt32BE(1);
    const pixels = Math.ceil((4 + length) / 6);
    const width = Math.ceil(Math.sqrt(pixels));
    return head.readUInt32BE(16) === width && head.readUInt32BE(20) === Math.ceil(pixels / width);
  } catch {
    return false;
  }
}
