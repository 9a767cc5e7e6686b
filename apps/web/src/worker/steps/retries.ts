import { hasCode } from '@ffs/core';

const INTERRUPTION_MS = 50;
const FIRST_PAUSE_MS = 2000;
const LONGEST_PAUSE_MS = 30_000;

/** Holds work that the store has failed until it is worth trying again. */
export class Retries {
  /** Why the last try failed, until one succeeds. */
  problem: Error | undefined;
  readonly #onChange: () => void;
  readonly #sleepers = new Set<() => void>();
  #pauseMs = FIRST_PAUSE_MS;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  wake(): void {
    for (const wake of this.#sleepers) wake();
  }

  /** A store that is away is tried again by itself. One that refuses is left alone until `wake`. */
  pause(error: Error, signal?: AbortSignal): Promise<void> {
    this.problem = error;
    this.#onChange();
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#sleepers.delete(wake);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const timer = hasCode(error, 'unreachable') ? setTimeout(wake, this.#pauseMs) : undefined;
      this.#pauseMs = Math.min(2 * this.#pauseMs, LONGEST_PAUSE_MS);
      this.#sleepers.add(wake);
      signal?.addEventListener('abort', wake);
      if (signal?.aborted) wake();
    });
  }

  /** Repeats a task until it succeeds, or fails with an error that is `final`. */
  async persist(task: () => Promise<void>, final: (error: unknown) => boolean = () => false): Promise<void> {
    for (let hasFailed = false; ; hasFailed = true) {
      try {
        await task();
        if (hasFailed) this.wake();
        if (this.#sleepers.size > 0) return;
        this.problem = undefined;
        this.#pauseMs = FIRST_PAUSE_MS;
        return this.#onChange();
      } catch (error) {
        if (final(error)) throw error;
        // An upload that is withdrawn breaks the commit off, which is no fault of the store.
        if (hasCode(error, 'cancelled')) await new Promise((resolve) => setTimeout(resolve, INTERRUPTION_MS));
        else await this.pause(error as Error);
      }
    }
  }
}
