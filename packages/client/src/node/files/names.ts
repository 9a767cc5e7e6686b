// Giving a file a name, where Windows needs more care than other systems.

import fs from 'node:fs';
import { refusal } from '@ffs/core';
import { onceReleasedSync, onWindows } from '@ffs/core/disk';
import { hasErrno } from '@ffs/machine';
import { exact } from './paths.ts';

const { S_IWUSR } = fs.constants;

/** Replaces what is at `to`. Windows refuses that while it is read-only. */
export function renameOver(from: string, to: string): void {
  const old = onWindows ? fs.lstatSync(exact(to), { throwIfNoEntry: false }) : undefined;
  const isReadOnly = old?.isFile() && !(old.mode & S_IWUSR);
  if (isReadOnly) fs.chmodSync(exact(to), 0o666);
  try {
    onceReleasedSync(() => fs.renameSync(exact(from), exact(to)));
  } catch (error) {
    if (isReadOnly) fs.chmodSync(exact(to), 0o444);
    if (!onWindows || !hasErrno(error, 'EPERM', 'EBUSY')) throw error;
    throw refusal('EBUSY', to, 'is open in another program, or not yours to change. Close it, and try again');
  }
}

/** Makes a link at `partial`, which is to be named `path`. */
export function makeSymlink(target: string, partial: string, path: string): void {
  if (!onWindows) return void fs.symlinkSync(exact(target), exact(partial));
  // Node looks at the target, for which Windows would sign in to that computer.
  if (/^[\\/]{2}|^[\\/]\?\?/.test(target))
    throw refusal('ENOTSUP', path, 'a link to another computer is not made');
  try {
    fs.symlinkSync(exact(target), exact(partial));
    fs.lstatSync(exact(partial));
  } catch (error) {
    if (!hasErrno(error, 'EPERM', 'ENOENT', 'EISDIR', 'ENOTSUP')) throw error;
    throw refusal(
      'ENOTSUP',
      path,
      'Windows makes a symbolic link only on NTFS, in Developer Mode. Turn that on, or exclude it',
    );
  }
}
