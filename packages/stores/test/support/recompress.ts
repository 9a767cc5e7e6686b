import { crc32, deflateSync, inflateSync } from 'node:zlib';

/** The pixels in one compressed chunk, as an optimiser would leave them. A lossy one keeps only the bits of `mask`. */
export function recompress(bytes: Uint8Array, mask = 0xff): Buffer {
  const png = Buffer.from(bytes);
  const data: Buffer[] = [];
  for (let at = 8; at < png.length; at += png.readUInt32BE(at) + 12) {
    if (png.toString('latin1', at + 4, at + 8) === 'IDAT')
      data.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const rows = inflateSync(Buffer.concat(data));
  const deflated =
    mask === 0xff
      ? deflateSync(rows, { strategy: 4, memLevel: 1 })
      : deflateSync(rows.map((byte) => byte & mask));
  const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from('IDAT'), deflated, Buffer.alloc(4)]);
  chunk.writeUInt32BE(deflated.length);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([png.subarray(0, 33), chunk, png.subarray(-12)]);
}
