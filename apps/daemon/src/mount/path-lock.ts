/**
 * Keeps paths valid while they are in use. Any number of requests may use paths at once, and one that
 * moves or removes a name runs alone. Requests go in the order of their arrival.
 */
export class PathLock {
  #users = 0;
  #changing = false;
  readonly #waiting: { alone: boolean; start: () => void }[] = [];

  /** Gives a promise only if the request has to wait. It must `leave` afterwards. */
  enter(alone: boolean): Promise<void> | undefined {
    if (this.#waiting.length > 0 || !this.#admits(alone))
      return new Promise((start) => this.#waiting.push({ alone, start }));
    this.#admit(alone);
    return undefined;
  }

  leave(): void {
    this.#users--;
    this.#changing = false;
    while (this.#waiting.length > 0 && this.#admits(this.#waiting[0].alone)) {
      this.#admit(this.#waiting[0].alone);
      this.#waiting.shift()?.start();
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
