/** How fast old measurements fade, in time spent busy. */
const MEMORY_MS = 60_000;
/** A host that was once slow gets another chance after idling this long. */
const FORGET_MS = 600_000;

/** The speed of one host: the work it has done over the time it was busy, however many transfers shared it. */
export class Meter {
  #active = 0;
  #done = 0;
  #busyMs = 0;
  #updated = performance.now();

  /** The work that is under way. */
  get active(): number {
    return this.#active;
  }

  get measured(): boolean {
    return this.#done > 0 && !this.#outdated;
  }

  /** Work per millisecond. Running transfers count as half done, so a host that stalls soon looks slow. */
  get rate(): number {
    return this.rateAssuming(0.5);
  }

  /** The rate if `share` of the running work is done: 0 gives its lower bound, and 1 its upper. */
  rateAssuming(share: number): number {
    if (this.#active > 0) this.#update();
    else if (!this.measured) return Number.POSITIVE_INFINITY;
    return (this.#done + this.#active * share) / Math.max(this.#busyMs, 1);
  }

  async time<T>(work: number, transfer: () => Promise<T>): Promise<T> {
    this.#update();
    this.#active += work;
    let done = work / 2;
    try {
      const result = await transfer();
      done = work;
      return result;
    } finally {
      this.#update();
      this.#active -= work;
      this.#done += done;
    }
  }

  get #outdated(): boolean {
    return this.#active === 0 && performance.now() - this.#updated > FORGET_MS;
  }

  #update(): void {
    const now = performance.now();
    const busyMs = this.#active > 0 ? now - this.#updated : 0;
    const kept = this.#outdated ? 0 : Math.exp(-busyMs / MEMORY_MS);
    this.#done *= kept;
    this.#busyMs = this.#busyMs * kept + busyMs;
    this.#updated = now;
  }
}
