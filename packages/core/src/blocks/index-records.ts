import { concat, EMPTY } from '../bytes.ts';
import { partitionPoint } from '../collections.ts';
import { Reader } from '../encoding/buffers.ts';
import { encode } from '../encoding/codec.ts';
import { HASH_BYTES, type Ref, refCodec } from './ref.ts';

/** The index pads references to one size, so that a sorted list of them can be searched as it is. */
export const RECORD_BYTES = 88;

export const refIn = (record: Uint8Array) => refCodec.read(new Reader(record));

export function recordOf(ref: Ref): Uint8Array {
  const record = new Uint8Array(RECORD_BYTES);
  record.set(encode(refCodec, ref));
  return record;
}

export function recordsIn(list: Uint8Array = EMPTY): Uint8Array[] {
  const count = Math.floor(list.length / RECORD_BYTES);
  return Array.from({ length: count }, (_, i) => list.subarray(i * RECORD_BYTES, (i + 1) * RECORD_BYTES));
}

function compareHashes(a: Uint8Array, aAt: number, b: Uint8Array): number {
  for (let i = 0; i < HASH_BYTES; i++) if (a[aAt + i] !== b[i]) return a[aAt + i] - b[i];
  return 0;
}

/** Records of equal hash keep their order. */
export function sortedList(records: Uint8Array[]): Uint8Array {
  return concat(records.toSorted((a, b) => compareHashes(a, 0, b)));
}

/** The first reference with this hash. */
export function searchList(list: Uint8Array, hash: Uint8Array): Ref | undefined {
  const count = Math.floor(list.length / RECORD_BYTES);
  const at = partitionPoint(count, (i) => compareHashes(list, i * RECORD_BYTES, hash) < 0) * RECORD_BYTES;
  if (at >= list.length || compareHashes(list, at, hash) !== 0) return undefined;
  // A copy, since the reference outlives the list. `slice` would not copy a Node buffer.
  return refIn(new Uint8Array(list.subarray(at, at + RECORD_BYTES)));
}

/** Of two blocks with one content, the one that was written later, since it may replace a damaged one. */
export function laterBlock(a: Ref | undefined, b: Ref | undefined): Ref | undefined {
  const secondOf = (ref: Ref) => ref.segment.slice(0, 8);
  return b && (!a || secondOf(b) > secondOf(a)) ? b : a;
}
