import { FfsError, type ListOptions, type Store } from '@ffs/core';

const PATIENCE_MS = 10_000;
const FIRST_RESTART_MS = 15_000;
const LARGE_BYTES = 1 << 20;
const STALLED = 'The store is not answering. It may be slow, or it may have stopped.';
const AGAIN = Symbol('again');

/** One call, through all its fresh starts. */
interface Call {
  bytes: number;
  restartMs: number;
  isOverdue?: boolean;
}

/**
 * Says when a store keeps a call waiting, and starts such calls afresh on demand. A request may stay unanswered although
 * the store is back, so a small call also starts afresh by itself, ever less often. A large one does not, since a
 * browser cannot tell a slow transfer from a stuck one.
 */
export class StoreWatch {
  /**
   * False for a classic volume, whose table replaces any that has been stored during the wait. An upload to a folder
   * then fails instead, so that the volume looks for another writer first. One to a host is waited for: the host may
   * finish it although it was broken off, and so after a later table.
   */
  repeatsUploads = true;
  readonly #show: (message?: string) => void;
  /** What restarts each call, and each that is overdue. */
  readonly #calls = new Set<() => void>();
  readonly #overdue = new Set<() => void>();
  #reason: string | undefined;
  #shown: string | undefined;
  #largeCallMs = PATIENCE_MS / 2;
  /** It grows for a store that is slow to answer, whose calls would otherwise all be made several times. */
  #restartMs = FIRST_RESTART_MS;

  constructor(show: (message?: string) => void) {
    this.#show = show;
  }

  /** For a store that knows why it waits. That holds until a call ends. */
  readonly onWait = (reason: string): void => {
    this.#reason = reason;
    this.#update();
  };

  retry(): void {
    for (const restart of this.#reason === undefined ? this.#overdue : this.#calls) restart();
  }

  watch<Watched extends Store>(store: Watched): Watched {
    const calls: Pick<Store, 'put' | 'get' | 'list' | 'delete' | 'space'> = {
      put: (label, png, options) => {
        const onlyTry =
          this.repeatsUploads || store.traits.local ? undefined : store.put(label, png, options);
        return this.#call(
          (signal) => onlyTry ?? store.put(label, png, { ...options, signal }),
          options?.signal,
          png.length,
          this.repeatsUploads || !store.traits.local,
        );
      },
      get: (locator, range, outer) =>
        this.#call(
          (signal) => store.get(locator, range, signal),
          outer,
          range ? range.end - range.start : Infinity,
        ),
      list: (options) => this.#list(store, options),
      delete: (locator) => this.#call(() => store.delete(locator)),
      space: () => this.#call(() => store.space()),
    };
    return Object.assign(Object.create(store), calls);
  }

  async #call<Result>(
    start: (signal: AbortSignal) => Promise<Result>,
    outer?: AbortSignal,
    bytes = 0,
    mayRepeat = true,
  ) {
    const call = { bytes, restartMs: this.#restartMs };
    for (;;) {
      const { controller, unlink } = linkedTo(outer);
      const result = await this.#unlessRestarted(start(controller.signal), call).finally(unlink);
      if (result !== AGAIN) return result;
      controller.abort();
      if (mayRepeat) continue;
      // The next try is a new call, which a slow line must still be able to finish.
      this.#restartMs = Math.max(this.#restartMs, call.restartMs);
      this.#update();
      throw new FfsError('unreachable', STALLED, { retryable: true });
    }
  }

  /** A listing that starts afresh repeats its pages, as it does after any other retry. */
  async *#list(store: Store, options: ListOptions = {}) {
    const call = { bytes: 0, restartMs: this.#restartMs };
    for (;;) {
      const { controller, unlink } = linkedTo(options.signal);
      const pages = store.list({ ...options, signal: controller.signal })[Symbol.asyncIterator]();
      try {
        for (;;) {
          const next = await this.#unlessRestarted(pages.next(), call);
          if (next === AGAIN) break;
          if (next.done) return;
          yield next.value;
        }
        controller.abort();
      } finally {
        unlink();
        pages.return?.().catch(() => {});
      }
    }
  }

  async #unlessRestarted<Result>(answer: Promise<Result>, call: Call): Promise<Result | typeof AGAIN> {
    const isLarge = call.bytes > LARGE_BYTES;
    const began = performance.now();
    let restart = () => {};
    const restarted = new Promise<typeof AGAIN>((resolve) => {
      restart = () => resolve(AGAIN);
    });
    this.#calls.add(restart);
    const becomeOverdue = () => {
      this.#overdue.add(restart);
      this.#update();
    };
    const restartUnasked = () => {
      // A store that says why it waits is trying again by itself.
      if (isLarge || this.#reason !== undefined) return;
      Object.assign(call, { restartMs: 2 * call.restartMs, isOverdue: true });
      restart();
    };
    if (call.isOverdue) becomeOverdue();
    call.isOverdue = false;
    const timers = [
      setTimeout(becomeOverdue, PATIENCE_MS + (isLarge ? 2 * this.#largeCallMs : 0)),
      setTimeout(restartUnasked, call.restartMs),
    ];
    try {
      const result = await Promise.race([answer, restarted]);
      if (result === AGAIN) return result;
      const ms = performance.now() - began;
      if (isLarge) this.#largeCallMs = ms;
      else this.#restartMs = Math.max(this.#restartMs, 2 * ms);
      return result;
    } finally {
      for (const timer of timers) clearTimeout(timer);
      this.#calls.delete(restart);
      this.#overdue.delete(restart);
      this.#reason = undefined;
      if (!call.isOverdue) this.#update();
    }
  }

  #update(): void {
    const message = this.#reason ?? (this.#overdue.size > 0 ? STALLED : undefined);
    if (message !== this.#shown) this.#show(message);
    this.#shown = message;
  }
}

function linkedTo(outer: AbortSignal | undefined) {
  const controller = new AbortController();
  const abort = () => controller.abort(outer?.reason);
  if (outer?.aborted) abort();
  outer?.addEventListener('abort', abort);
  return { controller, unlink: () => outer?.removeEventListener('abort', abort) };
}
