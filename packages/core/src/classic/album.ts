import { LRUCache } from 'lru-cache';
import type { StoredImage } from '../api/store.ts';
import { inParallel, Mutex } from '../async.ts';
import { MIB, viewOf } from '../bytes.ts';
import { FfsError, hasCode } from '../errors.ts';
import { isLabel } from '../images/label.ts';
import {
  classicSampleBytes,
  IMAGE_DATA_BYTES,
  LARGE_IMAGE_BYTES,
  listedBytes,
  mayBeClassic,
  openImage,
  sealImage,
} from './image.ts';
import { HEAD, type Site, TABLE_NAME } from './search.ts';

const DOWNLOAD_LANES = 8;
const CLOCK_MARGIN_MS = 60_000;
const RELIST_PAUSE_MS = 10_000;
const LONGEST_POLL_MS = 15_000;

/** An image that a file needs is absent or does not open. */
export class BadImage extends FfsError {
  readonly id: string;
  readonly problem: 'missing' | 'corrupt';

  constructor(id: string, problem: BadImage['problem'], path: string) {
    const message = `${path}: its image ${JSON.stringify(id)} is ${problem}.`;
    super('damaged', message, { path, next: 'check' });
    this.id = id;
    this.problem = problem;
  }
}

/** A number, as the original program's ids are. With 19 digits it never meets one of them. */
function randomId({ platform }: Site): string {
  return String(10n ** 18n + (viewOf(platform.randomBytes(8)).getBigUint64(0) >> 2n));
}

/** The store's images by their classic ids: lists, reads, writes and deletes them. */
export class Album {
  readonly site: Site;
  /** How much data goes into each image that is written. */
  readonly partBytes: number;
  uploadedBytes = 0;
  hasNativeImages = false;

  #listed = new Map<string, StoredImage>();
  /** Uploads that no listing has shown yet. */
  readonly #unlisted = new Map<string, StoredImage>();
  /** Images that the volume has used or uploaded. Nothing else is ever deleted. */
  readonly #owned = new Set<string>();
  readonly #cache: LRUCache<string, Uint8Array>;
  readonly #downloads = new Map<string, Promise<Uint8Array | BadImage['problem']>>();
  /** Each file is a request of its own, so downloads queue in a few lanes. The first takes all large ones. */
  readonly #lanes = Array.from({ length: DOWNLOAD_LANES }, () => new Mutex());
  #downloadCount = 0;
  #relisting: { done: Promise<unknown>; at: number } | undefined;

  constructor(site: Site, listing: StoredImage[], cacheBytes = 128 * MIB) {
    this.site = site;
    const { maxImageBytes } = site.store.traits;
    // Parts under half the usual size can never be taken for usual ones by their number.
    this.partBytes =
      maxImageBytes > IMAGE_DATA_BYTES * 1.001 ? IMAGE_DATA_BYTES : Math.floor(maxImageBytes * 0.45);
    this.#cache = new LRUCache({
      maxSize: Math.max(1, cacheBytes),
      sizeCalculation: (data) => data.buffer.byteLength + 256,
    });
    this.#note(listing);
  }

  get images(): StoredImage[] {
    return [...this.#listed.values(), ...this.#unlisted.values()];
  }

  find(id: string): StoredImage | undefined {
    return this.#listed.get(id) ?? this.#unlisted.get(id);
  }

  #note(images: StoredImage[]): void {
    for (const image of images) {
      this.#listed.set(image.name, image);
      this.#unlisted.delete(image.name);
      this.hasNativeImages ||= isLabel(image.label);
    }
  }

  /** Lists the store, or with `since` at least the images from that time on. */
  async list(since?: number): Promise<StoredImage[]> {
    const images = new Map<string, StoredImage>();
    const options = since === undefined ? {} : { since: since - CLOCK_MARGIN_MS };
    for await (const page of this.site.store.list(options)) {
      for (const image of page.images) images.set(image.name, image);
    }
    if (since === undefined) this.#listed = new Map();
    this.#note([...images.values()]);
    return [...images.values()];
  }

  /** Whether every upload showed up within the longest lag that the store states. */
  async waitUntilListed(): Promise<boolean> {
    const { listingLagMs } = this.site.store.traits;
    for (let waited = 0, pause = 100; listingLagMs > 0 && this.#unlisted.size > 0; waited += pause) {
      if (waited > listingLagMs) return false;
      pause = Math.min(pause * 2, LONGEST_POLL_MS);
      if (waited > 0) await this.site.platform.sleep(pause);
      await this.list(
        [...this.#unlisted.values()].reduce((time, image) => Math.min(time, image.time), Infinity),
      );
    }
    return true;
  }

  /** Takes on the images of a table that was read from the store. */
  adopt(ids: Iterable<string>): void {
    for (const id of ids) this.#owned.add(id);
    this.#relisting = undefined;
  }

  disown(ids: Iterable<string>): void {
    for (const id of ids) this.#owned.delete(id);
  }

  owns(id: string): boolean {
    return this.#owned.has(id);
  }

  /** An image's data, which must not be changed. `path` is for the error. */
  async read(id: string, path: string): Promise<Uint8Array> {
    const hit = this.#cache.get(id);
    if (hit) return hit;
    const download = this.#downloads.get(id) ?? this.#download(id).finally(() => this.#downloads.delete(id));
    this.#downloads.set(id, download);
    const data = await download;
    if (typeof data === 'string') throw new BadImage(id, data, path);
    this.#cache.set(id, data);
    return data;
  }

  async #download(id: string): Promise<Uint8Array | BadImage['problem']> {
    const image = this.find(id) ?? (await this.#findAfterListing(id));
    if (!image) return 'missing';
    const lane = listedBytes(image) > LARGE_IMAGE_BYTES ? 0 : this.#downloadCount++ % DOWNLOAD_LANES;
    try {
      const plain = await this.#lanes[lane].run(async () =>
        openImage(this.site, (await this.site.store.get(image.locator)).bytes),
      );
      return typeof plain === 'string' ? 'corrupt' : plain.data;
    } catch (error) {
      if (hasCode(error, 'image-missing')) return 'missing';
      throw error;
    }
  }

  /** One listing serves all the images that are missed at about the same time. */
  async #findAfterListing(id: string): Promise<StoredImage | undefined> {
    if (!this.#relisting || this.site.platform.now() - this.#relisting.at > RELIST_PAUSE_MS) {
      this.#relisting = { done: this.list(), at: this.site.platform.now() };
    }
    await this.#relisting.done;
    return this.find(id);
  }

  /** Stores data, which must not be changed afterwards, and gives its id. */
  async write(data: Uint8Array): Promise<string> {
    const { name } = await this.put(await sealImage(this.site, { time: this.site.platform.now(), data }));
    this.#cache.set(name, data);
    return name;
  }

  /** `name` counts only in a store that has names. */
  async put(png: Uint8Array, name = randomId(this.site)): Promise<StoredImage> {
    const { store } = this.site;
    const named = store.traits.choosesNames;
    const image = await store.put(named ? name : randomId(this.site), png, named ? { name } : {});
    this.uploadedBytes += png.length;
    this.#listed.delete(image.name);
    (store.traits.listingLagMs > 0 ? this.#unlisted : this.#listed).set(image.name, image);
    this.#owned.add(image.name);
    return image;
  }

  async deleteAllBut(keep: ReadonlySet<string>): Promise<void> {
    const unused = [...this.#owned].filter((id) => !keep.has(id));
    await inParallel(unused, this.site.store.traits.parallelUploads, async (id) => {
      const image = this.find(id) ?? (await this.#findAfterListing(id));
      if (image && (await this.#isData(image))) await this.site.store.delete(image.locator);
      for (const place of [this.#owned, this.#listed, this.#unlisted, this.#cache]) place.delete(id);
    });
  }

  /** A table could name any file of the store, so naming it is not enough to delete it. */
  async #isData(image: StoredImage): Promise<boolean> {
    const { store } = this.site;
    if (image.name === TABLE_NAME || !mayBeClassic(image)) return false;
    if (!store.traits.local || this.#cache.has(image.name)) return true;
    try {
      return classicSampleBytes((await store.get(image.locator, HEAD)).bytes) !== undefined;
    } catch (error) {
      if (hasCode(error, 'image-missing')) return false;
      throw error;
    }
  }
}
