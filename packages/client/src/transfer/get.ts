import { FfsError, type Files, joinPath, refusal, type Stat } from '@ffs/core';
import { Download } from './download.ts';
import type { GetOptions } from './download-file.ts';
import { anchoredAt, goesUp, resolveAhead, startsAt } from './exclude.ts';
import { describeSpecial } from './file-types.ts';
import type { LocalFiles } from './local-files.ts';
import { Selection } from './selection.ts';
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
  // The volume may lack a namesake that the target has, as in an earlier version.
  if (options.delete) await refuseAmbiguous(path, options, () => disk.stat(target + path));
  const selection = await select(files, path, stored, tally, {
    ...options,
    include: await withLocalForms(options.include ?? [], disk, target, '!'),
    exclude: await withLocalForms(options.exclude ?? [], disk, target),
  });
  const item = { path, stored, local: await destinationOf(disk, path, stored, target) };
  if (!options.dryRun) await disk.makeParents(item.local);
  const download = new Download(files, selection, disk, tally, options);
  await (stored.kind === 'directory' ? download.folder(item) : download.file(item));
}

/** Whoever excludes a file in the target by its local path wants it left alone. Only lines with `prefix` do that. */
async function withLocalForms(
  lines: string[],
  disk: LocalFiles,
  target: string,
  prefix = '',
): Promise<string[]> {
  if (lines.length === 0) return lines;
  const folder = await resolveAhead(disk, target);
  const forms: string[] = [];
  for (const line of lines) {
    const all = [line];
    for (const form of line.startsWith(prefix) ? await anchoredAt(folder, [line], disk) : [])
      all.push(form, ...(/^!?[/~]/.test(line) ? await behindLinks(form, disk, folder.real) : []));
    const usable = all.filter((form) => !goesUp(form));
    forms.push(...(usable.length > 0 ? usable : [line]));
  }
  return forms;
}

/** Where a pattern leads if it passes through a link within the target, whose real path is `top`. */
async function behindLinks(pattern: string, disk: LocalFiles, top: string): Promise<string[]> {
  const [, start, folder, name] = /^(!?\.)(\/.+)(\/[^/]+\/?)$/s.exec(pattern) ?? [];
  const found = folder && (await resolveAhead(disk, top + folder).catch(() => undefined));
  if (!found || found.real === top + folder || !`${found.real}/`.startsWith(`${top}/`)) return [];
  return [start + found.real.slice(top.length) + name];
}

/** Throws where the options can only be a mistake. A pattern that selects nothing is a failure. */
export async function select(
  files: Files,
  path: string,
  stored: Stat,
  tally: Tally,
  options: GetOptions,
): Promise<Selection> {
  const selection = new Selection(files, path, options);
  const isChoosy = options.delete || options.include?.length;
  if (stored.kind !== 'directory') {
    if (!isChoosy && !options.exclude?.length) return selection;
    throw new FfsError('usage', `${path} is not a folder, so nothing in it can be chosen or deleted.`, {
      path,
    });
  }
  const upward = [...(options.include ?? []), ...(options.exclude ?? [])].find(goesUp);
  if (upward !== undefined) {
    const message = `The pattern ${JSON.stringify(upward)} can match nothing, since it has .. in it. Start it with ./, which stands for ${path}.`;
    throw new FfsError('usage', message, { path });
  }
  await refuseAmbiguous(path, options, () => files.stat(path + path));
  for (const folder of selection.overrulingFolders())
    if (await files.stat(folder).catch(() => undefined)) tally.notice('not-taken-back', folder);
  if (!isChoosy) return selection;
  const failure = (reason: string) =>
    refusal('ENOENT', path, options.delete ? `${reason}, so nothing is deleted` : reason);
  if (!(await selection.takesAnyOf(path))) {
    const isFiltered = options.include?.length || options.exclude?.length;
    throw failure(isFiltered ? 'the patterns select nothing in it' : 'it is empty');
  }
  for (const pattern of await selection.idleIncludes()) {
    const error = failure(`the pattern ${JSON.stringify(pattern)} selects nothing in it`);
    // The local files that it matches may be the only copies.
    if (options.delete) throw error;
    tally.fail(path, error);
  }
  return selection;
}

/** In `/app`, the pattern `/app` may mean all of it or only `/app/app`, and a wrong guess would delete or leave out files. */
async function refuseAmbiguous(
  top: string,
  { include = [], exclude = [] }: GetOptions,
  findNamesake: () => Promise<unknown>,
) {
  const line = [...include, ...exclude].find((line) => startsAt(top, line));
  if (line === undefined || top === '/' || !(await findNamesake().catch(() => undefined))) return;
  const message = `The pattern ${JSON.stringify(line)} may start at ${top} or at ${top}${top}. Start it with ./, which stands for ${top}.`;
  throw new FfsError('usage', message, { path: top });
}

async function destinationOf(disk: LocalFiles, path: string, stored: Stat, target: string): Promise<string> {
  const found = await disk.stat(target, { follow: true });
  const isFolder = found?.kind === 'directory';
  // Nobody who names /dev/null wants it replaced.
  if (found?.special && !stored.special)
    throw refusal('EEXIST', target, `${describeSpecial(found.special)} is in the way. Move it and try again`);
  if (stored.kind !== 'directory')
    return isFolder || target.endsWith('/') ? joinPath(target, nameOf(path)) : target;
  if (!found || isFolder) return target.replace(/(?<=[^/])\/+$/, '');
  throw refusal('ENOTDIR', target, `not a folder. Choose another place for the folder's contents.`);
}
