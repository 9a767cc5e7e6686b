import fs from 'node:fs';
import { FfsError } from '@ffs/core';
import { O_UNSHARED, onWindows } from '@ffs/core/disk';
import { hasErrno } from '@ffs/machine';
import { exact } from '../files/paths.ts';
import { systemCalls } from '../files/system-calls.ts';

const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = fs.constants;
/** NFS, CIFS and SMB2, which also refuse a lease that their server has not granted. */
const NETWORK_DISKS = [0x6969, 0xff534d42, 0xfe534d42];

function withDescriptor(path: string, use: (descriptor: number) => void): void {
  const descriptor = fs.openSync(exact(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  try {
    use(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function usersOnWindows(path: string): 'some' | 'none' | 'unknown' {
  try {
    fs.closeSync(fs.openSync(exact(path), O_RDONLY | O_UNSHARED));
    return 'none';
  } catch (error) {
    return hasErrno(error, 'EBUSY') ? 'some' : 'unknown';
  }
}

/** Whether programs have a file open to write. Linux tells the file's owner, and Windows counts readers too. */
export function writersOf(path: string): 'some' | 'none' | 'unknown' {
  if (onWindows) return usersOnWindows(path);
  const calls = process.platform === 'linux' && systemCalls();
  if (!calls) return 'unknown';
  try {
    withDescriptor(path, (descriptor) => calls.leaseToRead(descriptor));
    return 'none';
  } catch (error) {
    const isRefused = hasErrno(error, 'EAGAIN');
    return isRefused && !NETWORK_DISKS.includes(fs.statfsSync(exact(path)).type >>> 0) ? 'some' : 'unknown';
  }
}

/** What a program writes to a file that has lost its name is lost. False if there is no telling. */
export function requireNoWriter(path: string): boolean {
  const writers = writersOf(path);
  if (writers !== 'some') return writers === 'none';
  throw new FfsError('EBUSY', 'is open in a program that may write to it. Close it, and sync again.');
}

/** A write through a memory map changes a file's times only if it is the first to its page since that was flushed. */
export function exposeMappedWrites(path: string): void {
  try {
    // Asking Windows would keep other programs from the file for a moment.
    if (!onWindows && writersOf(path) === 'some') withDescriptor(path, fs.fdatasyncSync);
  } catch {
    // Whatever is wrong with the file is reported when it is read.
  }
}
