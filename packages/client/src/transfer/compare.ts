import type { Attributes, Files } from '@ffs/core';
import type { LocalFile, LocalStat } from './local-files.ts';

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
