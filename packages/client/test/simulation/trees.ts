import { type Files, joinPath } from '@ffs/core';

/** Each path with what it holds. No two contents in a story have one size, so a file's size says which it has. */
export type Tree = Map<string, number | 'folder'>;

/** `onUnreadable` is told of a folder that cannot be listed. Without it that is an error. */
export async function treeOf(
  files: Files,
  onUnreadable?: (path: string, error: unknown) => void,
  path = '/',
  tree: Tree = new Map(),
): Promise<Tree> {
  try {
    for await (const { name, kind, size } of files.list(path)) {
      const child = joinPath(path, name);
      if (tree.has(child)) throw new Error(`${child} is listed twice.`);
      tree.set(child, kind === 'directory' ? 'folder' : size);
      if (kind === 'directory') await treeOf(files, onUnreadable, child, tree);
    }
  } catch (error) {
    if (!onUnreadable) throw error;
    onUnreadable(path, error);
  }
  return tree;
}

export const isWithin = (path: string, top: string) =>
  top === '/' || path === top || path.startsWith(`${top}/`);

/** The contents of the files at or below a path. */
export function sizesIn(tree: Tree, top = '/'): number[] {
  return [...tree].flatMap(([path, held]) => (held !== 'folder' && isWithin(path, top) ? [held] : []));
}

export function subtree(tree: Tree, top: string): Tree {
  const below = [...tree].filter(([path]) => path !== top && isWithin(path, top));
  return new Map(below.map(([path, held]) => [top === '/' ? path : path.slice(top.length), held]));
}

export async function bytesOf(files: Files, path: string): Promise<Buffer> {
  const pieces: Uint8Array[] = [];
  for await (const piece of files.read(path)) pieces.push(piece);
  return Buffer.concat(pieces);
}
