import type { Attributes, Files, Stat } from '@ffs/core';
import { type LocalFile, type LocalFiles, type LocalStat, withLocalFile } from './local-files.ts';
import { readSparse } from './stored-tree.ts';

const ZEROS = new Uint8Array(256 * 1024);

/** What the system cannot tell stays as it is in the file that is `replaced`. */
export function attributesOf(local: LocalStat, replaced?: Stat): Attributes {
  const { mtime, atime, birthtime } = local;
  const kept = local.hasNoModes && replaced?.kind === local.kind ? replaced : local;
  const mode = sameMode(local, kept.mode) ? kept.mode : local.mode;
  return { mode, uid: kept.uid, gid: kept.gid, mtime, atime, birthtime };
}

export function sameMode(local: LocalStat, mode: number): boolean {
  if (!local.hasNoModes) return local.mode === mode;
  return local.kind !== 'file' || (local.mode & 0o200) === (mode & 0o200);
}

/** Mounts and the classic format keep whole milliseconds. */
export function sameTime(local: LocalStat, stored: Attributes): boolean {
  return Math.abs(local.mtime - stored.mtime) < 1;
}

export function sameSizeAndTime(local: LocalStat, stored: Attributes & { size: number }): boolean {
  return local.size === stored.size && sameTime(local, stored);
}

/** Reads the local file, and downloads no data. Undefined if these files keep no hashes. */
export async function sameHashes(
  disk: LocalFiles,
  local: string,
  files: Files,
  path: string,
  pause: () => Promise<void>,
) {
  if (!files.hasContent) return undefined;
  return withLocalFile(disk, local, async (file) => {
    const read = (position: number, length: number) => pause().then(() => file.read(position, length));
    return !file.isLongerThanSaid && files.hasContent?.(path, read, (position) => file.skipHole(position));
  }).catch(() => false);
}

/** Whether a local file holds the same bytes as one of its size in a volume. */
export async function sameContent(
  file: LocalFile,
  files: Files,
  path: string,
  signal: AbortSignal,
): Promise<boolean> {
  let position = 0;
  for await (const piece of readSparse(files, path, file.stat.size)) {
    signal.throwIfAborted();
    const isHole = typeof piece === 'number';
    const end = position + (isHole ? piece : piece.length);
    if (!(await (isHole ? holdsZeros(file, position, end, signal) : file.holds(position, piece))))
      return false;
    position = end;
  }
  return position === file.stat.size && !file.isLongerThanSaid;
}

async function holdsZeros(
  file: LocalFile,
  start: number,
  end: number,
  signal: AbortSignal,
): Promise<boolean> {
  for (let at = file.skipHole(start); at < end; at = file.skipHole(at + ZEROS.length)) {
    signal.throwIfAborted();
    if (!(await file.holds(at, ZEROS.subarray(0, end - at)))) return false;
  }
  return true;
}
