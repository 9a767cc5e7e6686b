import { closeSync, constants, fstatSync, openSync, read, readSync } from 'node:fs';
import { promisify } from 'node:util';
import { type Content, refusal } from '@ffs/core';
import type { LocalFile, LocalStat } from '../../transfer/local-files.ts';
import { localStatOf } from './stat.ts';

/** Files up to this size are read in one synchronous call, which costs a fraction of a trip to the thread pool. */
const SMALL_BYTES = 256 * 1024;
const PIECE_BYTES = 2 * 1024 * 1024;
const readAt = promisify(read);

export class OpenFile implements LocalFile {
  readonly stat: LocalStat;
  readonly #descriptor: number;
  #reading: Promise<unknown> | undefined;

  constructor(path: string) {
    // The name may have become a link or a pipe since it was listed.
    this.#descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    this.stat = localStatOf(fstatSync(this.#descriptor), () => fstatSync(this.#descriptor, { bigint: true }));
    if (this.stat.kind === 'file') return;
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

  read(position: number, length: number): Promise<Buffer> {
    return this.#fill(position, Buffer.allocUnsafe(length));
  }

  async holds(position: number, bytes: Uint8Array): Promise<boolean> {
    return (await this.read(position, bytes.length)).equals(bytes);
  }

  async #fill(position: number, buffer: Buffer): Promise<Buffer> {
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
      const piece = this.#fill(position, buffers[turn % 2]);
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

  async hasChanged(): Promise<boolean> {
    const now = fstatSync(this.#descriptor);
    return now.size !== this.stat.size || now.mtimeMs !== this.stat.mtime || now.ctimeMs !== this.stat.ctime;
  }

  async close(): Promise<void> {
    // A read still under way must not meet another file under this number.
    await this.#reading;
    closeSync(this.#descriptor);
  }
}
