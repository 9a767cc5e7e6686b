import { fstatSync, writeFileSync } from 'node:fs';
import { onWindows } from '@ffs/core/disk';
import { hasErrno } from '@ffs/machine';

/** After a plain `fstatSync` of a pipe, Node's next `require` follows no symbolic links, and may miss its module. */
export const statOfStream = (descriptor: number) => fstatSync(descriptor, { bigint: true });

/** Node drops all that is sent to a disk's device, and the rest of a write that a full disk cuts short. */
function writeInFull(stream: typeof process.stdout): void {
  const stat = statOfStream(stream.fd);
  if (!stat.isFile() && !stat.isBlockDevice()) return;
  stream._write = (data, _encoding, done) => {
    try {
      writeFileSync(stream.fd, data);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}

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
    // Windows writes all or fails, and may not say what the stream is.
    if (this.name === 'stdout' && !onWindows) writeInFull(process.stdout);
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
