import { chmod, type FileHandle, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type ByteRange, throwIfCancelled } from '@ffs/core';
import { onceReleased, syncFolder } from '@ffs/core/disk';
import { codeOf } from '../contract/failures.ts';
import { temporaryName } from '../names/temporary.ts';

/** Up to this length, asking for the file's size costs more than a buffer that is too long. */
const SMALL_READ_BYTES = 8 << 20;

/** After a crash, `path` holds what it held before or all of the pieces. */
export async function writeAtomically(
  path: string,
  pieces: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  signal?: AbortSignal,
): Promise<{ time: number }> {
  const folder = dirname(path);
  const temporary = join(folder, temporaryName());
  try {
    const time = await withFile(temporary, 'wx', async (file) => {
      for await (const piece of pieces) {
        for (let done = 0; done < piece.length; ) done += (await file.write(piece, done)).bytesWritten;
      }
      await file.sync();
      return Math.floor((await file.stat()).mtimeMs);
    });
    // Whoever gave up on a slow disk may have written something newer under this name since.
    throwIfCancelled(signal);
    await onceReleased(() => rename(temporary, path));
    await syncFolder(folder);
    return { time };
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => {});
    throw error;
  }
}

export function readRange(path: string, range?: ByteRange): Promise<Uint8Array> {
  return withFile(path, 'r', async (file) => {
    const start = range?.start ?? 0;
    let end = range?.end ?? Number.POSITIVE_INFINITY;
    if (end - start > SMALL_READ_BYTES) end = Math.min(end, (await file.stat()).size);
    const buffer = Buffer.allocUnsafeSlow(Math.max(0, end - start));
    let filled = 0;
    while (filled < buffer.length) {
      const { bytesRead } = await file.read(buffer, filled, buffer.length - filled, start + filled);
      if (bytesRead === 0) break;
      filled += bytesRead;
    }
    return new Uint8Array(buffer.buffer, 0, filled);
  });
}

/** Unlike `makeFolder` it never makes the parent, which may be on a disk that is away. True if it is new. */
export async function makeSubfolder(path: string): Promise<boolean> {
  try {
    await mkdir(path);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
  // Whoever may write in the parent may write here, whatever this user's umask. Some disks have no modes.
  await chmod(path, (await stat(dirname(path))).mode & 0o7777).catch(() => {});
  return true;
}

async function withFile<T>(path: string, flags: string, use: (file: FileHandle) => Promise<T>): Promise<T> {
  const file = await open(path, flags);
  try {
    return await use(file);
  } finally {
    await file.close();
  }
}
