import type { Stats } from 'node:fs';
import type { Attributes } from '@ffs/core';

/** What a file or folder would get if this process made it on a disk. */
export function ownAttributes(mode: number): Partial<Attributes> {
  return { mode: mode & ~process.umask(), uid: process.getuid?.(), gid: process.getgid?.() };
}

export function attributesOf(local: Stats): Attributes {
  return {
    mode: local.mode & 0o7777,
    uid: local.uid,
    gid: local.gid,
    mtime: local.mtimeMs,
    atime: local.atimeMs,
    // Filesystems that keep no creation time report 0.
    birthtime: local.birthtimeMs || local.mtimeMs,
  };
}

/** Mounts and the classic format keep whole milliseconds. */
export function sameTime(local: Stats, stored: Attributes): boolean {
  return Math.abs(local.mtimeMs - stored.mtime) < 1;
}

export function sameSizeAndTime(local: Stats, stored: Attributes & { size: number }): boolean {
  return local.size === stored.size && sameTime(local, stored);
}

/**
 * A time as `fs.utimes` takes it. Node reads a negative number as "now" but takes a string as it is.
 * It cuts to microseconds, so half of one is added to make up for rounding.
 */
export function utimeOf(milliseconds: number): string {
  return String((milliseconds + Math.sign(milliseconds) * 0.0005) / 1000);
}
