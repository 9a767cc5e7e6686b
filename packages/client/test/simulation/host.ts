import { pathOfLabel, type StoredImage, type StoreTraits } from '@ffs/core';
import { MemoryStore } from '@ffs/core/testing';
import type { Conditions } from './conditions.ts';
import { DAY, MINUTE } from './time.ts';

export const LAG_MS = 3 * MINUTE;
export const POLL_MS = MINUTE;

export interface Photo {
  image: StoredImage;
  bytes: Uint8Array;
  listedFrom: number;
  /** Set once it is deleted. */
  listedUntil?: number;
}

/** Which images a reader is shown: those of a listing that may lag, those that exist, or all there ever were. */
export type Sight = 'listed' | 'present' | 'archive';

/** A photo host whose listings lag and skip and which makes duplicates, or a folder or bucket, which does neither. */
export class Host {
  readonly address: string;
  readonly traits: StoreTraits;
  readonly isFolder: boolean;
  /** A folder or a bucket. */
  readonly hasNames: boolean;
  readonly photos = new Map<string, Photo>();
  readonly #conditions: Conditions;

  constructor(conditions: Conditions, address: string) {
    this.#conditions = conditions;
    this.address = address;
    this.isFolder = conditions.has('folder');
    this.hasNames = this.isFolder || conditions.has('bucket');
    this.traits = new MemoryStore({
      local: this.isFolder,
      hasClock: !this.isFolder,
      listingLagMs: this.hasNames ? 0 : LAG_MS,
      imageBytes: 8192,
      pollIntervalMs: POLL_MS,
    }).traits;
    for (let i = 0; i < (conditions.has('crowd') ? 110 : 0); i++)
      this.store(`holiday ${i}`, new Uint8Array(0), conditions.now - 30 * DAY, 0);
  }

  get present(): Photo[] {
    return [...this.photos.values()].filter((photo) => photo.listedUntil === undefined);
  }

  /** True now and then on a photo host. */
  quirk(probability: number): boolean {
    return !this.hasNames && this.#conditions.fault(probability);
  }

  #lag(): number {
    return this.quirk(0.3) ? this.#conditions.random.below(LAG_MS) : 0;
  }

  store(label: string, bytes: Uint8Array, time: number, lag = this.#lag()): StoredImage {
    const locator = this.hasNames ? pathOfLabel(label) : this.#conditions.random.below(2 ** 40).toString(16);
    const image = { label, locator, name: locator, time, size: bytes.length };
    this.photos.delete(locator);
    const listedFrom = this.#conditions.now + lag;
    this.photos.set(locator, { image, bytes: new Uint8Array(bytes), listedFrom });
    return image;
  }

  remove(locator: string, lag = this.#lag()): void {
    const photo = this.photos.get(locator);
    if (photo) photo.listedUntil ??= this.#conditions.now + lag;
  }

  listing(sight: Sight, since = -Infinity): StoredImage[] {
    const { now, random } = this.#conditions;
    const isShown = ({ image, listedFrom, listedUntil = Infinity }: Photo) => {
      if (sight !== 'listed') return sight === 'archive' || listedUntil === Infinity;
      return listedFrom <= now && now < listedUntil && (this.hasNames || image.time >= since);
    };
    const images = [...this.photos.values()]
      .filter(isShown)
      .map(({ image }) => image)
      .reverse();
    if (sight !== 'listed') return images;
    // A deletion between two pages makes a listing skip an image, and an upload makes it repeat one.
    if (this.quirk(0.04)) images.splice(random.below(images.length), 1);
    if (this.quirk(0.04) && images.length > 0) images.push(random.pick(images));
    return images;
  }
}
