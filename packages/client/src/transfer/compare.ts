import type { Attributes, Files } from '@ffs/core';
import { type LocalFile, type LocalFiles, type LocalStat, withLocalFile } from './local-files.ts';

export function attributesOf({ mode, uid, gid, mtime, atime, birthtime }: LocalStat): Attributes {
  return { mode, uid, gid, mtime, atime, birthtime };
}

/** Mounts and the classic format keep whole milliseconds. */
export function sameTime(local: LocalStat, stored: Attributes): boolean {
  return Math.abs(local.mtime - stored.mtime) < 1;
}

export function sameSizeAndTime(local: LocalStat, stored: Attributes & { size: number }): boolean {
  return local.size === stored.size && sameTime(local, stored);
}

/** Disks round times, FAT to two seconds, so a change just after a copy may be dated before it. */
const TIME_MARGIN_MS = 2000;

/** Some programs, such as those for encrypted containers, keep a file's size and mtime. None can keep its ctime. */
export function isUntouchedSince(original: { ctime: number }, copy: { ctime: number }): boolean {
  // A copy that is dated in the future comes from a wrong clock.
  return original.ctime < copy.ctime - TIME_MARGIN_MS && copy.ctime < Date.now() + TIME_MARGIN_MS;
}

/** Reads the local file, and downloads no data. Undefined if these files keep no hashes. */
export async function sameHashes(
  disk: LocalFiles,
  local: string,
  files: Files,
  path: string,
  signal: AbortSignal,
) {
  if (!files.hasContent) return undefined;
  return withLocalFile(disk, local, async (file) =>
    files.hasContent?.(path, (position, length) => {
      signal.throwIfAborted();
      return file.read(position, length);
    }),
  ).catch(() => false);
}

/** Whether a local file holds the same bytes as one in a volume. */
export async function sameContent(
  file: LocalFile,
  files: Files,
  path: string,
  signal: AbortSignal,
): Promise<boolean> {
  let position = 0;
  for await (const piece of files.read(path)) {
    signal.throwIfAborted();
    if (!(await file.holds(position, piece))) return false;
    position += piece.length;
  }
  return position === file.stat.size;
}
