import type { Journal, LocalState } from '../../src/api/local.ts';
import { concat, EMPTY } from '../../src/bytes.ts';

export class MemoryLocalState implements LocalState {
  readonly files = new Map<string, Uint8Array>();

  async names(): Promise<string[]> {
    return [...this.files.keys()];
  }

  async get(name: string): Promise<Uint8Array | undefined> {
    return this.files.get(name);
  }

  async set(name: string, value: Uint8Array): Promise<void> {
    this.files.set(name, value);
  }

  async delete(name: string): Promise<void> {
    this.files.delete(name);
  }
}

export class MemoryJournal implements Journal {
  readonly segments = new Map<string, Uint8Array>();
  record: Uint8Array | undefined;
  readonly #own = new WeakSet<ArrayBufferLike>();

  /** The journal as a crash at this moment would leave it. */
  copy(): MemoryJournal {
    const copy = new MemoryJournal();
    copy.record = this.record;
    for (const [name, bytes] of this.segments) copy.segments.set(name, bytes);
    return copy;
  }

  async write(segment: string, offset: number, pieces: Uint8Array[]): Promise<void> {
    const [old, added] = [this.segments.get(segment) ?? EMPTY, concat(pieces)];
    const length = offset + added.length;
    // Appending in place keeps many syncs quick, and leaves what a copy holds as it was.
    const isInPlace = this.#own.has(old.buffer) && offset === old.length && length <= old.buffer.byteLength;
    const bytes = new Uint8Array(isInPlace ? old.buffer : new ArrayBuffer(2 * length), 0, length);
    if (!isInPlace) bytes.set(old.subarray(0, offset));
    bytes.set(added, offset);
    this.#own.add(bytes.buffer);
    this.segments.set(segment, bytes);
  }

  async read(segment: string, offset: number, length: number): Promise<Uint8Array> {
    const bytes = this.segments.get(segment);
    if (!bytes) throw new Error(`The journal has no segment ${segment}.`);
    return bytes.subarray(offset, offset + length);
  }

  async save(record: Uint8Array): Promise<void> {
    this.record = record;
  }

  async load(): Promise<{ record: Uint8Array | undefined; segments: string[] }> {
    return { record: this.record, segments: [...this.segments.keys()] };
  }

  async drop(segment: string): Promise<void> {
    this.segments.delete(segment);
  }
}
