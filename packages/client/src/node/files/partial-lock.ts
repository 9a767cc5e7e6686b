import fs from 'node:fs';
import { refusal } from '@ffs/core';
import { hasErrno } from '@ffs/machine';
import { exact } from './paths.ts';
import { systemCalls } from './system-calls.ts';

/** For a download to `local` that has met another. */
export function busy(local: string): Error {
  return refusal('EBUSY', local, 'another program is writing it. Let that finish, and try again');
}

/**
 * Makes the partial file at `path` this download's alone, until `descriptor` is closed. False where there are no
 * locks. If another download has it, this closes the descriptor and throws.
 */
export function lockPartial(descriptor: number, path: string, local: string): boolean {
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
