// For the packages that keep files on a disk under Node. The core itself does not use this.
import { mkdir, open, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { onWindows } from './windows.ts';

export * from './windows.ts';

/** Some network and FUSE filesystems cannot sync a folder, and nobody can sync one that they may not read. */
const CANNOT_SYNC = [
  'EINVAL',
  'ENOTSUP',
  'ENOSYS',
  'EACCES',
  ...(onWindows ? ['EPERM', 'EISDIR', 'EBUSY'] : []),
];

const USER_FOLDERS = {
  config: { xdg: 'XDG_CONFIG_HOME', unix: '.config', variable: 'APPDATA', windows: 'AppData/Roaming' },
  state: { xdg: 'XDG_STATE_HOME', unix: '.local/state', variable: 'LOCALAPPDATA', windows: 'AppData/Local' },
  cache: { xdg: 'XDG_CACHE_HOME', unix: '.cache', variable: 'LOCALAPPDATA', windows: 'AppData/Local' },
};

/** Where FFS keeps this user's files of one kind. */
export function userFolder(
  kind: keyof typeof USER_FOLDERS,
  env = process.env,
  isWindows = onWindows,
): string {
  const { xdg, unix, variable, windows } = USER_FOLDERS[kind];
  // The XDG specification says to ignore relative paths.
  const given = [env[xdg], isWindows && env[variable]].find((path) => path && isAbsolute(path));
  return join(given || (isWindows ? join(homedir(), windows) : join(env.HOME || homedir(), unix)), 'ffs');
}

/** Makes the names in a folder outlast a crash. */
export async function syncFolder(path: string): Promise<void> {
  try {
    // Windows flushes only through a handle that may write.
    const folder = await open(path, onWindows ? 'r+' : 'r');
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
