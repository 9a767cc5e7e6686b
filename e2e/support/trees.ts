import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from './data.ts';

/**
 * Every path below `root` with what it is, for `toEqual`: `folder`, `-> TARGET` or a file's SHA-256.
 * With `attributes`, its mode and its modification time in milliseconds follow.
 */
export function describeTree(root: string, options: { attributes?: boolean } = {}): Record<string, string> {
  const tree: Record<string, string> = Object.create(null);
  const visit = (folder: string) => {
    for (const name of readdirSync(join(root, folder)).sort()) {
      const relative = join(folder, name);
      const path = join(root, relative);
      const stat = lstatSync(path);
      if (stat.isSymbolicLink()) tree[relative] = `-> ${readlinkSync(path)}`;
      else if (stat.isFile()) tree[relative] = sha256(readFileSync(path));
      else tree[relative] = stat.isDirectory() ? 'folder' : 'special';
      if (options.attributes)
        tree[relative] += ` ${(stat.mode & 0o7777).toString(8)} ${Math.round(stat.mtimeMs)}`;
      if (stat.isDirectory()) visit(relative);
    }
  };
  visit('');
  return { ...tree };
}

/** The paths of a folder store's files, below it. */
export function namesIn(store: string): string[] {
  return readdirSync(store)
    .flatMap((name) =>
      name === 'ffs-index' ? readdirSync(join(store, name)).map((file) => join(name, file)) : name,
    )
    .sort();
}

/** The PNG files of a folder store, largest first. */
export function imagesIn(store: string): { name: string; path: string; size: number }[] {
  return namesIn(store)
    .filter((name) => name.endsWith('.png'))
    .map((name) => ({ name, path: join(store, name), size: lstatSync(join(store, name)).size }))
    .sort((a, b) => b.size - a.size);
}

export function storedBytes(store: string): number {
  return imagesIn(store).reduce((sum, { size }) => sum + size, 0);
}
