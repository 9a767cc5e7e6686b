import { LRUCache } from 'lru-cache';
import { addTo, compareText, sumOf } from '../collections.ts';
import { decode, encode, list } from '../encoding/codec.ts';
import type { Batch } from '../images/batch.ts';
import { type Extent, type ImageEntry, idOf, imageEntryCodec } from '../images/image-entry.ts';
import type { ImageFetcher } from '../images/image-fetcher.ts';
import { covers, type SegmentRange } from './ranges.ts';

/** A commit lists its images itself until they weigh this much, and then moves them to a page. */
const SPILL_WEIGHT = 1024;
const PAGE_WEIGHT = 32_768;
const CACHED_WEIGHT = 8 * PAGE_WEIGHT;
const NO_SEGMENT = '0'.repeat(24);

/** The images that a commit lists. Some may be pages, which list more. Never changed once it is made. */
export type SegmentMap = readonly ImageEntry[];

export interface Place {
  image: ImageEntry;
  /** Where the range starts in the image's body. */
  at: number;
}

export const mapCodec = list(imageEntryCodec);
const weightOf = (entry: ImageEntry) => 3 + entry.extents.length;
const indexes = new WeakMap<SegmentMap, Map<string, [ImageEntry, Extent][]>>();

export function placesIn(map: SegmentMap, range: SegmentRange): Place[] {
  let index = indexes.get(map);
  if (!index) {
    index = new Map();
    for (const image of map)
      for (const extent of image.extents) addTo(index, extent.segment, [image, extent]);
    indexes.set(map, index);
  }
  const places: Place[] = [];
  for (const [image, extent] of index.get(range.segment) ?? []) {
    if (covers(extent, range)) places.push({ image, at: extent.at + range.offset - extent.offset });
  }
  return places;
}

/** Whether a page may list the image. Commits and pages are always listed in the commit itself. */
export function isSettled(entry: ImageEntry): boolean {
  return entry.kind === 'data' || entry.kind === 'parity';
}

export function shouldSpill(map: SegmentMap): boolean {
  return sumOf(map.filter(isSettled), weightOf) >= SPILL_WEIGHT;
}

/** Adds pages that list `entries` to the batch. */
export function writePages(batch: Batch, entries: ImageEntry[]): void {
  const firstSegment = (entry: ImageEntry) => entry.extents[0]?.segment ?? NO_SEGMENT;
  const sorted = entries.toSorted((a, b) => compareText(firstSegment(a), firstSegment(b)));
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    for (let weight = 0; end < sorted.length && weight < PAGE_WEIGHT; end++) weight += weightOf(sorted[end]);
    const page = sorted.slice(start, end);
    const segments = page.flatMap((entry) => entry.extents.map((extent) => extent.segment)).sort();
    const span = { first: segments[0] ?? NO_SEGMENT, last: segments.at(-1) ?? NO_SEGMENT };
    const body = encode(mapCodec, page);
    const image = { kind: 'page', stream: 'metadata', masked: true, size: body.length } as const;
    batch.add({ ...image, extents: [], span }, async () => [body]);
  }
}

/** Reads the pages of maps. */
export class Pages {
  readonly #cache: LRUCache<string, SegmentMap, ImageEntry>;

  constructor(fetcher: ImageFetcher) {
    this.#cache = new LRUCache({
      maxSize: CACHED_WEIGHT,
      sizeCalculation: (page) => Math.min(1 + sumOf(page, weightOf), CACHED_WEIGHT),
      ignoreFetchAbort: true,
      fetchMethod: async (_id, _stale, { context }) => decode(mapCodec, await fetcher.copy(context)),
    });
  }

  read(page: ImageEntry): Promise<SegmentMap> {
    return this.#cache.forceFetch(idOf(page), { context: page });
  }

  /** Every image of the map, each once. */
  async expand(map: SegmentMap): Promise<ImageEntry[]> {
    const all = new Map(map.map((entry) => [idOf(entry), entry]));
    for (const page of map.filter((entry) => entry.span)) {
      for (const entry of await this.read(page)) all.set(idOf(entry), entry);
    }
    return [...all.values()];
  }
}
