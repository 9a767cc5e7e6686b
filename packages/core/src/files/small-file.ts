import type { Blocks } from '../blocks/blocks.ts';
import { copyOf, isAllZero } from '../bytes.ts';
import { dataOf, type FileData } from '../tree/entry.ts';
import { LEAST_CHUNK_BYTES } from './chunker.ts';
import type { WriteContext } from './context.ts';

// Most files are one piece, and are written and read whole. For those, `FileContent` costs more than the bytes do.

export const INLINE_BYTES = 512;

/** Whether a file with these bytes is stored as one chunk. */
export const isOneChunk = (bytes: Uint8Array) => bytes.length <= LEAST_CHUNK_BYTES && !isAllZero(bytes);

/** What `FileContent` would make of a new file, or undefined if that is not one piece. */
export async function storeIfSmall(context: WriteContext, bytes: Uint8Array): Promise<FileData | undefined> {
  if (!isOneChunk(bytes)) return undefined;
  const size = bytes.length;
  if (size <= INLINE_BYTES) return dataOf({ size, inline: copyOf(bytes) });
  return dataOf({ size, chunks: [{ offset: 0, ref: await context.storeChunk(bytes) }] });
}

/** All of a file, or undefined if it is not one piece. */
export function readIfSmall(blocks: Blocks, { size, inline, chunks, tree }: FileData) {
  if (inline) return size > 0 && inline.length === size ? copyOf(inline) : undefined;
  if (tree || chunks?.length !== 1) return undefined;
  const [{ offset, ref }] = chunks;
  return offset === 0 && ref.size === size && !ref.part ? blocks.readShown(ref) : undefined;
}
