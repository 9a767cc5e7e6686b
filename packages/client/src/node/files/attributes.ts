import fs from 'node:fs';
import { hasErrno } from '@ffs/machine';
import type { LocalAttributes } from '../../transfer/local-files.ts';

/**
 * A time as `fs.utimes` takes it. Node reads a negative number as "now" but takes a string as it is.
 * It cuts to microseconds, so half of one is added to make up for rounding.
 */
function utimeOf(milliseconds: number): string {
  return String((milliseconds + Math.sign(milliseconds) * 0.0005) / 1000);
}

/** Sets owner, mode and times on an open file or folder. */
export function applyAttributes(descriptor: number, { owner, mode, atime, mtime }: LocalAttributes): void {
  if (owner) fs.fchownSync(descriptor, owner.uid, owner.gid);
  try {
    fs.fchmodSync(descriptor, mode);
  } catch (error) {
    // Disks without modes, such as FAT, refuse this. The content matters more.
    if (!hasErrno(error, 'EPERM', 'ENOTSUP', 'ENOSYS')) throw error;
  }
  fs.futimesSync(descriptor, utimeOf(atime), utimeOf(mtime));
}

export function applyLinkAttributes(path: string, { owner, atime, mtime }: LocalAttributes): void {
  if (owner) fs.lchownSync(path, owner.uid, owner.gid);
  fs.lutimesSync(path, utimeOf(atime), utimeOf(mtime));
}
