import type { BTrees } from '../blocks/btree.ts';
import { BLOCK_BYTES, type Ref } from '../blocks/ref.ts';
import { equalBytes, isAllZero } from '../bytes.ts';
import { hasCode } from '../errors.ts';
import type { Entry, FileData } from '../tree/entry.ts';
import { chunksIn } from './chunks.ts';

// What can be told of a file's data without downloading it.

/** Whether every block of a file is in a listed image, or in one that redundancy can rebuild. */
export async function isIntact(trees: BTrees, entry: Entry): Promise<boolean> {
  const { reader } = trees.blocks;
  try {
    if (entry.thumbnail && !(await reader.isAvailable(entry.thumbnail))) return false;
    for await (const { ref } of entry.tree ? chunksIn(trees, entry) : (entry.chunks ?? []))
      if (!(await reader.isAvailable(ref))) return false;
    return true;
  } catch (error) {
    if (hasCode(error, 'damaged')) return false;
    throw error;
  }
}

/** Whether `read` gives a file's bytes, going by hashes. Only a block that has been written over is downloaded. */
export async function hasContent(
  trees: BTrees,
  data: FileData,
  read: (position: number, length: number) => Promise<Uint8Array>,
  skipHole = (position: number) => position,
): Promise<boolean> {
  let position = 0;
  const isHoleUpTo = async (end: number) => {
    for (position = skipHole(position); position < end; position = skipHole(position + BLOCK_BYTES)) {
      const length = Math.min(BLOCK_BYTES, end - position);
      const bytes = await read(position, length);
      if (bytes.length < length || !isAllZero(bytes)) return false;
    }
    return true;
  };
  const holds = async (ref: Ref, bytes: Uint8Array) =>
    ref.part
      ? equalBytes(bytes, await trees.blocks.readShown(ref))
      : equalBytes(await trees.blocks.platform.sha256(bytes), ref.hash);
  if (data.inline) {
    position = data.inline.length;
    if (!equalBytes(await read(0, position), data.inline)) return false;
  }
  for await (const { offset, end, ref } of chunksIn(trees, data)) {
    if (!(await isHoleUpTo(offset))) return false;
    if (!(await holds(ref, await read(offset, end - offset)))) return false;
    position = end;
  }
  return isHoleUpTo(data.size);
}
