import type { BigIntStats, Stats } from 'node:fs';
import type { Special } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import { specialTypeOf } from '../../transfer/file-types.ts';
import type { LocalStat } from '../../transfer/local-files.ts';

const isMac = process.platform === 'darwin';

/** The system's one number for a device's two. */
export function deviceNumberOf(special: Special): bigint {
  const [major, minor] = [BigInt(special.major), BigInt(special.minor)];
  if (isMac) return (major << 24n) | minor;
  return ((major >> 12n) << 44n) | ((minor >> 8n) << 20n) | ((major & 0xfffn) << 8n) | (minor & 0xffn);
}

function specialOf(type: Special['type'], device: bigint): Special {
  if (!type.endsWith('device')) return { type, major: 0, minor: 0 };
  const bits = (from: bigint, count: number) => Number(BigInt.asUintN(count, device >> from));
  if (isMac) return { type, major: bits(24n, 8), minor: bits(0n, 24) };
  return { type, major: bits(44n, 20) * 4096 + bits(8n, 12), minor: bits(20n, 24) * 256 + bits(0n, 8) };
}

/** Windows keeps only whether a file is read-only, and Node would show a folder that nobody can enter. */
export function modeOf(stat: Stats): number {
  if (!onWindows) return stat.mode & 0o7777;
  return stat.isFile() ? stat.mode & 0o644 : 0o755;
}

/** `exactly` asks again, for an inode number that needs all 64 bits. */
export function localStatOf(stat: Stats, exactly: () => BigIntStats): LocalStat {
  const { dev, ino } = Number.isSafeInteger(stat.ino) ? stat : exactly();
  const type = stat.isFile() ? undefined : specialTypeOf(stat.mode);
  return {
    kind: stat.isDirectory() ? 'directory' : stat.isSymbolicLink() ? 'symlink' : 'file',
    special: type && specialOf(type, BigInt(stat.rdev)),
    id: `${dev}:${ino}`,
    filesystem: String(dev),
    inode: String(ino),
    size: type ? 0 : stat.size,
    links: stat.nlink,
    mode: modeOf(stat),
    ...(onWindows && { hasNoModes: true }),
    uid: stat.uid,
    gid: stat.gid,
    mtime: stat.mtimeMs,
    atime: stat.atimeMs,
    ctime: stat.ctimeMs,
    // Filesystems that keep no creation time report 0.
    birthtime: stat.birthtimeMs || stat.mtimeMs,
  };
}
