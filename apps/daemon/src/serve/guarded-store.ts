import {
  type ByteRange,
  type Fetched,
  FfsError,
  hasCode,
  isLabel,
  type ListOptions,
  type ListPage,
  labelOfPath,
  type PutOptions,
  pathOfLabel,
  type Store,
  type StoredImage,
} from '@ffs/core';
import { RecentChanges } from './recent-changes.ts';
import { HEAD_BYTES, isFfsImage, isPng } from './recognise.ts';

/** Labels and file names, of either format. */
const PLAIN_WORD = /^[\w-]{0,255}$/;

/** How many unlabelled files `isEmpty` looks into. A classic volume's table is among the newest. */
const MAX_PEEKS = 16;

/** Hosts give upload times coarsely, and some count from the start of the upload. */
const TIME_SLACK_MS = 3_600_000;

/**
 * A store as a browser may use it. A locator means something only if the store itself has given it out, or
 * has said that a label leads to it. A file that is no FFS image is listed, but reads as empty and is never replaced or deleted.
 */
export class GuardedStore {
  readonly address: string;
  readonly traits: Store['traits'];
  readonly canProve: boolean;
  readonly #store: Store;
  readonly #recent: RecentChanges;
  /** By locator. `ours` is set once it is known to be true. */
  readonly #known = new Map<string, { image: StoredImage; ours: boolean }>();
  /** What the store has said comes before an image's path in its locator. */
  readonly #prefixes = new Set<string>();
  #relisting: Promise<void> = Promise.resolve();
  #nextRelisting: Promise<void> | undefined;
  #relistedAt: number | undefined;

  constructor(store: Store) {
    this.#store = store;
    this.#recent = new RecentChanges(store.traits.listingLagMs);
    this.address = store.address;
    this.traits = store.traits;
    this.canProve = store.prove !== undefined;
  }

  async *list(options?: ListOptions): AsyncIterable<ListPage> {
    for await (const page of this.#recent.applyTo(this.#store.list(options))) {
      for (const image of page.images) {
        const ours = isLabel(image.label) || this.#known.get(image.locator)?.ours === true;
        this.#known.set(image.locator, { image, ours });
      }
      for (const { prefix } of page.unlisted ?? []) this.#prefixes.add(prefix);
      yield page;
    }
  }

  async get(locator: string, range?: ByteRange, signal?: AbortSignal): Promise<Fetched> {
    await this.#require(locator);
    // No error, which would make a search for a volume take the file for an image that it cannot get.
    if ((await this.#judge(locator)) === 'stranger') return { bytes: new Uint8Array(), whole: true };
    return this.#store.get(locator, range, signal);
  }

  async put(label: string, png: Uint8Array, options: PutOptions): Promise<StoredImage> {
    if (!isPng(png)) throw new FfsError('usage', 'Only PNG images can be stored.');
    if (![label, options.name ?? ''].every((word) => PLAIN_WORD.test(word))) {
      throw new FfsError('usage', 'Labels and names hold only letters, digits, "-" and "_".');
    }
    if (options.name !== undefined || !isLabel(label)) await this.#protectNamesakes(label, options.name);
    const image = await this.#store.put(label, png, options);
    this.#known.set(image.locator, { image, ours: true });
    this.#recent.uploaded(image);
    return image;
  }

  async delete(locator: string): Promise<void> {
    if (!(await this.#find(locator))) return;
    await this.#protectStranger(locator);
    await this.#store.delete(locator);
    this.#known.delete(locator);
    this.#recent.deleted(locator);
  }

  async proveAt(locator: string, png: Uint8Array): Promise<void> {
    if (!this.#store.prove) throw new FfsError('usage', `${this.address} needs no proof.`);
    const image = await this.#require(locator);
    await this.#protectStranger(locator);
    await this.#store.prove(image, png);
  }

  space(): ReturnType<Store['space']> {
    return this.#store.space();
  }

  async isEmpty(): Promise<boolean> {
    const unlabelled: StoredImage[] = [];
    for (const indexOnly of [true, false]) {
      let isPartial = false;
      for await (const { images, unlisted } of this.list({ indexOnly })) {
        if (images.some(({ label }) => isLabel(label))) return false;
        if (unlisted) isPartial = true;
        else unlabelled.push(...images.slice(0, MAX_PEEKS - unlabelled.length));
      }
      if (!isPartial) break;
    }
    for (const { locator } of unlabelled) if ((await this.#judge(locator)) === 'ours') return false;
    return true;
  }

  async #require(locator: string): Promise<StoredImage> {
    const image = await this.#find(locator);
    if (image) return image;
    throw new FfsError('image-missing', `${this.address} has no image ${JSON.stringify(locator)}.`);
  }

  async #protectStranger(locator: string): Promise<void> {
    if ((await this.#judge(locator)) !== 'stranger') return;
    throw new FfsError('EPERM', `${JSON.stringify(locator)} is no FFS image, so it is left alone.`);
  }

  async #protectNamesakes(label: string, name = `${label}.png`): Promise<void> {
    if (!this.traits.choosesNames) return;
    await this.#relist();
    // Some disks do not tell capitals from small letters.
    const namesakes = [...this.#known.values()].filter(
      ({ image }) => image.name.toLowerCase() === name.toLowerCase(),
    );
    for (const { image } of namesakes) await this.#protectStranger(image.locator);
  }

  async #judge(locator: string): Promise<'ours' | 'stranger' | 'gone'> {
    const known = this.#known.get(locator);
    if (!known) return this.#named(locator) ? 'ours' : 'gone';
    try {
      known.ours ||= await isFfsImage((await this.#store.get(locator, { start: 0, end: HEAD_BYTES })).bytes);
    } catch (error) {
      if (hasCode(error, 'image-missing')) return 'gone';
      throw error;
    }
    return known.ours ? 'ours' : 'stranger';
  }

  async #find(locator: string): Promise<StoredImage | undefined> {
    const look = () => this.#known.get(locator)?.image ?? this.#named(locator);
    // A tab that has outlived the daemon knows the prefixes already, and asks by name at once.
    if (!look() && this.#prefixes.size === 0 && locator.endsWith('.png'))
      for await (const _ of this.list({ indexOnly: true })) break;
    if (!look()) await this.#relist();
    return look();
  }

  /** The image whose label leads to this locator. Whether it exists is for the store to say. */
  #named(locator: string): StoredImage | undefined {
    for (const prefix of this.#prefixes) {
      const name = locator.slice(prefix.length);
      const label = labelOfPath(name);
      if (isLabel(label) && locator === prefix + pathOfLabel(label)) return { label, locator, name, time: 0 };
    }
    return undefined;
  }

  /** Learns of images that others have added. Callers share a listing, but never one that began before them. */
  #relist(): Promise<void> {
    this.#nextRelisting ??= this.#relisting.then(async () => {
      this.#nextRelisting = undefined;
      const since = this.#relistedAt && this.#relistedAt - this.traits.listingLagMs - TIME_SLACK_MS;
      let startedAt: number | undefined;
      for await (const page of this.list({ since })) startedAt ??= page.time;
      this.#relistedAt = startedAt;
    });
    this.#relisting = this.#nextRelisting.catch(() => undefined);
    return this.#nextRelisting;
  }
}
