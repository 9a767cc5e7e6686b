import { randomUUID } from 'node:crypto';
import { FfsError, type ListOptions, type ListPage, type Store } from '@ffs/core';
import type { ListingStep } from '@ffs/stores/relay-protocol';

/** A tab that is closed in mid-listing never says so; past this many, the oldest listing is ended. */
const MAX_OPEN = 64;

interface Listing {
  pages: AsyncIterator<ListPage>;
  stop: AbortController;
}

/** The listings that browsers are part of the way through. */
export class Listings {
  readonly #store: Pick<Store, 'list'>;
  readonly #open = new Map<string, Listing>();

  constructor(store: Pick<Store, 'list'>) {
    this.#store = store;
  }

  start(options: ListOptions, signal: AbortSignal): Promise<ListingStep> {
    const [oldest] = this.#open.keys();
    if (oldest && this.#open.size >= MAX_OPEN) this.end(oldest);
    const cursor = randomUUID();
    const stop = new AbortController();
    const pages = this.#store.list({ ...options, signal: stop.signal })[Symbol.asyncIterator]();
    this.#open.set(cursor, { pages, stop });
    return this.next(cursor, signal);
  }

  async next(cursor: string, signal: AbortSignal): Promise<ListingStep> {
    const listing = this.#open.get(cursor);
    // Never an empty step: the client would take a part of the store for the whole.
    const lapsed = new FfsError('unreachable', 'The listing took too long. Try again.', { retryable: true });
    if (!listing) throw lapsed;
    signal.addEventListener('abort', () => this.end(cursor));
    try {
      const { done, value } = await listing.pages.next();
      if (listing.stop.signal.aborted) throw lapsed;
      if (!done) return { page: value, cursor };
      this.end(cursor);
      return {};
    } catch (error) {
      this.end(cursor);
      throw error;
    }
  }

  end(cursor: string): void {
    const listing = this.#open.get(cursor);
    this.#open.delete(cursor);
    listing?.stop.abort();
    // Nobody is left to hear of a failure.
    listing?.pages.return?.().catch(() => undefined);
  }
}
