import { LRUCache } from 'lru-cache';
import type { Platform } from '../api/platform.ts';
import { concat, equalBytes } from '../bytes.ts';
import { openWithFreshKey, sealUnderFreshKey } from '../crypto/sealing.ts';
import { damage, FfsError } from '../errors.ts';
import type { Stream } from '../images/image-entry.ts';
import type { SegmentRange } from '../segments/ranges.ts';
import type { SegmentReader } from '../segments/segment-reader.ts';
import { compressIfItPays } from './compression.ts';
import { addressOf, BLOCK_BYTES, CODECS, type Ref } from './ref.ts';

/** Where new blocks go. */
export interface BlockSink {
  compresses(): boolean;
  append(stream: Stream, sealed: Uint8Array[]): SegmentRange;
}

/** Seals and opens blocks. */
export class Blocks {
  readonly platform: Platform;
  readonly reader: SegmentReader;
  readonly #sink: BlockSink;
  readonly #cache: LRUCache<string, { hash: Uint8Array; size: number; plain: Promise<Uint8Array> }>;

  constructor(reader: SegmentReader, sink: BlockSink, cacheBytes: number) {
    this.platform = reader.fetcher.platform;
    this.reader = reader;
    this.#sink = sink;
    this.#cache = new LRUCache({ maxSize: cacheBytes, sizeCalculation: ({ size }) => size + 512 });
  }

  /** `plain` may be reused once this resolves. */
  async write(stream: Stream, plain: Uint8Array, knownHash?: Uint8Array): Promise<Ref> {
    if (plain.length > BLOCK_BYTES) throw new RangeError(`A block of ${plain.length} bytes is too large.`);
    const hash = knownHash ?? (await this.platform.sha256(plain));
    const deflated = this.#sink.compresses() ? await compressIfItPays(this.platform, plain) : undefined;
    const { key, pieces } = await sealUnderFreshKey(this.platform, deflated ?? plain);
    const { segment, offset, length } = this.#sink.append(stream, pieces);
    return {
      hash,
      key,
      segment,
      offset,
      length,
      size: plain.length,
      codec: deflated ? CODECS.deflate : CODECS.none,
    };
  }

  read(ref: Ref): Promise<Uint8Array> {
    return this.reader.read(ref, (sealed) => this.#open(ref, sealed));
  }

  /** For blocks that are read in several parts. */
  readCached(ref: Ref): Promise<Uint8Array> {
    const address = addressOf(ref);
    const cached = this.#cache.get(address);
    if (cached && equalBytes(cached.hash, ref.hash)) return cached.plain;
    const plain = this.read(ref);
    this.#cache.set(address, { hash: ref.hash, size: ref.size, plain });
    plain.catch(() => this.#cache.delete(address));
    return plain;
  }

  /** The sealed bytes, authenticated, for a copy in another image. */
  readSealed(ref: Ref): Promise<Uint8Array> {
    return this.reader.read(ref, async (sealed) => {
      await this.#open(ref, sealed);
      return sealed;
    });
  }

  async #open(ref: Ref, sealed: Uint8Array): Promise<Uint8Array> {
    if (ref.codec > CODECS.deflate) {
      throw new FfsError(
        'newer-format',
        'A later version of FFS compressed this data. Upgrade FFS to read it.',
      );
    }
    let plain = await openWithFreshKey(this.platform, ref.key, sealed);
    try {
      if (plain && ref.codec === CODECS.deflate) plain = await this.platform.inflate(plain, ref.size);
    } catch (error) {
      throw damage('A block cannot be decompressed.', error);
    }
    if (plain?.length === ref.size && equalBytes(await this.platform.sha256(plain, true), ref.hash))
      return plain;
    throw damage('A block is corrupt.');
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
