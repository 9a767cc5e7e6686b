import type { Stat } from '../api/files.ts';
import type { Difference } from '../api/volume.ts';
import { type BTrees, sameRoot } from '../blocks/btree.ts';
import { diffTrees } from '../blocks/btree-diff.ts';
import { toHex } from '../bytes.ts';
import { ignoring } from '../errors.ts';
import { statOf } from '../files/attributes.ts';
import { haveSameBytes } from '../files/comparison.ts';
import { pathOf } from '../paths.ts';
import type { Shown } from '../tree/conflicts.ts';
import { totalsOf } from '../tree/directory.ts';
import { type Entry, isDirectory, sameContent } from '../tree/entry.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';

/** A folder's time follows its contents, which are reported by themselves. */
function attributesOf(entry: Entry): string {
  const xattrs = entry.xattrs?.map(({ name, value }) => [name, toHex(value)]).sort();
  return JSON.stringify([entry.mode, entry.uid, entry.gid, isDirectory(entry) || entry.mtime, xattrs]);
}

/** Equal bytes may have been stored twice, under different keys, or cut into different chunks. */
export async function sameBytes(trees: BTrees, a: Entry, b: Entry): Promise<boolean> {
  if (sameContent(a, b)) return true;
  if (a.kind !== 'file' || a.size === 0 || a.size !== b.size) return false;
  return (await haveSameBytes(trees, a, b).catch(ignoring('damaged'))) ?? false;
}

/** Names one version of a file, whatever its path. A folder has only one. */
export const versionOf = ({
  kind,
  id,
  ctime,
  mtime,
  size,
}: Pick<Stat | Entry, 'kind' | 'id' | 'ctime' | 'mtime' | 'size'>) =>
  kind === 'directory' ? id : `${id} ${ctime} ${mtime} ${size}`;

/**
 * What differs at and below a path between two trees. Folders that they share are not read. With `exact`, another
 * version counts as `changed` even if it is alike.
 */
export async function* differences(
  trees: BTrees,
  from: Tree,
  to: Tree,
  start: string[],
  exact?: 'exact',
): AsyncGenerator<Difference> {
  const sides = [new WorkingTree(trees, from), new WorkingTree(trees, to)];
  const linksDiffer = !sameRoot(from.links, to.links);
  const stat = (shown: Shown | undefined) => shown && statOf(shown.entry, !!shown.link);

  async function* compare(
    names: string[],
    a: Shown | undefined,
    b: Shown | undefined,
  ): AsyncGenerator<Difference> {
    if (a && b && a.entry.kind !== b.entry.kind) {
      yield* compare(names, a, undefined);
      yield* compare(names, undefined, b);
      return;
    }
    const report = (change: Difference['change']) => ({
      path: pathOf(names),
      change,
      before: stat(a),
      after: stat(b),
    });
    if (!a || !b) yield report(a ? 'removed' : 'added');
    else if (exact && versionOf(a.entry) !== versionOf(b.entry)) yield report('changed');
    else if (!isDirectory(a.entry) && !(await sameBytes(trees, a.entry, b.entry))) yield report('changed');
    else if (attributesOf(a.entry) !== attributesOf(b.entry)) yield report('attributes');
    if ([a, b].some((shown) => shown && isDirectory(shown.entry)))
      yield* compareChildren(names, a?.entry, b?.entry);
  }

  async function* compareChildren(names: string[], a: Entry | undefined, b: Entry | undefined) {
    const folders = await Promise.all([a, b].map((entry, i) => entry && sides[i].folder(names)));
    const candidates = new Set<string>();
    for await (const { key } of diffTrees(trees, { a: a?.tree, b: b?.tree })) candidates.add(key);
    if (linksDiffer && folders[0] && totalsOf(folders[0].entry).links > 0) {
      for await (const [name] of folders[0].children()) candidates.add(name);
    }
    for (const name of [...candidates].sort()) {
      const [before, after] = await Promise.all(
        folders.map(async (folder, i) =>
          folder ? sides[i].show(folder, name, await folder.versions(name)) : [],
        ),
      );
      for (const shown of new Set([...before, ...after].map((copy) => copy.name))) {
        const pick = (copies: Shown[]) => copies.find((copy) => copy.name === shown);
        yield* compare([...names, shown], pick(before), pick(after));
      }
    }
  }

  const [a, b] = await Promise.all(sides.map((side) => side.find(start)));
  if (a || b) yield* compare(start, a, b);
}
