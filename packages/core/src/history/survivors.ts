import { isDirectory } from '../tree/entry.ts';
import type { WorkingTree } from '../tree/working-tree.ts';

async function* childrenOf(tree: WorkingTree, names: string[]) {
  const folder = await tree.folder(names);
  for await (const [name, versions] of folder.children()) yield* await tree.show(folder, name, versions);
}

/** The ids of every file and folder in a tree. */
export async function idsIn(tree: WorkingTree): Promise<Set<string>> {
  const ids = new Set<string>();
  const folders: string[][] = [[]];
  for (const names of folders) {
    for await (const { name, entry } of childrenOf(tree, names)) {
      ids.add(entry.id);
      if (isDirectory(entry)) folders.push([...names, name]);
    }
  }
  return ids;
}

/** The paths to remove so that all at `names` goes, except the survivors and the folders that lead to them. */
export async function allBut(
  survivors: Set<string>,
  tree: WorkingTree,
  names: string[],
): Promise<string[][]> {
  const entry = (await tree.find(names))?.entry;
  if (entry && survivors.has(entry.id)) return [];
  if (!entry || !isDirectory(entry) || survivors.size === 0) return [names];
  const parts: string[][] = [];
  let isWhole = true;
  for await (const { name } of childrenOf(tree, names)) {
    const child = [...names, name];
    const found = await allBut(survivors, tree, child);
    isWhole &&= found[0] === child;
    for (const path of found) parts.push(path);
  }
  return isWhole ? [names] : parts;
}
