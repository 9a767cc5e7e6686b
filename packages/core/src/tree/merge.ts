import { toArray } from '../async.ts';
import type { BTrees, Root } from '../blocks/btree.ts';
import { diffTrees, type IsCollected } from '../blocks/btree-diff.ts';
import type { Ref } from '../blocks/ref.ts';
import { type Dot, dotKey, laterDot, sameDot, survivors, type Witness } from '../dot.ts';
import { decode } from '../encoding/codec.ts';
import { conflictName, conflictStem, fitted, withUnfreedBlocks } from './conflicts.ts';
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
type Listing = Map<string, Entry[]>;

/** What a moved folder is called inside the one that it met, if a part of its listing has been collected. */
const UNREADABLE = 'unreadable';

const versionsOf = (key: string, value: Uint8Array | undefined) => (value ? versionsIn({ key, value }) : []);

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
  const surviving = await survivors(
    [
      { items: ourVersions, seen: merge.a },
      { items: b, seen: merge.b },
    ],
    keyOf,
    (entry) => addedAt(entry, floor),
  );
  const kept = await withUnfreedBlocks(surviving, merge.isCollected);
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

/** For a pass over listings, which must know afterwards whether it has left any out. */
function noteGaps(merge: Merge) {
  const gaps = {
    found: false,
    async isCollected(ref: Ref) {
      gaps.found = !!(await merge.isCollected?.(ref));
      return gaps.found;
    },
  };
  return gaps;
}

/** A side that could not read a moved folder lacks its children without having removed them. */
function mindingUnreadable(merge: Merge, ours: Listing, theirs: Listing): Merge {
  const witness = (seen: Witness, listing: Listing): Witness => {
    const moved = [...listing].flatMap(([name, all]) => (conflictStem(name) === UNREADABLE ? all : []));
    if (moved.length === 0) return seen;
    return { has: async (dot) => !moved.some(({ placed }) => sameDot(placed, dot)) && seen.has(dot) };
  };
  return { ...merge, a: witness(merge.a, ours), b: witness(merge.b, theirs) };
}

async function mergeFolders(merge: Merge, a: Entry, b: Entry, floor: Floor): Promise<Entry> {
  const [floorA, floorB] = [laterDot(a.placed, floor), laterDot(b.placed, floor)];
  if (!sameDot(floorA, floorB)) return joinFolders(merge, a, b, floor);
  const isCollected = async (ref: Ref) =>
    !!((await merge.isKnown?.(ref)) || (await merge.isCollected?.(ref)));
  const [ours, theirs]: Listing[] = [new Map(), new Map()];
  for await (const { key, ...values } of diffTrees(merge.trees, { a: a.tree, b: b.tree, isCollected })) {
    ours.set(key, versionsOf(key, values.a));
    theirs.set(key, versionsOf(key, values.b));
  }
  const within = mindingUnreadable(merge, ours, theirs);
  const children: Listing = new Map();
  for (const [key, own] of ours) {
    const kept = await mergeVersions(within, own, theirs.get(key) ?? [], floorA);
    if (own.length + kept.length > 0) children.set(key, kept);
  }
  return withChildren(merge.trees, a, children);
}

/** Two different folders met at this path, so each child takes its own side's floor along. */
async function joinFolders(merge: Merge, a: Entry, b: Entry, floor: Floor): Promise<Entry> {
  const { trees } = merge;
  const gaps = noteGaps(merge);
  const { isCollected } = gaps;
  const lowered = async (folder: Entry, mayLack?: IsCollected) => {
    const own = laterDot(folder.placed, floor);
    const lower = (entry: Entry) => ({ ...entry, placed: laterDot(entry.placed, own) });
    const listing: Listing = new Map();
    for await (const { key, b } of diffTrees(trees, { a: undefined, b: folder.tree, isCollected: mayLack }))
      listing.set(key, versionsOf(key, b).map(lower));
    return listing;
  };
  const [ours, theirs] = [await lowered(a), await lowered(b, isCollected)];
  const within = mindingUnreadable(merge, ours, theirs);

  // A collected listing is not an empty one. If `a` has seen the folder arrive, it has seen what that held, and its
  // own names there stand. If not, the folder stays as it is, to be reported or stored again.
  const placed = laterDot(b.placed, floor);
  let differing: Set<string> | undefined;
  if (gaps.found && placed && !(await merge.a.has(placed)))
    theirs.set(conflictName(UNREADABLE, { ...b, dot: placed }), [{ ...b, placed }]);
  else if (gaps.found) {
    const differences = await toArray(diffTrees(trees, { a: a.tree, b: b.tree, isCollected }));
    differing = new Set(differences.map(({ key }) => key));
  }

  const children: Listing = new Map();
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    const isInGap = differing && !differing.has(key) && !theirs.has(key);
    const own = ours.get(key) ?? [];
    children.set(key, isInGap ? own : await mergeVersions(within, own, theirs.get(key) ?? [], floor));
  }
  return withChildren(trees, { ...a, placed: undefined }, children);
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
  const gaps = noteGaps(merge);
  await countNames({ ...merge, isCollected: gaps.isCollected }, root, counts);
  const files = await merged.withPrefix('');
  for (const [id, [{ names = 0 }]] of files) {
    // A collected listing may hold any file's other names, and may yet be stored again.
    if (gaps.found) counts.set(id, Math.max(names, counts.get(id) ?? 0));
    else if (!counts.has(id)) merged.set(id, []);
  }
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
      fitted(await withUnfreedBlocks(versions, merge.isCollected)).map((version) => ({ ...version, names })),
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
