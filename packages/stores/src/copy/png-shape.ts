const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');
const END_CHUNK = Buffer.from('0000000049454e44ae426082', 'hex');
const DEPTH_OFFSET = 24;

/** The bits in a sample: 8 in native images, 16 in classic ones. Undefined if this is not a PNG's start. */
export function pngDepth(head: Uint8Array): number | undefined {
  return SIGNATURE.equals(head.subarray(0, SIGNATURE.length)) ? head[DEPTH_OFFSET] : undefined;
}

/** Whether it starts and ends as a PNG does, which rules out error pages and files that were cut short. */
export function isWholePng(bytes: Uint8Array): boolean {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return pngDepth(file) !== undefined && file.lastIndexOf(END_CHUNK) > 0;
}
