// Conflict names, and the exception that git needs: it takes every file below `refs` for a branch, whose name has no spaces.

import { conflictNameFor, conflictStem } from '@ffs/core';
import { changeTimeOf } from '../transfer/stored-copy.ts';
import { childPath, lastName, parentOf, type Version } from './trees.ts';

/** The folder at the top of a synced one that tells it from an empty mount point. */
export const MARKER = '.ffs-sync';

/** A bare repository may have any name, or be the synced folder itself. */
const IN_GIT = /\.git\/|(^|\/)refs\/(heads|tags|remotes)\//;
/** A folder such as `site.git` may also be a working tree, with a `yarn.lock`. */
const GIT_LOCK =
  /(^|\/)(\.git|refs|objects)\/|\/(gc\.pid|([A-Z_]*HEAD|index|config|packed-refs|shallow|gc\.(pid|log))\.lock)$/;
const GIT_OBJECT = /\.git\/(.*\/)?objects\/([0-9a-f]{2}|pack)\/[^/]*$/;
const GIT_NOTE = /-conflict-(.*-)?[0-9a-f]{8}\b/;
const NOTE = / \((conflict [^()]*[0-9a-f]{8})\)/g;

function asGitName(name: string): string {
  return name.replace(NOTE, (_, note: string) => `-${note.replace(/[^\p{L}\p{N}]+/gu, '-')}`);
}

/** Where a version goes that has lost its name to another. */
export function conflictPath(path: string, version: Version, device: string | undefined): string {
  const ctime = changeTimeOf(version);
  const name = conflictNameFor(lastName(path), `${version.id} ${ctime}`, { device, ctime });
  return childPath(parentOf(path), IN_GIT.test(path) ? asGitName(name) : name);
}

export function isConflictCopy(folder: string, name: string): boolean {
  if (!name.includes('conflict')) return false;
  return conflictStem(name) !== undefined || (IN_GIT.test(`${folder}/`) && GIT_NOTE.test(name));
}

/** The name that a conflict copy has lost, unless that was too long to take the note. */
export function originalName(copy: string): string {
  return copy.replace(conflictStem(copy) === undefined ? GIT_NOTE : NOTE, '');
}

/** Whether the volume shows a conflict copy here that git would stumble over. */
export function wouldUpsetGit(folder: string, name: string): boolean {
  return conflictStem(name) !== undefined && IN_GIT.test(`${folder}/`);
}

/** Where such a copy belongs. An object is named by its contents, so its copy is not needed. */
export function pathForGit(path: string): string | undefined {
  return GIT_OBJECT.test(path) ? undefined : childPath(parentOf(path), asGitName(lastName(path)));
}

/** It says that git is at work on this machine, and would stop it on another. */
export function isGitLock(folder: string, name: string): boolean {
  if (!name.endsWith('.lock') && name !== 'gc.pid') return false;
  return IN_GIT.test(`${folder}/`) && GIT_LOCK.test(`${folder}/${name}`);
}
