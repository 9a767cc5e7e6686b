import { closeSync, constants, fstatSync, openSync, read, readSync } from 'node:fs';
import { promisify } from 'node:util';
import { type Content, refusal, type SparseContent } from '@ffs/core';
import { hasErrno } from '@ffs/machine';
import type { LocalFile, LocalStat } from '../../transfer/local-files.ts';
import { exact } from './paths.ts';
import { localStatOf } from './stat.ts';
import { systemCalls } from './system-calls.ts';

/** Files up to this size are read in one synchronous call, which costs a fraction of a trip to the thread pool. */
const SMALL_BYTES = 256 * 1024;
const PIECE_BYTES = 2 * 1024 * 1024;
/** Holes are skipped in steps of this size. */
const HOLE_STEP = 256 * 1024;
const readAt = promisify(read);
const oneByte = Buffer.alloc(1);

export class OpenFile implements LocalFile {
  readonly stat: LocalStat;
  readonly isSparse: boolean;
  readonly isLongerThanSaid: boolean;
  readonly #descriptor: number;
  readonly #end: number;
  #reading: Promise<unknown> | undefined;

  constructor(path: string) {
    // The name may have become a link or a pipe since it was listed.
    const descriptor = openSync(
      exact(path),
      constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK,
    );
    try {
      const stat = fstatSync(descriptor);
      if (!stat.isFile()) throw refusal('EINVAL', path, 'no longer a regular file');
      this.stat = localStatOf(stat, () => fstatSync(descriptor, { bigint: true }));
      this.isLongerThanSaid =
        readSync(descriptor, oneByte, 0, 1, stat.size) > 0 && fstatSync(descriptor).size === stat.size;
      this.isSparse = !this.isLongerThanSaid && stat.size - stat.blocks * 512 > PIECE_BYTES;
    } catch (error) {
      closeSync(descriptor);
      throw error;
    }
    this.#descriptor = descriptor;
    this.#end = this.isLongerThanSaid ? Infinity : this.stat.size;
  }

  content(onBytes: (count: number) => void): Content {
    if (this.#end > SMALL_BYTES) return this.#pieces(onBytes, (position) => position) as Content;
    const bytes = Buffer.allocUnsafe(this.#end);
    let length = 0;
    for (let count = -1; count !== 0 && length < bytes.length; length += count) {
      count = readSync(this.#descriptor, bytes, length, bytes.length - length, length);
    }
    onBytes(length);
    return bytes.subarray(0, length);
  }

  sparseContent(onBytes: (count: number, isHole?: boolean) => void): SparseContent {
    return this.#pieces(onBytes, (position) => this.skipHole(position));
  }

  skipHole(position: number): number {
    if (!this.isSparse || position >= this.#end) return position;
    try {
      const data = systemCalls()?.seekData(this.#descriptor, position) ?? position;
      return Math.min(this.#end, Math.max(position, data - (data % HOLE_STEP)));
    } catch (error) {
      // A disk that cannot tell is read whole.
      return hasErrno(error, 'ENXIO') ? this.#end : position;
    }
  }

  read(position: number, length: number): Promise<Buffer> {
    return this.#fill(position, Buffer.allocUnsafe(length));
  }

  async holds(position: number, bytes: Uint8Array): Promise<boolean> {
    return (await this.read(position, bytes.length)).equals(bytes);
  }

  async #fill(position: number, buffer: Buffer): Promise<Buffer> {
    const wanted = Math.min(buffer.length, this.#end - position);
    let length = 0;
    for (let count = -1; count !== 0 && length < wanted; length += count) {
      count = (await readAt(this.#descriptor, buffer, length, wanted - length, position + length)).bytesRead;
    }
    return buffer.subarray(0, length);
  }

  /** Two buffers take turns: one is filled while the other is consumed. */
  async *#pieces(
    onBytes: (count: number, isHole?: boolean) => void,
    skipHole: (position: number) => number,
  ): AsyncGenerator<Uint8Array | number> {
    const buffers: Buffer[] = [];
    const prefetch = (from: number, turn: number) => {
      const position = skipHole(from);
      buffers[turn % 2] ??= Buffer.allocUnsafeSlow(Math.min(PIECE_BYTES, this.#end - position));
      const filling = this.#fill(position, buffers[turn % 2]);
      this.#reading = filling.catch(() => {});
      return { position, hole: position - from, filling };
    };
    for (let turn = 1, next = prefetch(0, 0); ; turn++) {
      const { position, hole, filling } = next;
      const piece = await filling;
      if (hole > 0) {
        onBytes(hole, true);
        yield hole;
      }
      if (piece.length === 0) return;
      next = prefetch(position + piece.length, turn);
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
