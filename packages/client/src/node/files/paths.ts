import { isWellFormed, nameToBytes } from '@ffs/core';
import { onWindows, windowsPath } from '@ffs/core/disk';

/** A path of this system, with `/` between its names. */
export const slashed = (path: string) => (onWindows ? windowsPath(path) : path);

/** A path as `node:fs` takes it. Only a buffer can hold one that is not UTF-8. */
export function exact(path: string): string | Buffer {
  // What is left of `C:/a` when its last name is cut off.
  if (onWindows && /^[a-z]:$/i.test(path)) return `${path}/`;
  return isWellFormed(path) ? path : Buffer.from(nameToBytes(path));
}
