import {
  type ByteRange,
  type Fetched,
  FfsError,
  hasCode,
  isLabel,
  type ListOptions,
  type ListPage,
  type NextStep,
  type StoredImage,
} from '@ffs/core';
import { reasonOf } from '../contract/failures.ts';
import type { HostStore } from '../contract/host-store.ts';
import type { MemberDefinition } from './definition.ts';
import { Meter } from './meter.ts';
import { Room } from './room.ts';

export interface MemberSource extends MemberDefinition {
  /** Called again after a failure. The store does its own retrying. */
  open(): Promise<HostStore>;
}

/** How long a member that failed is skipped, so that each call does not wait for it again. */
const SKIP_AFTER_FAILURE_MS = 30_000;
const SPACE_CACHE_MS = 300_000;
/** Smaller uploads measure a host's latency, and larger ones its bandwidth. */
const LARGE_BYTES = 1 << 20;
/** The overhead of one request, as if it were this many bytes more. */
const REQUEST_BYTES = 64 << 10;

/** FNV-1a. It keeps locators short, and the same when other members come and go. */
function shortHash(text: string): string {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, '0');
}

/** A failure that is remembered for a while. */
class RecentFailure {
  #error: Error | undefined;
  #until = 0;

  get current(): Error | undefined {
    return performance.now() < this.#until ? this.#error : undefined;
  }

  /** Returns whether it differs from the last one, so that each failure is reported once. */
  set(error: Error | undefined): boolean {
    const changed = this.#error?.message !== error?.message;
    this.#error = error;
    this.#until = performance.now() + SKIP_AFTER_FAILURE_MS;
    return changed;
  }
}

/** One store of a pool, with what has been learnt of its health, room and speed. */
export class Member {
  readonly address: string;
  readonly room: Room;
  readonly locatorPrefix: string;
  /** `outage` stops every call, and `refusal` only uploads. */
  readonly outage = new RecentFailure();
  readonly refusal = new RecentFailure();
  /** Undefined until it has been opened. */
  store: HostStore | undefined;
  /** A folder that shows no images while other members do. It is listed as absent, and only a repair writes to it. */
  looksUnplugged = false;
  #hasWarnedOfDisk = false;
  readonly #uploads = { small: new Meter(), large: new Meter() };
  readonly #downloads = new Meter();
  #opening: Promise<HostStore> | undefined;
  #spaceCheck: { done: Promise<void>; time: number } | undefined;

  constructor(
    private readonly source: MemberSource,
    private readonly onWait: ((message: string, next?: NextStep) => void) | undefined,
  ) {
    this.address = source.address;
    this.room = new Room(source.quota);
    this.locatorPrefix = `${shortHash(source.address)}:`;
  }

  /** The meter for an upload of this size, and its cost in that meter's unit: requests or bytes. */
  uploadLoad(bytes: number): { meter: Meter; work: number } {
    return bytes < LARGE_BYTES
      ? { meter: this.#uploads.small, work: 1 }
      : { meter: this.#uploads.large, work: bytes };
  }

  async open(): Promise<HostStore> {
    this.#opening ??= this.source.open();
    try {
      this.store = await this.#opening;
      return this.store;
    } catch (error) {
      this.#opening = undefined;
      throw error;
    }
  }

  /** Runs a call on the store, unless it failed a moment ago. */
  async use<T>(call: (store: HostStore) => Promise<T>): Promise<T> {
    if (this.outage.current) throw this.outage.current;
    try {
      return await call(await this.open());
    } catch (error) {
      if (!this.store || hasCode(error, 'unreachable', 'restricted')) this.markAbsent(error);
      throw error;
    }
  }

  markAbsent(cause: unknown): void {
    // Whatever kept the member from opening, callers must see it as unreachable.
    const error = hasCode(cause, 'unreachable', 'restricted')
      ? cause
      : new FfsError('unreachable', `${this.address}: ${reasonOf(cause)}.`, { cause });
    if (this.outage.set(error))
      this.onWait?.(`A member of the pool does not answer. ${error.message}`, error.next);
  }

  warnIfUnplugged(): void {
    if (this.looksUnplugged && !this.#hasWarnedOfDisk) {
      this.onWait?.(
        `${this.address} has no images, so new ones go to the pool's other members. Mount its disk, or if that is new, repair the volume.`,
      );
    }
    this.#hasWarnedOfDisk = this.looksUnplugged;
  }

  /** Learns how much room there is, unless that is known. */
  checkSpace(): Promise<void> {
    if (!this.#spaceCheck || performance.now() - this.#spaceCheck.time > SPACE_CACHE_MS) {
      const done = this.use(async (store) => {
        if (this.room.quota !== undefined && !this.room.hasFullListing) await this.list({}, () => {});
        this.room.setHostSpace(await store.space());
      }).catch((error) => {
        this.#spaceCheck = undefined;
        throw error;
      });
      this.#spaceCheck = { done, time: performance.now() };
    }
    return this.#spaceCheck.done;
  }

  list(options: ListOptions, onPage: () => void): Promise<ListPage> {
    return this.use(async (store) => {
      const gone = new Set(this.room.locators());
      const images: StoredImage[] = [];
      let time = Number.POSITIVE_INFINITY;
      let unlisted: ListPage['unlisted'];
      for await (const page of store.list(options)) {
        unlisted ??= page.unlisted;
        onPage();
        time = Math.min(time, page.time);
        for (const image of page.images) images.push(image);
      }
      this.outage.set(undefined);
      if (unlisted) this.room.hasFullListing = false;
      else this.room.addListed(images, store.traits.imageBytes);
      if (options.since === undefined && !unlisted) {
        for (const { locator } of images) gone.delete(locator);
        // A lagging listing omits recent uploads, so only a prompt one proves that an image is gone.
        if (store.traits.listingLagMs === 0) for (const locator of gone) this.room.remove(locator);
        this.room.hasFullListing = true;
      }
      return {
        images: images.map((image) => this.#withPoolLocator(image)),
        time,
        unlisted: unlisted?.map(({ prefix }) => ({
          prefix: this.locatorPrefix + prefix,
          member: this.address,
        })),
      };
    });
  }

  async put(label: string, png: Uint8Array, signal: AbortSignal | undefined): Promise<StoredImage> {
    const { meter, work } = this.uploadLoad(png.length);
    this.room.reserve(png.length);
    try {
      if (this.outage.current) throw this.outage.current;
      const image = await meter.time(work, async () => (await this.open()).put(label, png, { signal }));
      this.room.add(image.locator, png.length);
      this.refusal.set(undefined);
      if (isLabel(label)) this.looksUnplugged = false;
      return this.#withPoolLocator(image);
    } catch (error) {
      // A host that takes no uploads may well serve what it has.
      if (error instanceof Error && !hasCode(error, 'cancelled') && this.refusal.set(error)) {
        const next = error instanceof FfsError ? error.next : undefined;
        this.onWait?.(`A member of the pool takes no images. ${error.message}`, next);
      }
      throw error;
    } finally {
      this.room.reserve(-png.length);
    }
  }

  get(locator: string, range?: ByteRange, signal?: AbortSignal): Promise<Fetched> {
    const own = this.#memberLocator(locator);
    const bytes = Math.min(
      range ? range.end - range.start : Number.POSITIVE_INFINITY,
      this.room.sizeOf(own) ?? LARGE_BYTES,
    );
    return this.use((store) =>
      this.#downloads.time(bytes + REQUEST_BYTES, () => store.get(own, range, signal)),
    );
  }

  /** The milliseconds that one more read is expected to take. It is 0 until one has been tried. */
  readDelay(): number {
    if (this.outage.current) return Number.MAX_VALUE;
    return (this.#downloads.active + LARGE_BYTES) / this.#downloads.rate;
  }

  async delete(locator: string): Promise<void> {
    await this.use((store) => store.delete(this.#memberLocator(locator)));
    this.room.remove(this.#memberLocator(locator));
    if (hasCode(this.refusal.current, 'full')) this.refusal.set(undefined);
  }

  async close(): Promise<void> {
    if (this.store) await this.store.close?.();
    // One that is still being opened is not waited for.
    else this.#opening?.then((store) => store.close?.()).catch(() => {});
  }

  #withPoolLocator(image: StoredImage): StoredImage {
    return { ...image, locator: this.locatorPrefix + image.locator, member: this.address };
  }

  #memberLocator(locator: string): string {
    return locator.slice(this.locatorPrefix.length);
  }
}
