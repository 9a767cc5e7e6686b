import type { ByteRange } from '../api/store.ts';
import { ignore } from '../async.ts';
import { BLOCK_BYTES } from '../blocks/ref.ts';
import { MIB } from '../bytes.ts';
import { LONGEST_REQUEST } from '../images/span-cache.ts';
import type { ContentView } from './content-view.ts';

/** A kernel sends the reads of one long run slightly out of order. */
const REORDERING = MIB;
/** A run in mid-file may be one stride of many, so it earns its window slowly until it is this long. */
const PROVEN_RUN = 4 * MIB;
/** Other threads verify, so a stream keeps a few reads under way: of a block each, until it has proved long. */
const PIPELINE = 4;
const LONG_STREAM = 8 * MIB;
const LONG_STEP = MIB;
/** A long run has up to twice this much opened ahead of it, so that other threads verify it meanwhile. */
const OPENING_STEP = MIB;

/** Watches one reader's offsets, and downloads ahead of it for as long as they run on. */
export class Readahead {
  readonly #content: ContentView;
  readonly #mostBytes: number;
  #runStart = 0;
  #next = 0;
  #fetchedTo = 0;
  #openedTo = 0;

  constructor(content: ContentView, mostBytes: number) {
    this.#content = content;
    this.#mostBytes = mostBytes;
  }

  /** Resolves once the downloads have been started. Nothing at or beyond `limit` is fetched. */
  before(start: number, end: number, limit?: number): Promise<void> | undefined {
    const slack = this.#next - this.#runStart > PROVEN_RUN ? REORDERING : 0;
    if (Math.abs(start - this.#next) > slack)
      this.#runStart = this.#next = this.#fetchedTo = this.#openedTo = start;
    this.#next = Math.max(this.#next, end);
    const run = this.#next - this.#runStart;
    const isTrusted = limit !== undefined || this.#runStart === 0 || run > PROVEN_RUN;
    // A stream has said how far it will read, so only one that is cut short wastes anything.
    const growth = limit !== undefined && run > BLOCK_BYTES * PIPELINE ? 16 : 2;
    const window = Math.min(isTrusted ? run * growth : run / 4, this.#mostBytes);
    const from = Math.max(this.#fetchedTo, start);
    const to = Math.min(this.#next + window - (window % BLOCK_BYTES), limit ?? Infinity, this.#content.size);
    const isRunningOut = this.#fetchedTo - this.#next <= window - Math.min(window / 2, LONGEST_REQUEST);
    if (!isRunningOut || to - from <= BLOCK_BYTES) return undefined;
    this.#fetchedTo = to;
    return this.#content.prefetch(from, to);
  }

  /** Call after `before`. Only what is being downloaded anyway is opened. */
  openAhead(): void {
    if (this.#next - this.#runStart < OPENING_STEP || this.#openedTo - this.#next >= OPENING_STEP) return;
    const from = Math.max(this.#openedTo, this.#next);
    const to = Math.min(from + OPENING_STEP, this.#fetchedTo);
    if (to <= from) return;
    this.#openedTo = to;
    void this.#content.openAhead(from, to);
  }
}

export async function* streamContent(
  content: ContentView,
  range: Partial<ByteRange>,
  readaheadBytes: number,
) {
  const end = Math.min(range.end ?? Infinity, content.size);
  const readahead = new Readahead(content, readaheadBytes);
  const underWay: Promise<Uint8Array[]>[] = [];
  for (let at = range.start ?? 0; at < end || underWay.length > 0; ) {
    const step = at - (range.start ?? 0) > LONG_STREAM ? LONG_STEP : BLOCK_BYTES;
    while (at < end && underWay.length < PIPELINE) {
      const stop = at + step >= end ? end : await content.stopAfter(at, at + step);
      await readahead.before(at, stop, end);
      underWay.push(content.readPieces(at, stop - at, true));
      underWay.at(-1)?.catch(ignore);
      at = stop;
    }
    for (const piece of (await underWay.shift()) ?? []) yield piece;
  }
}
