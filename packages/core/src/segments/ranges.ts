import { addTo, partitionPoint, sumOf } from '../collections.ts';
import { type Codec, list, tuple } from '../encoding/codec.ts';
import { offsetCodec, segmentCodec } from '../images/image-entry.ts';

/** A logical address with a length. */
export interface SegmentRange {
  segment: string;
  offset: number;
  length: number;
}

/** A set of bytes of segments. */
export class RangeSet {
  /** Pairs of start and end. */
  readonly #bySegment = new Map<string, [number, number][]>();
  readonly #unsorted = new Set<string>();

  constructor(ranges: Iterable<SegmentRange> = []) {
    for (const range of ranges) this.add(range);
  }

  add({ segment, offset, length }: SegmentRange): void {
    const last = this.#bySegment.get(segment)?.at(-1);
    if (last && last[0] <= offset && offset <= last[1]) last[1] = Math.max(last[1], offset + length);
    else addTo(this.#bySegment, segment, [offset, offset + length]);
    this.#unsorted.add(segment);
  }

  #pairs(segment: string): [number, number][] {
    const pairs = this.#bySegment.get(segment) ?? [];
    if (!this.#unsorted.delete(segment)) return pairs;
    const joined: [number, number][] = [];
    for (const pair of pairs.sort((a, b) => a[0] - b[0])) {
      const last = joined.at(-1);
      if (last && pair[0] <= last[1]) last[1] = Math.max(last[1], pair[1]);
      else joined.push(pair);
    }
    this.#bySegment.set(segment, joined);
    return joined;
  }

  /** The parts of `range` that are in the set. */
  inside({ segment, offset, length }: SegmentRange): SegmentRange[] {
    const pairs = this.#pairs(segment);
    return pairs
      .slice(
        partitionPoint(pairs.length, (i) => pairs[i][1] <= offset),
        partitionPoint(pairs.length, (i) => pairs[i][0] < offset + length),
      )
      .map(([start, end]) => {
        const from = Math.max(start, offset);
        return { segment, offset: from, length: Math.min(end, offset + length) - from };
      });
  }

  /** The parts of `range` that are not. */
  outside(range: SegmentRange): SegmentRange[] {
    const { segment } = range;
    const gaps: SegmentRange[] = [];
    let offset = range.offset;
    for (const part of [...this.inside(range), { offset: range.offset + range.length, length: 0 }]) {
      if (part.offset > offset) gaps.push({ segment, offset, length: part.offset - offset });
      offset = part.offset + part.length;
    }
    return gaps;
  }

  *[Symbol.iterator](): Iterator<SegmentRange> {
    for (const segment of this.#bySegment.keys()) {
      for (const [offset, end] of this.#pairs(segment)) yield { segment, offset, length: end - offset };
    }
  }
}

export function lengthOf(ranges: Iterable<SegmentRange>): number {
  return sumOf(ranges, (range) => range.length);
}

export function covers(outer: SegmentRange, inner: SegmentRange): boolean {
  return (
    outer.segment === inner.segment &&
    outer.offset <= inner.offset &&
    inner.offset + inner.length <= outer.offset + outer.length
  );
}

export const rangesCodec: Codec<SegmentRange[]> = list(
  tuple<SegmentRange>({ segment: segmentCodec, offset: offsetCodec, length: offsetCodec }),
);
