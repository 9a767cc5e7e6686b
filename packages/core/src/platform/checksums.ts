// Plain JavaScript, so that a browser without WebAssembly can still write images.

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});
const ADLER_MODULUS = 65_521;
/** The most bytes after which both sums still fit 31 bits. */
const ADLER_RUN = 3800;

export function crc32(data: Uint8Array): number {
  let crc = -1;
  for (let i = 0; i < data.length; i++) crc = CRC_TABLE[(crc ^ data[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

export function adler32(pieces: Uint8Array[]): number {
  let a = 1;
  let b = 0;
  for (const piece of pieces) {
    for (let i = 0; i < piece.length; ) {
      for (const end = Math.min(piece.length, i + ADLER_RUN); i < end; i++) {
        a += piece[i];
        b += a;
      }
      a %= ADLER_MODULUS;
      b %= ADLER_MODULUS;
    }
  }
  return b * 65_536 + a;
}
