// A state may reach blocks that a collection has freed only if it has gained a pin since. Whoever sees a new pin looks
// for those blocks, stores again the ones that it can still read, and names the files that lack the others.

import { ignore } from '../async.ts';
import { addressOf, movedTo, type Ref } from '../blocks/ref.ts';
import { copyOf } from '../bytes.ts';
import { ignoring } from '../errors.ts';
import { chunksIn, withChunks } from '../files/chunks.ts';
import { type ImageEntry, idOf, type Stream } from '../images/image-entry.ts';
import { splitPath } from '../paths.ts';
import { Repacker } from '../segments/parcel.ts';
import { placesIn } from '../segments/segment-map.ts';
import { Unmapped } from '../segments/segment-reader.ts';
import { restamped } from '../tree/entry.ts';
import { Walker } from '../tree/walker.ts';
import { pinKey } from './merge.ts';
import type { Replica } from './replica.ts';
import { walkRoots } from './walk-roots.ts';

const STREAM_OF_ROLE = { node: 'metadata', data: 'data', thumbnail: 'thumbnails' } as const;

export interface Freed {
  /** The files and folders of the present that use such blocks. */
  paths: string[];
  /** Whether some of those cannot be made whole from here. */
  hasLoss: boolean;
  /** The blocks that are on a shelf, or in an image that is retired and not yet deleted. */
  atHand: Map<string, { ref: Ref; stream: Stream }>;
}

/**
 * Finds the blocks that the state reaches and does not map. With `reach` at `present`, a listing that is only in memory
 * is dropped from there, so that this device shows the loss as every other does.
 */
export async function findFreed(replica: Replica, reach: 'present' | 'history'): Promise<Freed> {
  const { state, reader, trees, outbox } = replica;
  const [paths, atHand] = [new Set<string>(), new Map() as Freed['atHand']];
  const copies = [...outbox.batch.entries];
  let hasLoss = false;
  const add = (path: string, isLost: boolean) => {
    paths.add(path);
    hasLoss ||= isLost;
  };
  const visit = async (ref: Ref, role: keyof typeof STREAM_OF_ROLE, path: string) => {
    if (reader.isPending(ref) || (await reader.places(ref, [copies, replica.state.map])).length > 0) return;
    const isAtHand = reader.isShelved(ref) || (await reader.isAvailable(ref));
    if (isAtHand) atHand.set(addressOf(ref), { ref, stream: STREAM_OF_ROLE[role] });
    else if (role === 'node' && reach === 'present') trees.forget(ref);
    // A node that is gone is reported when it is read, unless it is only a timeline's.
    if (role === 'data' || (role === 'node' && isAtHand)) add(path, !isAtHand);
  };
  const walker = new Walker(trees, {
    block: (...block) => visit(...block).catch(ignoring('damaged')),
    unreadable(error, path) {
      if (error instanceof Unmapped || reach === 'history') add(path, true);
    },
    unreadableTimeline: ignore,
  });
  await walker.tree(state);
  const freed = { paths: [...paths], hasLoss, atHand };
  if (reach === 'history') await walkRoots(walker, state);
  return freed;
}

/** In the writer's turn: copies blocks for the next commit, under their old addresses. */
export async function storeAgain(
  { outbox, trees }: Replica,
  { atHand }: Pick<Freed, 'atHand'>,
): Promise<void> {
  const repacker = new Repacker(outbox);
  for (const { ref, stream } of atHand.values()) {
    const sealed = await trees.blocks.readSealed(ref).catch(ignoring('damaged'));
    if (sealed) repacker.add(ref, copyOf(sealed), stream);
    await outbox.drain();
  }
  repacker.finish(1);
}

/** A spare is plaintext, so it becomes a new block and its file a new version. An open file keeps its chunks. */
async function mendFromSpares(replica: Replica, paths: string[]): Promise<void> {
  const { workspace, trees, index, outbox } = replica;
  const spareOf = await outbox.spares.source();
  const mend = async (path: string) => {
    const shown = await workspace.tree.find(splitPath(path));
    if (shown?.entry.kind !== 'file' || workspace.openFiles.at(path, shown)) return;
    const changed = new Map<number, Ref>();
    for await (const { offset, ref } of chunksIn(trees, shown.entry)) {
      const plain = !(await trees.blocks.reader.isStored(ref)) && (await spareOf(ref));
      if (!plain) continue;
      changed.set(offset, movedTo(await index.store(plain, ref.hash), ref));
      await outbox.drain();
    }
    if (changed.size === 0) return;
    const file = restamped(
      { ...shown.entry, ...(await withChunks(trees, shown.entry, changed)) },
      replica.dot,
    );
    const { folder, name } = await workspace.tree.slot(splitPath(path), replica.dot);
    if (shown.link) await workspace.tree.updateLinked(file);
    else folder.set(name, [file]);
  };
  for (const path of paths.filter((one) => one.startsWith('/')))
    await workspace.locked(() => mend(path)).catch(ignoring('damaged'));
}

/**
 * Runs before a commit. The first to store a pin also deletes the images that the merge has retired, and where copies
 * of a store were written apart, those may hold what the other copy freed. True if any blocks were copied.
 */
export async function rescueCollected(replica: Replica): Promise<boolean> {
  const { view, state, commits, outbox } = replica;
  const stored = new Set(view.heads.flatMap((head) => head.state.pins.map(pinKey)));
  if (state.pins.every((pin) => stored.has(pinKey(pin)))) return false;
  // Changes that were never committed build on a commit that need be no head.
  const holders = [...view.heads];
  for (const listed of commits.listed()) {
    const commit = await commits.load(listed).catch(ignoring('damaged', 'image-missing'));
    if (commit && !holders.includes(commit)) holders.push(commit);
  }
  const freed = await replica.withMapsOf(holders, async () => {
    const found = await findFreed(replica, 'history');
    await storeAgain(replica, found);
    return found;
  });
  if (freed.hasLoss) {
    // A collection may take the pin away before anything else looks.
    outbox.lossCount++;
    await mendFromSpares(replica, freed.paths);
  }
  return freed.atHand.size > 0;
}

/**
 * A backup keeps the images that a fold or a repack has replaced, and the commits that map them. This copies from
 * those the blocks in use that no `readable` image of the map holds. True if there are any.
 */
export async function rescueReplaced(replica: Replica, mapped: ImageEntry[], readable: ImageEntry[]) {
  const { state, commits, reader, catalog, trees } = replica;
  const known = new Set(mapped.map(idOf));
  const replaced: ImageEntry[] = [];
  for (const listed of commits.listed()) {
    const commit = await commits.load(listed).catch(ignoring('damaged', 'image-missing'));
    if (!commit) continue;
    const { map } = commit.state;
    for (const entry of (await reader.pages.expand(map).catch(ignoring('damaged'))) ?? map) {
      if (!known.has(idOf(entry)) && entry.ids.some((id) => catalog.has(id))) replaced.push(entry);
      known.add(idOf(entry));
    }
  }
  if (replaced.length === 0) return false;
  const atHand: Freed['atHand'] = new Map();
  const block = (ref: Ref, role: keyof typeof STREAM_OF_ROLE) => {
    if (placesIn(readable, ref).length === 0 && placesIn(replaced, ref).length > 0)
      atHand.set(addressOf(ref), { ref, stream: STREAM_OF_ROLE[role] });
  };
  await replica.withMapsOf([{ state: { ...state, map: replaced }, hot: [] }], async () => {
    await walkRoots(new Walker(trees, { block, unreadable: ignore }), state);
    await storeAgain(replica, { atHand });
  });
  return atHand.size > 0;
}
