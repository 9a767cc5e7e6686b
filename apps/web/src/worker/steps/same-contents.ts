import { type Files, joinPath } from '@ffs/core';
import { listAll } from '../browse.ts';

/** Whether two folders hold the same names throughout, with files of the same sizes and times. */
export async function hasSameContents(
  a: Files,
  folderA: string,
  b: Files,
  folderB: string,
): Promise<boolean> {
  const [inA, inB] = await Promise.all([listAll(a, folderA), listAll(b, folderB)]);
  if (inA.length !== inB.length) return false;
  const others = new Map(inB.map((entry) => [entry.name, entry]));
  for (const { name, kind, size, mtime } of inA) {
    const other = others.get(name);
    if (other?.kind !== kind) return false;
    const isSame =
      kind === 'directory'
        ? await hasSameContents(a, joinPath(folderA, name), b, joinPath(folderB, name))
        : other.size === size && other.mtime === mtime;
    if (!isSame) return false;
  }
  return true;
}
