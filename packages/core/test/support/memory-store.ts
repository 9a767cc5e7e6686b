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
import { INDEX_FOLDER, pathOfLabel } from '../../src/images/names.ts';

/** A faultless store that counts its calls. Tests subclass it, or change `files`, to bring in faults. */
export class MemoryStore implements Store {
  readonly address = 'memory:';
  readonly traits: StoreTraits;
  readonly files = new Map<string, StoredImage & { bytes: Uint8Array }>();
  readonly counts = { puts: 0, gets: 0, lists: 0, fullLists: 0, deletes: 0, bytesUp: 0, bytesDown: 0 };
  honoursRanges = true;
  /** Whether it names files as a folder does, and so can list the index apart. */
  listsIndex = false;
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
    const number = options.name ?? String(++this.counts.puts).padStart(8, '0');
    const name = options.name ?? (this.listsIndex ? pathOfLabel(label) : number);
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

  async *list({ since = -Infinity, indexOnly }: ListOptions = {}): AsyncIterable<ListPage> {
    this.counts.lists++;
    const images = [...this.files.values()].reverse().map(({ bytes: _, ...image }) => image);
    const time = this.now();
    if (this.listsIndex && indexOnly) {
      const index = images.filter(({ name }) => name.startsWith(`${INDEX_FOLDER}/`));
      yield { images: index, time, unlisted: [{ prefix: '' }] };
    } else {
      this.counts.fullLists++;
      yield { images: images.filter((image) => image.time >= since), time };
    }
  }

  async delete(locator: string): Promise<void> {
    this.counts.deletes++;
    this.files.delete(locator);
  }

  async space(): Promise<StoreSpace> {
    return {};
  }
}
