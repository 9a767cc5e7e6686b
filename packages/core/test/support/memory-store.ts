import type {
  ByteRange,
  Fetched,
  ListOptions,
  ListPage,
  PutOptions,
  Store,
  StoredImage,
  StoreSpace,
  StoreTraits,
} from '../../src/api/store.ts';
import { FfsError } from '../../src/errors.ts';

/** A faultless store that counts its calls. Tests subclass it, or change `files`, to bring in faults. */
export class MemoryStore implements Store {
  readonly address = 'memory:';
  readonly traits: StoreTraits;
  readonly files = new Map<string, StoredImage & { bytes: Uint8Array }>();
  readonly counts = { puts: 0, gets: 0, lists: 0, deletes: 0, bytesUp: 0, bytesDown: 0 };
  honoursRanges = true;
  /** Added to the real time, to let days pass. */
  skewMs = 0;

  constructor(traits: Partial<StoreTraits> = {}) {
    this.traits = {
      writable: true,
      public: false,
      local: false,
      choosesNames: true,
      imageBytes: 16 * 2 ** 20,
      maxImageBytes: 200_000_000,
      parallelUploads: 3,
      listingLagMs: 0,
      commitIntervalMs: 5000,
      pollIntervalMs: 5000,
      ...traits,
    };
  }

  now(): number {
    return Date.now() + this.skewMs;
  }

  get storedBytes(): number {
    return [...this.files.values()].reduce((sum, file) => sum + file.bytes.length, 0);
  }

  async put(label: string, png: Uint8Array, options: PutOptions = {}): Promise<StoredImage> {
    this.counts.bytesUp += png.length;
    const name = options.name ?? String(++this.counts.puts).padStart(8, '0');
    const image = { label, locator: name, name, time: this.now(), size: png.length };
    this.files.delete(name);
    this.files.set(name, { ...image, bytes: new Uint8Array(png) });
    return image;
  }

  async get(locator: string, range?: ByteRange): Promise<Fetched> {
    const file = this.files.get(locator);
    if (!file) throw new FfsError('image-missing', `No image ${locator}.`);
    const part = this.honoursRanges ? range : undefined;
    const bytes = file.bytes.slice(part?.start, part?.end);
    this.counts.gets++;
    this.counts.bytesDown += bytes.length;
    return { bytes, whole: !part };
  }

  async *list({ since = -Infinity }: ListOptions = {}): AsyncIterable<ListPage> {
    this.counts.lists++;
    const images = [...this.files.values()].reverse().map(({ bytes: _, ...image }) => image);
    yield { images: images.filter((image) => image.time >= since), time: this.now() };
  }

  async delete(locator: string): Promise<void> {
    this.counts.deletes++;
    this.files.delete(locator);
  }

  async space(): Promise<StoreSpace> {
    return {};
  }
}
