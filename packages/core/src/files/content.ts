import { ignore } from '../async.ts';
import { BLOCK_BYTES, type Ref, shownBytesOf } from '../blocks/ref.ts';
import { copyOf, KIB, MIB } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import { dataOf, type FileData, filledBytesOf } from '../tree/entry.ts';
import { holesIn } from './attributes.ts';
import { chunksIn, requireListed, withChunks } from './chunks.ts';
import { ContentView } from './content-view.ts';
import type { WriteContext } from './context.ts';
import { Cutter, type Run, storeCuts } from './cutter.ts';
import { GROUP_REACH, groupOf, hasGrownByAChunk, isWorthRecutting } from './groups.ts';
import { clipped, type Dirty, isDirty, Overlay } from './overlay.ts';
import { INLINE_BYTES, isOneChunk, storeIfSmall } from './small-file.ts';

const MOST_DIRTY_BYTES = 32 * MIB;
const MOST_UNLISTED_CHUNKS = 8192;
/** A few changes to a list of chunks leave small nodes behind, so that the next few cost little. */
const FEW_CHANGES = 64;
const SMALL_NODE_BYTES = 2 * KIB;

const cellStart = (offset: number) => offset - (offset % BLOCK_BYTES);

/** A file's bytes with the writes that are not yet stored. Changes must be made one at a time. */
export class FileContent extends ContentView {
  /** How many bytes are no holes. While there are changes, what they overwrite counts twice. */
  filledBytes = filledBytesOf(this.stored);
  readonly #cutter = new Cutter();
  /** The latest writes that each began where the one before ended. */
  #streak = { offset: 0, end: 0 };

  get dirtyBytes(): number {
    return this.overlay.dirtyBytes;
  }

  async write(context: WriteContext, offset: number, data: Uint8Array): Promise<void> {
    this.#unpack();
    const end = offset + data.length;
    this.filledBytes = Math.min(this.filledBytes + data.length, Math.max(this.size, end));
    if (this.stored.tree && (this.overlay.dirtyAt(offset)?.end ?? 0) < end)
      await requireListed(this.trees, this.stored, offset, end);
    const isSequential = offset === this.#streak.end || offset >= this.size;
    this.#streak = { offset: offset === this.#streak.end ? this.#streak.offset : offset, end };
    // A long write is sealed straight from `data`, but for its two ends.
    const head = await this.#hold(context, offset, data.subarray(0, BLOCK_BYTES));
    if (end - head.offset >= BLOCK_BYTES && (isSequential || data.length >= BLOCK_BYTES)) {
      const from = (at: number) =>
        at < offset ? head.bytes.subarray(at - head.offset) : data.subarray(at - offset);
      const rest = await this.#seal(context, { offset: head.offset, end, from }, true);
      if (data.length > BLOCK_BYTES && rest < end) await this.#hold(context, rest, from(rest), true);
    }
    if (this.dirtyBytes > MOST_DIRTY_BYTES) await this.sealAll(context);
    if (this.#hasManyUnlisted) await this.#list(context);
  }

  get #hasManyUnlisted(): boolean {
    return this.overlay.pieces.length - this.overlay.dirtyCount > MOST_UNLISTED_CHUNKS;
  }

  /** Inline bytes become a write like any other before the file changes. */
  #unpack(): void {
    const { inline } = this.stored;
    if (!inline) return;
    this.stored = { size: 0 };
    if (inline.length > 0) this.overlay.write(0, inline).isLoose = false;
  }

  /** Takes a write into memory, with whatever must be cut into chunks along with it. */
  async #hold(context: WriteContext, offset: number, data: Uint8Array, isAtBoundary = false): Promise<Dirty> {
    const isOnGrid = context.format() === 1;
    if (isOnGrid) await this.#loadCells(offset, offset + data.length);
    const written = this.overlay.write(offset, data);
    this.size = Math.max(this.size, written.end);
    if (isOnGrid || isAtBoundary || written.offset === 0) written.isLoose = false;
    if (!written.isLoose) return written;
    // Cutting afresh only saves space and requests, so a write does not fail with it.
    await this.#recutIfDue(written).catch(ignore);
    const held = this.overlay.dirtyAt(offset) as Dirty;
    if (held.bytes.length >= BLOCK_BYTES) held.isLoose = false;
    return held;
  }

  /** Format 1 rewrites the whole of each cell of the grid that a write touches. */
  async #loadCells(offset: number, end: number): Promise<void> {
    for (const cell of new Set([cellStart(offset), cellStart(end - 1)])) {
      const from = this.overlay.dirtyAt(cell)?.end ?? cell;
      const filled = Math.max(offset, Math.min(this.size, cell + BLOCK_BYTES));
      if (from < filled && (from < offset || end < filled)) await this.#load(from, filled);
    }
  }

  async #recutIfDue(written: Dirty): Promise<void> {
    const [lowest, highest] = [Math.max(0, written.offset - GROUP_REACH), written.end + GROUP_REACH];
    const group = groupOf(written, await this.piecesIn(lowest, highest));
    const [first, last] = [group[0], group[group.length - 1]];
    const start = first.ref ? first.offset : Math.max(lowest, first.offset);
    if (group.length > 1 && isWorthRecutting(group)) {
      (await this.#load(start, last.ref ? last.end : Math.min(highest, last.end))).isLoose = false;
    } else if (first === written) written.isLoose = false;
    else if (hasGrownByAChunk(group, written)) {
      // Going on from the last boundary gives the chunks that one long write would have given.
      const isAppending = last === written || start >= this.#streak.offset;
      (isAppending ? await this.#load(start, written.offset) : written).isLoose = false;
    }
  }

  /** Makes a range dirty as it is. Beyond the file's end it is zeros. */
  async #load(start: number, end: number): Promise<Dirty> {
    const bytes = new Uint8Array(end - start);
    let at = 0;
    for (const piece of await this.readPieces(start, end - start)) {
      bytes.set(piece, at);
      at += piece.length;
    }
    return this.overlay.write(start, bytes);
  }

  /** Gives the offset up to which it has sealed. */
  async #seal(context: WriteContext, run: Run, mayGrow: boolean, keeps = false): Promise<number> {
    const cuts = await this.#cutter.cut(context, run, mayGrow);
    await storeCuts(context, cuts);
    for (const { offset, end, bytes, ref } of cuts) {
      if (bytes && ref && keeps) this.trees.blocks.remember(ref, bytes);
      this.overlay.set({ offset, end, ref });
      this.size = Math.max(this.size, end);
    }
    return cuts.at(-1)?.end ?? run.offset;
  }

  /** With `isOpen`, what the next write may be cut along with stays in the cache. */
  async sealAll(context: WriteContext, isOpen = true): Promise<void> {
    for (const { offset, end, bytes, isLoose } of this.overlay.pieces.filter(isDirty)) {
      const keeps = isOpen && end === this.#streak.end;
      const isSmallFile = bytes.length === this.size && isOneChunk(bytes);
      if (isSmallFile || (isLoose && context.format() === 2 && bytes.length <= BLOCK_BYTES)) {
        const ref = await context.storeChunk(bytes);
        if (keeps) this.trees.blocks.remember(ref, bytes);
        this.overlay.set({ offset, end, ref: isLoose ? { ...ref, isLoose } : ref });
      } else
        await this.#seal(context, { offset, end, from: (at) => bytes.subarray(at - offset) }, false, keeps);
    }
  }

  async truncate(size: number): Promise<void> {
    this.#unpack();
    if (size === 0) this.#reset({ size });
    else if (size < this.size) {
      await requireListed(this.trees, this.stored, size, this.size);
      // A chunk that is cut is stored again, so that the rest of it is gone.
      const [cut] = await this.piecesIn(size - 1, size);
      if (size <= INLINE_BYTES) (await this.#load(0, size)).isLoose = false;
      else if (cut?.ref && cut.end > size) {
        const kept = await this.#load(cut.offset, size);
        if (!cut.ref.isLoose) kept.isLoose = false;
      }
      this.overlay.set({ offset: size, end: Infinity });
    }
    this.size = size;
    this.filledBytes = Math.min(this.filledBytes, size);
  }

  async punchHole(context: WriteContext, offset: number, stop: number): Promise<void> {
    // In format 1 a hole is whole cells of the grid, and the rest is written as zeros.
    const grid = context.format() === 1 ? BLOCK_BYTES : 1;
    const end = Math.min(stop, this.size);
    const from = Math.min(end, Math.ceil(offset / grid) * grid);
    const to = Math.max(from, end - (end % grid));
    if (offset < from) await this.write(context, offset, new Uint8Array(from - offset));
    if (to < end) await this.write(context, to, new Uint8Array(end - to));
    if (from === to) return;
    this.#unpack();
    await this.sealAll(context);
    const pieces = await this.piecesIn(from, to);
    const freed = sumOf(pieces, (piece) => Math.min(piece.end, to) - Math.max(piece.offset, from));
    this.overlay.set({ offset: from, end: to });
    // Programs such as tar do not read a file that seems to be one hole.
    this.filledBytes = Math.max(1, this.filledBytes - freed);
    if (this.#hasManyUnlisted) await this.#list(context);
  }

  /** Enters the sealed pieces in the file's list of chunks. */
  async #list(context: WriteContext, mayShrinkNodes = false): Promise<void> {
    const { trees, stored } = this;
    const [sealed, dirty] = [0, 1].map(() => new Overlay(trees.blocks.platform.allocate));
    for (const piece of this.overlay.pieces) (isDirty(piece) ? dirty : sealed).set(piece);
    const changes = new Map<number, Ref | undefined>();
    let filled = filledBytesOf(stored);
    for (const { offset, end } of stored.chunks || stored.tree ? sealed.pieces : []) {
      for await (const chunk of chunksIn(trees, stored, offset, end)) {
        if (!changes.has(chunk.offset)) filled -= chunk.end - chunk.offset;
        changes.set(chunk.offset, undefined);
        for (const gap of sealed.within(chunk.offset, chunk.end).gaps) {
          const left = clipped(chunk, gap.offset, gap.end);
          changes.set(left.offset, left.ref);
        }
      }
    }
    for (const { offset, ref } of sealed.pieces) if (ref) changes.set(offset, ref);
    const nodeBytes =
      mayShrinkNodes && stored.tree && changes.size <= FEW_CHANGES ? SMALL_NODE_BYTES : undefined;
    const list = await withChunks(trees, stored, changes, nodeBytes);
    filled += sumOf(changes.values(), (ref) => (ref ? shownBytesOf(ref) : 0));
    const holeBytes =
      list.tree && context.format() === 2 ? holesIn(this.size, Math.max(0, filled)) : undefined;
    this.stored = dataOf({ ...list, size: this.size, holeBytes });
    this.overlay = dirty;
  }

  #reset(data: FileData): void {
    this.stored = dataOf(data);
    this.overlay = new Overlay(this.trees.blocks.platform.allocate);
  }

  /** Seals what is left, and gives what the file's entry should hold. */
  async finish(context: WriteContext, isOpen = false): Promise<FileData> {
    const { size } = this;
    const whole = isOpen ? undefined : this.overlay.dirtyAt(0);
    const small = whole?.end === size && (await storeIfSmall(context, whole.bytes));
    if (small) this.#reset(small);
    else await this.#finishPieces(context, isOpen);
    this.filledBytes = filledBytesOf(this.stored);
    return this.stored;
  }

  async #finishPieces(context: WriteContext, isOpen: boolean): Promise<void> {
    const { size } = this;
    const pieces = size <= INLINE_BYTES && this.overlay.dirtyCount > 0 ? await this.piecesIn(0, size) : [];
    if (pieces.length > 0 && pieces.every(isDirty)) {
      this.#reset({ size, inline: copyOf(await this.read(0, pieces[pieces.length - 1].end)) });
    } else if (!this.stored.inline) {
      await this.sealAll(context, isOpen);
      await this.#list(context, context.format() === 2);
    }
  }
}
