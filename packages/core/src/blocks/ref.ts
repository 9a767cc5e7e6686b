import { KIB } from '../bytes.ts';
import { atMost, fixed, tuple, uint } from '../encoding/codec.ts';
import { offsetCodec, segmentCodec } from '../images/image-entry.ts';
import { KEY_BYTES, TAG_BYTES } from '../platform/parameters.ts';
import type { SegmentRange } from '../segments/ranges.ts';

export const BLOCK_BYTES = 256 * KIB;
export const HASH_BYTES = 32;
export const CODECS = { none: 0, deflate: 1, parts: 4 };

/** Finds, opens and verifies one block, and nothing else. `length` is that of the sealed bytes. */
export interface Ref extends SegmentRange {
  /** The SHA-256 of the plaintext. */
  hash: Uint8Array;
  key: Uint8Array;
  /** The length of the plaintext. */
  size: number;
  codec: number;
}

export const refCodec = tuple<Ref>({
  hash: fixed(HASH_BYTES),
  key: fixed(KEY_BYTES),
  segment: segmentCodec,
  offset: offsetCodec,
  length: atMost(BLOCK_BYTES + TAG_BYTES, 'block length'),
  size: atMost(BLOCK_BYTES, 'block size'),
  codec: uint,
});

export function addressOf(range: SegmentRange): string {
  return range.segment + range.offset;
}
