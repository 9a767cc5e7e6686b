import { FfsError, type ListOptions, type ListPage, throwIfCancelled } from '@ffs/core';
import { type HostStore, overriding } from '../contract/host-store.ts';
import { pause } from './pause.ts';

export interface RetryOptions {
  /** Called before each pause, with its reason and length. */
  onWait?: (message: string) => void;
  /** Called when the host asks for a slower pace, with the length of the pause. */
  onSlowDown?: (ms: number) => void;
  /** The most that one call pauses between its tries, in all. Rate limits do not count. */
  patienceMs?: number;
}

type Retry = <T>(call: () => Promise<T>, signal?: AbortSignal) => Promise<T>;

const DEFAULT_PATIENCE_MS = 13_000;
const MEMBER_PATIENCE_MS = 3_000;
const TRIES = 8;
/** Tries that each run into a timeout would otherwise add up to many minutes. */
const LONGEST_RETRYING_MS = 150_000;
const FIRST_LIMIT_PAUSE_MS = 1_000;
const LONGEST_LIMIT_PAUSE_MS = 300_000;
const NOTICEABLE_PAUSE_MS = 1_000;

/** A pool has other members to turn to, so it gives up on one sooner. */
export function memberRetryOptions({
  patienceMs = DEFAULT_PATIENCE_MS,
  ...rest
}: RetryOptions): RetryOptions {
  return { ...rest, patienceMs: Math.min(patienceMs, MEMBER_PATIENCE_MS) };
}

/** Repeats calls that fail with a transient error. The calls of one retrier wait out a rate limit together. */
export function retrier({ onWait, onSlowDown, patienceMs = DEFAULT_PATIENCE_MS }: RetryOptions): Retry {
  let limitedUntil = 0;
  let limitPauseMs = FIRST_LIMIT_PAUSE_MS;
  let quietUntil = 0;

  function announce(error: FfsError, ms: number): void {
    if (ms < NOTICEABLE_PAUSE_MS || performance.now() < quietUntil) return;
    quietUntil = performance.now() + ms / 2;
    onWait?.(`${error.message} Trying again in ${Math.round(ms / 1000)} s.`);
  }

  function slowDown(error: FfsError): void {
    if (performance.now() < limitedUntil) return;
    limitedUntil = performance.now() + limitPauseMs;
    onSlowDown?.(limitPauseMs);
    announce(error, limitPauseMs);
    limitPauseMs = Math.min(limitPauseMs * 2, LONGEST_LIMIT_PAUSE_MS);
  }

  return async (call, signal) => {
    let failures = 0;
    let firstFailure = 0;
    for (;;) {
      while (performance.now() < limitedUntil)
        await pause(Math.ceil(limitedUntil - performance.now()), signal);
      throwIfCancelled(signal);
      try {
        const result = await call();
        if (performance.now() >= limitedUntil) limitPauseMs = FIRST_LIMIT_PAUSE_MS;
        return result;
      } catch (error) {
        throwIfCancelled(signal);
        if (!(error instanceof FfsError && error.retryable)) throw error;
        if (error.rateLimited) {
          slowDown(error);
          failures = 0;
          continue;
        }
        if (++failures === 1) firstFailure = performance.now();
        if (failures === TRIES || performance.now() - firstFailure > LONGEST_RETRYING_MS) throw error;
        const ms = (patienceMs / 2 ** (TRIES - failures)) * (0.75 + Math.random() / 4);
        announce(error, ms);
        await pause(ms, signal);
      }
    }
  };
}

/** Asks for a failed page again where the store can do that, and otherwise starts the listing anew. */
async function* retriedPages(store: HostStore, retry: Retry, options?: ListOptions): AsyncIterable<ListPage> {
  let pages = store.list(options)[Symbol.asyncIterator]();
  const fetched: ListPage[] = [];
  let reached = 0;
  let position = 0;
  let failed = false;

  async function advance(): Promise<boolean> {
    for (;;) {
      const resumed = failed;
      failed = true;
      const result = await pages.next();
      failed = false;
      if (result.done && resumed) {
        pages = store.list(options)[Symbol.asyncIterator]();
        position = 0;
        continue;
      }
      if (result.done) return false;
      // After a restart, pages may hold other images than before, so they are yielded again. Only a page
      // past the furthest one counts as a success, or a listing that always fails halfway would never end.
      fetched.push(result.value);
      if (++position > reached) {
        reached = position;
        return true;
      }
    }
  }

  try {
    for (let more = true; more; ) {
      more = await retry(advance, options?.signal);
      yield* fetched.splice(0);
    }
  } finally {
    await pages.return?.();
  }
}

/** The one place where store calls are repeated. */
export function withRetries(store: HostStore, options: RetryOptions = {}): HostStore {
  // Hosts limit downloads apart from their other calls.
  const retryDownload = retrier(options);
  const retry = retrier(options);
  const { prove, publicSource, requireOnePlace } = overriding(store, {});
  return overriding(store, {
    put: (label, png, putOptions) => retry(() => store.put(label, png, putOptions), putOptions?.signal),
    get: (locator, range, signal) => retryDownload(() => store.get(locator, range, signal), signal),
    list: (listOptions) => retriedPages(store, retry, listOptions),
    delete: (locator) => retry(() => store.delete(locator)),
    space: () => retry(() => store.space()),
    prove: prove && ((image, png, signal) => retry(() => prove(image, png, signal), signal)),
    publicSource: publicSource && (() => retry(publicSource)),
    requireOnePlace: requireOnePlace && (() => retry(requireOnePlace)),
  });
}
