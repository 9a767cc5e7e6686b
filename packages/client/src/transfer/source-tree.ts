import { FfsError, joinPath, refusal } from '@ffs/core';
import { describeSpecial } from './file-types.ts';
import { type ListedPaths, listedPathsOf } from './listed-paths.ts';
import { type LocalEntry, type LocalFiles, type LocalStat, withLocalFile } from './local-files.ts';
import { type Excludes, excludesOf, resolvePatterns } from './patterns.ts';
import { nameOf } from './stored-tree.ts';
import { nextTurn } from './tally.ts';

/** See bford.info/cachedir. */
const CACHE_TAG = 'CACHEDIR.TAG';
const CACHE_SIGNATURE = new TextEncoder().encode('Signature: 8a477f597d28d172789f06886806bc55');

export interface SourceOptions {
  /** Lines as in `.gitignore`. */
  exclude?: string[];
  /** Of a folder that is tagged as a cache, store only the tag. */
  excludeCaches?: boolean;
  /** In bytes. */
  excludeLargerThan?: number;
  /** Store a folder on which another filesystem is mounted as an empty one, unless `only` leads into it. */
  oneFileSystem?: boolean;
  /** Store only these paths, and all that is in them. They are relative to the source, or absolute. */
  only?: string[];
}

/** A local file or folder that is to be stored. */
export interface Source {
  disk: LocalFiles;
  /** With links resolved. */
  path: string;
  /** What it is called in a folder of the volume. */
  name: string;
  stat: LocalStat;
  excludes: Excludes;
  /** What a get with the same patterns may leave out, on a disk that ignores case. */
  excludesInAnyCase?: Excludes;
  largestFile: number;
  listed?: ListedPaths;
  options: SourceOptions;
}

/** One local folder, less what is left out. Names are in the volume's order. */
interface SourceFolder {
  folders: string[];
  others: string[];
  /** Paths that were asked for by name, and are not there. */
  missing: FfsError[];
  /** Names that were asked for, and that another option leaves out. */
  overruled: string[];
  /** Whether the source would have this name if the disk had it. Only such a name may be deleted. */
  covers(name: string, isFolder: boolean): boolean;
}

/** It needs no volume, so it can refuse before a password is asked for. */
export async function inspectSource(
  disk: LocalFiles,
  typed: string,
  options: SourceOptions = {},
): Promise<Source> {
  const path = disk.spell(typed);
  const given = await disk.stat(path, { follow: true });
  if (given?.special)
    throw new FfsError('usage', `${path} is ${describeSpecial(given.special)}.`, {
      path,
      next: 'put-stream',
    });
  const { absolute, real } = await disk.resolve(path);
  if (!given) throw new FfsError('ENOENT', `${path}: no such file or folder`, { path });
  if (options.only && given.kind !== 'directory')
    throw new FfsError('usage', `${path} is not a folder, so no list can name paths in it.`, { path });
  const patterns = await resolvePatterns(options.exclude ?? [], { local: { disk, absolute, real } });
  return {
    disk,
    path: real,
    name: nameOf(absolute),
    stat: given,
    excludes: excludesOf(patterns),
    excludesInAnyCase: excludesOf(patterns, true),
    largestFile: options.excludeLargerThan ?? Infinity,
    listed: options.only && listedPathsOf(options.only.map(disk.spell), [absolute, real]),
    options,
  };
}

/** An empty folder is often a disk that is not mounted, and mirroring it would delete everything. */
export async function refuseEmptySource(source: Source): Promise<void> {
  const { folders, others } = await readSourceFolder(source, '', source.stat);
  if (folders.length + others.length > 0) return;
  const { path } = source;
  const message = `${path} has nothing to store, so nothing is deleted. Is its disk mounted?`;
  throw new FfsError('usage', message, { path, next: 'remove-folder' });
}

/**
 * For a path that was listed on `filesystem`, and is gone. A file may go, but if the source itself or a disk in it
 * has, the put lacks files that still exist.
 */
export async function requireStillThere(source: Source, local: string, filesystem: string): Promise<void> {
  const { disk } = source;
  let [above, nearest] = [local, await disk.stat(local)];
  while (!nearest && above.length > source.path.length) {
    above = above.slice(0, above.lastIndexOf('/')) || '/';
    nearest = await disk.stat(above);
  }
  if (nearest?.filesystem === filesystem && (await disk.stat(source.path))?.id === source.stat.id) return;
  throw refusal('ENOENT', local, 'not stored, since the source was moved or a disk unmounted meanwhile');
}

/** `relative` is the folder's path below the source: empty, or with a final slash. */
export async function readSourceFolder(
  source: Source,
  relative: string,
  stat: LocalStat,
): Promise<SourceFolder> {
  const { disk, excludes, options } = source;
  const local = joinPath(source.path, relative);
  const folder: SourceFolder = { folders: [], others: [], missing: [], overruled: [], covers: () => false };
  if (options.oneFileSystem && (await isForeignMount(source, relative, stat))) return folder;
  const entries = await disk.list(local);
  const isCache = options.excludeCaches && (await isTaggedAsCache(disk, local, entries));
  const pathOf = (name: string, isFolder: boolean) => relative + name + (isFolder ? '/' : '');
  const isWanted = (name: string, isFolder: boolean) =>
    (!isCache || name === CACHE_TAG) && !excludes(pathOf(name, isFolder));
  const listed = source.listed?.get(relative);
  const isWhole = listed?.isWhole ?? true;
  const absent = new Set(listed?.names);
  for (const { name, isFolder } of entries) {
    if (!isWhole && !absent.has(name)) continue;
    // A listed path cannot lead through a file or a symbolic link.
    const blocked = isFolder ? undefined : source.listed?.get(`${relative}${name}/`);
    if (!blocked) absent.delete(name);
    else if (!blocked.isWhole) continue;
    if (isWanted(name, isFolder)) (isFolder ? folder.folders : folder.others).push(name);
    else if (listed?.names.has(name)) folder.overruled.push(name);
  }
  for (const name of absent) {
    const isFolder = source.listed?.has(`${relative}${name}/`);
    const what = isFolder ? 'folder. A symbolic link is not followed' : 'file or folder';
    const hint = name === name.trim() ? '' : '. Spaces around a path count as part of it';
    folder.missing.push(
      refusal('ENOENT', joinPath(local, name), `in the list, but there is no such ${what}${hint}`),
    );
  }
  folder.folders.sort();
  folder.others.sort();
  const covers = (name: string, isFolder: boolean) =>
    isWhole &&
    !absent.has(name) &&
    isWanted(name, isFolder) &&
    !(disk.flawOfName && source.excludesInAnyCase?.(pathOf(name, isFolder)));
  return { ...folder, covers };
}

/** Whether another filesystem starts at this folder, and no listed path asks for it. */
async function isForeignMount(source: Source, relative: string, { filesystem }: LocalStat): Promise<boolean> {
  if (filesystem === source.stat.filesystem) return false;
  const above = relative.replace(/[^/]+\/$/, '');
  if (source.listed?.get(above)?.names.has(nameOf(relative))) return false;
  return filesystem !== (await source.disk.stat(joinPath(source.path, above)))?.filesystem;
}

async function isTaggedAsCache(disk: LocalFiles, folder: string, entries: LocalEntry[]): Promise<boolean> {
  if (!entries.some(({ name }) => name === CACHE_TAG)) return false;
  const reading = withLocalFile(disk, joinPath(folder, CACHE_TAG), (tag) => tag.holds(0, CACHE_SIGNATURE));
  return reading.catch(() => false);
}

/** The bytes to store, for a progress bar. What cannot be read is left for the copy to report. */
export async function measureSource(source: Source, signal: AbortSignal, relative = ''): Promise<number> {
  if (source.stat.kind === 'file') return source.stat.size;
  let total = 0;
  try {
    signal.throwIfAborted();
    const statOf = (name: string) => source.disk.stat(joinPath(source.path, relative + name));
    const { folders, others } = await readSourceFolder(source, relative, (await statOf('')) ?? source.stat);
    for (const [index, name] of others.entries()) {
      if (index % 500 === 0) await nextTurn();
      signal.throwIfAborted();
      const stat = await statOf(name);
      if (stat?.kind === 'file' && stat.size <= source.largestFile) total += stat.size;
    }
    for (const name of folders) total += await measureSource(source, signal, `${relative}${name}/`);
  } catch {
    // An estimate may fall short.
  }
  return total;
}
