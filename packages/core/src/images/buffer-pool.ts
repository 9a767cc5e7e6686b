import type { Platform } from '../api/platform.ts';
import { MIB } from '../bytes.ts';

const SMALLEST = 4 * MIB;
const MOST_KEPT = 3;

/** Large buffers for reuse. Filling fresh memory costs a page fault every 4 KiB, as much as encrypting it. */
export class BufferPool {
  readonly #platform: Platform;
  #free: ArrayBufferLike[] = [];

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  readonly take = (length: number): Uint8Array => {
    const index = length < SMALLEST ? -1 : this.#free.findIndex((buffer) => buffer.byteLength >= length);
    return index < 0
      ? this.#platform.allocate(length)
      : new Uint8Array(this.#free.splice(index, 1)[0], 0, length);
  };

  /** Nothing may use `bytes` afterwards. */
  give({ buffer }: Uint8Array): void {
    if (buffer.byteLength < SMALLEST) return;
    this.#free = [buffer, ...this.#free].sort((a, b) => b.byteLength - a.byteLength).slice(0, MOST_KEPT);
  }
}
