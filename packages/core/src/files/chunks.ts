import { type BTrees, type Changes, childOf } from '../blocks/btree.ts';
import { BLOCK_BYTES, type Ref, refCodec } from '../blocks/ref.ts';
import { encode } from '../encoding/codec.ts';
import { damage } from '../errors.ts';
import type { Chunk, FileData } from '../tree/entry.ts';

/** An entry lists the chunks that start before this offset itself, so a file's head needs no tree. */
const LISTED_BYTES = 4 * BLOCK_BYTES;
const KEY = /^[0-9a-f]{13}$/;

const keyOf = (offset: number) => offset.toString(16).padStart(13, '0');

/** Those of the chunks in a range that the entry lists itself. */
export function listedChunksIn(data: FileData, start: number, end: number): Chunk[] {
  return data.chunks?.filter(({ offset, ref }) => offset < end && offset + ref.size > start) ?? [];
}

/** The chunks that overlap a range of a file, in order. */
export async function* chunksIn(
  trees: BTrees,
  data: FileData,
  start = 0,
  end = Infinity,
): AsyncGenerator<Chunk> {
  for (const chunk of listedChunksIn(data, start, end)) yield chunk;
  if (!data.tree || end <= LISTED_BYTES) return;
  for await (const items of trees.scan(data.tree, keyOf(start))) {
    for (const item of items) {
      if (!KEY.test(item.key)) throw damage('A stored file has an invalid offset.');
      const offset = Number.parseInt(item.key, 16);
      if (offset >= end) return;
      const ref = childOf(item);
      if (offset + ref.size > start) yield { offset, ref };
      if (offset + ref.size >= end) return;
    }
  }
}

/** The chunk list with these offsets set; undefined makes a hole. */
export async function withChunks(
  trees: BTrees,
  data: Pick<FileData, 'chunks' | 'tree'>,
  changed: Map<number, Ref | undefined>,
): Promise<Pick<FileData, 'chunks' | 'tree'>> {
  const chunks = (data.chunks ?? []).filter(({ offset }) => !changed.has(offset));
  const changes: Changes = new Map();
  for (const [offset, ref] of changed) {
    if (offset >= LISTED_BYTES) changes.set(keyOf(offset), ref && encode(refCodec, ref));
    else if (ref) chunks.push({ offset, ref });
  }
  chunks.sort((a, b) => a.offset - b.offset);
  return { chunks: chunks.length > 0 ? chunks : undefined, tree: await trees.apply(data.tree, changes) };
}

/** Reads the nodes that a change from `start` to `end` will rewrite, so that damage fails that change alone. */
export async function requireListed(
  trees: BTrees,
  data: FileData,
  start: number,
  end: number,
): Promise<void> {
  if (!data.tree || end <= LISTED_BYTES) return;
  for await (const items of trees.scan(data.tree, keyOf(start)))
    if (items[items.length - 1].key >= keyOf(end - 1)) return;
}
