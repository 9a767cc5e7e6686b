import { type Files, hasCode, joinPath } from '@ffs/core';
import { parentOf } from '../paths.ts';

/** As on Linux, a longer chain is taken for a loop. */
const MOST_LINKS = 40;

/**
 * Where `path` leads once every symbolic link in it is followed, or undefined if that is nowhere in `files`.
 * An absolute target starts at the top of `files`.
 */
export async function followLinks(files: Files, path: string): Promise<string | undefined> {
  const ahead = path.split('/');
  let reached = '/';
  let links = 0;
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (reached === '/') return undefined;
      reached = parentOf(reached);
      continue;
    }
    const stat = await files.stat(joinPath(reached, name)).catch((error) => {
      if (!hasCode(error, 'ENOTDIR', 'ENAMETOOLONG', 'EINVAL')) throw error;
    });
    if (!stat || (stat.kind === 'file' && ahead.length > 0)) return undefined;
    if (stat.target === undefined) reached = joinPath(reached, name);
    else if (++links > MOST_LINKS) return undefined;
    else {
      if (stat.target.startsWith('/')) reached = '/';
      ahead.unshift(...stat.target.split('/'));
    }
  }
  return reached;
}
