import type { ByteRange, ListOptions, PutOptions, Store, StoredImage, StoreTraits } from '@ffs/core';
import type { HostStore } from '@ffs/stores/portable';

/** A store as it was opened, and as the device has wrapped it. */
export interface Place {
  host: HostStore;
  wrapped: Store;
}

interface Upload {
  image: StoredImage;
  place: Place;
  time: number;
}

export const membersOf = (store: Store): string[] => store.traits.members ?? [store.address];

/** Where a volume is now. The core keeps this one store while the members behind it change. */
export class LiveStore implements HostStore {
  /** The pool's name, while some of its members are not open. */
  partOfPool: string | undefined;
  /** The members that the last listing lacked. */
  absentMembers: string[] = [];
  emptyMembers: string[] = [];
  readonly #now: () => number;
  /** All stay open, since calls to an earlier one may be under way. */
  readonly #places: Place[];
  /** By locator, the uploads that whoever removes their member may not have seen. */
  readonly #recentUploads = new Map<string, Upload>();
  /** When the last complete listing began, now and as of the last rescue. */
  #listedAt = -Infinity;
  #confirmedAt = -Infinity;

  constructor(place: Place, now: () => number) {
    this.#places = [place];
    this.#now = now;
  }

  get #place(): Place {
    return this.#places[this.#places.length - 1];
  }

  get host(): HostStore {
    return this.#place.host;
  }

  get address(): string {
    return this.host.address;
  }

  get traits(): StoreTraits {
    const { partOfPool, host } = this;
    return partOfPool === undefined ? host.traits : { ...host.traits, partOfPool };
  }

  get prove() {
    return this.host.prove?.bind(this.host);
  }

  get readDelay() {
    return this.host.readDelay?.bind(this.host);
  }

  get publicSource() {
    return this.host.publicSource?.bind(this.host);
  }

  get keepsDeleted() {
    return this.host.keepsDeleted?.bind(this.host);
  }

  async put(label: string, png: Uint8Array, options?: PutOptions): Promise<StoredImage> {
    const place = this.#place;
    const image = await place.wrapped.put(label, png, options);
    const upload = { image, place, time: this.#now() };
    if (this.#hasLeft(upload)) return this.put(label, png, { ...options, member: undefined });
    this.#recentUploads.set(image.locator, upload);
    return image;
  }

  get(locator: string, range?: ByteRange, signal?: AbortSignal) {
    return this.#place.wrapped.get(locator, range, signal);
  }

  async *list(options?: ListOptions) {
    const began = this.#now();
    const [absent, empty] = [new Set<string>(), new Set<string>()];
    for await (const page of this.#place.wrapped.list(options)) {
      for (const member of page.absentMembers ?? []) absent.add(member);
      for (const member of page.emptyMembers ?? []) empty.add(member);
      yield page;
    }
    [this.absentMembers, this.emptyMembers] = [[...absent], [...empty]];
    if (absent.size === 0) this.#listedAt = began;
  }

  async delete(locator: string): Promise<void> {
    await this.#place.wrapped.delete(locator);
    this.#recentUploads.delete(locator);
  }

  space() {
    return this.#place.wrapped.space();
  }

  moveTo(place: Place): void {
    this.#places.push(place);
  }

  /** For when no call to them can be under way. */
  async closeEarlier(): Promise<void> {
    for (const { wrapped } of this.#places.splice(0, this.#places.length - 1)) await wrapped.close?.();
  }

  #hasLeft({ image, place }: Upload): boolean {
    return place !== this.#place && !membersOf(this.host).includes(image.member ?? place.host.address);
  }

  /**
   * Call when a listing has shown which members the pool has. It copies what this store sent to any other.
   * A removal stores its note and then lists the member again, so it has seen all that came before a listing
   * without that note.
   */
  async rescueUploads(): Promise<void> {
    const stranded = [...this.#recentUploads.values()].filter((upload) => this.#hasLeft(upload));
    if (stranded.length > 0) {
      const uploads = stranded.map(({ image, place }) => ({ image, from: place.wrapped }));
      await (await import('./stranded.ts')).copyStranded(uploads, this.host, this);
    }
    // The note and the upload may each be listed late.
    const seenUntil = this.#confirmedAt - 2 * this.traits.listingLagMs;
    for (const [locator, upload] of this.#recentUploads) {
      if (stranded.includes(upload) || (upload.time < seenUntil && !this.#hasLeft(upload)))
        this.#recentUploads.delete(locator);
    }
    this.#confirmedAt = this.#listedAt;
  }

  async close(): Promise<void> {
    await Promise.all(this.#places.map(({ wrapped }) => wrapped.close?.()));
  }
}
