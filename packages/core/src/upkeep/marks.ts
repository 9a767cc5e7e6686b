import type { Blocks } from '../blocks/blocks.ts';
import type { Ref } from '../blocks/ref.ts';
import type { Collection } from '../commits/state.ts';
import { decode, type Extensible, encode, float, list, record } from '../encoding/codec.ts';
import { hasCode } from '../errors.ts';
import { imageIdCodec } from '../images/image-entry.ts';
import { RangeSet, rangesCodec, type SegmentRange } from '../segments/ranges.ts';

/** What one collection was the first to find unused. */
interface Cohort extends Extensible {
  /** By the store's clock. Zero for the newest cohort, which dates from its collection's commit. */
  since: number;
  ranges: SegmentRange[];
  /** Images that no commit has ever mapped. */
  orphans: string[];
}

const marksCodec = list(
  record<Cohort>({ since: [1, float], ranges: [2, rangesCodec], orphans: [3, list(imageIdCodec)] }),
);

/** Dead blocks and orphans, each with the time since which it has been marked without a break. */
export class Marks {
  #cohorts: Cohort[];

  private constructor(cohorts: Cohort[]) {
    this.#cohorts = cohorts;
  }

  /** Marks that are lost only start the grace period again. */
  static async read(blocks: Blocks, collection: Collection | undefined): Promise<Marks> {
    if (!collection || collection.marks.length === 0) return new Marks([]);
    try {
      const cohorts = decode(marksCodec, await blocks.readBlob(collection.marks));
      return new Marks(cohorts.map((cohort) => ({ ...cohort, since: cohort.since || collection.time })));
    } catch (error) {
      if (hasCode(error, 'damaged')) return new Marks([]);
      throw error;
    }
  }

  /** Clears the marks on whatever is or has been in use again, and marks what is unused and has none. */
  update(dead: RangeSet, usedMeanwhile: RangeSet, orphans: Set<string>): void {
    const old = this.#cohorts.map(({ since, ranges, orphans: ids }) => ({
      since,
      ranges: ranges.flatMap((range) => dead.inside(range)).flatMap((range) => usedMeanwhile.outside(range)),
      orphans: ids.filter((id) => orphans.has(id)),
    }));
    const marked = new RangeSet(old.flatMap(({ ranges }) => ranges));
    const markedOrphans = new Set(old.flatMap((cohort) => cohort.orphans));
    const fresh = {
      since: 0,
      ranges: [...dead].flatMap((range) => marked.outside(range)),
      orphans: [...orphans].filter((id) => !markedOrphans.has(id)),
    };
    this.#cohorts = [...old, fresh].filter((cohort) => cohort.ranges.length + cohort.orphans.length > 0);
  }

  /** What has been marked for longer than the grace period. With none, that is everything. */
  ripe(now: number, graceMs: number): { ranges: RangeSet; orphans: Set<string> } {
    const ripe = this.#cohorts.filter(({ since }) => graceMs === 0 || (since > 0 && now - since > graceMs));
    return {
      ranges: new RangeSet(ripe.flatMap(({ ranges }) => ranges)),
      orphans: new Set(ripe.flatMap(({ orphans }) => orphans)),
    };
  }

  /** When the last grace period ends. */
  allRipeAt(now: number, graceMs: number): number {
    return Math.max(...this.#cohorts.map(({ since }) => since || now)) + graceMs;
  }

  /** The bytes that this collection is the first to mark. */
  get fresh(): SegmentRange[] {
    return this.#cohorts.find(({ since }) => since === 0)?.ranges ?? [];
  }

  write(blocks: Blocks): Promise<Ref[]> {
    return this.#cohorts.length > 0
      ? blocks.writeBlob(encode(marksCodec, this.#cohorts))
      : Promise.resolve([]);
  }
}
