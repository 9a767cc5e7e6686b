import { setTimeout as sleep } from 'node:timers/promises';

/** Timers fire late. Letting the line catch up by this much keeps its rate exact. */
const CATCH_UP_MS = 20;

export async function pause(ms: number): Promise<void> {
  if (ms > 0) await sleep(ms, undefined, { ref: false });
}

/** One direction of a connection that all transfers share. */
export class Line {
  #freeAt = 0;

  /** Resolves when `bytes` would have passed. */
  async carry(bytes: number, mbit: number): Promise<void> {
    if (mbit === 0) return;
    const now = performance.now();
    this.#freeAt = Math.max(this.#freeAt, now - CATCH_UP_MS) + (bytes * 8) / (mbit * 1000);
    await pause(this.#freeAt - now);
  }
}

/** Admits a number of requests in any window of time. Refused requests do not count. */
export class Quota {
  #times: number[] = [];

  admits(limit: number, windowMs: number): boolean {
    if (limit === 0) return true;
    const now = performance.now();
    while (this.#times.length > 0 && this.#times[0] <= now - windowMs) this.#times.shift();
    if (this.#times.length >= limit) return false;
    this.#times.push(now);
    return true;
  }
}
