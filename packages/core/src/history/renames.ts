import type { BTrees } from '../blocks/btree.ts';
import { splitPath } from '../paths.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { differences } from './differences.ts';

/** Where the tree before had what is at `names` in the tree after. The same path, unless it was moved. */
async function earlierName(trees: BTrees, before: Tree, after: Tree, names: string[]): Promise<string[]> {
  const [old, current] = await Promise.all(
    [before, after].map((tree) => new WorkingTree(trees, tree).find(names)),
  );
  if (!current || old?.entry.id === current.entry.id) return names;
  for await (const { path, change, before: stat } of differences(trees, before, after, [])) {
    if (change === 'removed' && stat?.id === current.entry.id) return splitPath(path);
  }
  return names;
}

/** The path of one file or folder in each of these trees, which come newest first. */
export async function namesThrough(trees: BTrees, states: Tree[], latest: string[]): Promise<string[][]> {
  const trail = [latest];
  for (let i = 1; i < states.length; i++)
    trail.push(await earlierName(trees, states[i], states[i - 1], trail[i - 1]));
  return trail;
}
