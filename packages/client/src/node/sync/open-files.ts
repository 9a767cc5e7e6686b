import fs from 'node:fs';
import { FfsError } from '@ffs/core';
import { hasErrno } from '@ffs/machine';
import { exact } from '../files/paths.ts';
import { systemCalls } from '../files/system-calls.ts';

const { O_NOFOLLOW, O_NONBLOCK, O_RDONLY } = fs.constants;
/** NFS, CIFS and SMB2, which also refuse a lease that their server has not granted. */
const NETWORK_DISKS = [0x6969, 0xff534d42, 0xfe534d42];

/** What a program writes to a file that has lost its name is lost. Only Linux tells, and only the file's owner. */
export function requireNoWriter(path: string): void {
  if (process.platform !== 'linux') return;
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(exact(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    systemCalls()?.leaseToRead(descriptor);
  } catch (error) {
    if (hasErrno(error, 'EAGAIN') && !NETWORK_DISKS.includes(fs.statfsSync(exact(path)).type >>> 0))
      throw new FfsError('EBUSY', 'is open in a program that may write to it. Close it, and sync again.');
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
