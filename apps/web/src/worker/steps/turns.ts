/** Lets tasks go one at a time, in the order in which they ask. */
export class Turns {
  #last: Promise<void> = Promise.resolve();

  /** Waits for the turn, and gives what ends it. */
  take(): Promise<() => void> {
    const before = this.#last;
    let end: () => void;
    this.#last = new Promise((resolve) => {
      end = resolve;
    });
    return before.then(() => end);
  }

  async run<Result>(task: () => Promise<Result>): Promise<Result> {
    const end = await this.take();
    return task().finally(end);
  }
}
