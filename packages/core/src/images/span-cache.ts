import { LRUCache } from 'lru-cache';
import type { ByteRange } from '../api/store.ts';
import { ignore } from '../async.ts';
import { concat, KIB, MIB } from '../bytes.ts';
import { mask } from '../crypto/sealing.ts';
import { damage } from '../errors.ts';
import { cellsAround, extractPayload } from '../png/layout.ts';
import { fileBytesOf, payloadOf, shapeOfBody } from './envelope.ts';
import { type ImageEntry, idOf } from './image-entry.ts';
import type { ImageFetcher, Upload } from './image-fetcher.ts';
import { LABEL_BYTES } from './label.ts';

export const LONGEST_REQUEST = 4 * MIB;
/** Requests start and end at multiples of this in the file, since a block's exact length would identify it. */
const GRID = 32 * KIB;
/** Nodes are small and are read in no order, so their neighbours come along. */
const METADATA_GRID = 128 * KIB;
/** A read that starts this close to the end of the last request continues it. */
const NEAR = 64 * KIB;
const SPAN_OVERHEAD = 2 * KIB;
/** Thumbnails count this many times their size, so that scrolling through them fills only a part of the cache. */
const THUMBNAIL_WEIGHT = 4;

interface Span {
  image: ImageEntry;
  start: number;
  end: number;
  bytes: Promise<Uint8Array>;
  /** If set, it is let go once this many more of its bytes have been read. */
  unread?: number;
}

interface Fetches {
  spans: Set<Span>;
  lastEnd: number;
  window: number;
}

/** What is asked of the store, and the part of the body that this brings. */
interface Request extends ByteRange {
  file: ByteRange;
  /** A host that honours ranges may still answer one that covers the whole file as if there were none. */
  isPart: boolean;
}

/** The last cell runs on to the end of the file, since the padding is there to hide where the body ends. */
function requestFor(image: ImageEntry, start: number, end: number): Request {
  const { file, payload } = cellsAround(
    shapeOfBody(image.size),
    { start: LABEL_BYTES + start, end: LABEL_BYTES + Math.min(end, image.size) },
    image.stream === 'metadata' ? METADATA_GRID : GRID,
  );
  return {
    file,
    isPart: file.end - file.start < fileBytesOf(image.size),
    start: Math.max(payload.start - LABEL_BYTES, 0),
    end: Math.min(payload.end - LABEL_BYTES, image.size),
  };
}

const weightOf = ({ image, start, end }: Span) =>
  (end - start) * (image.stream === 'thumbnails' ? THUMBNAIL_WEIGHT : 1) + SPAN_OVERHEAD;

/** Ranges of image bodies, downloaded or on their way. Their bytes are not authenticated. */
export class SpanCache {
  readonly #fetcher: ImageFetcher;
  readonly #recency: LRUCache<Span, true>;
  readonly #images = new Map<string, Fetches>();
  /** Whether each member of the store honours ranges; a promise while the first request finds out. */
  readonly #honoursRanges = new Map<string | undefined, boolean | Promise<unknown>>();

  constructor(fetcher: ImageFetcher, maxBytes: number) {
    this.#fetcher = fetcher;
    this.#recency = new LRUCache({
      maxSize: maxBytes,
      // An image larger than the cache still has to stay while it is read.
      sizeCalculation: (_, span) => Math.min(weightOf(span), Math.floor(maxBytes / 2)),
      dispose: (_, span) => {
        const id = idOf(span.image);
        const spans = this.#images.get(id)?.spans;
        spans?.delete(span);
        if (spans?.size === 0) this.#images.delete(id);
      },
    });
  }

  /** The system keeps a local file's bytes anyway, and what dies young needs no full garbage collection. */
  get #isLocal(): boolean {
    return this.#fetcher.catalog.store.traits.local;
  }

  async read(image: ImageEntry, start: number, end: number): Promise<Uint8Array> {
    const pieces: Uint8Array[] = [];
    for (let at = start; at < end; ) {
      const held = this.#find(image, at);
      const span = held ?? (await this.#request(image, at, () => this.#widen(image, at, end)));
      const upTo = Math.min(end, span.end);
      if (!held && this.#isLocal && upTo - at > NEAR && span.end - upTo < GRID) span.unread = upTo - at;
      pieces.push((await span.bytes).subarray(at - span.start, upTo - span.start));
      if (span.unread !== undefined) {
        span.unread -= upTo - at;
        if (span.unread <= 0) this.#recency.delete(span);
      }
      at = upTo;
    }
    return concat(pieces);
  }

  /** Starts to download this range, if it is not here. */
  async prefetch(image: ImageEntry, start: number, end: number): Promise<void> {
    for (let at = start; at < end; ) {
      const held = this.#find(image, at);
      const span = held ?? (await this.#request(image, at, () => [at, end]));
      if (!held && this.#isLocal) span.unread = span.end - at;
      at = span.end;
    }
  }

  /** Puts a whole body in place of whatever is held of the image. */
  keep(image: ImageEntry, body: Uint8Array): void {
    this.forget(image);
    this.#add({ image, start: 0, end: image.size, bytes: Promise.resolve(body) });
  }

  forget(image: ImageEntry): void {
    for (const span of this.#images.get(idOf(image))?.spans ?? []) this.#recency.delete(span);
  }

  #find(image: ImageEntry, at: number): Span | undefined {
    for (const span of this.#images.get(idOf(image))?.spans ?? []) {
      if (span.start <= at && at < span.end && this.#recency.get(span)) return span;
    }
    return undefined;
  }

  #add(span: Span): Fetches {
    this.#recency.set(span, true);
    const id = idOf(span.image);
    const fetches = this.#images.get(id) ?? { spans: new Set(), lastEnd: 0, window: 0 };
    this.#images.set(id, fetches);
    fetches.spans.add(span);
    span.bytes.catch(() => this.#recency.delete(span));
    return fetches;
  }

  /** Small files that were written together are often read together, so a run of reads fetches ever more. */
  #widen(image: ImageEntry, start: number, end: number): [number, number] {
    const fetches = this.#images.get(idOf(image));
    if (!fetches || image.stream === 'metadata') return [start, end];
    const continues = start >= fetches.lastEnd && start - fetches.lastEnd <= NEAR;
    fetches.window = continues ? Math.min(Math.max(fetches.window * 2, NEAR), LONGEST_REQUEST) : 0;
    return [start, Math.max(end, start + fetches.window)];
  }

  async #request(image: ImageEntry, at: number, choose: () => [number, number]): Promise<Span> {
    if (at >= image.size) throw damage(`A block lies beyond the end of image ${idOf(image)}.`);
    const [upload] = this.#fetcher.uploadsOf(image);
    if (!upload) throw this.#fetcher.absence(image);
    const { member } = upload.image;
    const honours = this.#honoursRanges.get(member);
    if (honours instanceof Promise) {
      await honours;
      return this.#find(image, at) ?? this.#request(image, at, choose);
    }
    const request = honours === false ? requestFor(image, 0, image.size) : requestFor(image, ...choose());
    const bytes = this.#download(image, upload, request, honours === false);
    const span = { image, start: request.start, end: request.end, bytes };
    this.#add(span).lastEnd = request.end;
    if (honours === undefined && request.isPart) {
      const found = bytes.catch(ignore).then(() => {
        if (this.#honoursRanges.get(member) === found) this.#honoursRanges.delete(member);
      });
      this.#honoursRanges.set(member, found);
    }
    return span;
  }

  async #download(image: ImageEntry, upload: Upload, request: Request, expectWhole: boolean) {
    const { start, end, file: range } = request;
    const { platform, catalog, keys } = this.#fetcher;
    const { width } = shapeOfBody(image.size);
    const inPayload = { start: LABEL_BYTES + start, end: LABEL_BYTES + end };
    const { bytes, whole, disposable } = await catalog.store.get(upload.image.locator, range);
    if (!whole || request.isPart) this.#honoursRanges.set(upload.image.member, !whole);
    if (whole) {
      const payload = await payloadOf(platform, bytes, upload.id, disposable);
      const body = await this.#fetcher.unwrap(image, upload.id, payload);
      if (!expectWhole) this.keep(image, body);
      return body.subarray(start, end);
    }
    const into = disposable ? bytes : platform.allocate(end - start);
    const part = extractPayload(into, width, bytes, range.start, inPayload);
    return image.masked ? mask(platform, keys.maskKey(upload.id), start, part) : part;
  }
}
