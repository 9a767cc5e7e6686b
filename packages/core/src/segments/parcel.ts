import { copyOf } from '../bytes.ts';
import type { Batch } from '../images/batch.ts';
import type { Extent, ImageEntry, Stream } from '../images/image-entry.ts';
import type { SegmentRange } from './ranges.ts';

/** Ranges of segments with their sealed bytes, gathered to go into one image. */
export class Parcel {
  extents: Extent[] = [];
  pieces: Uint8Array[] = [];
  size = 0;
  stream: Stream | undefined;

  add({ segment, offset, length }: SegmentRange, pieces: Uint8Array[], stream: Stream): void {
    const last = this.extents.at(-1);
    if (last?.segment === segment && last.offset + last.length === offset) last.length += length;
    else this.extents.push({ segment, offset, length, at: this.size });
    for (const piece of pieces) this.pieces.push(piece);
    this.size += length;
    this.#mix(stream);
  }

  #mix(stream: Stream): void {
    if (this.stream !== 'metadata' && (stream !== 'thumbnails' || !this.stream)) this.stream = stream;
  }

  /** Copies part of an extent out of its image's authenticated body. */
  copy(image: ImageEntry, body: Uint8Array, extent: Extent, part: SegmentRange = extent): void {
    const at = extent.at + part.offset - extent.offset;
    this.add(part, [copyOf(body.subarray(at, at + part.length))], image.stream);
  }

  append(other: Parcel): void {
    for (const extent of other.extents) this.extents.push({ ...extent, at: extent.at + this.size });
    for (const piece of other.pieces) this.pieces.push(piece);
    this.size += other.size;
    if (other.stream) this.#mix(other.stream);
  }

  /** Makes an image of what it holds, and starts afresh. */
  moveTo(batch: Batch): void {
    const { size, extents, pieces, stream = 'data' } = this;
    batch.add({ kind: 'data', masked: true, size, extents, stream }, async () => pieces);
    Object.assign(this, new Parcel());
  }
}
