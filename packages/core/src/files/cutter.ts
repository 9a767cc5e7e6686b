import { ignore, inParallel, Mutex } from '../async.ts';
import { BLOCK_BYTES, type Ref } from '../blocks/ref.ts';
import { isAllZero } from '../bytes.ts';
import { leadingZeros } from './chunker.ts';
import type { WriteContext } from './context.ts';

const CHUNKS_AT_ONCE = 16;

/** A chunk that is yet to be stored. Without bytes it is a hole. */
export interface Cut {
  offset: number;
  end: number;
  bytes?: Uint8Array;
  hash?: Uint8Array | Promise<Uint8Array | undefined>;
  /** Once it is stored. */
  ref?: Ref;
}

/** Bytes of a file from a boundary on. */
export interface Run {
  offset: number;
  end: number;
  /** At least a block's worth from this offset, or all up to the end. */
  from(offset: number): Uint8Array;
}

/** Divides one file's runs of bytes into chunks and holes: in format 1 on a grid, and in format 2 by content. */
export class Cutter {
  /** Whether the last whole cell of the grid was found stored. */
  #isOnGrid = false;

  /** With `mayGrow` it leaves the last bytes, whose boundaries depend on what follows. */
  async cut(context: WriteContext, run: Run, mayGrow: boolean): Promise<Cut[]> {
    const { platform } = context.trees.blocks;
    const cuts: Cut[] = [];
    for (let offset = run.offset; run.end - offset >= (mayGrow ? BLOCK_BYTES : 1); ) {
      const bytes = run.from(offset).subarray(0, Math.min(BLOCK_BYTES, run.end - offset));
      let cut = context.format() === 1 ? cell(offset, bytes) : byContent(context, offset, bytes);
      if (offset % BLOCK_BYTES === 0 && cut.end < offset + bytes.length)
        cut = (await this.#storedCell(context, offset, bytes)) ?? cut;
      // The later chunks are hashed on other threads while the earlier ones are sealed.
      if (cut.bytes && cuts.length > 0)
        cut.hash ??= Promise.resolve(platform.sha256(cut.bytes, true)).catch(ignore);
      cuts.push(cut);
      offset = cut.end;
    }
    return cuts;
  }

  /** What format 1 has stored is not stored again: its cells are used for as long as they match. */
  async #storedCell(context: WriteContext, offset: number, bytes: Uint8Array): Promise<Cut | undefined> {
    const hash = await context.trees.blocks.platform.sha256(bytes);
    const isStored = await context.hasChunk(hash);
    if (bytes.length === BLOCK_BYTES) this.#isOnGrid = isStored;
    return isStored || this.#isOnGrid ? { offset, end: offset + bytes.length, bytes, hash } : undefined;
  }
}

/** Stores chunks side by side, and starts on them in their order, whichever hash is ready first. */
export function storeCuts(context: WriteContext, cuts: Cut[]): Promise<void> {
  const inOrder = new Mutex();
  return inParallel(cuts, CHUNKS_AT_ONCE, async (cut) => {
    const { bytes } = cut;
    if (!bytes) return;
    const hash = await inOrder.run(
      async () => (await cut.hash) ?? context.trees.blocks.platform.sha256(bytes),
    );
    cut.ref = await context.storeChunk(bytes, hash);
  });
}

function cell(offset: number, bytes: Uint8Array): Cut {
  return { offset, end: offset + bytes.length, bytes: isAllZero(bytes) ? undefined : bytes };
}

function byContent(context: WriteContext, offset: number, bytes: Uint8Array): Cut {
  const zeros = leadingZeros(bytes.subarray(0, BLOCK_BYTES - (offset % BLOCK_BYTES)));
  if (zeros > 0) return { offset, end: offset + zeros };
  const length = context.chunker().lengthIn(bytes);
  return { offset, end: offset + length, bytes: bytes.subarray(0, length) };
}
