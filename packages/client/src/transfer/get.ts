import { type Files, joinPath, refusal, type Stat } from '@ffs/core';
import { Download } from './download.ts';
import type { GetOptions } from './download-file.ts';
import type { LocalFiles } from './local-files.ts';
import { nameOf, statOrFail } from './stored-tree.ts';
import type { Tally } from './tally.ts';

/**
 * Copies a file, or the contents of a folder, to `target`. A file goes inside a target that is a folder or
 * ends with a slash. Missing folders are made.
 */
export async function get(
  files: Files,
  path: string,
  disk: LocalFiles,
  target: string,
  tally: Tally,
  options: GetOptions = {},
): Promise<void> {
  const stored = await statOrFail(files, path);
  const item = { path, stored, local: await destinationOf(disk, path, stored, target) };
  if (!options.dryRun) await disk.makeParents(item.local);
  const download = new Download(files, disk, tally, options);
  await (stored.kind === 'directory' ? download.folder(item) : download.file(item));
}

async function destinationOf(disk: LocalFiles, path: string, stored: Stat, target: string): Promise<string> {
  const found = await disk.stat(target, { follow: true });
  const isFolder = found?.kind === 'directory';
  if (stored.kind !== 'directory')
    return isFolder || target.endsWith('/') ? joinPath(target, nameOf(path)) : target;
  if (!found || isFolder) return target.replace(/(?<=[^/])\/+$/, '');
  throw refusal('ENOTDIR', target, `not a folder. Choose another place for the folder's contents.`);
}
