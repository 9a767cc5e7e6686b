import { joinPath } from '@ffs/core';
import type { LocalFiles } from './local-files.ts';

const DRIVE = /^[a-z]:\//i;
const NETWORK_SHARE = /^\/\/[^/]+\/[^/]/;

/** Whether it starts with a drive or a network share, on a system whose own paths, such as `known`, do. */
export function isWindowsPath(path: string, known = '/'): boolean {
  return [path, known].every((one) => DRIVE.test(one) || NETWORK_SHARE.test(one));
}

export function isFullPath(path: string, known = '/'): boolean {
  return path.startsWith('/') || isWindowsPath(path, known);
}

/** Whether a path is `top` or below it. On a drive, case does not count. */
export function liesAt(path: string, top: string): boolean {
  const [start, wanted] = [`${path}/`.slice(0, joinPath(top, '').length), joinPath(top, '')];
  return DRIVE.test(top) ? start.toUpperCase() === wanted.toUpperCase() : start === wanted;
}

/** Resolves a path of which the end may not exist yet. */
export async function resolveAhead(disk: LocalFiles, path: string): ReturnType<LocalFiles['resolve']> {
  return disk.resolve(path).catch(async (error) => {
    const [, above, name] = /^(.*\/)?([^/]+)\/*$/s.exec(path) ?? [];
    if (!name || name === '..' || path === '.') throw error;
    const { absolute, real } = await resolveAhead(disk, above ?? '.');
    return name === '.'
      ? { absolute, real }
      : { absolute: joinPath(absolute, name), real: joinPath(real, name) };
  });
}
