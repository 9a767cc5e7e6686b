import { damage } from '../errors.ts';

const SMALLEST_STEP = 64;
/** Each doubling of the length has 2^5 classes, so padding adds at most 3%, and about 1% on average. */
const CLASS_BITS = 5;
const MARKER = 0x80;

export function classOf(length: number): number {
  const step = Math.max(SMALLEST_STEP, 2 ** (31 - Math.clz32(length) - CLASS_BITS));
  return Math.ceil(length / step) * step;
}

/** Pads bytes to their class, so that a sealed length says little of the content. */
export class Padder {
  /** Fresh memory for each block would cost more than the copy does. */
  #spare: Uint8Array | undefined;

  /** `isMarked` puts a byte before the zeros, for content whose length nothing else gives. */
  async withPadded<T>(bytes: Uint8Array, isMarked: boolean, use: (padded: Uint8Array) => Promise<T>) {
    const length = classOf(bytes.length + Number(isMarked));
    if (length === bytes.length) return use(bytes);
    const buffer = this.#spare && this.#spare.length >= length ? this.#spare : new Uint8Array(length);
    this.#spare = undefined;
    buffer.fill(0, bytes.length, length).set(bytes);
    if (isMarked) buffer[bytes.length] = MARKER;
    const result = await use(buffer.subarray(0, length));
    this.#spare = buffer;
    return result;
  }
}

/** What comes before the marker. */
export function unpadded(padded: Uint8Array): Uint8Array {
  const marker = padded.lastIndexOf(MARKER);
  if (marker < 0) throw damage('A block has no end.');
  return padded.subarray(0, marker);
}
