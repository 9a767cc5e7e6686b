import type { ByteRange } from '../api/store.ts';
import { ignore } from '../async.ts';
import { addressOf, BLOCK_BYTES, type Ref } from '../blocks/ref.ts';
import { concat, copyOf } from '../bytes.ts';
import { damage } from '../errors.ts';
import { dataOf, type FileData } from '../tree/entry.ts';
import { allChunksIn, listedChunksIn } from './chunks.ts';
import type { ReadContext } from './context.ts';
import { clipped, Overlay, type Piece } from './overlay.ts';
import { readIfSmall } from './small-file.ts';

/** How much of a file's list of chunks is looked at in one step. */
const SEARCH_BYTES = 256 * BLOCK_BYTES;

/** The reading half of a file's bytes: its stored chunks, and the changes that lie over them. */
export class ContentView {
  size: number;
  protected stored: FileData;
  protected overlay: Overlay;
  protected readonly trees: ReadContext['trees'];

  constructor({ trees }: ReadContext, data: FileData) {
    this.trees = trees;
    this.stored = dataOf(data);
    this.size = data.size;
    this.overlay = new Overlay(trees.blocks.platform.allocate);
  }

  async read(start: number, length: number): Promise<Uint8Array> {
    return concat(await this.readPieces(start, length), this.trees.blocks.platform.allocate);
  }

  /** With `areOwn` the caller may change them. Otherwise a part of a block is the cache's, which later writes build on. */
  async readPieces(start: number, length: number, areOwn = false): Promise<Uint8Array[]> {
    const end = Math.min(this.size, start + length);
    if (end <= start) return [];
    const isWhole = start === 0 && end === this.size && end === this.stored.size;
    const small = isWhole && this.overlay.pieces.length === 0 && readIfSmall(this.trees.blocks, this.stored);
    if (small) return [await small];
    // Copied before anything is awaited, since later writes use the same memory.
    const keep = (piece: Piece) => {
      const part = clipped(piece, start, end);
      return part.bytes ? { ...part, bytes: copyOf(part.bytes) } : part;
    };
    const reads: (Uint8Array | Promise<Uint8Array>)[] = [];
    let filled = start;
    const pieces = (await this.piecesIn(start, end, keep)).map((piece) => clipped(piece, start, end));
    if (pieces.some((piece, i) => i > 0 && piece.offset < pieces[i - 1].end))
      throw damage('A stored file has chunks that overlap.');
    for (const piece of pieces) {
      if (piece.offset > filled) reads.push(new Uint8Array(piece.offset - filled));
      const read = piece.bytes ?? this.trees.blocks.readShown(piece.ref as Ref);
      reads.push(areOwn && piece.ref?.part ? Promise.resolve(read).then(copyOf) : read);
      filled = piece.end;
    }
    if (end > filled) reads.push(new Uint8Array(end - filled));
    return Promise.all(reads);
  }

  /** The pieces that overlap a range, in order and without the holes, as they are at the time of the call. */
  protected async piecesIn(start: number, end: number, keep = (piece: Piece) => piece): Promise<Piece[]> {
    const { stored } = this;
    const { pieces: changed, gaps } = this.overlay.within(start, end);
    const pieces = changed.filter(({ ref, bytes }) => ref || bytes).map(keep);
    const { inline } = stored;
    if (inline && inline.length > start) return [keep({ offset: 0, end: inline.length, bytes: inline })];
    if (gaps.length === 0) return pieces;
    const [from, to] = [Math.max(start, gaps[0].offset), Math.min(end, gaps[gaps.length - 1].end)];
    const chunks = stored.tree
      ? await allChunksIn(this.trees, stored, from, to)
      : listedChunksIn(stored, from, to);
    for (const gap of gaps) {
      for (const chunk of chunks)
        if (chunk.offset < gap.end && chunk.end > gap.offset)
          pieces.push(clipped(chunk, gap.offset, gap.end));
    }
    return changed.length > 0 ? pieces.sort((a, b) => a.offset - b.offset) : pieces;
  }

  async chunkAt(offset: number): Promise<ByteRange | undefined> {
    const [piece] = await this.piecesIn(offset, offset + 1);
    return piece?.ref && { start: piece.offset, end: Math.min(piece.end, this.size) };
  }

  /** The first offset from this one on that is in no hole, or else the size. */
  async nextData(offset: number): Promise<number> {
    for (let start = offset, step = SEARCH_BYTES; start < this.size; start += step, step *= 2) {
      const [first] = await this.piecesIn(start, Math.min(start + step, this.size));
      if (first) return Math.max(start, first.offset);
    }
    return this.size;
  }

  /** The first offset from this one on that is in a hole, or else the size. */
  async nextHole(offset: number): Promise<number> {
    let at = offset;
    for (let start = -1; start < at && at < this.size; ) {
      start = at;
      for (const piece of await this.piecesIn(start, start + SEARCH_BYTES)) {
        if (piece.offset > at) return at;
        at = piece.end;
      }
    }
    return Math.min(at, this.size);
  }

  /** Where a read that may go up to `most` should end, so that it splits no chunk. It may cover a block or more. */
  async stopAfter(start: number, most: number): Promise<number> {
    const [last] = await this.piecesIn(most - 1, most).catch(() => []);
    return last && last.offset > start && last.end > most ? last.offset : most;
  }

  /** Starts the downloads that reading this range will need. A failure is left for the read to report. */
  async prefetch(start: number, end: number): Promise<void> {
    await this.trees.blocks.reader.prefetch(await this.#blocksIn(start, end)).catch(ignore);
  }

  /** Starts to decrypt and verify the blocks of this range. */
  async openAhead(start: number, end: number): Promise<void> {
    for (const ref of await this.#blocksIn(start, end)) this.trees.blocks.openAhead(ref);
  }

  async #blocksIn(start: number, end: number): Promise<Ref[]> {
    const chunks = await allChunksIn(this.trees, this.stored, start, end).catch(() => []);
    return [...new Map(chunks.map(({ ref }) => [addressOf(ref), ref])).values()];
  }
}
