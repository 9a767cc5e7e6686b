import fs from 'node:fs';
import { refusal } from '@ffs/core';
import { O_UNSHARED, onWindows } from '@ffs/core/disk';
import { hasErrno } from '@ffs/machine';
import { exact } from './paths.ts';
import { systemCalls } from './system-calls.ts';

/** For a download to `local` that has met another. */
export function busy(local: string): Error {
  return refusal('EBUSY', local, 'another program is writing it. Let that finish, and try again');
}

/** A flag for `open`, which Node does not name: Windows removes the file when it is closed. */
const O_TEMPORARY = 0x40;

/** A file that Windows locks cannot be renamed, so the lock is another file, at `path`. Close it to let go. */
export function guardOnWindows(path: string, local: string): number {
  try {
    return fs.openSync(exact(path), fs.constants.O_CREAT | fs.constants.O_WRONLY | O_UNSHARED | O_TEMPORARY);
  } catch (error) {
    throw hasErrno(error, 'EBUSY') ? busy(local) : error;
  }
}

/**
 * Makes the partial file at `path` this download's alone, until `descriptor` is closed. False where there are no
 * locks. If another download has it, this closes the descriptor and throws.
 */
export function lockPartial(descriptor: number, path: string, local: string): boolean {
  // There `guardOnWindows` has done it.
  if (onWindows) return true;
  const system = systemCalls();
  if (!system) return false;
  try {
    system.lock(descriptor);
    // The last holder may have given it its real name since it was opened.
    const named = fs.lstatSync(exact(path), { throwIfNoEntry: false });
    if (named?.ino === fs.fstatSync(descriptor).ino) return true;
  } catch (error) {
    if (!hasErrno(error, 'EAGAIN')) return false;
  }
  fs.closeSync(descriptor);
  throw busy(local);
}
