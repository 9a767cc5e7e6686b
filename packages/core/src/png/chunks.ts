import type { DecodedPng, Platform } from '../api/platform.ts';
import { equalBytes, utf8, viewOf } from '../bytes.ts';
import { damage } from '../errors.ts';
import { adler32 } from './adler32.ts';

const SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const RGB = 2;
const IDAT_START = 33;
/** The signature, IHDR, the head of the one IDAT chunk, and the zlib header. */
export const FIRST_ROW = 43;
/** Each row is one stored deflate block: five bytes of block header, then the filter type. */
export const ROW_PREFIX = 6;
const TRAILER = 20;

export interface PngHeader {
  width: number;
  height: number;
  depth: number;
  isRgb: boolean;
}

function looksLikePng(head: Uint8Array): boolean {
  return head.length >= IDAT_START && equalBytes(head.subarray(0, SIGNATURE.length), SIGNATURE);
}

export function readPngHeader(head: Uint8Array): PngHeader | undefined {
  if (!looksLikePng(head)) return undefined;
  const view = viewOf(head);
  return { width: view.getUint32(16), height: view.getUint32(20), depth: head[24], isRgb: head[25] === RGB };
}

/** Refuses a file before a general decoder allocates for it. */
export function checkDecodable(png: Uint8Array, depth: number, maxPixels: number): void {
  const header = readPngHeader(png);
  if (header?.depth !== depth) throw damage(`The file is not a PNG image of ${depth} bits a sample.`);
  const pixels = header.width * header.height;
  // Deflate shrinks by 1,032 to 1 at best, so a short file cannot hold many pixels.
  if (pixels === 0 || pixels > Math.min(maxPixels, png.length * 1032)) {
    throw damage(`An image of ${header.width} by ${header.height} pixels is not one that FFS wrote.`);
  }
}

export function pngLength(rowBytes: number, height: number): number {
  return FIRST_ROW + height * (ROW_PREFIX + rowBytes) + TRAILER;
}

/** Whether the file starts as `assemblePng` would start it. */
export function hasStoredRows(head: Uint8Array, header: PngHeader): boolean {
  if (head.length < FIRST_ROW + ROW_PREFIX || !header.isRgb) return false;
  const view = viewOf(head);
  const rowBytes = (header.width * 3 * header.depth) / 8;
  return (
    view.getUint32(IDAT_START) === pngLength(rowBytes, header.height) - IDAT_START - 24 &&
    view.getUint16(FIRST_ROW + 1, true) === rowBytes + 1 &&
    head[FIRST_ROW + 5] === 0
  );
}

/** Tells accidental damage without any key. A recompressed file passes, since its decoder checks it. */
export async function hasGoodChecksum(platform: Platform, png: Uint8Array): Promise<boolean> {
  const header = readPngHeader(png);
  if (!header || !hasStoredRows(png, header)) return true;
  const view = viewOf(png);
  const end = IDAT_START + 8 + view.getUint32(IDAT_START);
  return (
    end + 4 <= png.length && view.getUint32(end) === (await platform.crc32(png.subarray(IDAT_START + 4, end)))
  );
}

async function closeChunk(platform: Platform, png: Uint8Array, start: number, type: string, length: number) {
  const view = viewOf(png);
  view.setUint32(start, length);
  png.set(utf8(type), start + 4);
  const end = start + 8 + length;
  view.setUint32(end, await platform.crc32(png.subarray(start + 4, end)));
}

/** An RGB PNG with unfiltered, uncompressed rows. The pieces of `samples` must fill it exactly. */
export async function assemblePng(
  platform: Platform,
  image: Omit<DecodedPng, 'samples'> & { depth: 8 | 16; samples: Uint8Array[] },
): Promise<Uint8Array> {
  const { width, height, depth, samples } = image;
  const rowBytes = (width * 3 * depth) / 8;
  if (rowBytes >= 0xffff) throw new RangeError(`A row of ${width} pixels does not fit one deflate block.`);
  const png = platform.allocate(pngLength(rowBytes, height));
  const view = viewOf(png);
  png.set(SIGNATURE);
  view.setUint32(16, width);
  view.setUint32(20, height);
  png.set([depth, RGB, 0, 0, 0], 24);
  await closeChunk(platform, png, SIGNATURE.length, 'IHDR', 13);
  png.set([0x78, 0x01], FIRST_ROW - 2);

  const scanlines: Uint8Array[] = [];
  let at = FIRST_ROW;
  let piece = 0;
  let used = 0;
  for (let row = 0; row < height; row++) {
    png[at] = row === height - 1 ? 1 : 0;
    view.setUint16(at + 1, rowBytes + 1, true);
    view.setUint16(at + 3, ~(rowBytes + 1), true);
    png[at + 5] = 0;
    at += ROW_PREFIX;
    const end = at + rowBytes;
    scanlines.push(png.subarray(at - 1, end));
    while (at < end) {
      const part = samples[piece].subarray(used, used + end - at);
      png.set(part, at);
      at += part.length;
      used += part.length;
      if (used === samples[piece].length) [piece, used] = [piece + 1, 0];
    }
  }
  view.setUint32(at, platform.adler32?.(scanlines) ?? adler32(scanlines));
  await closeChunk(platform, png, IDAT_START, 'IDAT', at + 4 - IDAT_START - 8);
  await closeChunk(platform, png, at + 8, 'IEND', 0);
  return png;
}
