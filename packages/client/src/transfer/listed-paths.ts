import { FfsError } from '@ffs/core';
import { isFullPath, liesAt } from './full-paths.ts';

/**
 * For each folder that a listed path leads through: the names that must be in it, and whether the others are taken too.
 * The key is empty, or has a final slash.
 */
export type ListedPaths = Map<string, { names: Set<string>; isWhole: boolean }>;

/** `tops` are the absolute paths of the source. */
export function listedPathsOf(paths: string[], tops: string[]): ListedPaths {
  if (paths.length === 0) throw new FfsError('usage', 'The list of paths is empty.');
  const listed: ListedPaths = new Map();
  const whole = new Set<string>();
  const all = paths.map((path) => ({ names: namesBelow(path, tops), isFolder: /\/\.?$/.test(path) }));
  // The shortest first, so that it is known which folders on the way are taken whole.
  for (const { names, isFolder } of all.sort((a, b) => a.names.length - b.names.length)) {
    let [folder, isWhole] = ['', false];
    for (const name of names) {
      isWhole ||= whole.has(folder);
      const entry = listed.get(folder) ?? { names: new Set<string>(), isWhole };
      entry.names.add(name);
      listed.set(folder, entry);
      folder += `${name}/`;
    }
    whole.add(folder);
    if (isFolder) listed.set(folder, { names: new Set(), isWhole: true });
  }
  return listed;
}

function namesBelow(path: string, tops: string[]): string[] {
  const top = isFullPath(path, tops[0]) ? tops.find((top) => liesAt(path, top)) : '';
  const names = path
    .slice(top?.length)
    .split('/')
    .filter((name) => name !== '' && name !== '.');
  if (top !== undefined && !names.includes('..')) return names;
  throw new FfsError('usage', `${path} is in the list, but not below ${tops[0]}.`, { path });
}
