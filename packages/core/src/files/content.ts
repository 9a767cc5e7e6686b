import { ignore, toArray } from '../async.ts';
import { BLOCK_BYTES, type Ref } from '../blocks/ref.ts';
import { concat, copyOf, isAllZero, MIB } from '../bytes.ts';
import { damage } from '../errors.ts';
import { type Chunk, dataOf, type FileData } from '../tree/entry.ts';
import { chunksIn, listedChunksIn, requireListed, withChunks } from './chunks.ts';
import type { ReadContext, WriteContext } from './context.ts';

const INLINE_BYTES = 512;
const MOST_DIRTY_BYTES = 32 * MIB;
const MOST_UNLISTED_CHUNKS = 8192;
const MOST_AHEAD = 16;

/** A block's worth of the file that has changed. Beyond `length` its buffer is zeros. */
interface Cell {
  buffer: Uint8Array;
  length: number;
}

type Piece = { offset: number; bytes: Uint8Array };

const cellStart = (offset: number) => offset - (offset % BLOCK_BYTES);

/** A file's bytes with the writes that are not yet stored. Changes must be made one at a time. */
export class FileContent {
  size: number;
  dirtyBytes = 0;
  readonly #context: ReadContext;
  #stored: FileData;
  /** Stored chunks from here on have been truncated away. */
  #storedEnd = Infinity;
  readonly #sealed = new Map<number, Ref | undefined>();
  readonly #dirty = new Map<number, Cell>();
  /** Stored chunks that a long read is about to reach, so that it need not search for each part of them. */
  readonly #ahead = new Map<number, Ref>();
  #lastWriteEnd = 0;

  constructor(context: ReadContext, data: FileData) {
    this.#context = context;
    this.#stored = dataOf(data);
    this.size = data.size;
  }

  async read(start: number, length: number): Promise<Uint8Array> {
    const pieces = await this.readPieces(start, length);
    return concat(pieces, this.#context.trees.blocks.platform.allocate);
  }

  async readPieces(start: number, length: number): Promise<Uint8Array[]> {
    const end = Math.min(this.size, start + length);
    if (end <= start) return [];
    const reads: Promise<Piece[]>[] = [];
    for (let cell = cellStart(start); cell < end; cell += BLOCK_BYTES) {
      reads.push(this.#readCell(cell, Math.max(start, cell), Math.min(end, cell + BLOCK_BYTES)));
    }
    const pieces: Uint8Array[] = [];
    let filled = start;
    for (const cell of reads.length === 1 ? [await reads[0]] : await Promise.all(reads)) {
      for (const { offset, bytes } of cell) {
        if (offset < filled) throw damage('A stored file has chunks that overlap.');
        if (offset > filled) pieces.push(new Uint8Array(offset - filled));
        pieces.push(bytes);
        filled = offset + bytes.length;
      }
    }
    if (end > filled) pieces.push(new Uint8Array(end - filled));
    return pieces;
  }

  async #readCell(cell: number, start: number, end: number): Promise<Piece[]> {
    const clip = (offset: number, bytes: Uint8Array): Piece[] => {
      const part = bytes.subarray(Math.max(0, start - offset), end - offset);
      return part.length > 0 ? [{ offset: Math.max(start, offset), bytes: part }] : [];
    };
    const readChunk = async (offset: number, ref: Ref) => {
      const length = Math.min(end, offset + ref.size) - Math.max(start, offset);
      return length > 0 ? clip(offset, await this.#context.trees.blocks.readPart(ref, length)) : [];
    };
    const dirty = this.#dirty.get(cell);
    if (dirty) return clip(cell, dirty.buffer).map(({ offset, bytes }) => ({ offset, bytes: copyOf(bytes) }));
    const sealed = this.#sealed.get(cell);
    if (sealed) return readChunk(cell, sealed);
    if (this.#sealed.has(cell) || cell >= this.#storedEnd) return [];
    if (this.#stored.inline) return clip(0, this.#stored.inline);
    const ahead = this.#ahead.get(cell);
    if (ahead) return readChunk(cell, ahead);
    const pieces: Piece[] = [];
    const stored = this.#stored;
    const chunks = stored.tree
      ? await toArray(chunksIn(this.#context.trees, stored, start, end))
      : listedChunksIn(stored, start, end);
    for (const { offset, ref } of chunks) pieces.push(...(await readChunk(offset, ref)));
    return pieces;
  }

  /** Starts the downloads that reading this range will need. A failure is left for the read to report. */
  async prefetch(start: number, end: number): Promise<void> {
    const refs = (await this.#storedIn(start, end)).map(({ ref }) => ref);
    await this.#context.trees.blocks.reader.prefetch(refs).catch(ignore);
  }

  /** Starts to decrypt and verify the blocks of this range. */
  async openAhead(start: number, end: number): Promise<void> {
    const stored = this.#stored;
    const chunks = await this.#storedIn(start, end);
    if (stored !== this.#stored) return;
    for (const { offset, ref } of chunks) {
      this.#context.trees.blocks.openAhead(ref);
      if (ref.size === BLOCK_BYTES) this.#ahead.set(offset, ref);
    }
    for (const offset of this.#ahead.keys()) if (this.#ahead.size > MOST_AHEAD) this.#ahead.delete(offset);
  }

  #storedIn(start: number, end: number): Promise<Chunk[]> {
    return toArray(chunksIn(this.#context.trees, this.#stored, start, end)).catch(() => []);
  }

  async #cell(start: number, room: number): Promise<Cell> {
    let cell = this.#dirty.get(start);
    if (cell && cell.buffer.length >= room) return cell;
    const old = cell ? cell.buffer.subarray(0, cell.length) : await this.read(start, BLOCK_BYTES);
    // Doubling keeps small files small; a file that has filled a block will likely fill the next.
    const capacity = start > 0 ? BLOCK_BYTES : Math.min(BLOCK_BYTES, Math.max(room, old.length * 2));
    this.dirtyBytes += capacity - (cell?.buffer.length ?? 0);
    cell = { buffer: new Uint8Array(capacity), length: old.length };
    cell.buffer.set(old);
    this.#dirty.set(start, cell);
    return cell;
  }

  /** Inline bytes become a cell like any other before the file changes. */
  async #unpack(): Promise<void> {
    if (!this.#stored.inline) return;
    await this.#cell(0, 0);
    this.#stored = { size: 0 };
  }

  async write(context: WriteContext, offset: number, data: Uint8Array): Promise<void> {
    if (this.#stored.inline) await this.#unpack();
    const first = cellStart(offset);
    const isChecked = this.#dirty.has(first) && offset + data.length <= first + BLOCK_BYTES;
    if (this.#stored.tree && this.#storedEnd > 0 && !isChecked)
      await requireListed(context.trees, this.#stored, offset, offset + data.length);
    const isSequential = offset === this.#lastWriteEnd;
    this.#lastWriteEnd = offset + data.length;
    const hashes = this.#hashWholeBlocks(offset, data);
    for (let done = 0; done < data.length; ) {
      const start = cellStart(offset + done);
      const within = offset + done - start;
      const part = data.subarray(done, done + BLOCK_BYTES - within);
      done += part.length;
      if (part.length === BLOCK_BYTES) await this.#seal(context, start, part, await hashes?.get(start));
      else {
        const cell = await this.#cell(start, within + part.length);
        cell.buffer.set(part, within);
        cell.length = Math.max(cell.length, within + part.length);
        if (isSequential && within + part.length === BLOCK_BYTES)
          await this.#seal(context, start, cell.buffer);
      }
      this.size = Math.max(this.size, offset + done);
    }
    if (this.dirtyBytes > MOST_DIRTY_BYTES) await this.sealDownTo(context, MOST_DIRTY_BYTES);
    if (this.#sealed.size > MOST_UNLISTED_CHUNKS) await this.#list();
  }

  /** The later blocks of a long write are hashed on other threads while the earlier ones are sealed. */
  #hashWholeBlocks(offset: number, data: Uint8Array) {
    if (data.length < 2 * BLOCK_BYTES) return undefined;
    const { platform } = this.#context.trees.blocks;
    const hashes = new Map<number, Promise<Uint8Array | undefined>>();
    for (
      let at = cellStart(offset) + BLOCK_BYTES - offset;
      at + BLOCK_BYTES <= data.length;
      at += BLOCK_BYTES
    ) {
      const block = data.subarray(at, at + BLOCK_BYTES);
      if (!isAllZero(block))
        hashes.set(offset + at, Promise.resolve(platform.sha256(block, true)).catch(ignore));
    }
    return hashes;
  }

  async #seal(context: WriteContext, start: number, bytes: Uint8Array, hash?: Uint8Array): Promise<void> {
    this.#sealed.set(start, isAllZero(bytes) ? undefined : await context.storeChunk(bytes, hash));
    this.#dropCell(start);
  }

  #dropCell(start: number): void {
    this.dirtyBytes -= this.#dirty.get(start)?.buffer.length ?? 0;
    this.#dirty.delete(start);
  }

  /** Seals cells, oldest first, until they take at most this much memory. */
  async sealDownTo(context: WriteContext, bytes: number): Promise<void> {
    for (const [start, cell] of this.#dirty) {
      if (this.dirtyBytes <= bytes && bytes > 0) return;
      await this.#seal(context, start, cell.buffer.subarray(0, cell.length));
    }
  }

  async truncate(size: number): Promise<void> {
    await this.#unpack();
    if (size < this.size) {
      if (size > 0 && this.#storedEnd > 0)
        await requireListed(this.#context.trees, this.#stored, size, this.size);
      const start = cellStart(size);
      if (size > start) {
        const cell = await this.#cell(start, 0);
        cell.buffer.fill(0, size - start);
        cell.length = Math.min(cell.length, size - start);
      }
      const end = size > start ? start + BLOCK_BYTES : start;
      this.#storedEnd = Math.min(this.#storedEnd, end);
      for (const offset of this.#dirty.keys()) if (offset >= end) this.#dropCell(offset);
      for (const offset of this.#sealed.keys()) if (offset >= end) this.#sealed.delete(offset);
    }
    this.size = size;
  }

  /** Enters the sealed chunks in the file's chunk list. */
  async #list(): Promise<void> {
    const { trees } = this.#context;
    const kept = this.#storedEnd > 0 ? this.#stored : { size: 0 };
    const changes = new Map<number, Ref | undefined>();
    if (this.#storedEnd < Infinity) {
      for await (const { offset } of chunksIn(trees, kept, this.#storedEnd)) changes.set(offset, undefined);
    }
    for (const [offset, ref] of this.#sealed) changes.set(offset, ref);
    this.#reset({ ...(await withChunks(trees, kept, changes)), size: this.size });
  }

  #reset(data: FileData): void {
    this.#stored = dataOf(data);
    this.#storedEnd = Infinity;
    this.#sealed.clear();
    this.#ahead.clear();
  }

  /** Seals what is left, and gives what the file's entry should hold. */
  async finish(context: WriteContext): Promise<FileData> {
    const first = this.#dirty.get(0);
    if (first && this.size <= INLINE_BYTES) {
      this.#reset({
        size: this.size,
        inline: first.length > 0 ? first.buffer.slice(0, first.length) : undefined,
      });
      this.#dropCell(0);
    } else if (!this.#stored.inline) {
      await this.sealDownTo(context, 0);
      await this.#list();
    }
    return this.#stored;
  }
}
