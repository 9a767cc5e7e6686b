import { LRUCache } from 'lru-cache';
import type { Platform } from '../api/platform.ts';
import type { FormatVersion } from '../api/volume.ts';
import { Mutex } from '../async.ts';
import { concat, copyOf, equalBytes } from '../bytes.ts';
import { openIfHashIs } from '../crypto/sealing.ts';
import { FfsError, hasCode, ignoring } from '../errors.ts';
import type { Stream } from '../images/image-entry.ts';
import type { SegmentRange } from '../segments/ranges.ts';
import type { SegmentReader, Shelving } from '../segments/segment-reader.ts';
import { mayShrink } from './compression.ts';
import type { Apart } from './parts.ts';
import { addressOf, BLOCK_BYTES, CODECS, type Ref } from './ref.ts';
import { compressionOf, openBlock, openOnThread, sealBlock, sealOnThread } from './tasks.ts';

/** Where new blocks go. */
export interface BlockSink {
  format(): FormatVersion;
  compresses(): boolean;
  append(stream: Stream, sealed: Uint8Array[]): SegmentRange;
}

interface Opened {
  hash: Uint8Array;
  size: number;
  plain: Promise<Uint8Array>;
  /** It is let go once this many more of its bytes have been read. */
  unread: number;
}

/** Seals and opens blocks. */
export class Blocks {
  readonly platform: Platform;
  readonly reader: SegmentReader;
  readonly #sink: BlockSink;
  /** Data that is sealed side by side is still laid down in order, so that it can be read back in one request. */
  readonly #appending = new Mutex();
  readonly #cache: LRUCache<string, Opened>;
  /** The segments in which a read has met damage. */
  readonly #damaged = new Set<string>();

  constructor(reader: SegmentReader, sink: BlockSink, cacheBytes: number) {
    this.platform = reader.fetcher.platform;
    this.reader = reader;
    this.#sink = sink;
    this.#cache = new LRUCache({ maxSize: cacheBytes, sizeCalculation: ({ size }) => size + 512 });
  }

  /** What is being written. */
  get format(): FormatVersion {
    return this.#sink.format();
  }

  /** `plain` may be reused once this resolves. Format 1 knows no `apart`, and compresses a block as one. */
  async write(stream: Stream, plain: Uint8Array, knownHash?: Uint8Array, apart: Apart[] = []): Promise<Ref> {
    if (plain.length > BLOCK_BYTES) throw new RangeError(`A block of ${plain.length} bytes is too large.`);
    const hash = knownHash ?? (await this.platform.sha256(plain));
    const isPadded = this.#sink.format() === 2;
    const compresses = this.#sink.compresses() && (stream !== 'data' || mayShrink(plain));
    const how = { compresses, isPadded, apart: isPadded ? apart : [] };
    const onThread = stream === 'data' ? sealOnThread(this.platform, plain, how) : undefined;
    let cached: Promise<void> | undefined;
    const append = async () => {
      const { key, pieces, codec } = (await onThread) ?? (await sealBlock(this.platform, plain, how));
      const { segment, offset, length } = this.#sink.append(stream, pieces);
      cached = this.reader.shelf?.cache({ segment, offset, length }, pieces);
      return { hash, key, segment, offset, length, size: plain.length, codec };
    };
    const ref = await (stream === 'data' ? this.#appending.run(append) : append());
    if (cached) await cached;
    return ref;
  }

  read(ref: Ref, shelving?: Shelving): Promise<Uint8Array> {
    return this.reader
      .read(ref, (sealed) => this.#open(ref, sealed), shelving)
      .catch((error) => {
        if (hasCode(error, 'damaged')) this.#damaged.add(ref.segment);
        throw error;
      });
  }

  /** Undefined unless this device has a copy of its own. */
  async readShelved(ref: Ref): Promise<Uint8Array | undefined> {
    return this.reader.isShelved(ref) ? this.read(ref).catch(ignoring('damaged')) : undefined;
  }

  /** Whether new data may refer to a stored block. It is read back with `verify`, and next to known damage. */
  async isReusable(ref: Ref, verify: boolean): Promise<boolean> {
    if (this.reader.isPending(ref)) return true;
    if (!(await this.reader.isStored(ref))) return false;
    if (verify || this.#damaged.has(ref.segment)) await this.read(ref, 'stored');
    return true;
  }

  /** The bytes that a chunk shows. */
  async readShown(ref: Ref): Promise<Uint8Array> {
    const { start = 0, length = ref.size } = ref.part ?? {};
    return (await this.#readFor(ref, length)).subarray(start, start + length);
  }

  /** The whole block, for a reader that wants `length` bytes of it. One that is read in parts is kept. */
  #readFor(ref: Ref, length: number): Promise<Uint8Array> {
    const kept = this.#kept(ref);
    // A whole block becomes the reader's own, so nobody else may have seen it.
    if (length === ref.size && kept?.unread !== length) return kept?.plain.then(copyOf) ?? this.read(ref);
    const opened = kept ?? this.#keep(ref, Infinity);
    opened.unread -= length;
    if (opened.unread <= 0) this.#cache.delete(addressOf(ref));
    return opened.plain;
  }

  /** Opens a block that is about to be read once. Kept any longer, it would cost a full garbage collection. */
  openAhead(ref: Ref): void {
    if (!this.#kept(ref)) this.#keep(ref, ref.size);
  }

  /** Keeps a copy of a block that has just been written, and will soon be read. */
  remember(ref: Ref, plain: Uint8Array): void {
    this.#keep(ref, Infinity, Promise.resolve(copyOf(plain)));
  }

  #kept(ref: Ref): Opened | undefined {
    const opened = this.#cache.get(addressOf(ref));
    return opened && equalBytes(opened.hash, ref.hash) ? opened : undefined;
  }

  #keep(ref: Ref, unread: number, plain = this.read(ref)): Opened {
    const opened = { hash: ref.hash, size: ref.size, plain, unread };
    this.#cache.set(addressOf(ref), opened);
    opened.plain.catch(() => this.#cache.delete(addressOf(ref)));
    return opened;
  }

  /** The sealed bytes, authenticated, for a copy in another image. */
  readSealed(ref: Ref, shelving?: Shelving): Promise<Uint8Array> {
    return this.reader.read(
      ref,
      async (sealed) => {
        await this.#open(ref, sealed);
        return sealed;
      },
      shelving,
    );
  }

  async #open(ref: Ref, sealed: Uint8Array): Promise<Uint8Array> {
    const codec = compressionOf(ref);
    if (!Object.values(CODECS).includes(codec)) {
      throw new FfsError(
        'newer-format',
        'A later version of FFS compressed this data. Upgrade FFS to read it.',
      );
    }
    const checked =
      codec === CODECS.none && (await openIfHashIs(this.platform, ref.hash, ref.key, sealed, ref.size));
    if (checked && checked.length === ref.size) return checked;
    return (await openOnThread(this.platform, ref, sealed)) ?? openBlock(this.platform, ref, sealed);
  }

  /** Metadata of any length that is only ever read whole. */
  async writeBlob(bytes: Uint8Array): Promise<Ref[]> {
    const refs: Ref[] = [];
    for (let at = 0; at < bytes.length; at += BLOCK_BYTES) {
      refs.push(await this.write('metadata', bytes.subarray(at, at + BLOCK_BYTES)));
    }
    return refs;
  }

  async readBlob(refs: Ref[]): Promise<Uint8Array> {
    return concat(await Promise.all(refs.map((ref) => this.read(ref))));
  }
}
