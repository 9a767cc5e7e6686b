import { createCipheriv, createHash } from 'node:crypto';

/** A seeded source of choices and bytes. */
export class Random {
  readonly #stream;
  #pool: Buffer = Buffer.alloc(0);

  constructor(seed: number | string) {
    const key = createHash('sha256').update(String(seed)).digest();
    this.#stream = createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  }

  bytes(length: number): Uint8Array {
    if (length > 256) return new Uint8Array(this.#stream.update(Buffer.alloc(length)));
    if (this.#pool.length < length) this.#pool = this.#stream.update(Buffer.alloc(4096));
    const taken = new Uint8Array(this.#pool.subarray(0, length));
    this.#pool = this.#pool.subarray(length);
    return taken;
  }

  /** From 0 up to but not including `limit`. */
  below(limit: number): number {
    return Math.floor((Buffer.from(this.bytes(6)).readUIntBE(0, 6) / 2 ** 48) * limit);
  }

  chance(probability: number): boolean {
    return this.below(1e6) < probability * 1e6;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)];
  }
}
