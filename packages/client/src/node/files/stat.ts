import type { BigIntStats, Stats } from 'node:fs';
import type { LocalStat } from '../../transfer/local-files.ts';

function kindOf(stat: Stats): LocalStat['kind'] {
  if (stat.isFile()) return 'file';
  if (stat.isDirectory()) return 'directory';
  if (stat.isSymbolicLink()) return 'symlink';
  if (stat.isFIFO()) return 'pipe';
  return stat.isSocket() ? 'socket' : 'device';
}

/** `exactly` asks again, for an inode number that needs all 64 bits. */
export function localStatOf(stat: Stats, exactly: () => BigIntStats): LocalStat {
  const { dev, ino } = Number.isSafeInteger(stat.ino) ? stat : exactly();
  return {
    kind: kindOf(stat),
    id: `${dev}:${ino}`,
    size: stat.size,
    links: stat.nlink,
    mode: stat.mode & 0o7777,
    uid: stat.uid,
    gid: stat.gid,
    mtime: stat.mtimeMs,
    atime: stat.atimeMs,
    ctime: stat.ctimeMs,
    // Filesystems that keep no creation time report 0.
    birthtime: stat.birthtimeMs || stat.mtimeMs,
  };
}
