import { isWellFormed, nameToBytes } from '@ffs/core';

/** A path as `node:fs` takes it. Only a buffer can hold one that is not UTF-8. */
export function exact(path: string): string | Buffer {
  return isWellFormed(path) ? path : Buffer.from(nameToBytes(path));
}
