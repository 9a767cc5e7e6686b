const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
const END_CHUNK = [0, 0, 0, 0, 0x49, 0x45, 0x4e, 0x44, 0xae, 0x42, 0x60, 0x82];
const WIDTH_OFFSET = 16;
const DEPTH_OFFSET = 24;

const holdsAt = (bytes: Uint8Array, offset: number, pattern: number[]) =>
  pattern.every((byte, index) => bytes[offset + index] === byte);

/** The bits in a sample: 8 in native images, 16 in classic ones. Undefined if this is not a PNG's start. */
export function pngDepth(head: Uint8Array): number | undefined {
  return holdsAt(head, 0, SIGNATURE) ? head[DEPTH_OFFSET] : undefined;
}

/** Width times height, or 0 for a file that is too short to tell. */
export function pngPixels(png: Uint8Array): number {
  if (png.length < DEPTH_OFFSET) return 0;
  const shape = new DataView(png.buffer, png.byteOffset + WIDTH_OFFSET);
  return shape.getUint32(0) * shape.getUint32(4);
}

export const endsAsPng = (tail: Uint8Array) => holdsAt(tail, tail.length - END_CHUNK.length, END_CHUNK);

/** Whether it starts and ends as a PNG does, which rules out error pages and files that were cut short. */
export function isWholePng(bytes: Uint8Array): boolean {
  const isEnd = (byte: number, offset: number) => byte === END_CHUNK[0] && holdsAt(bytes, offset, END_CHUNK);
  return pngDepth(bytes) !== undefined && bytes.findLastIndex(isEnd) > 0;
}
