import type { Journal } from '../api/local.ts';
import { ignore } from '../async.ts';
import { MIB } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import { type Dot, randomId, WRITER_BYTES } from '../dot.ts';
import { FfsError, hasCode } from '../errors.ts';
import { Batch, type Destination, type ImageSettings } from '../images/batch.ts';
import { ENVELOPE_BYTES } from '../images/envelope.ts';
import { type ImageEntry, isMetadata, type Stream, streamFields } from '../images/image-entry.ts';
import { UploadQueue } from '../images/upload-queue.ts';
import { Parcel } from '../segments/parcel.ts';
import type { SegmentMap } from '../segments/segment-map.ts';
import { type Segment, Spool } from '../segments/spool.ts';
import { MINUTE } from '../time.ts';
import { Spares } from './spares.ts';

/** The most that a commit carries itself. */
export const SMALL_IMAGE_BYTES = 2 * MIB;
/** What is read a little at a time goes in small images, for hosts without ranges. */
const LARGEST_IMAGE = { data: Infinity, metadata: SMALL_IMAGE_BYTES, thumbnails: MIB, timeline: MIB };
const CHECKPOINT_BYTES = 250 * MIB;
/** With a journal, writers may be this far ahead of a store that is working. */
const MOST_WAITING_BYTES = 512 * MIB;

export interface OutboxOptions extends ImageSettings {
  journal: Journal | undefined;
  journalBytes: number;
  /** Commits what has been written so far. */
  checkpoint(): Promise<void>;
  storedBody(image: ImageEntry): Promise<Uint8Array>;
  /** A reader writes blocks too, when it merges, and only ever keeps them in memory. */
  isReadOnly(): boolean;
}

/** What one commit takes out of the outbox. */
export interface Shipment {
  dot: Dot;
  batch: Batch;
  segments: Segment[];
  /** The blocks that go in the commit's own image. */
  parcel: Parcel;
  /** The number of its file of spares. */
  spares: number;
}

/** Takes new blocks, uploads them as images fill, and holds writers back when the store cannot keep up. */
export class Outbox {
  readonly spool: Spool;
  readonly spares: Spares;
  readonly queue: UploadQueue;
  batch: Batch;
  /** The images that are stored and that no commit maps yet. */
  staged: SegmentMap = [];
  /** How often contents have been given up, or found freed. */
  lossCount = 0;
  readonly #destination: Destination;
  readonly #options: OutboxOptions;
  readonly #storedAs = new WeakMap<Segment, ImageEntry>();
  /** The full segments of the current batch. */
  #closed: Segment[] = [];
  #firstClosedAt = 0;
  #mayLackRoom = false;
  #checkpoint: Promise<void> | undefined;

  constructor(destination: Destination, options: OutboxOptions) {
    this.#destination = destination;
    this.#options = options;
    this.queue = new UploadQueue(destination.catalog.store.traits.parallelUploads);
    this.spool = new Spool(
      destination.platform,
      options.journal,
      (stream) => this.limitOf(stream),
      (segment) => {
        if (!options.isReadOnly()) this.ship(segment);
      },
    );
    this.spares = new Spares(destination, this.spool, options.journalBytes);
    this.batch = this.#newBatch({ writer: randomId(destination.platform, WRITER_BYTES), clock: 1 });
  }

  get hasImages(): boolean {
    return this.batch.entries.length > 0;
  }

  get unstoredBytes(): number {
    return sumOf(this.spool.segments, (segment) => (this.#storedAs.has(segment) ? 0 : segment.length));
  }

  #newBatch(dot: Dot): Batch {
    this.#closed = [];
    return new Batch(this.#destination, this.queue, dot, this.#options);
  }

  /** Queues a finished segment as an image of its own. */
  ship(segment: Segment): void {
    const { id, stream, length } = segment;
    const image = {
      kind: 'data',
      ...streamFields([stream]),
      size: length,
      masked: segment.mayBeStored,
    } as const;
    const body = async () => {
      const stored = this.#storedAs.get(segment);
      return stored && !segment.isHeld ? [await this.#options.storedBody(stored)] : segment.body();
    };
    segment.mayBeStored = true;
    this.batch.add({ ...image, extents: [{ segment: id, offset: 0, length, at: 0 }] }, body, (entry) => {
      this.staged = [...this.staged, entry];
      this.#storedAs.set(segment, entry);
      // After the journal's pending work, which may still need the bytes.
      void this.spool.withJournal(async () => {}).then(() => this.#free(segment));
    });
    if (this.#closed.push(segment) === 1) this.#firstClosedAt = this.#destination.platform.now();
    this.#mayLackRoom = true;
    if (!this.#skipsJournal) this.#moveToJournal(segment).catch(ignore);
  }

  /** A local store is as quick and as safe as the journal, so its data is written once. */
  get #skipsJournal(): boolean {
    return this.#destination.catalog.store.traits.local && !this.spool.journal?.takesEverything;
  }

  #free(segment: Segment): void {
    segment.freeMemory();
    this.queue.changed.notify();
  }

  #moveToJournal(segment: Segment): Promise<void> {
    return this.spool.withJournal(async (journal) => {
      if (!this.spool.has(segment.id)) return;
      await segment.writeTo(journal);
      this.#free(segment);
    });
  }

  /** A commit would wait for a journal's backlog anyway. Cut after it, and one commit does the work of two. */
  async catchUpWithJournal(): Promise<void> {
    if (this.spool.journal && this.queue.waitingBytes > this.#mostInMemory) await this.queue.begin();
  }

  /** Ends the batch. Its commit gets a clock above `clock`. */
  cut(clock: number): Shipment {
    const tails = this.spool.takeOpen().sort((a, b) => a.length - b.length);
    const parcel = new Parcel();
    const carried: Segment[] = [];
    for (const tail of tails) {
      if (parcel.size + tail.length > SMALL_IMAGE_BYTES) this.ship(tail);
      else {
        parcel.add({ segment: tail.id, offset: 0, length: tail.length }, tail.piecesInMemory, tail.stream);
        tail.mayBeStored = true;
        carried.push(tail);
      }
    }
    const { batch } = this;
    const segments = [...this.#closed, ...carried];
    const dot = { writer: batch.dot.writer, clock: Math.max(batch.dot.clock, clock + 1) };
    this.batch = this.#newBatch({ writer: dot.writer, clock: dot.clock + 1 });
    return { dot, batch, segments, parcel, spares: this.spares.cut() };
  }

  /** Forgets a shipment whose commit is stored and mapped. */
  async release({ batch, segments, spares }: Shipment): Promise<void> {
    this.staged = this.staged.filter((entry) => !batch.entries.includes(entry));
    await this.spool.release(segments);
    await this.spares.release(spares);
  }

  /** File contents that were kept only as images, which are gone. A tree that lacks metadata is never stored. */
  get lostSegments(): Segment[] {
    const { catalog } = this.#destination;
    const isGone = (image: ImageEntry | undefined) => image?.ids.every((id) => !catalog.has(id));
    return this.spool.segments.filter(
      (segment) => !isMetadata(segment.stream) && !segment.isHeld && isGone(this.#storedAs.get(segment)),
    );
  }

  /** No commit will map their images, so no later write may reuse a block of them. A `restart` must follow at once. */
  forget(segments: Segment[]): void {
    this.staged = this.staged.filter(({ extents }) => !segments.some(({ id }) => id === extents[0]?.segment));
    this.spool.forget(segments);
  }

  /** The same for contents that are lost, which also leave the journal. */
  giveUp(segments: Segment[]): Promise<void> {
    this.lossCount++;
    this.forget(segments);
    return this.spool.release(segments);
  }

  /** Sends everything again as a new writer, since the fate of the old one's images is unknown. */
  restart(shipment: Shipment | undefined): void {
    const segments = [...(shipment?.segments ?? []), ...this.#closed].filter(({ id }) => this.spool.has(id));
    this.queue.cancel([...(shipment?.batch.jobs ?? []), ...this.batch.jobs]);
    this.batch = this.#newBatch({ writer: randomId(this.#destination.platform, WRITER_BYTES), clock: 1 });
    for (const segment of segments) this.ship(segment);
  }

  #startCheckpoint(): Promise<void> {
    this.#checkpoint ??= this.#options.checkpoint().finally(() => {
      this.#checkpoint = undefined;
    });
    return this.#checkpoint;
  }

  #isCheckpointDue(): boolean {
    if (this.#closed.length === 0) return false;
    const age = this.#destination.platform.now() - this.#firstClosedAt;
    // A stripe that is cut short takes as much parity as a full one.
    if (this.batch.hasOpenStripe) return age > 5 * MINUTE;
    return age > MINUTE || sumOf(this.#closed, (segment) => segment.length) >= CHECKPOINT_BYTES;
  }

  get #mostInMemory(): number {
    const { imageBytes, parallelUploads } = this.#destination.catalog.store.traits;
    return (parallelUploads + 1) * imageBytes;
  }

  /** Waits until the images that are still to be uploaded fit in memory. */
  drain(): Promise<void> {
    return this.queue.until(() => this.queue.waitingBytes <= this.#mostInMemory);
  }

  /** The most that the body of an image of this stream should hold. */
  limitOf(stream: Stream): number {
    const { imageBytes } = this.#destination.catalog.store.traits;
    return Math.min(imageBytes, LARGEST_IMAGE[stream]) - ENVELOPE_BYTES;
  }

  /** Waits until more may be written, or throws why nothing may. */
  async room(): Promise<void> {
    const { queue, spool } = this;
    if (hasCode(queue.failure, 'full')) throw queue.failure;
    if (!this.#mayLackRoom) return;
    if (!queue.failure && this.#isCheckpointDue()) this.#startCheckpoint().catch(ignore);
    const { imageBytes } = this.#destination.catalog.store.traits;
    const inMemory = this.#mostInMemory;
    if (!spool.journal) await this.drain();
    else {
      if (spool.bytes > this.#options.journalBytes) await this.#emptyJournal();
      const isAhead = () =>
        queue.waitingBytes > (this.#skipsJournal ? inMemory : MOST_WAITING_BYTES) ||
        (queue.waitingBytes > 0 &&
          sumOf(spool.segments, (segment) => segment.bytesInMemory) > inMemory + 2 * imageBytes);
      while (!queue.failure && isAhead()) await queue.changed.wait();
      if (queue.failure) for (const segment of spool.closedSegments) await this.#moveToJournal(segment);
    }
    this.#mayLackRoom = false;
  }

  async #emptyJournal(): Promise<void> {
    try {
      if (this.queue.failure) throw this.queue.failure;
      await this.#startCheckpoint();
    } catch (cause) {
      const reason = cause instanceof Error ? cause.message : cause;
      throw new FfsError(
        'full',
        `The journal is full, and the store does not take what is in it: ${reason}`,
        { cause },
      );
    }
  }
}
