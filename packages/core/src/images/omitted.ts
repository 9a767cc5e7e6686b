import { LRUCache } from 'lru-cache';
import type { ListPage, Store, StoredImage } from '../api/store.ts';
import { hasCode } from '../errors.ts';
import { HOUR, MINUTE } from '../time.ts';
import { idOfLabel } from './label.ts';
import { pathOfLabel } from './names.ts';

const MOST_REMEMBERED = 16_384;

/** The images that a listing of the index leaves out. They are asked for by name. */
export class OmittedImages {
  /** Empty after a listing of everything. */
  places: NonNullable<ListPage['unlisted']> = [];
  readonly #store: Store;
  readonly #now: () => number;
  /** With `max`, all its room would be allocated at once, and wiped after each listing. */
  readonly #found = new LRUCache<string, { image: StoredImage; at: number; listing: number }>({
    maxSize: MOST_REMEMBERED,
    sizeCalculation: () => 1,
  });
  #listings = 0;
  /** By label, the requests since the last listing that are under way. A write asks for many blocks at once. */
  #asking = new Map<string, Promise<boolean>>();
  /** Remembered for a while, so that each write does not wait for a store that is away. */
  #outage: { error: unknown; at: number } | undefined;

  constructor(store: Store, now: () => number) {
    this.#store = store;
    this.#now = now;
  }

  /** Takes the outcome of a listing. What was found before counts on only with `keepsFound`. */
  listed(places: OmittedImages['places'], keepsFound: boolean): void {
    const isSame = JSON.stringify(places) === JSON.stringify(this.places);
    if (!keepsFound || !isSame) this.#found.clear();
    this.#listings++;
    this.#asking = new Map();
    this.places = places;
    this.#outage = undefined;
  }

  /** Where the image would be. Its time is unknown. */
  candidates(label: string): StoredImage[] {
    const name = pathOfLabel(label);
    return this.places.map(({ prefix, member }) => ({
      label,
      locator: prefix + name,
      name,
      time: 0,
      member,
    }));
  }

  found(id: string): StoredImage | undefined {
    const found = this.#found.get(id);
    return found && Math.abs(this.#now() - found.at) < HOUR ? found.image : undefined;
  }

  forget(id: string): void {
    this.#found.delete(id);
  }

  /** A listing of everything would have shown if they had gone, so they are asked for again after any listing. */
  forgetIfStale(ids: string[]): void {
    for (const id of ids) if (this.#found.get(id)?.listing !== this.#listings) this.forget(id);
  }

  /** Whether the store delivers the image. Some hosts refuse what they lack, and a pool's member may be away. */
  probe(label: string): Promise<boolean> {
    const asking = this.#asking;
    const answer = asking.get(label) ?? this.#probe(label).finally(() => asking.delete(label));
    asking.set(label, answer);
    return answer;
  }

  async #probe(label: string): Promise<boolean> {
    if (this.#outage && Math.abs(this.#now() - this.#outage.at) < MINUTE) throw this.#outage.error;
    const ask = async (image: StoredImage) => {
      try {
        await this.#store.get(image.locator, { start: 0, end: 1 });
        return [image];
      } catch (error) {
        if (hasCode(error, 'image-missing', 'restricted') || image.member !== undefined) return [];
        this.#outage = { error, at: this.#now() };
        throw error;
      }
    };
    const [image] = (await Promise.all(this.candidates(label).map(ask))).flat();
    if (image) this.#found.set(idOfLabel(label), { image, at: this.#now(), listing: this.#listings });
    return image !== undefined;
  }
}
