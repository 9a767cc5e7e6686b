import { LRUCache } from 'lru-cache';
import { concat, MIB } from '../bytes.ts';
import { groupBy } from '../collections.ts';
import { compareDots, type Dot, dotKey } from '../dot.ts';
import { FfsError, hasCode } from '../errors.ts';
import type { OwnImage } from '../images/catalog.ts';
import { hasGoodTag } from '../images/envelope.ts';
import { type ImageEntry, idOf } from '../images/image-entry.ts';
import { firstThatWorks } from '../images/image-fetcher.ts';
import type { Keyring } from '../images/keyring.ts';
import type { SegmentReader } from '../segments/segment-reader.ts';
import { type Commit, openCommit } from './commit-image.ts';

const CACHED_COMMITS = 16;
const CACHED_BODY_BYTES = 16 * MIB;

/** A commit as the listing shows it. */
export interface ListedCommit {
  dot: Dot;
  /** When its first copy was stored. */
  time: number;
  copies: OwnImage[];
}

/** Downloads commits, and keeps the bodies that a fold will soon want. */
export class CommitLoader {
  readonly #reader: SegmentReader;
  readonly #keyring: Keyring;
  readonly #commits = new LRUCache<string, Commit>({ max: CACHED_COMMITS });
  readonly #bodies = new LRUCache<string, Uint8Array>({
    maxSize: CACHED_BODY_BYTES,
    sizeCalculation: (body) => body.length,
  });

  constructor(reader: SegmentReader, keyring: Keyring) {
    this.#reader = reader;
    this.#keyring = keyring;
  }

  /** Newest first, so that none comes after one that it has seen. */
  listed(): ListedCommit[] {
    const images = this.#reader.fetcher.catalog.own(this.#keyring).filter(({ kind }) => kind === 'commit');
    return [...groupBy(images, ({ dot }) => dotKey(dot)).values()]
      .map((copies) => ({
        dot: copies[0].dot,
        time: Math.min(...copies.map(({ image }) => image.time)),
        copies,
      }))
      .sort((a, b) => compareDots(b.dot, a.dot));
  }

  /** Throws `image-missing` if it has vanished since the listing, as a folded commit does. */
  async load({ dot, copies }: ListedCommit): Promise<Commit> {
    const cached = this.#commits.get(dotKey(dot));
    if (cached) return cached;
    const { fetcher, spans } = this.#reader;
    const vanished = () => new FfsError('image-missing', 'A commit that the store lists is gone.');
    const read = async (copy: OwnImage) => {
      const payload = await fetcher.payload(copy).catch((error) => {
        // A host that lags may serve a placeholder for an image that was deleted.
        throw hasCode(error, 'damaged') && fetcher.catalog.lagMs > 0 ? vanished() : error;
      });
      const body = await fetcher.unwrap({ size: payload.length, masked: true }, copy.id, payload);
      const commit = await openCommit(fetcher.platform, this.#keyring, dot, body);
      if (await hasGoodTag(fetcher.platform, this.#keyring, copy.id, payload)) this.remember(commit, [body]);
      else spans.keep(commit.entry, body);
      return commit;
    };
    return firstThatWorks(copies, read, vanished);
  }

  remember(commit: Commit, body: Uint8Array[]): void {
    const whole = concat(body).subarray(0, commit.entry.size);
    this.#commits.set(dotKey(commit.dot), commit);
    this.#bodies.set(idOf(commit.entry), whole);
    this.#reader.spans.keep(commit.entry, whole);
  }

  /** The authenticated body of any mapped image. */
  async body(image: ImageEntry): Promise<Uint8Array> {
    return this.#bodies.get(idOf(image)) ?? this.#reader.body(image);
  }
}
