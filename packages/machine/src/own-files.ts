import { readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheDirectory, configDirectory, stateDirectory } from './directories.ts';
import { hasErrno, unlessMissing } from './private-files.ts';

/** The names that FFS gives in each of its folders. A user may keep a password or a whole store beside them. */
const OWN_NAMES: [folder: () => string, names: RegExp][] = [
  [configDirectory, /^(settings|pools|flickr)\.json(\.\w+\.tmp)?$/],
  [stateDirectory, /^(agreed|marks|journals|folders|offline|serve-secret(\.\w+\.tmp)?)$/],
  [cacheDirectory, /^(images|fuse-\w+\.node|ffs-build-\w+)$/],
];

interface OwnFiles {
  /** Folders that hold nothing else, and FFS's own files in the others. */
  paths: string[];
  /** The folders that hold something else too. */
  sharedFolders: string[];
  remove(): Promise<void>;
}

/** All that FFS keeps on this machine. */
export async function findOwnFiles(): Promise<OwnFiles> {
  const [entries, whole, paths, sharedFolders]: string[][] = [[], [], [], []];
  for (const folder of new Set(OWN_NAMES.map(([folderOf]) => folderOf()))) {
    const names = await readdir(folder).catch(unlessMissing);
    if (!names) continue;
    const own = names
      .filter((name) => OWN_NAMES.some(([folderOf, pattern]) => folderOf() === folder && pattern.test(name)))
      .map((name) => join(folder, name));
    const isWhole = own.length === names.length;
    entries.push(...own);
    (isWhole ? whole : sharedFolders).push(folder);
    paths.push(...(isWhole ? [folder] : own));
  }
  async function remove(): Promise<void> {
    for (const path of entries) await rm(path, { recursive: true, force: true });
    for (const folder of whole) {
      await rmdir(folder).catch((error) => {
        // A link or a mount point that the user has put in the folder's place stays.
        if (!hasErrno(error, 'ENOTDIR', 'EBUSY', 'ENOENT')) throw error;
      });
    }
  }
  return { paths, sharedFolders, remove };
}
