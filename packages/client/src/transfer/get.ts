import { type Files, joinPath, refusal, type Stat } from '@ffs/core';
import { Download } from './download.ts';
import type { GetOptions } from './download-file.ts';
import { describeSpecial } from './file-types.ts';
import { resolveAhead } from './full-paths.ts';
import type { LocalFiles } from './local-files.ts';
import { select } from './selection.ts';
import { refuseShortName } from './similar-names.ts';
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
  given: string,
  tally: Tally,
  options: GetOptions = {},
): Promise<void> {
  const target = disk.spell(given);
  const stored = await statOrFail(files, path);
  const hasPatterns = options.include?.length || options.exclude?.length;
  const local = hasPatterns ? { disk, ...(await resolveAhead(disk, target)) } : undefined;
  const selection = await select(files, path, stored, tally, options, local);
  const item = { path, stored, local: await destinationOf(disk, path, stored, target) };
  if (stored.kind !== 'directory' && item.local !== target) await refuseShortName(disk, item.local);
  if (!options.dryRun) await disk.makeParents(item.local);
  const download = new Download(files, selection, disk, tally, options);
  await (stored.kind === 'directory' ? download.folder(item) : download.file(item));
}

async function destinationOf(disk: LocalFiles, path: string, stored: Stat, target: string): Promise<string> {
  const found = await disk.stat(target, { follow: true });
  const isFolder = found?.kind === 'directory';
  // Nobody who names /dev/null wants it replaced.
  if (found?.special && !stored.special)
    throw refusal('EEXIST', target, `${describeSpecial(found.special)} is in the way. Move it and try again`);
  const goesInside = stored.kind !== 'directory' && (isFolder || target.endsWith('/'));
  const name = nameOf(goesInside ? path : target);
  const flaw = (goesInside || !isFolder) && disk.flawOfName?.(name);
  if (flaw)
    throw refusal('ENOTSUP', goesInside ? path : target, `${flaw}. Give a local path with another name`);
  if (stored.kind !== 'directory') return goesInside ? joinPath(target, name) : target;
  if (!found || isFolder) return target.replace(/(?<=[^/])\/+$/, '');
  throw refusal('ENOTDIR', target, `not a folder. Choose another place for the folder's contents.`);
}
