import type { BTrees, Root } from '../blocks/btree.ts';
import { diffTrees, type IsCollected } from '../blocks/btree-diff.ts';
import type { Ref } from '../blocks/ref.ts';
import { type Dot, dotKey, laterDot, sameDot, survivors, type Witness } from '../dot.ts';
import { decode } from '../encoding/codec.ts';
import { fitted } from './conflicts.ts';
import { contentsOf, emptied, totalsOf, versionsIn, withChildren } from './directory.ts';
import { type Entry, isDirectory, sameContent, versionsCodec } from './entry.ts';
import { Table } from './table.ts';
import type { Tree } from './working-tree.ts';

interface Merge {
  trees: BTrees;
  a: Witness;
  b: Witness;
  /** Given if side `b` may be so old that blocks which it shares with a past state have been collected. */
  isCollected?: IsCollected;
  /** Whether side `a` has seen a node of `b` stored. If that cannot be read, it has nothing to add to its folder. */
  isKnown?: IsCollected;
}

/** Below a folder that was placed at `floor`, nothing counts as added earlier. */
type Floor = Dot | undefined;

const addedAt = (entry: Entry, floor: Floor): Dot => laterDot(laterDot(entry.dot, entry.placed), floor);

/** A thumbnail or date is added under the same dot. Only that is taken: the other's blocks may be from before a rekey. */
async function withDerived({ isCollected }: Merge, entry: Entry, other: Entry): Promise<Entry> {
  const { thumbnail, media, ctime, origin } = other;
  const isThere = thumbnail && !(await isCollected?.(thumbnail));
  return { ...entry, thumbnail: isThere ? thumbnail : entry.thumbnail, media, ctime, origin };
}

async function mergeVersions(merge: Merge, a: Entry[], b: Entry[], floor: Floor): Promise<Entry[]> {
  const keyOf = (entry: Entry) =>
    (isDirectory(entry) ? '' : dotKey(entry.dot)) + dotKey(addedAt(entry, floor));
  const ourVersions: Entry[] = [];
  for (const entry of a) {
    const annotated = b.find(
      (other) =>
        other.kind === 'file' &&
        other.ctime > entry.ctime &&
        keyOf(other) === keyOf(entry) &&
        sameContent(other, entry),
    );
    ourVersions.push(annotated ? await withDerived(merge, entry, annotated) : entry);
  }
  const kept = await survivors(
    [
      { items: ourVersions, seen: merge.a },
      { items: b, seen: merge.b },
    ],
    keyOf,
    (entry) => addedAt(entry, floor),
  );
  const keptFolders = new Set(kept.filter(isDirectory).map(keyOf));
  if (keptFolders.size === 0) return kept;

  // A folder that the other side has not seen arrive, and has added nothing to, stays as it is, unread.
  const standsAlone = async (own: Entry | undefined, others: Entry[], otherSeen: Witness) => {
    const placed = laterDot(own?.placed, floor);
    return (
      own &&
      placed &&
      !others.some((entry) => keptFolders.has(keyOf(entry))) &&
      !(await otherSeen.has(placed))
    );
  };
  const [ours, theirs] = [a.find(isDirectory), b.find(isDirectory)];
  if ((await standsAlone(ours, b, merge.b)) || (await standsAlone(theirs, a, merge.a))) return kept;

  const base = ours ?? emptied(kept.filter(isDirectory)[0]);
  const merged = await mergeFolders(merge, base, theirs ?? emptied(base), floor);
  return kept.map((entry) =>
    isDirectory(entry)
      ? { ...entry, ...contentsOf(merged), dot: addedAt(entry, floor), placed: merged.placed }
      : entry,
  );
}

async function mergeFolders(merge: Merge, a: Entry, b: Entry, floor: Floor): Promise<Entry> {
  const [floorA, floorB] = [laterDot(a.placed, floor), laterDot(b.placed, floor)];
  const children = new Map<string, Entry[]>();
  const versions = (key: string, value: Uint8Array | undefined) => (value ? versionsIn({ key, value }) : []);
  const differences = (roots: { a?: Entry; b?: Entry }, isCollected = merge.isCollected) =>
    diffTrees(merge.trees, { a: roots.a?.tree, b: roots.b?.tree, isCollected });

  if (sameDot(floorA, floorB)) {
    const addsNothing = async (ref: Ref) =>
      !!((await merge.isKnown?.(ref)) || (await merge.isCollected?.(ref)));
    for await (const { key, a: ours, b: theirs } of differences({ a, b }, addsNothing)) {
      const kept = await mergeVersions(merge, versions(key, ours), versions(key, theirs), floorA);
      if (ours || kept.length > 0) children.set(key, kept);
    }
    return withChildren(merge.trees, a, children);
  }

  // Two different folders met at this path, so each child takes its own side's floor along.
  const lowered = (entries: Entry[], own: Floor) =>
    entries.map((entry) => ({ ...entry, placed: laterDot(entry.placed, own) }));
  const theirs = new Map<string, Entry[]>();
  for await (const { key, b: value } of differences({ b }))
    theirs.set(key, lowered(versions(key, value), floorB));
  for await (const { key, a: value } of differences({ a })) {
    children.set(
      key,
      await mergeVersions(merge, lowered(versions(key, value), floorA), theirs.get(key) ?? [], floor),
    );
    theirs.delete(key);
  }
  for (const [key, entries] of theirs) children.set(key, await mergeVersions(merge, [], entries, floor));
  return withChildren(merge.trees, { ...a, placed: undefined }, children);
}

/** The items of a tree, but for those that have been collected. */
async function* remainsOf({ trees, isCollected }: Merge, root: Root): AsyncGenerator<[string, Entry[]]> {
  for await (const { key, b } of diffTrees(trees, { a: undefined, b: root, isCollected }))
    if (b) yield [key, decode(versionsCodec, b)];
}

/** Counts the names that each hard-linked file has among and below the versions of one name. */
async function countNames(merge: Merge, versions: Entry[], counts: Map<string, number>): Promise<void> {
  for (const id of new Set(versions.filter(({ kind }) => kind === 'link').map(({ id }) => id)))
    counts.set(id, (counts.get(id) ?? 0) + 1);
  const folder = versions.find(isDirectory);
  if (!folder || totalsOf(folder).links === 0) return;
  for await (const [, below] of remainsOf(merge, folder.tree)) await countNames(merge, below, counts);
}

/** Merges the link tables, and counts each file's names again. */
async function mergeLinks(merge: Merge, root: Entry[], a: Tree, b: Tree): Promise<Tree['links']> {
  if (!a.links && !b.links) return undefined;
  const merged = new Table(merge.trees, versionsCodec, a.links);
  await merged.merge(b.links, merge.a, merge.b, merge.isCollected);
  const counts = new Map<string, number>();
  await countNames(merge, root, counts);
  const files = await merged.withPrefix('');
  for (const id of files.keys()) if (!counts.has(id)) merged.set(id, []);
  // One side removed a file's last name while the other gave it a new one.
  const revived = new Set([...counts.keys()].filter((id) => !files.has(id)));
  for (const side of [a, b]) {
    if (revived.size === 0) break;
    for await (const [id, versions] of remainsOf(merge, side.links)) {
      if (revived.delete(id)) merged.set(id, versions);
    }
  }
  for (const [id, names] of counts) {
    const versions = await merged.get(id);
    if (versions.length === 1 && versions[0].names === names) continue;
    merged.set(
      id,
      fitted(versions).map((version) => ({ ...version, names })),
    );
  }
  return merged.write();
}

/** Merges two trees by path. */
export async function mergeTrees(merge: Merge, a: Tree, b: Tree): Promise<Tree> {
  const kept = await mergeVersions(merge, a.root, b.root, undefined);
  const root = kept.length > 0 ? fitted(kept) : a.root;
  return { root, links: await mergeLinks(merge, root, a, b) };
}
