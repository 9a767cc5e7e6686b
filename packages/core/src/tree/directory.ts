import type { BTrees, Changes, Item } from '../blocks/btree.ts';
import { decode, encode } from '../encoding/codec.ts';
import { damage } from '../errors.ts';
import { isValidName, MAX_NAME_BYTES } from '../paths.ts';
import { distinctVersions, fitted, isConflictCopy } from './conflicts.ts';
import { type Entry, isDirectory, mediaOf, type Totals, versionsCodec } from './entry.ts';
import { monthOf } from './media.ts';
import { timelineAfter } from './timeline.ts';

const NOTHING: Totals = { files: 0, directories: 0, conflicts: 0, links: 0 };

export function totalsOf(entry: Entry): Totals {
  return entry.totals ?? NOTHING;
}

/** Undefined for a folder that format 1 has filled. */
export function subfoldersOf(entry: Entry): number | undefined {
  const { directories } = totalsOf(entry);
  return entry.subfolders ?? (directories <= 1 ? directories : undefined);
}

/** The fields of a folder that follow from what it holds. */
export function contentsOf({
  tree,
  size,
  partBytes,
  totals,
  subfolders,
  months,
  timeline,
}: Partial<Entry> & { size: number }) {
  return { tree, size, partBytes, totals, subfolders, months, timeline };
}

export function emptied(directory: Entry): Entry {
  return { ...directory, ...contentsOf({ size: 0 }) };
}

export function versionsIn({ key, value }: Item): Entry[] {
  if (!isValidName(key) || key.length > MAX_NAME_BYTES)
    throw damage('A stored folder holds an invalid name.');
  return decode(versionsCodec, value);
}

/** The folder with these names set to these versions. A name with no version is removed. */
export async function withChildren(trees: BTrees, directory: Entry, children: Map<string, Entry[]>) {
  const totals = { ...totalsOf(directory) };
  let { size, partBytes = 0 } = directory;
  let addedFolders = 0;
  const counts = new Map(directory.months?.map(({ month, count }) => [month, count]));
  const countMonth = (month: number, count: number) => counts.set(month, (counts.get(month) ?? 0) + count);
  const count = (name: string, versions: Entry[], sign: 1 | -1) => {
    if (versions.length === 0) return;
    const distinct = distinctVersions(versions);
    totals.conflicts += sign * (distinct.length - 1 + +isConflictCopy(name, distinct[0]));
    if (distinct.some(isDirectory)) addedFolders += sign;
    for (const entry of distinct) {
      const below = totalsOf(entry);
      size += sign * entry.size;
      partBytes += sign * (entry.partBytes ?? 0);
      totals.files += sign * (below.files + +!isDirectory(entry));
      totals.directories += sign * (below.directories + +isDirectory(entry));
      totals.conflicts += sign * below.conflicts;
      totals.links += sign * (below.links + +(entry.kind === 'link'));
      const media = mediaOf(entry);
      if (media) countMonth(monthOf(media), sign);
      for (const { month, count } of entry.months ?? []) countMonth(month, sign * count);
    }
  };
  const changes: Changes = new Map();
  for (const [name, versions] of children) {
    count(name, versions, 1);
    changes.set(name, versions.length > 0 ? encode(versionsCodec, fitted(versions)) : undefined);
  }
  const tree = await trees.apply(directory.tree, changes, (old) => count(old.key, versionsIn(old), -1));
  // Sparse files can add up to more than a number holds exactly.
  size = Math.min(Math.max(size, 0), Number.MAX_SAFE_INTEGER);
  const months = [...counts]
    .flatMap(([month, count]) => (count > 0 ? [{ month, count }] : []))
    .sort((a, b) => a.month - b.month);
  const folder: Entry = { ...directory, tree, totals, size, months: months.length > 0 ? months : undefined };
  folder.partBytes = partBytes > 0 ? partBytes : undefined;
  const subfolders =
    totals.directories > 1 && trees.blocks.format === 2 ? subfoldersOf(directory) : undefined;
  folder.subfolders = subfolders === undefined ? undefined : Math.max(0, subfolders + addedFolders);
  folder.timeline = await timelineAfter(trees, directory, folder);
  return folder;
}
