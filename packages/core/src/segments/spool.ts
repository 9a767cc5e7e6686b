import type { Journal } from '../api/local.ts';
import type { Platform } from '../api/platform.ts';
import { Mutex } from '../async.ts';
import { concat, slicePieces, toHex, totalLength, viewOf } from '../bytes.ts';
import { partitionPoint, sumOf } from '../collections.ts';
import { FfsError } from '../errors.ts';
import { SEGMENT_ID_BYTES, type Stream } from '../images/image-entry.ts';
import type { SegmentRange } from './ranges.ts';

/** A run of sealed blocks that no commit maps yet. Its bytes are in memory, in a journal, or already uploaded. */
export class Segment {
  readonly id: string;
  readonly stream: Stream;
  length = 0;
  /** Whether some image may hold these bytes already, so that the next must mask them. */
  mayBeStored = false;
  #pieces: Uint8Array[] | undefined = [];
  #starts: number[] = [];
  #journal: Journal | undefined;
  #journaled = 0;

  constructor(id: string, stream: Stream) {
    this.id = id;
    this.stream = stream;
  }

  static inJournal(journal: Journal, id: string, stream: Stream, length: number): Segment {
    const segment = new Segment(id, stream);
    segment.length = segment.#journaled = length;
    segment.#journal = journal;
    segment.#pieces = undefined;
    segment.mayBeStored = true;
    return segment;
  }

  get bytesInMemory(): number {
    return this.#pieces ? this.length : 0;
  }

  get piecesInMemory(): Uint8Array[] {
    return this.#pieces ?? [];
  }

  /** False once it has been uploaded and let go. */
  get isHeld(): boolean {
    return this.#pieces !== undefined || this.isJournaled;
  }

  get isJournaled(): boolean {
    return this.#journaled === this.length;
  }

  append(pieces: Uint8Array[]): void {
    for (const piece of pieces) {
      this.#starts.push(this.length);
      this.#pieces?.push(piece);
      this.length += piece.length;
    }
  }

  #slice(pieces: Uint8Array[], start: number, end: number): Uint8Array[] {
    const first = partitionPoint(pieces.length, (i) => this.#starts[i] <= start) - 1;
    const last = partitionPoint(pieces.length, (i) => this.#starts[i] < end);
    return slicePieces(pieces.slice(first, last), start - this.#starts[first], end - this.#starts[first]);
  }

  read(offset: number, length: number): Uint8Array | Promise<Uint8Array> | undefined {
    if (this.#pieces) return concat(this.#slice(this.#pieces, offset, offset + length));
    return this.isJournaled ? this.#journal?.read(this.id, offset, length) : undefined;
  }

  async body(): Promise<Uint8Array[]> {
    if (this.#pieces) return this.#pieces;
    const bytes = await this.read(0, this.length);
    if (bytes?.length === this.length) return [bytes];
    throw new FfsError(
      'damaged',
      'Changes that were waiting to be stored can no longer be read. Write them again.',
    );
  }

  async writeTo(journal: Journal): Promise<void> {
    const start = this.#journal === journal ? this.#journaled : 0;
    if (start === this.length || !this.isHeld) return;
    const pieces = this.#pieces ? this.#slice(this.#pieces, start, this.length) : await this.body();
    await journal.write(this.id, start, pieces);
    this.#journal = journal;
    this.#journaled = start + totalLength(pieces);
  }

  freeMemory(): void {
    this.#pieces = undefined;
    this.#starts = [];
  }

  async dropFrom(journal: Journal): Promise<void> {
    this.freeMemory();
    this.#journaled = 0;
    if (this.#journal === journal) await journal.drop(this.id);
  }
}

/** Gathers sealed blocks into segments, one open for each stream, and holds them until they are committed. */
export class Spool {
  readonly journal: Journal | undefined;
  readonly #platform: Platform;
  readonly #limitOf: (stream: Stream) => number;
  readonly #onFull: (segment: Segment) => void;
  readonly #open = new Map<Stream, Segment>();
  readonly #segments = new Map<string, Segment>();
  readonly #journalWrites = new Mutex();

  constructor(
    platform: Platform,
    journal: Journal | undefined,
    limitOf: (stream: Stream) => number,
    onFull: (segment: Segment) => void,
  ) {
    this.#platform = platform;
    this.journal = journal;
    this.#limitOf = limitOf;
    this.#onFull = onFull;
  }

  get segments(): Segment[] {
    return [...this.#segments.values()];
  }

  get closedSegments(): Segment[] {
    return this.segments.filter((segment) => this.#open.get(segment.stream) !== segment);
  }

  get bytes(): number {
    return sumOf(this.#segments.values(), (segment) => segment.length);
  }

  append(stream: Stream, pieces: Uint8Array[]): SegmentRange {
    const length = totalLength(pieces);
    const current = this.#open.get(stream);
    const isFull = current && current.length + length > this.#limitOf(stream);
    const segment = current && !isFull ? current : this.#start(stream);
    const offset = segment.length;
    segment.append(pieces);
    if (isFull) this.#onFull(current);
    return { segment: segment.id, offset, length };
  }

  /** Ids start with the time, so that a page of the map covers a narrow span of them. */
  #start(stream: Stream): Segment {
    const id = this.#platform.randomBytes(SEGMENT_ID_BYTES);
    viewOf(id).setUint32(0, Math.floor(this.#platform.now() / 1000));
    const segment = new Segment(toHex(id), stream);
    this.#open.set(stream, segment);
    this.adopt(segment);
    return segment;
  }

  adopt(segment: Segment): void {
    this.#segments.set(segment.id, segment);
  }

  read({ segment, offset, length }: SegmentRange): ReturnType<Segment['read']> {
    return this.#segments.get(segment)?.read(offset, length);
  }

  has(segment: string): boolean {
    return this.#segments.has(segment);
  }

  /** Ends the open segments, and hands them over. */
  takeOpen(): Segment[] {
    const open = [...this.#open.values()];
    this.#open.clear();
    return open;
  }

  /** Runs after all earlier work on the journal. */
  withJournal(work: (journal: Journal) => Promise<void>): Promise<void> {
    const { journal } = this;
    return journal ? this.#journalWrites.run(() => work(journal)) : Promise.resolve();
  }

  /** Forgets segments, and leaves them in the journal. */
  forget(segments: Segment[]): void {
    for (const segment of segments) {
      this.#segments.delete(segment.id);
      if (this.#open.get(segment.stream) === segment) this.#open.delete(segment.stream);
    }
  }

  /** Forgets segments that a stored commit maps, or that nothing uses. */
  async release(segments: Segment[]): Promise<void> {
    this.forget(segments);
    await this.withJournal(async (journal) => {
      for (const segment of segments) await segment.dropFrom(journal);
    });
  }
}
