import { FfsError, joinPath } from '@ffs/core';

/** The names to take from each folder that is not taken whole. The key is empty, or has a final slash. */
export type ListedPaths = Map<string, Set<string>>;

/** `tops` are the absolute paths of the source. */
export function listedPathsOf(paths: string[], tops: string[]): ListedPaths {
  if (paths.length === 0) throw new FfsError('usage', 'The list of paths is empty.');
  const listed: ListedPaths = new Map();
  const whole = new Set<string>();
  // The shortest first, since a folder that is taken whole makes all longer paths in it needless.
  for (const names of paths.map((path) => namesBelow(path, tops)).sort((a, b) => a.length - b.length)) {
    let folder = '';
    for (const name of names) {
      if (whole.has(folder)) break;
      listed.set(folder, (listed.get(folder) ?? new Set<string>()).add(name));
      folder += `${name}/`;
    }
    whole.add(folder);
  }
  return listed;
}

/** Whether one of the paths is this folder or lies in it. `folder` is relative, with a final slash. */
export function leadsInto(folder: string, paths: string[], tops: string[]): boolean {
  return paths.some((path) => `${namesBelow(path, tops).join('/')}/`.startsWith(folder));
}

function namesBelow(path: string, tops: string[]): string[] {
  const top = path.startsWith('/') ? tops.find((top) => `${path}/`.startsWith(joinPath(top, ''))) : '';
  const names = path
    .slice(top?.length)
    .split('/')
    .filter((name) => name !== '' && name !== '.');
  if (top !== undefined && !names.includes('..')) return names;
  throw new FfsError('usage', `${path} is in the list, but not below ${tops[0]}.`, { path });
}
