import { equalBytes, KIB } from '../bytes.ts';
import { atMost, type Codec, fixed, tuple, uint } from '../encoding/codec.ts';
import { damage } from '../errors.ts';
import { offsetCodec, segmentCodec } from '../images/image-entry.ts';
import { KEY_BYTES, TAG_BYTES } from '../platform/parameters.ts';
import type { SegmentRange } from '../segments/ranges.ts';

export const BLOCK_BYTES = 256 * KIB;
export const HASH_BYTES = 32;
export const CODECS = { none: 0, deflate: 1, parts: 4 };
/** Added to the codec of a block that is padded. */
export const PADDED = 2;
/** Bits that a chunk's ref may have added to its codec. */
const LOOSE = 16;
const PART = 32;

/** Finds, opens and verifies one block, and nothing else. `length` is that of the sealed bytes. */
export interface Ref extends SegmentRange {
  /** The SHA-256 of the plaintext. */
  hash: Uint8Array;
  key: Uint8Array;
  /** The length of the plaintext. */
  size: number;
  codec: number;
  /** For a chunk: all of the plaintext that the file shows, if it has been written over in places. */
  part?: { start: number; length: number };
  /** For a chunk: whether it starts where a write happened to start or end, and not at a boundary. */
  isLoose?: boolean;
}

const blockCodec = tuple<Omit<Ref, 'part' | 'isLoose'>>({
  hash: fixed(HASH_BYTES),
  key: fixed(KEY_BYTES),
  segment: segmentCodec,
  offset: offsetCodec,
  length: atMost(BLOCK_BYTES + TAG_BYTES, 'block length'),
  size: atMost(BLOCK_BYTES, 'block size'),
  codec: uint,
});

export const refCodec: Codec<Ref> = {
  write(writer, ref) {
    const flags = (ref.isLoose ? LOOSE : 0) + (ref.part ? PART : 0);
    blockCodec.write(writer, flags ? { ...ref, codec: ref.codec + flags } : ref);
    if (ref.part) for (const value of [ref.part.start, ref.part.length]) writer.uint(value);
  },
  read(reader) {
    const ref: Ref = blockCodec.read(reader);
    const flags = ref.codec & (LOOSE | PART);
    ref.codec -= flags;
    if (flags & LOOSE) ref.isLoose = true;
    if (flags & PART) {
      const [start, length] = [reader.uint(), reader.uint()];
      if (length === 0 || start + length > ref.size) throw damage('A stored chunk lies outside its block.');
      ref.part = { start, length };
    }
    return ref;
  },
};

/** How much of a file a chunk covers. */
export function shownBytesOf(ref: Ref): number {
  return ref.part?.length ?? ref.size;
}

/** What is left of a chunk after `skip` bytes. */
export function partOf(ref: Ref, skip: number, length: number): Ref {
  // Spelled out, since a spread that adds fields takes many times as long.
  const { hash, key, segment, offset, size, codec } = ref;
  const part = { start: (ref.part?.start ?? 0) + skip, length };
  return {
    hash,
    key,
    segment,
    offset,
    length: ref.length,
    size,
    codec,
    part,
    isLoose: ref.isLoose || skip > 0,
  };
}

/** A chunk whose bytes are in another copy of its block. */
export function movedTo(block: Ref, { part, isLoose }: Ref): Ref {
  return { ...block, part, isLoose };
}

export function sameChunk(a: Ref, b: Ref): boolean {
  return equalBytes(a.hash, b.hash) && a.part?.start === b.part?.start && a.part?.length === b.part?.length;
}

export function addressOf(range: SegmentRange): string {
  return range.segment + range.offset;
}
