import { FfsError } from '@ffs/core';
import { isConflictCopy, isGitLock, MARKER, originalName } from '../../sync/names.ts';
import type { Ignores } from '../../sync/scan-volume.ts';
import { childPath } from '../../sync/trees.ts';
import { liesAt } from '../../transfer/full-paths.ts';
import { isPartialName } from '../../transfer/local-files.ts';
import { excludesOf, resolvePatterns } from '../../transfer/patterns.ts';
import { nodeFiles } from '../files/node-files.ts';
import type { SyncRules } from './options.ts';

/** A chosen path as it is below the folder. It may be given from any of `tops`. */
export function chosenPath(given: string, tops: string[]): string {
  const top = tops.find((path) => path !== '/' && given.length > path.length && liesAt(given, path)) ?? '';
  const names = given
    .slice(top.length)
    .split('/')
    .filter((name) => name !== '' && name !== '.');
  if (names.length > 0 && !names.includes('..')) return names.join('/');
  throw new FfsError('usage', `"${given}" is not a path inside the synced folder.`);
}

export async function ignoresOf({ exclude, only }: SyncRules, folder: { absolute: string; real: string }) {
  const excludes = excludesOf(await resolvePatterns(exclude, { local: { disk: nodeFiles, ...folder } }));
  const chosen = only.map((path) => `${path.normalize()}/`);
  const isChosen = (path: string, isFolder: boolean) =>
    chosen.some((one) => path.startsWith(one) || (isFolder && one.startsWith(path)));
  const isLeftOut: Ignores = (parent, name, isFolder) => {
    const path = childPath(parent, name);
    return (
      (chosen.length > 0 && !isChosen(`${path.normalize()}/`, isFolder)) ||
      excludes(isFolder ? `${path}/` : path)
    );
  };
  const ignores: Ignores = (parent, name, isFolder) => {
    if (name === MARKER || isPartialName(name) || isGitLock(parent, name)) return true;
    if (chosen.length + exclude.length === 0 || !isLeftOut(parent, name, isFolder)) return false;
    // A conflict copy holds an edit of a file, so it is synced if that is.
    if (isFolder || !isConflictCopy(parent, name)) return true;
    return isLeftOut(parent, originalName(name), false);
  };
  return Object.assign(ignores, { flawedPatterns: excludes.flawed });
}
