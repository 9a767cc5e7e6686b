import { LRUCache } from 'lru-cache';
import { ignore } from '../async.ts';
import { FfsError, hasCode } from '../errors.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { firstThatWorks, type ImageFetcher } from '../images/image-fetcher.ts';
import { LONGEST_REQUEST, SpanCache } from '../images/span-cache.ts';
import { canBeRead, stripesOf } from '../images/stripes.ts';
import { SECOND } from '../time.ts';
import type { SegmentRange } from './ranges.ts';
import { Pages, type Place, placesIn, type SegmentMap } from './segment-map.ts';
import type { Shelf } from './shelf.ts';

/** After a failure, the other blocks of the same image do not each list the store and download it again. */
const FAILURE_MEMORY_MS = 10 * SECOND;
/** Blocks of one image that are read back no further apart than this share their downloads. */
const READ_BACK_MS = 2 * SECOND;

/** No image holds this block: a collector has dropped it. */
export class Unmapped extends FfsError {
  constructor() {
    super('damaged', 'A block is no longer stored.');
  }
}

/** Where the reader looks for blocks. */
export interface Sources {
  /** Blocks that need no download. */
  nearby(range: SegmentRange): Uint8Array | Promise<Uint8Array> | undefined;
  isPending(segment: string): boolean;
  maps(): SegmentMap[];
  /** Lists the store again, so that `maps` may know where a block went. */
  reload(): Promise<void>;
}

/** Authenticates a sealed block, and throws `damaged` if it cannot. */
export type Opener<T> = (sealed: Uint8Array) => Promise<T>;

/** How a read uses the shelf. `uncached` adds nothing to it, and `stored` passes it and old downloads by. */
export type Shelving = 'cached' | 'uncached' | 'stored';

/** One way to get an image's whole body. */
interface Way {
  key: string;
  body(): Promise<Uint8Array>;
}

/** Finds a block by its logical address, and heals around damage. */
export class SegmentReader {
  readonly fetcher: ImageFetcher;
  readonly spans: SpanCache;
  readonly pages: Pages;
  readonly shelf: Shelf | undefined;
  /** Where it looks before the store: its own shelf, and any that it has borrowed. */
  shelves: Shelf[];
  readonly #sources: Sources;
  readonly #healing = new Map<string, Promise<Uint8Array>>();
  readonly #failures = new LRUCache<string, { until: number; error: unknown }>({ max: 1024 });
  readonly #rebuildable = new LRUCache<string, true>({ max: 1024, ttl: FAILURE_MEMORY_MS });
  readonly #readBackAt = new LRUCache<string, number>({ max: 1024 });
  #reloading: Promise<void> | undefined;

  constructor(fetcher: ImageFetcher, sources: Sources, cacheBytes: number, shelf?: Shelf) {
    this.shelf = shelf;
    this.shelves = shelf ? [shelf] : [];
    this.fetcher = fetcher;
    this.#sources = sources;
    this.spans = new SpanCache(fetcher, cacheBytes);
    this.pages = new Pages(fetcher);
  }

  async read<T>(range: SegmentRange, open: Opener<T>, shelving: Shelving = 'cached'): Promise<T> {
    try {
      const nearby = this.#sources.nearby(range);
      if (nearby) return await open(await nearby);
    } catch (error) {
      // A journal's segment may have been published and dropped meanwhile, and a copy in a commit be corrupt.
      if (this.#sources.isPending(range.segment) && (await this.places(range)).length === 0) throw error;
    }
    const { shelf } = this;
    if (shelving === 'stored') return this.#readBack(range, open);
    for (const one of this.shelves) {
      const shelved = await one.read(range, open);
      if (shelved) return shelved[0];
    }
    if (!shelf) return this.#download(range, open);
    return this.#download(range, async (sealed) => {
      const opened = await open(sealed);
      if (shelving === 'cached') await shelf.cache(range, [sealed]);
      return opened;
    });
  }

  /** An image may have gone bad since it was downloaded. */
  async #readBack<T>(range: SegmentRange, open: Opener<T>): Promise<T> {
    const { platform } = this.fetcher;
    const images = (await this.places(range)).map(({ image }) => image);
    const note = () => {
      for (const image of images) this.#readBackAt.set(idOf(image), platform.now());
    };
    for (const image of images) {
      const last = this.#readBackAt.get(idOf(image)) ?? -Infinity;
      if (platform.now() - last > READ_BACK_MS) this.spans.forget(image);
    }
    note();
    return this.#download(range, open).finally(note);
  }

  async #download<T>(range: SegmentRange, open: Opener<T>): Promise<T> {
    const { catalog } = this.fetcher;
    if (catalog.isResumed) await catalog.refresh('full');
    let place: Place | undefined;
    try {
      const places = await this.places(range);
      place = places.find(({ image }) => this.#isListed(image)) ?? places[0];
      if (place && this.#needsLocating) await this.fetcher.lookFor([place.image]);
      if (place) return await open(await this.spans.read(place.image, place.at, place.at + range.length));
    } catch (error) {
      if (!hasCode(error, 'damaged', 'image-missing', 'unreachable', 'restricted')) throw error;
      if (hasCode(error, 'unreachable', 'restricted') && !(place && (await this.#hasSpare(place.image))))
        throw error;
    }
    return this.#readWithCare(range, open, place ? idOf(place.image) : range.segment);
  }

  /** Starts to download blocks that will be wanted soon, joining neighbours into one request. */
  async prefetch(ranges: SegmentRange[]): Promise<void> {
    if (this.fetcher.catalog.isResumed) return;
    const runs: { image: ImageEntry; start: number; end: number }[] = [];
    for (const range of ranges) {
      const [place] = this.isShelved(range) ? [] : await this.places(range);
      if (!place) continue;
      const run = runs.at(-1);
      if (run?.image === place.image && run.end === place.at && run.end - run.start < LONGEST_REQUEST) {
        run.end += range.length;
      } else runs.push({ image: place.image, start: place.at, end: place.at + range.length });
    }
    if (this.#needsLocating) await this.fetcher.lookFor(runs.map(({ image }) => image));
    for (const { image, start, end } of runs) await this.spans.prefetch(image, start, end);
  }

  /** The images that hold a range. Pages are read only until a listed image is found. */
  async places(range: SegmentRange, maps = this.#sources.maps()): Promise<Place[]> {
    const places: Place[] = [];
    for (const map of maps) places.push(...placesIn(map, range));
    let failure: unknown;
    for (const map of maps) {
      if (places.some(({ image }) => this.#isListed(image))) break;
      for (const page of map) {
        if (!page.span || range.segment < page.span.first || range.segment > page.span.last) continue;
        try {
          places.push(...placesIn(await this.pages.read(page), range));
        } catch (error) {
          failure = error;
        }
      }
    }
    if (places.length === 0 && failure) throw failure;
    return places;
  }

  isShelved(range: SegmentRange): boolean {
    return this.shelves.some((shelf) => shelf.has(range));
  }

  /** Whether this process holds the range, and no commit maps it yet. */
  isPending(range: SegmentRange): boolean {
    return this.#sources.isPending(range.segment);
  }

  /** Whether the range is on its way to the store, or in an image that the store lists. */
  async isStored(range: SegmentRange): Promise<boolean> {
    if (this.#sources.isPending(range.segment)) return true;
    const { catalog } = this.fetcher;
    const isThere = ({ image }: Place) => image.ids.some((id) => catalog.has(id));
    const places = await this.places(range);
    for (const { image } of places) catalog.omitted.forgetIfStale(image.ids);
    if (catalog.isRecalled)
      await catalog.confirm(places.flatMap(({ image }) => image.ids.flatMap((id) => catalog.uploadsOf(id))));
    if (places.some(isThere)) return true;
    const omitted = places.find(({ image }) => catalog.omits(image));
    if (!omitted) return false;
    await this.fetcher.lookFor([omitted.image]);
    // Had it not been found, everything would be listed by now.
    return catalog.isPartial || this.isStored(range);
  }

  /** The same, or in an image that listed ones can rebuild. */
  async isAvailable(range: SegmentRange): Promise<boolean> {
    if (await this.isStored(range)) return true;
    const { catalog } = this.fetcher;
    for (const { image } of await this.places(range)) {
      // Finding the stripes takes the whole map, and an image holds many blocks.
      if (this.#rebuildable.has(idOf(image))) return true;
      if (!canBeRead(image, await this.#stripes(), (id) => catalog.has(id))) continue;
      this.#rebuildable.set(idOf(image), true);
      return true;
    }
    return false;
  }

  /** An authenticated body, rebuilt if need be. */
  body(image: ImageEntry): Promise<Uint8Array> {
    return this.fetcher.body(image, () => this.#stripes());
  }

  #isListed(image: ImageEntry): boolean {
    return this.fetcher.catalog.mayHave(image);
  }

  /** Whether an image that is not listed could be on any of several members. */
  get #needsLocating(): boolean {
    const { isPartial, members } = this.fetcher.catalog;
    return isPartial && members.length > 1;
  }

  async #stripes() {
    const expanded = this.#sources.maps().map((map) => this.pages.expand(map).catch(() => map));
    return stripesOf([...new Set((await Promise.all(expanded)).flat())]);
  }

  async #hasSpare(image: ImageEntry): Promise<boolean> {
    return (
      this.fetcher.uploadsOf(image).length > 1 || image.ids.length > 1 || (await this.#stripes()).length > 0
    );
  }

  /** The image may be recompressed, corrupt, folded into another, or not listed yet. */
  async #readWithCare<T>(range: SegmentRange, open: Opener<T>, culprit: string): Promise<T> {
    const attempt = async () => {
      const ways = (await this.places(range)).flatMap((place) =>
        this.#waysTo(place.image).map((way) => ({ ...place, way })),
      );
      const read = async ({ image, at, way }: (typeof ways)[number]) => {
        const body = await this.#follow(image, way);
        const opened = await open(body.subarray(at, at + range.length));
        this.spans.keep(image, body);
        return opened;
      };
      return firstThatWorks(ways, read, () => new Unmapped());
    };
    const failed = this.#recentFailure(culprit);
    try {
      return await attempt();
    } catch (error) {
      if (failed || !hasCode(error, 'damaged', 'unreachable')) throw error;
    }
    this.#reloading ??= this.#sources.reload().finally(() => {
      this.#reloading = undefined;
    });
    await this.#reloading;
    this.#failures.delete(culprit);
    // A share's next image may itself carry what a collection has moved.
    const carried = await Promise.resolve(this.#sources.nearby(range)).catch(ignore);
    const opened = carried && (await open(carried).catch(ignore));
    if (opened) return opened;
    return attempt().catch((error) => {
      if (hasCode(error, 'damaged')) this.#remember(culprit, error);
      throw error;
    });
  }

  #recentFailure(key: string) {
    const failure = this.#failures.get(key);
    return failure && failure.until > this.fetcher.platform.now() ? failure : undefined;
  }

  #remember(key: string, error: unknown): void {
    this.#failures.set(key, { until: this.fetcher.platform.now() + FAILURE_MEMORY_MS, error });
  }

  /** A share cannot check tags, so only a block that opens tells it a good copy from a corrupt one. */
  #waysTo(image: ImageEntry): Way[] {
    const { fetcher } = this;
    const id = idOf(image);
    if (fetcher.keys.tagKey(id)) return [{ key: id, body: () => this.body(image) }];
    return [
      ...image.ids.map((copy) => ({ key: copy, body: () => fetcher.copy({ ...image, ids: [copy] }) })),
      { key: `stripe of ${id}`, body: async () => fetcher.rebuild(image, await this.#stripes()) },
    ];
  }

  /** Blocks of one image that fail together share one download. */
  #follow(image: ImageEntry, { key, body }: Way): Promise<Uint8Array> {
    const failure = this.#recentFailure(idOf(image));
    if (failure) return Promise.reject(failure.error);
    const healing = this.#healing.get(key) ?? body().finally(() => this.#healing.delete(key));
    this.#healing.set(key, healing);
    return healing;
  }
}
