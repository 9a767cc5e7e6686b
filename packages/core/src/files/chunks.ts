import { type BTrees, type Changes, childOf } from '../blocks/btree.ts';
import { BLOCK_BYTES, type Ref, refCodec, shownBytesOf } from '../blocks/ref.ts';
import { encode } from '../encoding/codec.ts';
import { damage } from '../errors.ts';
import type { Chunk, FileData } from '../tree/entry.ts';

/** An entry lists the chunks that start before this offset itself, so a file's head needs no tree. */
const LISTED_BYTES = 4 * BLOCK_BYTES;
/** Small writes can leave many more there, and each change would store them all again. */
const MOST_LISTED = 16;
const KEY = /^[0-9a-f]{13}$/;

type ChunkList = Omit<FileData, 'size' | 'inline'>;
type Placed = Chunk & { end: number };

const keyOf = (offset: number) => offset.toString(16).padStart(13, '0');
const placed = (offset: number, ref: Ref): Placed => ({ offset, end: offset + shownBytesOf(ref), ref });

/** Those of the chunks in a range that the entry lists itself. */
export function listedChunksIn(data: FileData, start: number, end: number): Placed[] {
  const chunks = data.chunks?.map(({ offset, ref }) => placed(offset, ref)) ?? [];
  return chunks.filter((chunk) => chunk.offset < end && chunk.end > start);
}

/** The chunks that overlap a range of a file, in order, a leaf of its list at a time. */
async function* leavesIn(
  trees: BTrees,
  data: FileData,
  start: number,
  end: number,
): AsyncGenerator<Placed[]> {
  const listed = listedChunksIn(data, start, end);
  if (listed.length > 0) yield listed;
  if (!data.tree || end <= (data.treeFrom ?? LISTED_BYTES)) return;
  for await (const items of trees.scan(data.tree, keyOf(start))) {
    const chunks: Placed[] = [];
    const isLast = items.some((item) => {
      if (!KEY.test(item.key)) throw damage('A stored file has an invalid offset.');
      const offset = Number.parseInt(item.key, 16);
      if (offset >= end) return true;
      const chunk = placed(offset, childOf(item));
      if (chunk.end > start) chunks.push(chunk);
      return chunk.end >= end;
    });
    yield chunks;
    if (isLast) return;
  }
}

/** The chunks that overlap a range of a file, in order. */
export async function* chunksIn(
  trees: BTrees,
  data: FileData,
  start = 0,
  end = Infinity,
): AsyncGenerator<Placed> {
  for await (const chunks of leavesIn(trees, data, start, end)) for (const chunk of chunks) yield chunk;
}

/** The same at once, for a short range. */
export async function allChunksIn(
  trees: BTrees,
  data: FileData,
  start: number,
  end: number,
): Promise<Placed[]> {
  const all: Placed[] = [];
  for await (const chunks of leavesIn(trees, data, start, end)) all.push(...chunks);
  return all;
}

/** The chunk list with these offsets set; undefined makes a hole. */
export async function withChunks(
  trees: BTrees,
  data: ChunkList,
  changed: Map<number, Ref | undefined>,
  nodeBytes?: number,
): Promise<ChunkList> {
  let { treeFrom = LISTED_BYTES, partBytes = 0 } = data;
  const chunks: Chunk[] = [];
  const changes: Changes = new Map();
  for (const chunk of data.chunks ?? []) {
    if (changed.has(chunk.offset)) partBytes -= chunk.ref.part?.length ?? 0;
    else chunks.push(chunk);
  }
  for (const [offset, ref] of changed) {
    partBytes += ref?.part?.length ?? 0;
    if (offset >= treeFrom) changes.set(keyOf(offset), ref && encode(refCodec, ref));
    else if (ref) chunks.push({ offset, ref });
  }
  chunks.sort((a, b) => a.offset - b.offset);
  treeFrom = chunks[MOST_LISTED]?.offset ?? treeFrom;
  for (const { offset, ref } of chunks.splice(MOST_LISTED)) changes.set(keyOf(offset), encode(refCodec, ref));
  const tree = await trees.apply(
    data.tree,
    changes,
    (old) => {
      partBytes -= childOf(old).part?.length ?? 0;
    },
    { nodeBytes },
  );
  return {
    chunks: chunks.length > 0 ? chunks : undefined,
    tree,
    treeFrom: tree && treeFrom < LISTED_BYTES ? treeFrom : undefined,
    partBytes: partBytes > 0 ? partBytes : undefined,
  };
}

/** Reads the nodes that a change from `start` to `end` may rewrite, so that damage fails that change alone. */
export async function requireListed(
  trees: BTrees,
  data: FileData,
  start: number,
  end: number,
): Promise<void> {
  for await (const items of trees.scan(data.tree, keyOf(start)))
    if (items[items.length - 1].key >= keyOf(end - 1)) return;
}
