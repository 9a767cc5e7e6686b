import type { Attributes } from '@ffs/core';

/** What a file or folder would get if this process made it on a disk. */
export function ownAttributes(mode: number): Partial<Attributes> {
  return { mode: mode & ~process.umask(), uid: process.getuid?.(), gid: process.getgid?.() };
}
