import type { Stat, Volume } from '@ffs/core';
import { isUntouchedSince, sameContent, sameHashes, sameSizeAndTime, sameTime } from './compare.ts';
import { type LocalFiles, type LocalStat, withLocalFile } from './local-files.ts';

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
  return (isSameFile(copy) && isUntouchedSince(stat, stored)) || ((await hasSameHashes(copy)) ?? true);
}

/** Whether the volume has other contents that were written after the local file's last change. */
export async function isLaterEdit(copy: StoredCopy): Promise<boolean> {
  const { volume, stored, stat } = copy;
  if (volume.format !== 'native' || stored.kind !== 'file' || stored.ctime <= stat.ctime) return false;
  // An earlier state of this very file: it changed during its put, or the stored one was renamed since.
  if (isSameFile(copy) && (stored.mtime < stat.mtime || sameSizeAndTime(stat, stored))) return false;
  return stored.size !== stat.size || (await hasSameHashes(copy)) === false;
}

function hasSameHashes({ volume, path, disk, local, signal }: StoredCopy) {
  return sameHashes(disk, local, volume, path, signal);
}

function isSameFile({ stored, stat }: StoredCopy): boolean {
  return Math.abs(stored.birthtime - stat.birthtime) < 1;
}
