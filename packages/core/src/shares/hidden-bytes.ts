import type { Ref } from '../blocks/ref.ts';
import { MIB } from '../bytes.ts';
import { ignoring } from '../errors.ts';
import { chunksIn, withChunks } from '../files/chunks.ts';
import type { WriteContext } from '../files/context.ts';
import { distinctVersions } from '../tree/conflicts.ts';
import { type Entry, isDirectory } from '../tree/entry.ts';
import type { Folder } from '../tree/folder.ts';

// A block's key opens all of it, also the bytes that have been written over. So a share gets copies of what
// such blocks still show.

/** A share that follows is made again at each change, and its own image carries the copies that are new. */
const MOST_COPIED_FOR_FOLLOWING = 32 * MIB;

async function withWholeBlocks(context: WriteContext, file: Entry): Promise<Entry> {
  const { trees } = context;
  const copies = new Map<number, Ref>();
  for await (const { offset, ref } of chunksIn(trees, file)) {
    if (!ref.part) continue;
    await context.drain();
    copies.set(offset, await context.storeChunk(await trees.blocks.readShown(ref)));
  }
  return { ...file, ...(await withChunks(trees, file, copies)) };
}

/** Changes the files at and below a folder so that their blocks hold nothing but what they show. */
export async function dropHiddenBytes(context: WriteContext, top: Folder, follows: boolean): Promise<void> {
  let room = MOST_COPIED_FOR_FOLLOWING;
  const copyOf = async (entry: Entry) => {
    if (isDirectory(entry) || !entry.partBytes) return entry;
    if (!follows) return withWholeBlocks(context, entry);
    if (entry.partBytes > room) return entry;
    room -= entry.partBytes;
    return (await withWholeBlocks(context, entry).catch(ignoring('damaged'))) ?? entry;
  };
  const visit = async (folder: Folder) => {
    if (!folder.isChanged && !folder.entry.partBytes) return;
    for await (const [name, versions] of folder.children()) {
      const subfolder = versions.some(isDirectory) ? await folder.subfolder(name) : undefined;
      if (versions.some((entry) => entry.partBytes && !isDirectory(entry))) {
        const copies: Entry[] = [];
        for (const version of distinctVersions(versions)) copies.push(await copyOf(version));
        folder.set(name, copies, subfolder);
      }
      if (subfolder) await visit(subfolder);
    }
  };
  await visit(top);
}
