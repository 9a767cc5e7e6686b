// Changes to local names that cannot destroy what another program writes at the same moment.

import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { FfsError, joinPath, nameFromBytes } from '@ffs/core';
import { onceReleasedSync } from '@ffs/core/disk';
import { hasErrno } from '@ffs/machine';
import { isFolder, sameVersion, type Version } from '../../sync/trees.ts';
import { keyOf } from '../../transfer/similar-names.ts';
import { exact } from '../files/paths.ts';
import { overtaken } from './run.ts';
import { versionAt } from './scan-local.ts';

/** A rename changes only the ctime. */
export function sameButForName(a: Version | undefined, b: Version): boolean {
  return !!a && sameVersion({ ...a, ctime: b.ctime }, b);
}

function isListed(path: string): boolean {
  const names = fs.readdirSync(exact(dirname(path)), 'buffer');
  return names.some((name) => nameFromBytes(name) === basename(path));
}

/** Whether a scan of `top` would find this path: spelt just so, and not through a link. */
export function hasName(top: string, path: string): boolean {
  const steps = path.split('/').map((_, depth, names) => joinPath(top, names.slice(0, depth + 1).join('/')));
  const isThere = (step: string, depth: number) =>
    depth < steps.length - 1 ? isFolder(versionAt(step)) : !!versionAt(step);
  return steps.every(isThere) && steps.every(isListed);
}

/** Runs `make`, which must refuse a name that is taken, and says why it was. */
export function makeNew(path: string, make: () => void): void {
  try {
    make();
  } catch (error) {
    if (!hasErrno(error, 'EEXIST')) throw error;
    throw taken(path);
  }
}

function taken(path: string): FfsError {
  if (isListed(path) || !versionAt(path)) return overtaken();
  return new FfsError(
    'ENOTSUP',
    'is left out: this disk does not tell it from a name that differs only in case or accents, or is its long form. Rename one of them.',
  );
}

/** A rename that replaces nothing. */
export function renameToNew(from: string, to: string): void {
  const [moving, there] = [versionAt(from), versionAt(to)];
  // A disk that ignores case shows the file itself under its new name. Some network drives give all files one id.
  if (there && (there.id !== moving?.id || keyOf(from) !== keyOf(to) || isListed(to))) throw taken(to);
  let tries = 0;
  onceReleasedSync(() => {
    if (tries++ > 0 && !there && versionAt(to)) throw overtaken();
    fs.renameSync(exact(from), exact(to));
  });
}

/** The same for a file that no other program knows of. A link leaves no moment between the look and the rename. */
export function placeNew(partial: string, path: string): void {
  if (succeedsInLinking(partial, path)) fs.unlinkSync(exact(partial));
  else renameToNew(partial, path);
}

/** Some disks have no hard links, and macOS would link what a symbolic link leads to. */
function succeedsInLinking(existing: string, path: string): boolean {
  try {
    if (process.platform === 'darwin' && versionAt(existing)?.kind === 'symlink') return false;
    fs.linkSync(exact(existing), exact(path));
    return true;
  } catch {
    return false;
  }
}

/**
 * Takes the file `expected` from its name, has `fill` use the name, and then has `discard` dispose of the file. No
 * call checks and replaces at once, so it is first renamed to `aside`, where it stays if it has changed by then.
 * False if it stays.
 */
export function takeName(
  path: string,
  expected: Version,
  aside: string,
  fill: () => void,
  discard: () => void,
): boolean {
  if (isFolder(expected) || !sameVersion(versionAt(path), expected)) throw overtaken();
  renameToNew(path, aside);
  try {
    fill();
  } catch (error) {
    if (!versionAt(path)) renameToNew(aside, path);
    throw error;
  }
  const isUnchanged = sameButForName(versionAt(aside), expected);
  if (isUnchanged) discard();
  return isUnchanged;
}
