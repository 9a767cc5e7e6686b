import type { BTrees, Changes, Item } from '../blocks/btree.ts';
import { decode, encode } from '../encoding/codec.ts';
import { damage } from '../errors.ts';
import { isValidName, MAX_NAME_BYTES } from '../paths.ts';
import { conflictStem, distinctVersions, fitted } from './conflicts.ts';
import { type Entry, isDirectory, type Totals, versionsCodec } from './entry.ts';

const NOTHING: Totals = { files: 0, directories: 0, conflicts: 0, links: 0 };

export function totalsOf(entry: Entry): Totals {
  return entry.totals ?? NOTHING;
}

export function emptied(directory: Entry): Entry {
  return { ...directory, tree: undefined, size: 0, totals: undefined };
}

export function versionsIn({ key, value }: Item): Entry[] {
  if (!isValidName(key) || key.length > MAX_NAME_BYTES)
    throw damage('A stored folder holds an invalid name.');
  return decode(versionsCodec, value);
}

/** The folder with these names set to these versions. A name with no version is removed. */
export async function withChildren(trees: BTrees, directory: Entry, children: Map<string, Entry[]>) {
  const totals = { ...totalsOf(directory) };
  let { size } = directory;
  const count = (name: string, versions: Entry[], sign: 1 | -1) => {
    if (versions.length === 0) return;
    const distinct = distinctVersions(versions);
    totals.conflicts += sign * (distinct.length - 1 + +(conflictStem(name) !== undefined));
    for (const entry of distinct) {
      const below = totalsOf(entry);
      size += sign * entry.size;
      totals.files += sign * (below.files + +!isDirectory(entry));
      totals.directories += sign * (below.directories + +isDirectory(entry));
      totals.conflicts += sign * below.conflicts;
      totals.links += sign * (below.links + +(entry.kind === 'link'));
    }
  };
  const changes: Changes = new Map();
  for (const [name, versions] of children) {
    count(name, versions, 1);
    changes.set(name, versions.length > 0 ? encode(versionsCodec, fitted(versions)) : undefined);
  }
  const tree = await trees.apply(directory.tree, changes, (old) => count(old.key, versionsIn(old), -1));
  // Sparse files can add up to more than a number holds exactly.
  return { ...directory, tree, totals, size: Math.min(Math.max(size, 0), Number.MAX_SAFE_INTEGER) };
}
