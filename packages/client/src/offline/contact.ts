import { FfsError, hasCode, type ListOptions, type ListPage, type Store } from '@ffs/core';
import { overriding } from '@ffs/stores/portable';

const PATIENCE_MS = 4000;
const FIRST_PAUSE_MS = 1000;

/** Gives undefined if `work` takes longer. */
export function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  let timer: ReturnType<typeof setTimeout>;
  const late = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  return Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** The mount point of a disk that is unplugged is an empty folder, which must not pass for a deleted volume. */
async function requireImages(store: Store, signal?: AbortSignal): Promise<ListPage> {
  for await (const page of store.list({ signal })) if (page.images.length > 0) return page;
  throw new FfsError('unreachable', `${store.address} has no images. Check that its disk is mounted.`);
}

/** Knows whether a store answers. If it is to fail fast, it turns calls away while the store does not, and tries by itself. */
export class Contact {
  /** Why the store counts as away. */
  away: FfsError | undefined;
  lastContact: number | undefined;
  /** False only takes note of what calls meet. */
  failsFast = false;
  /** Told when `away` is set or cleared. */
  onChange: (() => void) | undefined;
  /** Opens the store, if it was away from the start. */
  reopen: (() => Promise<void>) | undefined;
  readonly #patienceMs: number;
  /** The ways to break off the calls under way. */
  readonly #calls = new Set<(error: FfsError) => void>();
  /** An image of each member, to ask for when a call takes long. */
  readonly #samples = new Map<string | undefined, string>();
  readonly #closed = new AbortController();
  #store: Store | undefined;
  #heardAt = -Infinity;
  #pinging: Promise<boolean> | undefined;
  #reopening: Promise<void> | undefined;
  #longTry: Promise<void> | undefined;
  #triesAgain = false;
  #nextTry: ReturnType<typeof setTimeout> | undefined;

  constructor(patienceMs = PATIENCE_MS) {
    this.#patienceMs = patienceMs;
  }

  /** The store, as the volume is to use it. */
  watch(store: Store): Store {
    this.#store = store;
    this.#samples.clear();
    return overriding(store, {
      get: (locator, range, signal) => this.guard((own) => store.get(locator, range, own), signal),
      space: () => this.guard(() => store.space()),
      // These may have taken effect, so they are left to end by themselves.
      put: (label, png, options) => this.#unlessAway(() => store.put(label, png, options)),
      delete: (locator) => this.#unlessAway(() => store.delete(locator)),
      list: (options) => this.#list(store, options),
    });
  }

  /** A host that asks for a slower pace is not away. */
  excuse(ms: number): void {
    this.#heardAt = performance.now() + ms;
  }

  /** From now on it looks for a store that is away. */
  keepTrying(): void {
    this.failsFast = this.#triesAgain = true;
    if (this.away) this.#tryAfter(0);
  }

  /** Asks the store now, and waits a few seconds at most. */
  async isThere(): Promise<boolean> {
    if (!this.away) return this.#ping();
    await within(this.#patienceMs, this.#try());
    return !this.away;
  }

  /** Runs a call that may be broken off when the store turns out to be away. */
  async guard<T>(
    call: (signal?: AbortSignal) => Promise<T>,
    signal?: AbortSignal,
    own = new AbortController(),
  ) {
    if (!this.failsFast) return call(signal);
    this.#refuseIfAway();
    const cancel = () => own.abort();
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    let breakOff!: (error: FfsError) => void;
    const brokenOff = new Promise<never>((_resolve, reject) => {
      breakOff = (error) => {
        reject(error);
        cancel();
      };
    });
    this.#calls.add(breakOff);
    const doubts = setInterval(() => {
      if (performance.now() - this.#heardAt >= this.#patienceMs / 2) void this.#ping();
    }, this.#patienceMs);
    try {
      const result = await Promise.race([brokenOff, call(own.signal)]);
      this.#hear();
      return result;
    } finally {
      clearInterval(doubts);
      this.#calls.delete(breakOff);
      signal?.removeEventListener('abort', cancel);
    }
  }

  async #unlessAway<T>(call: () => Promise<T>): Promise<T> {
    this.#refuseIfAway();
    return call();
  }

  #refuseIfAway(): void {
    if (this.failsFast && this.away) throw this.away;
  }

  async *#list(store: Store, options: ListOptions = {}): AsyncIterable<ListPage> {
    this.#refuseIfAway();
    const own = new AbortController();
    const pages = store
      .list(this.failsFast ? { ...options, signal: own.signal } : options)
      [Symbol.asyncIterator]();
    let isEmpty = options.since === undefined;
    try {
      for (;;) {
        const { done, value } = await this.guard(() => pages.next(), options.signal, own);
        if (done) break;
        if (this.#sample(value)) isEmpty = false;
        yield value;
      }
      if (isEmpty && this.failsFast)
        await this.guard((signal) => requireImages(store, signal), options.signal);
      this.#regain();
    } catch (error) {
      if (hasCode(error, 'unreachable')) this.lose(error);
      throw error;
    } finally {
      pages.return?.().catch(() => {});
    }
  }

  #sample({ images }: ListPage): boolean {
    for (const { member, locator } of images) this.#samples.set(member, locator);
    return images.length > 0;
  }

  #hear(): void {
    this.#heardAt = Math.max(this.#heardAt, performance.now());
  }

  /** A slow store still answers for one byte, and a silent one does not. */
  #ping(): Promise<boolean> {
    const ping = async () => {
      const [began, stop] = [performance.now(), new AbortController()];
      const ask = (locator: string) =>
        this.#store?.get(locator, { start: 0, end: 1 }, stop.signal).catch((error) => {
          if (hasCode(error, 'unreachable', 'cancelled')) throw error;
        });
      let cause: FfsError | undefined;
      const answer = Promise.any([...this.#samples.values()].map(ask)).then(
        () => this.#hear(),
        ({ errors }) => {
          cause = errors[0];
        },
      );
      await within(this.#patienceMs, answer);
      const failure = cause;
      stop.abort();
      if (this.#heardAt >= began) return true;
      this.lose(
        failure ?? new FfsError('unreachable', `${this.#store?.address ?? 'The store'} does not answer.`),
      );
      return false;
    };
    this.#pinging ??= ping().finally(() => {
      this.#pinging = undefined;
    });
    return this.#pinging;
  }

  /** Rejects when the store is found to be away, provided that it is to fail fast. */
  untilAway(): Promise<never> {
    return new Promise((_resolve, reject) => {
      if (this.failsFast && this.away) reject(this.away);
      else if (this.failsFast) this.#calls.add(reject);
    });
  }

  lose(error: FfsError): void {
    if (this.away) return;
    // Without its next step, which may be to make a new store.
    this.away = new FfsError('unreachable', error.message, { cause: error });
    for (const breakOff of this.#calls) breakOff(this.away);
    this.#tryAfter(FIRST_PAUSE_MS);
    this.onChange?.();
  }

  #regain(): void {
    this.lastContact = Date.now();
    this.#hear();
    if (!this.away) return;
    this.away = undefined;
    this.onChange?.();
  }

  #tryAfter(ms: number): void {
    clearTimeout(this.#nextTry);
    if (!this.#triesAgain || !this.away) return;
    this.#nextTry = setTimeout(async () => {
      if (this.away) await this.#tryAgain();
      this.#tryAfter(this.#store?.traits.pollIntervalMs ?? FIRST_PAUSE_MS);
    }, ms);
  }

  /** One try gets all the time that a slow store needs. It may hang on a dead connection, so short ones go beside it. */
  async #tryAgain(): Promise<void> {
    if (this.#longTry) return within(this.#patienceMs, this.#try(AbortSignal.timeout(this.#patienceMs)));
    this.#longTry = this.#try().finally(() => {
      this.#longTry = undefined;
    });
    await within(this.#patienceMs, this.#longTry);
  }

  async #try(signal = this.#closed.signal): Promise<void> {
    try {
      this.#reopening ??= this.reopen?.().catch((error) => {
        this.#reopening = undefined;
        throw error;
      });
      await this.#reopening;
      if (!this.#store) return;
      this.#sample(await requireImages(this.#store, signal));
      this.#regain();
    } catch (cause) {
      if (this.away && !signal.aborted)
        this.away = new FfsError('unreachable', (cause as Error).message, { cause });
    }
  }

  get isClosed(): boolean {
    return this.#closed.signal.aborted;
  }

  close(): void {
    this.#triesAgain = false;
    clearTimeout(this.#nextTry);
    this.#closed.abort();
    for (const breakOff of this.#calls) breakOff(new FfsError('cancelled', 'The store has been closed.'));
  }
}
