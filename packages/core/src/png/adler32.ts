import { viewOf } from '../bytes.ts';

const MODULUS = 65_521;
/** Sixteen words, after which the weighted sums still fit their 16-bit lanes. */
const STRIDE = 64;
/** The most bytes after which both sums still fit 31 bits. */
const RUN = 56 * STRIDE;

/** The Adler-32 of the joined pieces. Node has none, so this adds two bytes with each operation. */
export function adler32(pieces: Uint8Array[]): number {
  let sums = 1;
  for (const piece of pieces) {
    const view = viewOf(piece);
    for (let at = 0; at < piece.length; at += RUN)
      sums = addRun(sums, view, at, Math.min(piece.length, at + RUN));
  }
  return sums >>> 0;
}

function addRun(sums: number, view: DataView, start: number, end: number): number {
  let a = sums & 0xffff;
  let b = sums >>> 16;
  let at = start;
  for (; at + STRIDE <= end; at += STRIDE) {
    let even = 0;
    let odd = 0;
    let evenWeighted = 0;
    let oddWeighted = 0;
    for (let i = 0; i < STRIDE; i += 8) {
      const first = view.getInt32(at + i, true);
      const second = view.getInt32(at + i + 4, true);
      even = (even + (first & 0xff00ff)) | 0;
      odd = (odd + ((first >>> 8) & 0xff00ff)) | 0;
      evenWeighted = (evenWeighted + even + even + (second & 0xff00ff)) | 0;
      oddWeighted = (oddWeighted + odd + odd + ((second >>> 8) & 0xff00ff)) | 0;
      even = (even + (second & 0xff00ff)) | 0;
      odd = (odd + ((second >>> 8) & 0xff00ff)) | 0;
    }
    const weighted =
      (evenWeighted & 0xffff) + (evenWeighted >>> 16) + (oddWeighted & 0xffff) + (oddWeighted >>> 16);
    b += STRIDE * a + 4 * weighted - (odd & 0xffff) - 2 * (even >>> 16) - 3 * (odd >>> 16);
    a += (even & 0xffff) + (even >>> 16) + (odd & 0xffff) + (odd >>> 16);
  }
  for (; at < end; at++) {
    a += view.getUint8(at);
    b += a;
  }
  return ((b % MODULUS) << 16) | (a % MODULUS);
}
