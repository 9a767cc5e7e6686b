import type { BTrees } from '../blocks/btree.ts';
import { diffTrees } from '../blocks/btree-diff.ts';
import { groupBy } from '../collections.ts';
import { type Dot, dotKey, laterDot, sameDot, survivors, type Witness } from '../dot.ts';
import { Unmapped } from '../segments/segment-reader.ts';
import { fitted } from './conflicts.ts';
import { emptied, versionsIn, withChildren } from './directory.ts';
import { type Entry, isDirectory, versionsCodec } from './entry.ts';
import { Table } from './table.ts';
import { type Tree, WorkingTree } from './working-tree.ts';

/** Side `b` may be so old that blocks which it shares with a past state have been collected. */
interface Merge {
  trees: BTrees;
  a: Witness;
  b: Witness;
}

/** Below a folder that was placed at `floor`, nothing counts as added earlier. */
type Floor = Dot | undefined;

const addedAt = (entry: Entry, floor: Floor): Dot => laterDot(laterDot(entry.dot, entry.placed), floor);

async function mergeVersions(merge: Merge, a: Entry[], b: Entry[], floor: Floor): Promise<Entry[]> {
  const keyOf = (entry: Entry) =>
    (isDirectory(entry) ? '' : dotKey(entry.dot)) + dotKey(addedAt(entry, floor));
  const kept = await survivors(
    [
      { items: a, seen: merge.a },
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
  const { tree, size, totals, placed } = await mergeFolders(merge, base, theirs ?? emptied(base), floor);
  return kept.map((entry) =>
    isDirectory(entry) ? { ...entry, dot: addedAt(entry, floor), tree, size, totals, placed } : entry,
  );
}

async function mergeFolders(merge: Merge, a: Entry, b: Entry, floor: Floor): Promise<Entry> {
  const [floorA, floorB] = [laterDot(a.placed, floor), laterDot(b.placed, floor)];
  const children = new Map<string, Entry[]>();
  const versions = (key: string, value: Uint8Array | undefined) => (value ? versionsIn({ key, value }) : []);
  const differences = (roots: { a?: Entry; b?: Entry }) =>
    diffTrees(merge.trees, { a: roots.a?.tree, b: roots.b?.tree, bMayBeStale: true });

  if (sameDot(floorA, floorB)) {
    for await (const { key, a: ours, b: theirs } of differences({ a, b })) {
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

/** Merges the link tables, and counts each file's names again. */
async function mergeLinks(merge: Merge, root: Entry[], a: Tree, b: Tree): Promise<Tree['links']> {
  if (!a.links && !b.links) return undefined;
  const [merged, ...sides] = [a, a, b].map((tree) => new Table(merge.trees, versionsCodec, tree.links));
  await merged.merge(b.links, merge.a, merge.b);
  const names = groupBy(await new WorkingTree(merge.trees, { root }).root.linkNames(), ({ link }) => link.id);
  const files = await merged.withPrefix('');
  for (const id of files.keys()) if (!names.has(id)) merged.set(id, []);
  for (const [id, { length: count }] of names) {
    let versions = files.get(id) ?? [];
    if (versions.length === 1 && versions[0].names === count) continue;
    // One side removed the file's last name while the other gave it a new one.
    for (const side of sides) {
      if (versions.length > 0) break;
      versions = await side
        .get(id)
        .catch((error) => (error instanceof Unmapped ? [] : Promise.reject(error)));
    }
    merged.set(
      id,
      fitted(versions).map((version) => ({ ...version, names: count })),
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
