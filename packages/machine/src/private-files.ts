import { randomBytes } from 'node:crypto';
import { open, readFile, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { makeFolder, onceReleased, syncFolder } from '@ffs/core/disk';

/** Whether `error` is a system call's failure with one of these codes. */
export function hasErrno(error: unknown, ...codes: string[]): error is NodeJS.ErrnoException {
  return error instanceof Error && 'errno' in error && 'code' in error && codes.includes(String(error.code));
}

/** For `.catch`: a file that is not there gives undefined. */
export function unlessMissing(error: unknown): undefined {
  if (hasErrno(error, 'ENOENT', 'ENOTDIR')) return undefined;
  throw error;
}

export function readIfPresent(path: string): Promise<Buffer | undefined> {
  return readFile(path).catch(unlessMissing);
}

/** Makes a folder and its parents for this user alone, durably. */
export function makePrivateDirectory(path: string): Promise<void> {
  return makeFolder(path, 0o700);
}

/** Replaces a file atomically and durably. Only this user can read it. */
export async function writePrivateFile(path: string, content: Uint8Array | string): Promise<void> {
  await makePrivateDirectory(dirname(path));
  const temporary = `${path}.${randomBytes(6).toString('hex')}.tmp`;
  try {
    const file = await open(temporary, 'wx', 0o600);
    try {
      await file.writeFile(content);
      await file.sync();
    } finally {
      await file.close();
    }
    await onceReleased(() => rename(temporary, path));
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await syncFolder(dirname(path));
}
