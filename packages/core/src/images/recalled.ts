import type { Store, StoredImage } from '../api/store.ts';
import { ignore } from '../async.ts';

const IMAGES_A_CALL = 500;
/** An opening asks for a slot and for a head. */
const FEWEST_PROBES = 2;

/** The images that only an earlier process has seen listed. Any of them may be gone. */
export class RecalledImages {
  readonly #store: Store;
  /** By locator, with the host's answer once it has been asked. */
  readonly #images: Map<string, Promise<boolean> | undefined>;
  /** Beyond this, a full listing is the cheaper way to know. */
  #probesLeft: number;

  constructor(store: Store, images: StoredImage[]) {
    this.#store = store;
    this.#images = new Map(images.map(({ locator }) => [locator, undefined]));
    this.#probesLeft = FEWEST_PROBES + images.length / IMAGES_A_CALL;
  }

  noteListed(locator: string): void {
    this.#images.delete(locator);
  }

  /** False if one of them is gone, if the host does not say, or if they are too many to ask for. */
  async areThere(images: StoredImage[]): Promise<boolean> {
    const doubtful = images.map(({ locator }) => locator).filter((locator) => this.#images.has(locator));
    const unasked = doubtful.filter((locator) => !this.#images.get(locator));
    this.#probesLeft -= unasked.length;
    if (this.#probesLeft < 0) return false;
    for (const locator of unasked) {
      const probe = this.#store.get(locator, { start: 0, end: 1 });
      this.#images.set(locator, probe.catch(ignore).then(Boolean));
    }
    return (await Promise.all(doubtful.map((locator) => this.#images.get(locator)))).every(Boolean);
  }
}
