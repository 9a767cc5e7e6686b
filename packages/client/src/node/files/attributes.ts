import fs from 'node:fs';
import { hasErrno } from '@ffs/machine';
import type { LocalAttributes } from '../../transfer/local-files.ts';

const SET_ID_BITS = 0o6000;

/**
 * A time as `fs.utimes` takes it. Node reads a negative number as "now" but takes a string as it is.
 * It cuts to microseconds, so half of one is added to make up for rounding.
 */
function utimeOf(milliseconds: number): string {
  return String((milliseconds + Math.sign(milliseconds) * 0.0005) / 1000);
}

/** False if the system refuses it. `EINVAL` is a container's answer to an id that it does not map. */
function setOwner(owner: LocalAttributes['owner'], chown: (uid: number, gid: number) => void): boolean {
  try {
    if (owner) chown(owner.uid, owner.gid);
    return true;
  } catch (error) {
    if (!hasErrno(error, 'EPERM', 'EINVAL', 'ENOTSUP', 'ENOSYS')) throw error;
    owner?.onRefused();
    return false;
  }
}

/** Sets owner, mode and times on an open file or folder. */
export function applyAttributes(descriptor: number, { owner, mode, atime, mtime }: LocalAttributes): void {
  const hasOwner = setOwner(owner, (uid, gid) => fs.fchownSync(descriptor, uid, gid));
  try {
    fs.fchmodSync(descriptor, hasOwner ? mode : mode & ~SET_ID_BITS);
  } catch (error) {
    // Disks without modes, such as FAT, refuse this. The content matters more.
    if (!hasErrno(error, 'EPERM', 'ENOTSUP', 'ENOSYS')) throw error;
  }
  fs.futimesSync(descriptor, utimeOf(atime), utimeOf(mtime));
}

export function applyLinkAttributes(path: string, { owner, atime, mtime }: LocalAttributes): void {
  setOwner(owner, (uid, gid) => fs.lchownSync(path, uid, gid));
  fs.lutimesSync(path, utimeOf(atime), utimeOf(mtime));
}
