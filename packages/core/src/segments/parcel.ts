import { copyOf, KIB } from '../bytes.ts';
import type { Batch } from '../images/batch.ts';
import { type Extent, type ImageEntry, type Stream, streamFields } from '../images/image-entry.ts';
import type { SegmentRange } from './ranges.ts';

/** Less than this rides in the commit, and makes no image of its own. */
const LEFTOVER_BYTES = 512 * KIB;

/** Ranges of segments with their sealed bytes, gathered to go into one image. */
export class Parcel {
  extents: Extent[] = [];
  /** That of each extent. */
  streams: Stream[] = [];
  pieces: Uint8Array[] = [];
  size = 0;

  add({ segment, offset, length }: SegmentRange, pieces: Uint8Array[], stream: Stream): void {
    const last = this.extents.at(-1);
    if (last?.segment === segment && last.offset + last.length === offset && this.streams.at(-1) === stream) {
      last.length += length;
    } else {
      this.extents.push({ segment, offset, length, at: this.size });
      this.streams.push(stream);
    }
    for (const piece of pieces) this.pieces.push(piece);
    this.size += length;
  }

  append(other: Parcel): void {
    for (const extent of other.extents) this.extents.push({ ...extent, at: extent.at + this.size });
    for (const stream of other.streams) this.streams.push(stream);
    for (const piece of other.pieces) this.pieces.push(piece);
    this.size += other.size;
  }

  /** Makes an image of what it holds, and starts afresh. */
  moveTo(batch: Batch): void {
    const { size, extents, pieces, streams } = this;
    batch.add({ kind: 'data', masked: true, size, extents, ...streamFields(streams) }, async () => pieces);
    Object.assign(this, new Parcel());
  }
}

/** Where new images go, and how large they may be. `batch` may be another each time. */
interface Destination {
  readonly batch: Batch;
  limitOf(stream: Stream): number;
}

/** Copies blocks into new images, each stream into its own: a host that ignores ranges sends a reader whole images. */
export class Repacker {
  readonly #parcels = new Map<Stream, Parcel>();
  readonly #to: Destination;

  constructor(to: Destination) {
    this.#to = to;
  }

  /** Copies an image's extent of this number, or a part of it, out of the authenticated body. */
  copy(image: ImageEntry, body: Uint8Array, index: number, part: SegmentRange = image.extents[index]): void {
    const [extent, stream] = [image.extents[index], image.streams?.[index] ?? image.stream];
    const at = extent.at + part.offset - extent.offset;
    this.add(part, copyOf(body.subarray(at, at + part.length)), stream);
  }

  add(range: SegmentRange, sealed: Uint8Array, stream: Stream): void {
    const parcel = this.#parcels.get(stream) ?? new Parcel();
    if (parcel.size > 0 && parcel.size + range.length > this.#to.limitOf(stream))
      parcel.moveTo(this.#to.batch);
    parcel.add(range, [sealed], stream);
    this.#parcels.set(stream, parcel);
  }

  /** Gives what is left of the streams that have fewer bytes than `least`, and makes images of the rest. */
  finish(least = LEFTOVER_BYTES): Parcel {
    const leftover = new Parcel();
    for (const parcel of this.#parcels.values()) {
      if (parcel.size < least) leftover.append(parcel);
      else parcel.moveTo(this.#to.batch);
    }
    return leftover;
  }
}
