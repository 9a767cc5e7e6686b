import { concat, KIB, viewOf } from '../bytes.ts';
import { digest, mac } from '../crypto/sealing.ts';

/** No boundary is looked for before this, so four fifths of the bytes are never looked at. */
export const LEAST_CHUNK_BYTES = 128 * KIB;
/** This many zeros end a chunk. */
export const HOLE_BYTES = 32 * KIB;
const WINDOW = 32;
/** One place in 2,048 is a candidate, and one candidate in 16 a boundary. */
const CANDIDATE_SHIFT = 21;
const BOUNDARY_BELOW = 16;
/** Data that repeats could otherwise cost a hash for every byte. */
const MOST_CANDIDATES = 256;
const PRF_KEY_BYTES = 16;

/**
 * Finds the boundaries of chunks by their content. A rolling hash is quick, but its key can be worked out from
 * boundaries (eprint.iacr.org/2025/532), so it only names candidates. SHA-256 of a key and the window decides.
 */
export class Chunker {
  readonly #gear: Int32Array;
  /** The key, and then the window. */
  readonly #message = new Uint8Array(PRF_KEY_BYTES + WINDOW);

  constructor(readonly key: Uint8Array) {
    const table = viewOf(concat(Array.from({ length: 32 }, (_, i) => mac(key, Uint8Array.of(i)))));
    this.#gear = Int32Array.from({ length: 256 }, (_, byte) => table.getInt32(4 * byte));
    this.#message.set(mac(key, Uint8Array.of(32)).subarray(0, PRF_KEY_BYTES));
  }

  /** The length of the chunk at the start of `bytes`, whose first is not zero. Nor is the chunk's last. */
  lengthIn(bytes: Uint8Array): number {
    let end = holeIn(bytes.subarray(0, this.#boundaryIn(bytes)));
    while (bytes[end - 1] === 0) end--;
    return end;
  }

  #boundaryIn(bytes: Uint8Array): number {
    const view = viewOf(bytes);
    let at = LEAST_CHUNK_BYTES - 1;
    for (let tried = 0; tried < MOST_CANDIDATES && at < bytes.length; tried++) {
      at = nextCandidate(this.#gear, view, at);
      this.#message.set(bytes.subarray(at - WINDOW, at), PRF_KEY_BYTES);
      if (digest(this.#message)[0] < BOUNDARY_BELOW) return at;
    }
    return bytes.length;
  }
}

/** The end of the first window beyond `after` whose rolling hash is small, or else of the bytes. */
function nextCandidate(gear: Int32Array, bytes: DataView, after: number): number {
  const length = bytes.byteLength;
  let hash = 0;
  let at = after - WINDOW;
  for (; at < after; at++) hash = ((hash << 1) + gear[bytes.getUint8(at)]) | 0;
  // Four bytes to a load and to a check of the bounds nearly halves the time.
  for (; at + 4 <= length; at += 4) {
    const word = bytes.getInt32(at, true);
    hash = ((hash << 1) + gear[word & 255]) | 0;
    if (hash >>> CANDIDATE_SHIFT === 0) return at + 1;
    hash = ((hash << 1) + gear[(word >>> 8) & 255]) | 0;
    if (hash >>> CANDIDATE_SHIFT === 0) return at + 2;
    hash = ((hash << 1) + gear[(word >>> 16) & 255]) | 0;
    if (hash >>> CANDIDATE_SHIFT === 0) return at + 3;
    hash = ((hash << 1) + gear[word >>> 24]) | 0;
    if (hash >>> CANDIDATE_SHIFT === 0) return at + 4;
  }
  while (at < length) {
    hash = ((hash << 1) + gear[bytes.getUint8(at++)]) | 0;
    if (hash >>> CANDIDATE_SHIFT === 0) break;
  }
  return at;
}

/** Where the first long run of zeros starts, or else the length. */
function holeIn(bytes: Uint8Array): number {
  for (let probe = HOLE_BYTES; probe < bytes.length; probe += HOLE_BYTES) {
    if (bytes[probe] !== 0) continue;
    let start = probe;
    while (bytes[start - 1] === 0) start--;
    if (leadingZeros(bytes.subarray(probe, start + HOLE_BYTES)) === start + HOLE_BYTES - probe) return start;
  }
  return bytes.length;
}

export function leadingZeros(bytes: Uint8Array): number {
  let count = 0;
  while (count < bytes.length && bytes[count] === 0) count++;
  return count;
}
