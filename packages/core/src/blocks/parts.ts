import type { Platform } from '../api/platform.ts';
import type { ByteRange } from '../api/store.ts';
import { concat } from '../bytes.ts';
import { groupBy, sumOf } from '../collections.ts';
import { Reader } from '../encoding/buffers.ts';
import { atMost, bytes, decode, encode, list, tuple, uint } from '../encoding/codec.ts';
import { damage } from '../errors.ts';
import { compressIfItPays } from './compression.ts';
import { BLOCK_BYTES } from './ref.ts';

// How well two things compress together shows what they have in common. So a block may be cut into pieces, which
// are gathered into parts that are compressed apart. The first part is the list of pieces.

/** A stretch of a block that may be compressed only with the others of its group. */
export interface Apart extends ByteRange {
  group: string;
}

interface Piece {
  part: number;
  length: number;
}

const piecesCodec = list(tuple<Piece>({ part: uint, length: uint }));
/** A part is deflated if it is stored in fewer bytes than its size. */
const partsCodec = list(
  tuple<{ size: number; stored: Uint8Array }>({ size: atMost(BLOCK_BYTES, 'part size'), stored: bytes }),
);

/** Undefined unless it saves something. `apart` is in order, and what it leaves out makes one more group. */
export async function compressInParts(platform: Platform, plain: Uint8Array, apart: Apart[]) {
  const numbers = new Map<string, number>();
  const pieces: (Piece & { start: number })[] = [];
  let at = 0;
  for (const { start, end, group } of apart) {
    if (!numbers.has(group)) numbers.set(group, numbers.size + 2);
    pieces.push({ part: 1, start: at, length: start - at });
    pieces.push({ part: numbers.get(group) as number, start, length: end - start });
    at = end;
  }
  pieces.push({ part: 1, start: at, length: plain.length - at });
  const gathered = [...groupBy(pieces, ({ part }) => part).values()].map((ofPart) =>
    concat(ofPart.map(({ start, length }) => plain.subarray(start, start + length))),
  );
  const parts = [encode(piecesCodec, pieces), ...gathered].map(async (part) => ({
    size: part.length,
    stored: (await compressIfItPays(platform, part)) ?? part,
  }));
  const packed = encode(partsCodec, await Promise.all(parts));
  return packed.length < plain.length ? packed : undefined;
}

/** `packed` may be followed by padding. */
export async function joinParts(platform: Platform, packed: Uint8Array, size: number): Promise<Uint8Array> {
  const parts = partsCodec.read(new Reader(packed));
  if (parts.length === 0 || sumOf(parts.slice(1), (part) => part.size) !== size)
    throw damage('The parts of a block do not add up.');
  const plainParts = await Promise.all(
    parts.map(async ({ size, stored }) => (stored.length < size ? platform.inflate(stored, size) : stored)),
  );
  const readers = plainParts.map((part) => new Reader(part));
  const plain = new Uint8Array(size);
  let at = 0;
  for (const { part, length } of decode(piecesCodec, plainParts[0])) {
    plain.set(readers[part].raw(length), at);
    at += length;
  }
  return plain;
}
