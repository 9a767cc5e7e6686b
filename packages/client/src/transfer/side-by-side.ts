const FILES_AT_ONCE = 64;
const BYTES_AT_ONCE = 16 * 1024 * 1024;
/** Counting those that have given their place up. */
const MOST_UNFINISHED = 8192;

/**
 * Copies small files side by side, so that their requests merge and other threads have work. Only one caller may
 * start tasks, and it must end with `finish`.
 */
export class SideBySide {
  readonly #unfinished = new Set<Promise<void>>();
  readonly #failures: unknown[] = [];
  #files = 0;
  #bytes = 0;
  #wake = () => {};

  /** Resolves once the task has begun, and throws if an earlier one has failed. `makeWay` gives its place up early. */
  async start(size: number, task: (makeWay: () => void) => Promise<void>): Promise<void> {
    const weight = Math.min(size, BYTES_AT_ONCE / 2);
    const isFull = () =>
      this.#files >= FILES_AT_ONCE ||
      this.#bytes + weight > BYTES_AT_ONCE ||
      this.#unfinished.size >= MOST_UNFINISHED;
    while (isFull()) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
    }
    if (this.#failures.length > 0) throw this.#failures[0];
    this.#files++;
    this.#bytes += weight;
    let hasPlace = true;
    const makeWay = () => {
      if (hasPlace) [this.#files, this.#bytes, hasPlace] = [this.#files - 1, this.#bytes - weight, false];
      this.#wake();
    };
    const running: Promise<void> = task(makeWay)
      .catch((error) => void this.#failures.push(error))
      .then(() => {
        this.#unfinished.delete(running);
        makeWay();
      });
    this.#unfinished.add(running);
  }

  /** The same for a task that must follow all that have been started. */
  startAfterOthers(task: () => Promise<void>): Promise<void> {
    const others = Promise.all(this.#unfinished);
    return this.start(0, () => others.then(task));
  }

  /** Waits for every task, and throws the first failure. */
  async finish(): Promise<void> {
    await Promise.all(this.#unfinished);
    if (this.#failures.length > 0) throw this.#failures[0];
  }
}
