import { execFile } from 'node:child_process';
import { access, constants, opendir, readlink, realpath, statfs } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { FfsError } from '@ffs/core';
import { cacheDirectory, hasErrno, mountTable, stateDirectory } from '@ffs/machine';

const run = promisify(execFile);
const isMac = process.platform === 'darwin';
/** fuse-native copies the path into a buffer of 1,024 bytes. */
const MAX_PATH_BYTES = 1000;
const MAX_SYMLINKS = 40;

/** The path as the mount table has it. It never looks inside, which fails on a dead mount. */
export async function canonicalPath(path: string, hops = MAX_SYMLINKS): Promise<string> {
  const absolute = resolve(path);
  const direct = join(await realpath(dirname(absolute)).catch(() => dirname(absolute)), basename(absolute));
  const target = await readlink(direct).catch(() => undefined);
  return target === undefined || hops === 0
    ? direct
    : canonicalPath(resolve(dirname(direct), target), hops - 1);
}

/** What the mount table calls a mount, which tells other processes where its fsync goes. */
export const SOURCE = { withJournal: 'ffs', withoutJournal: 'ffs-direct' };

export async function ffsMounts(): Promise<{ source: string; path: string }[]> {
  if (!isMac) return (await mountTable()).filter(({ type }) => type === 'fuse.ffs');
  const lines = (await run('/sbin/mount')).stdout.matchAll(/^(ffs(?:-direct\S*)?) on (.*) \(/gm);
  return [...lines].map(([, source, path]) => ({ source, path }));
}

export const sourceAt = async (mountPoint: string) =>
  (await ffsMounts()).find(({ path }) => path === mountPoint)?.source;

/** Whether FFS is mounted there, alive or not. */
export async function isMounted(mountPoint: string): Promise<boolean> {
  return (await sourceAt(mountPoint)) !== undefined;
}

export async function hasJournal(mountPoint: string): Promise<boolean> {
  return (await sourceAt(mountPoint)) === SOURCE.withJournal;
}

/** Whether the process behind a mount has died. Unlike `stat`, `statfs` is never answered from a cache. */
export function isStale(mountPoint: string): Promise<boolean> {
  return statfs(mountPoint).then(
    () => false,
    (error) => hasErrno(error, 'ENOTCONN', 'ECONNABORTED', 'ENXIO'),
  );
}

/** With `force`, programs that still use the mount do not hold it back. No shell sees the path. */
export async function detach(mountPoint: string, force: boolean): Promise<void> {
  const fusermount = ['-u', ...(force ? ['-z'] : []), '--', mountPoint];
  const attempts: [string, string[]][] = isMac
    ? [['/sbin/umount', [...(force ? ['-f'] : []), mountPoint]]]
    : [
        ['fusermount3', fusermount],
        ['fusermount', fusermount],
        ['umount', [...(force ? ['-l'] : []), mountPoint]],
      ];
  for (const [program, args] of attempts) {
    try {
      await run(program, args, { env: { ...process.env, LC_ALL: 'C' } });
      return;
    } catch (error) {
      if (hasErrno(error, 'ENOENT')) continue;
      const reason = String((error as { stderr?: string }).stderr).trim();
      if (!/busy/i.test(reason)) throw new FfsError('EPERM', `Cannot unmount: ${reason}`);
      throw new FfsError(
        'EBUSY',
        `${mountPoint} is in use. Close its files and leave its folders, then try again.`,
        {
          path: mountPoint,
        },
      );
    }
  }
  throw new FfsError(
    'unsupported',
    'Cannot unmount: fusermount is not installed. Install the fuse3 package.',
  );
}

/** Checks that one can mount there, after clearing away a mount whose process died. */
export async function prepareMountPoint(path: string): Promise<string> {
  const mountPoint = await canonicalPath(path);
  const refusal = (reason: string) => new FfsError('usage', `${mountPoint} ${reason}`, { path: mountPoint });
  if (Buffer.byteLength(mountPoint) > MAX_PATH_BYTES)
    throw refusal('is too long a path. Choose a shorter one.');
  if (await isMounted(mountPoint)) {
    if (!(await isStale(mountPoint)))
      throw refusal('is already mounted. Unmount it, or choose another folder.');
    await detach(mountPoint, true);
  }
  if ([stateDirectory(), cacheDirectory()].some((own) => `${own}/`.startsWith(`${mountPoint}/`))) {
    throw refusal("would cover FFS's own files. Choose another folder.");
  }
  const folder = await opendir(mountPoint).catch((error) => {
    if (hasErrno(error, 'ENOENT')) throw refusal('does not exist. Make that folder first.');
    throw hasErrno(error, 'ENOTDIR') ? refusal('is not a folder. Choose an empty folder.') : error;
  });
  // This also keeps a mount from covering its own store.
  if (await folder.read().finally(() => folder.close()))
    throw refusal('is not empty. Choose an empty folder.');
  await access(mountPoint, constants.W_OK).catch((error) => {
    if (hasErrno(error, 'EACCES')) throw refusal('is not yours to write to. Choose a folder of your own.');
  });
  return mountPoint;
}
