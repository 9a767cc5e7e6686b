export const KIB = 1024;
export const MIB = 1024 * KIB;
export const EMPTY: Uint8Array = new Uint8Array(0);

const HEX_CODES = Array.from('0123456789abcdef', (digit) => digit.charCodeAt(0));
const LONGEST_ARGUMENT_LIST = 2048;
const encoder = new TextEncoder();

export function toHex(bytes: Uint8Array, start = 0, end = bytes.length): string {
  const middle = (start + end) >> 1;
  if (end - start > LONGEST_ARGUMENT_LIST) return toHex(bytes, start, middle) + toHex(bytes, middle, end);
  const codes: number[] = [];
  for (let i = start; i < end; i++) codes.push(HEX_CODES[bytes[i] >> 4], HEX_CODES[bytes[i] & 15]);
  return String.fromCharCode(...codes);
}

/** `hex` must be lower-case hex of even length. */
export function fromHex(hex: string, into: Uint8Array = new Uint8Array(hex.length / 2), at = 0): Uint8Array {
  for (let i = 0; i < hex.length; i += 2) {
    const high = hex.charCodeAt(i);
    const low = hex.charCodeAt(i + 1);
    into[at++] = ((high - (high > 57 ? 87 : 48)) << 4) | (low - (low > 57 ? 87 : 48));
  }
  return into;
}

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

export function totalLength(pieces: readonly Uint8Array[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

export function concat(
  pieces: readonly Uint8Array[],
  allocate = (length: number): Uint8Array => new Uint8Array(length),
): Uint8Array {
  if (pieces.length === 1) return pieces[0];
  const joined = allocate(totalLength(pieces));
  let at = 0;
  for (const piece of pieces) {
    joined.set(piece, at);
    at += piece.length;
  }
  return joined;
}

/** A copy. `slice` makes none when the array is a Node buffer. */
export function copyOf(bytes: Uint8Array): Uint8Array {
  return new Uint8Array(bytes);
}

/** Takes the same time wherever the two differ. */
export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  let difference = 0;
  for (let i = 0; i < a.length; i++) difference |= a[i] ^ b[i];
  return difference === 0;
}

export function xorBytes(a: Uint8Array, pad: Uint8Array): Uint8Array {
  return a.map((byte, i) => byte ^ pad[i]);
}

export function isAllZero(bytes: Uint8Array): boolean {
  for (let i = 0; i < bytes.length; i++) if (bytes[i] !== 0) return false;
  return true;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** The part of the joined pieces from `start` to `end`, without copying. */
export function slicePieces(pieces: readonly Uint8Array[], start: number, end: number): Uint8Array[] {
  const result: Uint8Array[] = [];
  let at = 0;
  for (const piece of pieces) {
    if (at >= end) break;
    if (at + piece.length > start) result.push(piece.subarray(Math.max(0, start - at), end - at));
    at += piece.length;
  }
  return result;
}
