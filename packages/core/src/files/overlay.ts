import { BLOCK_BYTES, partOf, type Ref } from '../blocks/ref.ts';
import { partitionPoint } from '../collections.ts';

/** So that many tiny writes count for the memory that they take. */
const BOOKKEEPING_BYTES = 512;

export interface Range {
  offset: number;
  end: number;
}

/** A range of a file: in a block, in memory, or else a hole. */
export interface Piece extends Range {
  ref?: Ref;
  bytes?: Uint8Array;
}

/** Written bytes that are not yet sealed. */
export interface Dirty extends Piece {
  bytes: Uint8Array;
  /** The memory that `bytes` lies in. */
  buffer: Uint8Array;
  /** Whether it is to be stored as it is, over a chunk, and not cut into chunks. */
  isLoose: boolean;
}

export const isDirty = (piece: Piece | undefined): piece is Dirty => piece?.bytes !== undefined;
const memoryOf = (piece: Piece) => (isDirty(piece) ? piece.buffer.length + BOOKKEEPING_BYTES : 0);

/** What there is of a piece within a range that it overlaps. */
export function clipped(piece: Piece, start: number, stop: number): Piece {
  const [offset, end] = [Math.max(start, piece.offset), Math.min(stop, piece.end)];
  if (offset === piece.offset && end === piece.end) return piece;
  const skip = offset - piece.offset;
  const ref = piece.ref && partOf(piece.ref, skip, end - offset);
  if (!piece.bytes) return { offset, end, ref };
  return { ...piece, offset, end, bytes: piece.bytes.subarray(skip, end - piece.offset) };
}

/** The changes to a file that its list of chunks does not show yet: pieces in order, which do not overlap. */
export class Overlay {
  pieces: Piece[] = [];
  dirtyBytes = 0;
  dirtyCount = 0;

  constructor(private readonly allocate: (length: number) => Uint8Array) {}

  #firstBeyond(offset: number): number {
    return partitionPoint(this.pieces.length, (i) => this.pieces[i].end <= offset);
  }

  dirtyAt(offset: number): Dirty | undefined {
    const piece = this.pieces[this.#firstBeyond(offset)];
    return isDirty(piece) && piece.offset <= offset ? piece : undefined;
  }

  /** The pieces that overlap a range, and the gaps between them, all at their full length. */
  within(start: number, end: number): { pieces: Piece[]; gaps: Range[] } {
    const found = { pieces: [] as Piece[], gaps: [] as Range[] };
    for (let i = this.#firstBeyond(start); ; i++) {
      const gap = { offset: this.pieces[i - 1]?.end ?? 0, end: this.pieces[i]?.offset ?? Infinity };
      if (Math.max(gap.offset, start) < Math.min(gap.end, end)) found.gaps.push(gap);
      if (gap.end >= end) return found;
      found.pieces.push(this.pieces[i]);
    }
  }

  /** Replaces whatever was in the piece's range, which must not lie strictly inside a dirty one. */
  set(piece: Piece): void {
    const first = this.#firstBeyond(piece.offset);
    let last = first;
    while (last < this.pieces.length && this.pieces[last].offset < piece.end) last++;
    const added = [piece];
    if (last > first) {
      const [head, tail] = [this.pieces[first], this.pieces[last - 1]];
      if (head.offset < piece.offset) added.unshift(clipped(head, 0, piece.offset));
      if (tail.end > piece.end) added.push(clipped(tail, piece.end, Infinity));
    }
    for (const old of this.pieces.splice(first, last - first, ...added)) this.#count(old, -1);
    for (const fresh of added) this.#count(fresh, 1);
  }

  #count(piece: Piece, sign: number): void {
    this.dirtyBytes += sign * memoryOf(piece);
    if (isDirty(piece)) this.dirtyCount += sign;
  }

  /** Copies bytes in, and joins them with the dirty pieces that they touch. `data` must not be empty. */
  write(offset: number, data: Uint8Array): Dirty {
    const stop = offset + data.length;
    const head = this.dirtyAt(offset) ?? this.dirtyAt(offset - 1);
    let tail = this.dirtyAt(stop);
    // Writing backwards must not copy an ever longer piece.
    if (tail === head || (tail?.offset === stop && tail.bytes.length > BLOCK_BYTES)) tail = undefined;
    const start = head?.offset ?? offset;
    const end = Math.max(stop, head?.end ?? 0, tail?.end ?? 0);
    const { buffer, bytes } = this.#grown(head, end - start);
    bytes.set(data, offset - start);
    if (tail) bytes.set(tail.bytes.subarray(stop - tail.offset), stop - start);
    const piece: Dirty = { offset: start, end, bytes, buffer, isLoose: head?.isLoose ?? true };
    this.set(piece);
    return piece;
  }

  /** Room for `length` bytes, which starts with those of a piece. */
  #grown(piece: Dirty | undefined, length: number) {
    const at = piece ? piece.bytes.byteOffset - piece.buffer.byteOffset : 0;
    if (piece && at + length <= piece.buffer.length)
      return { buffer: piece.buffer, bytes: piece.buffer.subarray(at, at + length) };
    const buffer =
      piece && length <= piece.buffer.length ? piece.buffer : this.allocate(piece ? 2 * length : length);
    if (piece) buffer.set(piece.bytes);
    return { buffer, bytes: buffer.subarray(0, length) };
  }
}
