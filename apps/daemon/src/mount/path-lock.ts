/**
 * Keeps paths valid while they are in use. Any number of requests may use paths at once, and one that
 * moves or removes a name runs alone. Requests go in the order of their arrival.
 */
export class PathLock {
  #users = 0;
  #changing = false;
  readonly #waiting: { alone: boolean; start: () => void }[] = [];

  async run<T>(alone: boolean, task: () => Promise<T>): Promise<T> {
    if (this.#waiting.length === 0 && this.#admits(alone)) this.#admit(alone);
    else await new Promise<void>((start) => this.#waiting.push({ alone, start }));
    try {
      return await task();
    } finally {
      this.#users--;
      this.#changing = false;
      while (this.#waiting.length > 0 && this.#admits(this.#waiting[0].alone)) {
        this.#admit(this.#waiting[0].alone);
        this.#waiting.shift()?.start();
      }
    }
  }

  #admits(alone: boolean): boolean {
    return alone ? this.#users === 0 : !this.#changing;
  }

  #admit(alone: boolean): void {
    this.#users++;
    this.#changing = alone;
  }
}
