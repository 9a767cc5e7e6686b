import type { ListOptions, ListPage, Store, StoredImage } from '../../src/index.ts';
import { FfsError } from '../../src/index.ts';
import { MINUTE } from '../../src/time.ts';
import { MemoryStore } from '../support/index.ts';
import type { Random } from '../support/random.ts';

export const LAG_MS = 10 * MINUTE;

interface Photo {
  image: StoredImage;
  bytes: Uint8Array;
  listedFrom: number;
  deletedAt?: number;
  listedUntil?: number;
}

/** A host whose listings lag and skip, whose uploads fail before or after they are stored, and which makes duplicates. */
export class Host {
  time = Date.UTC(2030, 0, 1);
  isFaulty = true;
  readonly photos = new Map<string, Photo>();
  readonly #random: Random;

  constructor(random: Random) {
    this.#random = random;
  }

  fault(probability: number): boolean {
    return this.isFaulty && this.#random.chance(probability);
  }

  #lag(): number {
    return this.fault(0.3) ? this.#random.below(LAG_MS) : 0;
  }

  store(label: string, bytes: Uint8Array): StoredImage {
    const locator = this.#random.below(2 ** 40).toString(16);
    const image = { label, locator, name: locator, time: this.time };
    this.photos.set(locator, { image, bytes: new Uint8Array(bytes), listedFrom: this.time + this.#lag() });
    return image;
  }

  remove(locator: string): void {
    const photo = this.photos.get(locator);
    if (photo && !photo.deletedAt)
      Object.assign(photo, { deletedAt: this.time, listedUntil: this.time + this.#lag() });
  }

  listing(since = -Infinity): StoredImage[] {
    const images = [...this.photos.values()]
      .filter((photo) => photo.listedFrom <= this.time && this.time < (photo.listedUntil ?? Infinity))
      .map(({ image }) => image)
      .filter(({ time }) => time >= since)
      .reverse();
    // A deletion between two pages makes a listing skip an image, and an upload makes it repeat one.
    if (this.fault(0.04)) images.splice(this.#random.below(images.length), 1);
    if (this.fault(0.04) && images.length > 0) images.push(this.#random.pick(images));
    return images;
  }
}

/** One process's line to the host. */
export class Connection implements Store {
  readonly address = 'simulated:';
  readonly traits = new MemoryStore({ listingLagMs: LAG_MS, imageBytes: 8192, pollIntervalMs: MINUTE })
    .traits;
  isOffline = false;
  /** The process dies after this many more writes. */
  writesLeft = Infinity;
  readonly #host: Host;
  readonly #pause: () => Promise<void>;

  /** `pause` lets other processes take a step before each call. */
  constructor(host: Host, pause: () => Promise<void>) {
    this.#host = host;
    this.#pause = pause;
  }

  get isDead(): boolean {
    return this.writesLeft <= 0;
  }

  async #call(failureRate: number): Promise<void> {
    await this.#pause();
    this.#host.time += 200;
    this.#failIf(this.#host.fault(failureRate));
  }

  #failIf(fails: boolean): void {
    if (fails || this.isOffline || this.isDead)
      throw new FfsError('unreachable', 'The simulated line is down.');
  }

  async put(label: string, png: Uint8Array): Promise<StoredImage> {
    await this.#call(0.03);
    if (this.#host.fault(0.05)) this.#host.store(label, png);
    const image = this.#host.store(label, png);
    this.writesLeft--;
    this.#failIf(this.#host.fault(0.04));
    return image;
  }

  async get(locator: string) {
    await this.#call(0.002);
    const photo = this.#host.photos.get(locator);
    if (!photo || photo.deletedAt) throw new FfsError('image-missing', 'No such photo.');
    return { bytes: photo.bytes, whole: true };
  }

  async *list({ since }: ListOptions = {}): AsyncIterable<ListPage> {
    await this.#call(0.005);
    yield { images: this.#host.listing(since), time: this.#host.time };
  }

  async delete(locator: string): Promise<void> {
    await this.#call(0.03);
    this.#host.remove(locator);
    this.writesLeft--;
  }

  async space() {
    return {};
  }
}
