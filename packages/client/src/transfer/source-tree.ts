import { FfsError, joinPath } from '@ffs/core';
import { type Excludes, excludesOf } from './exclude.ts';
import { describeSpecial, type LocalFiles, type LocalStat } from './local-files.ts';
import { nameOf } from './stored-tree.ts';
import { nextTurn } from './tally.ts';

/** A local file or folder that is to be stored. */
export interface Source {
  disk: LocalFiles;
  /** With links resolved. */
  path: string;
  /** What it is called in a folder of the volume. */
  name: string;
  stat: LocalStat;
  excludes: Excludes;
}

/** One local folder, less what is excluded. Names are in the volume's order. */
interface SourceFolder {
  folders: string[];
  others: string[];
  /** Names that are not UTF-8, with their bytes spelled out. */
  misencoded: string[];
}

/** `exclude` holds lines as in `.gitignore`. It needs no volume, so it can refuse before a password is asked for. */
export async function inspectSource(
  disk: LocalFiles,
  path: string,
  { exclude = [] }: { exclude?: string[] } = {},
): Promise<Source> {
  const given = await disk.stat(path, { follow: true });
  const special = given && describeSpecial(given);
  if (special) throw new FfsError('usage', `${path} is ${special}.`, { path, next: 'put-stream' });
  const { absolute, real } = await disk.resolve(path);
  if (!given) throw new FfsError('ENOENT', `${path}: no such file or folder`, { path });
  const excludes = await excludesOf(exclude, disk, { absolute, real });
  return { disk, path: real, name: nameOf(absolute), stat: given, excludes };
}

/** An empty folder is often a disk that is not mounted, and mirroring it would delete everything. */
export async function refuseEmptySource(source: Source): Promise<void> {
  const { folders, others } = await readSourceFolder(source, '');
  if (folders.length + others.length > 0) return;
  const { path } = source;
  const message = `${path} has nothing to store, so nothing is deleted. Is its disk mounted?`;
  throw new FfsError('usage', message, { path, next: 'remove-folder' });
}

/** `relative` is the folder's path below the source: empty, or with a final slash. */
export async function readSourceFolder(
  { disk, path, excludes }: Source,
  relative: string,
): Promise<SourceFolder> {
  const folder: SourceFolder = { folders: [], others: [], misencoded: [] };
  for (const { name, isFolder, isMisencoded } of await disk.list(joinPath(path, relative))) {
    if (excludes(relative + name + (isFolder ? '/' : ''))) continue;
    if (isMisencoded) folder.misencoded.push(name);
    else (isFolder ? folder.folders : folder.others).push(name);
  }
  folder.folders.sort();
  folder.others.sort();
  return folder;
}

/** The bytes to store, for a progress bar. What cannot be read is left for the copy to report. */
export async function measureSource(source: Source, signal: AbortSignal, relative = ''): Promise<number> {
  if (source.stat.kind === 'file') return source.stat.size;
  let total = 0;
  try {
    signal.throwIfAborted();
    const { folders, others } = await readSourceFolder(source, relative);
    for (const [index, name] of others.entries()) {
      if (index % 500 === 0) await nextTurn();
      signal.throwIfAborted();
      const stat = await source.disk.stat(joinPath(source.path, relative + name));
      if (stat?.kind === 'file') total += stat.size;
    }
    for (const name of folders) total += await measureSource(source, signal, `${relative}${name}/`);
  } catch {
    // An estimate may fall short.
  }
  return total;
}
