import { closeSync, constants, fstatSync, openSync, read, readSync, type Stats } from 'node:fs';
import { promisify } from 'node:util';
import { type Content, type Files, refusal } from '@ffs/core';

/** Files up to this size are read in one synchronous call, which costs a fraction of a trip to the thread pool. */
const SMALL_BYTES = 256 * 1024;
const PIECE_BYTES = 2 * 1024 * 1024;
const readAt = promisify(read);

/** A regular file, open for reading. It ends where it ended when opened, however it grows. */
class LocalFile {
  readonly stat: Stats;
  readonly #descriptor: number;
  #reading: Promise<unknown> | undefined;

  constructor(path: string) {
    // The name may have become a link or a pipe since it was listed.
    this.#descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    this.stat = fstatSync(this.#descriptor);
    if (this.stat.isFile()) return;
    closeSync(this.#descriptor);
    throw refusal('EINVAL', path, 'no longer a regular file');
  }

  content(onBytes: (count: number) => void): Content {
    if (this.stat.size > SMALL_BYTES) return this.#pieces(onBytes);
    const bytes = Buffer.allocUnsafe(this.stat.size);
    let length = 0;
    for (let count = -1; count !== 0 && length < bytes.length; length += count) {
      count = readSync(this.#descriptor, bytes, length, bytes.length - length, length);
    }
    onBytes(length);
    return bytes.subarray(0, length);
  }

  /** Fewer bytes only at the end of the file. */
  async read(position: number, buffer: Buffer): Promise<Buffer> {
    const wanted = Math.min(buffer.length, this.stat.size - position);
    let length = 0;
    for (let count = -1; count !== 0 && length < wanted; length += count) {
      count = (await readAt(this.#descriptor, buffer, length, wanted - length, position + length)).bytesRead;
    }
    return buffer.subarray(0, length);
  }

  /** Two buffers take turns: one is filled while the other is consumed. */
  async *#pieces(onBytes: (count: number) => void): AsyncGenerator<Uint8Array> {
    const buffers: Buffer[] = [];
    const prefetch = (position: number, turn: number) => {
      buffers[turn % 2] ??= Buffer.allocUnsafeSlow(Math.min(PIECE_BYTES, this.stat.size - position));
      const piece = this.read(position, buffers[turn % 2]);
      this.#reading = piece.catch(() => {});
      return piece;
    };
    let next = prefetch(0, 0);
    for (let turn = 1, position = 0; ; turn++) {
      const piece = await next;
      if (piece.length === 0) return;
      position += piece.length;
      next = prefetch(position, turn);
      onBytes(piece.length);
      yield piece;
    }
  }

  hasChanged(): boolean {
    const now = fstatSync(this.#descriptor);
    return now.size !== this.stat.size || now.mtimeMs !== this.stat.mtimeMs;
  }

  async close(): Promise<void> {
    // A read still under way must not meet another file under this number.
    await this.#reading;
    closeSync(this.#descriptor);
  }
}

export async function withLocalFile<T>(path: string, work: (file: LocalFile) => Promise<T>): Promise<T> {
  const file = new LocalFile(path);
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}

/** Whether a local file holds the same bytes as one in a volume. */
export function sameContent(
  local: string,
  files: Files,
  path: string,
  signal: AbortSignal,
): Promise<boolean> {
  return withLocalFile(local, async (file) => {
    let position = 0;
    for await (const piece of files.read(path)) {
      signal.throwIfAborted();
      if (!(await file.read(position, Buffer.allocUnsafe(piece.length))).equals(piece)) return false;
      position += piece.length;
    }
    return position === file.stat.size;
  });
}
