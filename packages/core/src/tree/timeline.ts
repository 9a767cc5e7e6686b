// A large folder has a second B-tree, its timeline, which lists by month the pictures and videos in it and in its
// small subfolders, and points at the large ones. So a month is read from a few places however the files are
// spread, each file is in one timeline, and moving a folder rewrites at most a small folder's worth of items.
import { toArray } from '../async.ts';
import type { BTrees, Changes, Item, Root } from '../blocks/btree.ts';
import { diffTrees } from '../blocks/btree-diff.ts';
import { EMPTY, equalBytes } from '../bytes.ts';
import { decode, encode } from '../encoding/codec.ts';
import { ignoring } from '../errors.ts';
import { conflictName, distinctVersions } from './conflicts.ts';
import { type Entry, isDirectory, mediaOf, versionsCodec } from './entry.ts';
import { mediaCodec, monthName, monthOf } from './media.ts';

/** The most files and folders that a small folder has below it. */
const SMALL_FOLDER = 1000;
/** A subfolder with a longer path is pointed at although it is small, so that keys stay short. */
const LONGEST_PATH = 1024;

type Items = Map<string, Uint8Array>;

function isLarge({ totals }: Entry): boolean {
  return totals !== undefined && totals.files + totals.directories > SMALL_FOLDER;
}

/** Adds the items for one name. Gives the tree of a subfolder whose contents are listed too. */
function addItems(
  items: Items,
  folder: string,
  name: string,
  stored: Uint8Array | undefined,
  only?: string,
): Root {
  let below: Root;
  for (const [i, entry] of distinctVersions(stored ? decode(versionsCodec, stored) : []).entries()) {
    const media = mediaOf(entry);
    const path = folder + (i === 0 ? name : conflictName(name, entry));
    if (media) items.set(`${monthName(monthOf(media))}/${path}`, encode(mediaCodec, media));
    const months = isDirectory(entry) ? (entry.months ?? []).map(({ month }) => monthName(month)) : [];
    if (isLarge(entry) || path.length > LONGEST_PATH)
      for (const month of months) items.set(`${month}/${path}/`, EMPTY);
    else if (only ? months.includes(only) : months.length > 0) below = entry.tree;
  }
  return below;
}

/** The items of the names that differ between two trees of one folder. With `only`, other months may be lacking. */
async function differingItems(trees: BTrees, from: Root, to: Root, only?: string) {
  const [before, after]: Items[] = [new Map(), new Map()];
  const visit = async (folder: string, roots: { a: Root; b: Root }) => {
    for await (const { key, a, b } of diffTrees(trees, roots)) {
      const below = { a: addItems(before, folder, key, a, only), b: addItems(after, folder, key, b, only) };
      if (below.a || below.b) await visit(`${folder}${key}/`, below);
    }
  };
  await visit('', { a: from, b: to });
  return { before, after };
}

/** The timeline for a folder that was `old`. Damage must not stop a change, so then there is none until the next. */
export async function timelineAfter(trees: BTrees, old: Entry, folder: Entry): Promise<Root> {
  if (!folder.months || !isLarge(folder)) return undefined;
  const update = async () => {
    const isUpToDate = old.timeline || !old.months;
    const { before, after } = await differingItems(trees, isUpToDate ? old.tree : undefined, folder.tree);
    const changes: Changes = new Map(after);
    for (const [key, value] of before) {
      const now = after.get(key);
      if (!now) changes.set(key, undefined);
      else if (equalBytes(now, value)) changes.delete(key);
    }
    return trees.apply(old.timeline, changes, undefined, { stream: 'timeline' });
  };
  return update().catch(ignoring('damaged'));
}

/** One month's items. A folder with no timeline, or a damaged one, is read itself. */
export async function timelineItems(trees: BTrees, folder: Entry, month: string): Promise<Item[]> {
  const prefix = `${month}/`;
  const stored =
    folder.timeline && (await toArray(trees.withPrefix(folder.timeline, prefix)).catch(ignoring('damaged')));
  if (stored) return stored;
  const { after } = await differingItems(trees, undefined, folder.tree, month);
  return [...after].filter(([key]) => key.startsWith(prefix)).map(([key, value]) => ({ key, value }));
}
