import { createCipheriv, randomBytes } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { KIB, MIB, seededBytes, writeTree } from '../../../e2e/support/index.ts';
import type { WritableFiles } from '../../../packages/core/src/index.ts';

export const FILES_PER_FOLDER = 1000;
const HEADERS = '/usr/include';

/** Gives bytes that neither compress nor repeat. */
export function noise(): (length: number) => Buffer {
  const cipher = createCipheriv('aes-128-ctr', randomBytes(16), randomBytes(16));
  return (length) => cipher.update(Buffer.alloc(length));
}

export async function* noiseStream(mib: number): AsyncIterable<Uint8Array> {
  const next = noise();
  for (let done = 0; done < mib; done++) yield next(MIB);
}

/** Files of 4 KiB, a hundred to a folder. */
export function writeSmallFiles(root: string, count: number): string {
  const files = Array.from({ length: count }, (_, index) => [
    `d${Math.floor(index / 100)}/f${index}`,
    seededBytes(index, 4 * KIB),
  ]);
  return writeTree(root, Object.fromEntries(files));
}

/** Fills `/folder-0`, `/folder-1` and so on, far quicker than through a disk. */
export async function fillVolume(volume: WritableFiles, files: number, bytes: number): Promise<void> {
  const next = noise();
  for (let index = 0; index < files; index++) {
    const folder = `/folder-${Math.floor(index / FILES_PER_FOLDER)}`;
    if (index % FILES_PER_FOLDER === 0) await volume.mkdir(folder);
    await volume.writeFile(`${folder}/file-${index}`, next(bytes));
  }
}

/** A real tree: the first of this machine's C headers, by path. */
export function copyHeaders(target: string, count: number): string {
  const paths = readdirSync(HEADERS, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
  if (paths.length < count)
    throw new Error(`${HEADERS} has only ${paths.length} files. Use --set headers=N.`);
  for (const path of paths.slice(0, count)) {
    const copy = join(target, relative(HEADERS, path));
    mkdirSync(dirname(copy), { recursive: true });
    copyFileSync(path, copy);
  }
  return target;
}
