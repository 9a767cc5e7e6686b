import type { Stat, Volume } from '@ffs/core';
import { sameContent, sameSizeAndTime, sameTime } from './compare.ts';
import { type LocalFiles, type LocalStat, withLocalFile } from './local-files.ts';

/** Disks round times, FAT to two seconds, so a change just after a put may be dated before it. */
const TIME_MARGIN_MS = 2000;

/** A local file, and what the volume has at the path where it belongs. */
export interface StoredCopy {
  volume: Volume;
  path: string;
  stored: Stat;
  disk: LocalFiles;
  local: string;
  stat: LocalStat;
  signal: AbortSignal;
}

/** Whether the stored copy needs no replacing. One that cannot be read does. */
export async function isUpToDate(copy: StoredCopy, checksum: boolean | undefined): Promise<boolean> {
  const { volume, path, stored, disk, local, stat, signal } = copy;
  if (stored.kind !== 'file' || stored.size !== stat.size) return false;
  if (checksum)
    return withLocalFile(disk, local, (file) => sameContent(file, volume, path, signal)).catch(() => false);
  if (!sameTime(stat, stored) || (await volume.isIntact?.(path)) === false) return false;
  // Some programs, such as those for encrypted containers, keep a file's size and mtime. None can keep its ctime.
  return stat.ctime < stored.ctime - TIME_MARGIN_MS || ((await hasSameHashes(copy)) ?? true);
}

/** Whether the volume has other contents that were written after the local file's last change. */
export async function isLaterEdit(copy: StoredCopy): Promise<boolean> {
  const { volume, stored, stat } = copy;
  if (volume.format !== 'native' || stored.kind !== 'file' || stored.ctime <= stat.ctime) return false;
  // An earlier state of this very file: it changed during its put, or the stored one was renamed since.
  const isSameFile = Math.abs(stored.birthtime - stat.birthtime) < 1;
  if (isSameFile && (stored.mtime < stat.mtime || sameSizeAndTime(stat, stored))) return false;
  return stored.size !== stat.size || (await hasSameHashes(copy)) === false;
}

/** Reads the local file, and downloads no data. Undefined if the format keeps no hashes. */
async function hasSameHashes({ volume, path, disk, local, signal }: StoredCopy) {
  return withLocalFile(disk, local, async (file) =>
    volume.hasContent?.(path, (position, length) => {
      signal.throwIfAborted();
      return file.read(position, length);
    }),
  ).catch(() => false);
}
