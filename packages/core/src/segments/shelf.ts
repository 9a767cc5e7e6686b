import type { LocalState } from '../api/local.ts';
import type { BlockCache } from '../api/offline.ts';
import type { Platform } from '../api/platform.ts';
import { ignore } from '../async.ts';
import { concat, toHex, totalLength, utf8 } from '../bytes.ts';
import { deriveKey, mac } from '../crypto/sealing.ts';
import { hasCode } from '../errors.ts';
import type { SegmentRange } from './ranges.ts';

/** Files are filled up to this, since a block's exact length would identify it. */
const DISK_BLOCK = 4096;
const WRITES_AT_ONCE = 16;

/** A rekeyed volume remembers its former journal keys, so it finds the blocks that such a journal uses. */
export const shelfKeyOf = (journalKey: Uint8Array) => deriveKey(journalKey, 'shelf');

/**
 * The sealed blocks on this device: those in the cache, and those that are kept for good. They go by their logical
 * address, so they stay valid when a fold or a collection moves them to other images.
 */
export class Shelf {
  /** How often a kept block has turned out to be gone or corrupt. */
  losses = 0;
  readonly #platform: Platform;
  readonly #key: Uint8Array;
  readonly #cache: BlockCache | undefined;
  #storage: LocalState | undefined;
  #failure: unknown;
  #kept = new Set<string>();
  readonly #writing = new Map<string, { bytes: Uint8Array; done: Promise<void> }>();

  constructor(platform: Platform, key: Uint8Array, cache: BlockCache | undefined) {
    this.#platform = platform;
    this.#key = key;
    this.#cache = cache;
  }

  get keptCount(): number {
    return this.#kept.size;
  }

  async keepIn(storage: LocalState): Promise<void> {
    this.#kept = new Set(await storage.names());
    this.#storage = storage;
  }

  nameOf({ segment, offset }: SegmentRange): string {
    return toHex(mac(this.#key, utf8(segment + offset)).subarray(0, 16));
  }

  isKept(range: SegmentRange): boolean {
    return this.#kept.has(this.nameOf(range));
  }

  has(range: SegmentRange): boolean {
    const name = this.nameOf(range);
    return this.#kept.has(name) || !!this.#cache?.has(name);
  }

  /** Undefined unless a copy here opens. One that does not is dropped. */
  async read<T>(range: SegmentRange, open: (sealed: Uint8Array) => Promise<T>): Promise<[T] | undefined> {
    const name = this.nameOf(range);
    const tryToOpen = async (bytes: Uint8Array | undefined): Promise<[T] | undefined> => {
      try {
        return bytes && [await open(bytes.subarray(0, range.length))];
      } catch (error) {
        if (hasCode(error, 'damaged')) return undefined;
        throw error;
      }
    };
    const writing = this.#writing.get(name);
    if (writing) return tryToOpen(writing.bytes);
    if (this.#kept.has(name)) {
      const opened = await tryToOpen(await this.#storage?.get(name));
      if (opened) return opened;
      this.losses++;
      await this.#drop(name).catch(ignore);
    }
    if (!this.#cache?.has(name)) return undefined;
    const opened = await tryToOpen(await this.#cache.get(name));
    if (!opened) await this.#cache.delete(name);
    return opened;
  }

  async cache(range: SegmentRange, sealed: Uint8Array[]): Promise<void> {
    await this.#cache?.set(this.nameOf(range), this.#padded(sealed));
  }

  /** Starts to move a block out of the cache's reach. `settle` waits for that. */
  async keep(range: SegmentRange, sealed: Uint8Array): Promise<void> {
    const name = this.nameOf(range);
    while (this.#writing.size >= WRITES_AT_ONCE) await Promise.race(this.#writes);
    if (this.#writing.has(name)) return;
    const bytes = this.#padded([sealed]);
    const write = async () => {
      await this.#storage?.set(name, bytes);
      this.#kept.add(name);
      await this.#cache?.delete(name);
    };
    const done = write().then(
      () => void this.#writing.delete(name),
      (error) => {
        this.#writing.delete(name);
        this.losses++;
        this.#failure = error;
      },
    );
    this.#writing.set(name, { bytes, done });
    if (this.#failure) await this.settle();
  }

  get #writes(): Promise<void>[] {
    return [...this.#writing.values()].map(({ done }) => done);
  }

  async settle(): Promise<void> {
    await Promise.all(this.#writes);
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
  }

  async keepOnly(names: Set<string>): Promise<void> {
    for (const name of (await this.#storage?.names()) ?? []) if (!names.has(name)) await this.#drop(name);
  }

  async #drop(name: string): Promise<void> {
    this.#kept.delete(name);
    await this.#storage?.delete(name);
  }

  #padded(sealed: Uint8Array[]): Uint8Array {
    const rest = (DISK_BLOCK - (totalLength(sealed) % DISK_BLOCK)) % DISK_BLOCK;
    return concat([...sealed, this.#platform.randomBytes(rest)]);
  }
}
