import type { Platform } from '../api/platform.ts';
import type { ByteRange } from '../api/store.ts';
import { KIB, MIB } from '../bytes.ts';
import { damage } from '../errors.ts';
import { FIRST_ROW, hasStoredRows, pngLength, ROW_PREFIX, readPngHeader } from './chunks.ts';

const SMALLEST_PAYLOAD = 4 * KIB;
export const LARGEST_PAYLOAD = 160 * MIB;

export interface Shape {
  width: number;
  height: number;
}

/** Padmé: a length keeps only its top log log n bits, which costs at most 3.2% from 64 KiB up. */
export function sizeClass(length: number): number {
  if (length <= SMALLEST_PAYLOAD) return SMALLEST_PAYLOAD;
  const exponent = 31 - Math.clz32(length);
  const step = 2 ** (exponent - (32 - Math.clz32(exponent)));
  return Math.ceil(length / step) * step;
}

export function shapeFor(payloadLength: number): Shape {
  const pixels = Math.ceil(sizeClass(payloadLength) / 3);
  const width = Math.ceil(Math.sqrt(pixels));
  return { width, height: Math.ceil(pixels / width) };
}

export function capacityOf({ width, height }: Shape): number {
  return width * height * 3;
}

export function fileLengthOf({ width, height }: Shape): number {
  return pngLength(width * 3, height);
}

function fileOffset(width: number, payloadOffset: number): number {
  return FIRST_ROW + (Math.floor(payloadOffset / (width * 3)) + 1) * ROW_PREFIX + payloadOffset;
}

/** How many bytes of the payload lie before this offset of the file. */
function payloadBefore(width: number, offset: number): number {
  const inRows = Math.max(offset - FIRST_ROW, 0);
  const stride = ROW_PREFIX + width * 3;
  return Math.floor(inRows / stride) * width * 3 + Math.max((inRows % stride) - ROW_PREFIX, 0);
}

/**
 * The cells of the file, each of `grid` bytes but for the last, that hold a range of the payload, which must not
 * be empty; and all of the payload that they hold.
 */
export function cellsAround(shape: Shape, { start, end }: ByteRange, grid: number) {
  const { width } = shape;
  const file = {
    start: Math.floor(fileOffset(width, start) / grid) * grid,
    end: Math.min(Math.ceil((fileOffset(width, end - 1) + 1) / grid) * grid, fileLengthOf(shape)),
  };
  const payload = {
    start: payloadBefore(width, file.start),
    end: Math.min(payloadBefore(width, file.end), capacityOf(shape)),
  };
  return { file, payload };
}

/**
 * Copies a range of the payload out of `part`, which starts at `partStart` in the file, to the start of `into`.
 * That may be `part` itself. Whatever `part` is too short to hold is left off the end.
 */
export function extractPayload(
  into: Uint8Array,
  width: number,
  part: Uint8Array,
  partStart: number,
  range: ByteRange,
): Uint8Array {
  const rowBytes = width * 3;
  let at = range.start;
  while (at < range.end) {
    const from = fileOffset(width, at) - partStart;
    const count = Math.min(range.end - at, rowBytes - (at % rowBytes), part.length - from);
    if (count <= 0) break;
    if (into === part) into.copyWithin(at - range.start, from, from + count);
    else into.set(part.subarray(from, from + count), at - range.start);
    at += count;
  }
  return into.subarray(0, at - range.start);
}

/**
 * The first `limit` bytes of a file's payload, or fewer if it was cut short. Nothing is authenticated yet.
 * `inPlace` may overwrite `png`.
 */
export async function readPayload(
  platform: Platform,
  png: Uint8Array,
  { limit = Infinity, inPlace = false } = {},
): Promise<Uint8Array> {
  const header = readPngHeader(png);
  if (header?.depth !== 8) throw damage('The file is not an image that FFS wrote.');
  if (!hasStoredRows(png, header)) {
    return (await platform.decodePng(png, 8, LARGEST_PAYLOAD / 3)).samples.subarray(0, limit);
  }
  const end = Math.min(capacityOf(header), png.length, limit);
  return extractPayload(inPlace ? png : platform.allocate(end), header.width, png, 0, { start: 0, end });
}
