import type { Blocks } from '../blocks/blocks.ts';
import type { Ref } from '../blocks/ref.ts';
import { decode, type Extensible, encode, float, list, record } from '../encoding/codec.ts';
import type { StateReader } from '../engine/engine.ts';
import { hasCode } from '../errors.ts';
import { imageIdCodec } from '../images/image-entry.ts';
import { RangeSet, rangesCodec, type SegmentRange } from '../segments/ranges.ts';
import { type Grace, type Reading, readingCodec } from './grace.ts';

/** What one collection was the first to find unused. */
interface Cohort extends Extensible {
  /** The latest reading, for programs that know no others. Zero stands for the time of the collection. */
  since: number;
  ranges: SegmentRange[];
  /** Images that no commit has ever mapped. */
  orphans: string[];
  /** When each clock first found it marked. */
  readings?: Reading[];
}

const marksCodec = list(
  record<Cohort>({
    since: [1, float],
    ranges: [2, rangesCodec],
    orphans: [3, list(imageIdCodec)],
    readings: [4, list(readingCodec), 'optional'],
  }),
);

type Marked = Required<Pick<Cohort, 'ranges' | 'orphans' | 'readings'>>;

/** Dead blocks and orphans, each with the time since which it has been marked without a break. */
export class Marks {
  #cohorts: Marked[];
  readonly #grace: Grace;

  private constructor(cohorts: Marked[], grace: Grace) {
    this.#cohorts = cohorts;
    this.#grace = grace;
  }

  /** Marks that are lost only start the grace period again. */
  static async read({ state: { collection }, trees }: StateReader, grace: Grace): Promise<Marks> {
    if (!collection || collection.marks.length === 0) return new Marks([], grace);
    try {
      const cohorts = decode(marksCodec, await trees.blocks.readBlob(collection.marks)).map((cohort) => ({
        ...cohort,
        readings: cohort.readings ?? [{ clock: '', time: cohort.since || collection.time }],
      }));
      return new Marks(cohorts, grace);
    } catch (error) {
      if (hasCode(error, 'damaged')) return new Marks([], grace);
      throw error;
    }
  }

  /** Clears the marks on whatever is or has been in use again, and marks what is unused and has none. */
  update(dead: RangeSet, usedMeanwhile: RangeSet, orphans: Set<string>): void {
    const old = this.#cohorts.map(({ readings, ranges, orphans: ids }) => ({
      readings,
      ranges: ranges.flatMap((range) => dead.inside(range)).flatMap((range) => usedMeanwhile.outside(range)),
      orphans: ids.filter((id) => orphans.has(id)),
    }));
    const marked = new RangeSet(old.flatMap(({ ranges }) => ranges));
    const markedOrphans = new Set(old.flatMap((cohort) => cohort.orphans));
    const fresh = {
      readings: [],
      ranges: [...dead].flatMap((range) => marked.outside(range)),
      orphans: [...orphans].filter((id) => !markedOrphans.has(id)),
    };
    this.#cohorts = [...old, fresh].filter((cohort) => cohort.ranges.length + cohort.orphans.length > 0);
  }

  /** What has been marked for longer than the grace period. With none, that is everything. */
  get ripe(): { ranges: RangeSet; orphans: Set<string> } {
    const ripe = this.#cohorts.filter(({ readings }) => this.#grace.isOver(readings));
    return {
      ranges: new RangeSet(ripe.flatMap(({ ranges }) => ranges)),
      orphans: new Set(ripe.flatMap(({ orphans }) => orphans)),
    };
  }

  /** When the last grace period ends. */
  get allRipeAt(): number {
    return Math.max(...this.#cohorts.map(({ readings }) => this.#grace.endOf(readings)));
  }

  /** The bytes whose grace period this collection starts. */
  get fresh(): SegmentRange[] {
    const fresh = this.#cohorts.filter(({ readings }) => this.#grace.startsNow(readings));
    return fresh.flatMap(({ ranges }) => ranges);
  }

  /** `now` is the time of the commit that stores them. */
  async write(blocks: Blocks, now: number): Promise<Ref[]> {
    const cohorts = this.#cohorts.map((cohort) => {
      const readings = this.#grace.withOwn(cohort.readings, now);
      return { ...cohort, readings, since: readings[readings.length - 1].time };
    });
    return cohorts.length > 0 ? blocks.writeBlob(encode(marksCodec, cohorts)) : [];
  }
}
