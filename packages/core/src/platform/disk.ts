// For the packages that keep files on a disk under Node. The core itself does not use this.
import { mkdir, open, stat } from 'node:fs/promises';
import { dirname } from 'node:path';

/** Some network and FUSE filesystems cannot sync a folder, and nobody can sync one that they may not read. */
const CANNOT_SYNC = ['EINVAL', 'ENOTSUP', 'ENOSYS', 'EACCES'];

/** Makes the names in a folder outlast a crash. */
export async function syncFolder(path: string): Promise<void> {
  try {
    const folder = await open(path, 'r');
    await folder.sync().finally(() => folder.close());
  } catch (error) {
    if (!CANNOT_SYNC.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/**
 * Makes a folder and its missing parents so that they outlast a crash. Node's recursive `mkdir` never
 * returns where a folder exists and yet answers ENOENT, as `/proc` and a deleted working directory do.
 */
export async function makeFolder(path: string, mode?: number): Promise<void> {
  try {
    await makeOneFolder(path, mode);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT' || dirname(path) === path) throw error;
    await makeFolder(dirname(path), mode);
    await makeOneFolder(path, mode);
  }
}

async function makeOneFolder(path: string, mode: number | undefined): Promise<void> {
  try {
    await mkdir(path, mode);
  } catch (error) {
    if ((await stat(path).catch(() => undefined))?.isDirectory()) return;
    throw error;
  }
  await syncFolder(dirname(path));
}
