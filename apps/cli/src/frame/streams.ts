import { hasErrno } from '@ffs/machine';

/** Standard output or error. A command outlives its reader, so that a change is never left half made. */
class StandardStream {
  #isClosed = false;
  #onRoom = () => {};
  #room: Promise<void> | undefined;

  constructor(private readonly name: 'stdout' | 'stderr') {}

  /** Whether a write has failed. Later ones are dropped. */
  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** `onFailure` is not told of a reader that has seen enough, such as `head`. */
  watch(onFailure?: (error: Error) => void): void {
    let hasFailed = false;
    process[this.name]
      .on('drain', () => this.#onRoom())
      .on('error', (error) => {
        this.#isClosed = true;
        this.#onRoom();
        if (!hasFailed && !hasErrno(error, 'EPIPE')) onFailure?.(error);
        hasFailed = true;
      });
  }

  /** False if it is known at once that nobody gets it. */
  write(data: string | Uint8Array): boolean {
    if (this.#isClosed) return false;
    process[this.name].write(data);
    this.#isClosed = Boolean(process[this.name].errored);
    return !this.#isClosed;
  }

  /** Resolves when it can take more, or has closed. */
  async drained(): Promise<void> {
    if (this.#isClosed || !process[this.name].writableNeedDrain) return;
    this.#room ??= new Promise((resolve) => {
      this.#onRoom = resolve;
    });
    await this.#room;
    this.#room = undefined;
  }
}

export const standardOutput = new StandardStream('stdout');
export const standardError = new StandardStream('stderr');
