import { stat, statfs, unlink } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { FfsError, INDEX_FOLDER, isLabel, type StoredImage, throwIfCancelled } from '@ffs/core';
import { makeFolder, onWindows, syncFolder, windowsNameFlaw } from '@ffs/core/disk';
import { startsWithDrive } from '../address/parse.ts';
import { codeOf, missingImage, reasonOf } from '../contract/failures.ts';
import type { HostStore } from '../contract/host-store.ts';
import { FOLDER_TRAITS } from '../contract/traits.ts';
import { INDEX_ONLY } from '../contract/two-folders.ts';
import { INDEX_PREFIX, isImagePath, pathFor } from '../names/image-names.ts';
import { Leftovers } from '../names/temporary.ts';
import type { Pace } from '../timing/throttle.ts';
import { makeSubfolder, readRange, writeAtomically } from './disk.ts';
import { keptByAnotherProgram } from './keepers.ts';
import { FolderListing } from './listing.ts';

const NO_SUCH_FILE = ['ENOENT', 'ENOTDIR', 'EISDIR', 'ENAMETOOLONG'];

/** A name from another store may be a whole path on Windows. */
const isSafeHere = (path: string) => !onWindows || !path.split('/').some(windowsNameFlaw);

/** A bare mount point may hold a stranger's file. Classic images are named by numbers. */
const holdsImages = (files: StoredImage[]) =>
  files.some(({ label, name }) => isLabel(label) || /^\d+$|\.png$/.test(name));

/** Elsewhere `C:\vault` would become a folder of that name. */
export function absoluteFolder(path: string): string {
  if (onWindows || !startsWithDrive(path)) return resolve(path);
  throw new FfsError('usage', `${path} is a folder of Windows. Give its path on this machine.`);
}

function translate(folder: string, error: unknown): FfsError {
  if (error instanceof FfsError) return error;
  const details = { cause: error };
  const index = join(folder, INDEX_FOLDER);
  const blocked = (error as NodeJS.ErrnoException).path?.startsWith(index) ? index : folder;
  switch (codeOf(error)) {
    case 'ENOENT':
      return new FfsError(
        'unreachable',
        `The store folder ${folder} does not exist. Check the path and that its disk is mounted.`,
        { ...details, next: 'create-store' },
      );
    case 'ENOTDIR':
    case 'EEXIST':
      return new FfsError('unreachable', `${blocked} is not a folder. Check the path.`, details);
    case 'ENOSPC':
    case 'EDQUOT':
      return new FfsError('full', `The disk of ${folder} is full.`, { ...details, next: 'free-space' });
    case 'EROFS':
      return new FfsError('EROFS', `${folder} is on a read-only disk.`, details);
    case 'EACCES':
    case 'EPERM':
      return new FfsError('restricted', `No permission in ${blocked}. Check its owner and mode.`, details);
    default:
      return new FfsError('unreachable', `Cannot use ${folder} (${reasonOf(error)}).`, {
        ...details,
        retryable: ['EBUSY', 'EMFILE', 'ENFILE', 'EAGAIN', 'EINTR', 'ESTALE', 'ETIMEDOUT'].includes(
          codeOf(error) ?? '',
        ),
      });
  }
}

/** Images as files in one folder and its index folder. */
export async function openFolderStore(
  path: string,
  options: { create?: boolean; pace?: Pace } = {},
): Promise<HostStore> {
  const folder = absoluteFolder(path);
  const leftovers = new Leftovers((name) => unlink(join(folder, name)));
  const [top, index] = ['', INDEX_PREFIX].map(
    (prefix) => new FolderListing(folder, prefix, FOLDER_TRAITS.maxImageBytes, leftovers),
  );
  let isIndexDurable = false;
  /** Which folder the path led to when it last held images. */
  let filled: string | undefined;

  const fail = (error: unknown): never => {
    throw translate(folder, error);
  };
  const requireFolder = () => stat(`${folder}/.`).catch(fail);
  /** If the disk is unmounted, the image must be reported neither lost nor deleted. */
  async function requireOnlyFileGone(error: unknown): Promise<void> {
    if (!NO_SUCH_FILE.includes(codeOf(error) ?? '')) fail(error);
    await requireFolder();
    await requireItsDisk();
  }

  const identify = () => stat(folder, { bigint: true }).then(({ dev, ino }) => `${dev}:${ino}`, fail);

  /** An unmounted disk leaves an empty folder. What is written there is out of sight once the disk is back. */
  async function requireItsDisk(signal?: AbortSignal): Promise<void> {
    if (filled === undefined || filled === (await identify())) return;
    for (const listing of [index, top]) if (holdsImages(await listing.read(signal).catch(fail))) return;
    throw new FfsError('unreachable', `${folder} has no images any more. Check that its disk is mounted.`);
  }

  /** Whoever made the index folder may not have synced its name yet. */
  async function makeIndexFolder(): Promise<void> {
    if (await makeSubfolder(join(folder, INDEX_FOLDER))) isIndexDurable = false;
    if (!isIndexDurable) await syncFolder(folder);
    isIndexDurable = true;
  }

  if (options.create) {
    await makeFolder(folder).catch((cause) => {
      if (codeOf(cause) !== 'ENOENT') fail(cause);
      throw new FfsError('unreachable', `No folder can be made at ${folder}. Choose another place.`, {
        cause,
      });
    });
  }
  await requireFolder();

  return {
    address: folder,
    traits: FOLDER_TRAITS,

    async put(label, png, { name: chosenName, signal } = {}) {
      throwIfCancelled(signal);
      const name = pathFor(label, chosenName);
      if (!isSafeHere(name))
        throw new FfsError('usage', `${JSON.stringify(name)} cannot name an image on Windows.`);
      await requireItsDisk(signal);
      await leftovers.sweep();
      if (name.startsWith(INDEX_PREFIX)) await makeIndexFolder().catch(fail);
      const pieces = options.pace?.(png, signal) ?? [png];
      const { time } = await writeAtomically(join(folder, name), pieces, signal).catch(fail);
      return { label, locator: name, name, time, size: png.length };
    },

    async get(locator, range, signal) {
      throwIfCancelled(signal);
      if (!isImagePath(locator) || !isSafeHere(locator)) throw missingImage(folder, locator);
      try {
        return { bytes: await readRange(join(folder, locator), range), whole: !range, disposable: true };
      } catch (error) {
        await requireOnlyFileGone(error);
        throw missingImage(folder, locator);
      }
    },

    async *list({ indexOnly, signal } = {}) {
      throwIfCancelled(signal);
      const [time, identity] = [Date.now(), await identify()];
      // `since` is ignored: tools that sync folders deliver files late and keep their times.
      // The index folder comes first, so that the data of each listed commit is listed too.
      let images = await index.read(signal).catch(fail);
      if (!indexOnly) images = images.concat(await top.read(signal).catch(fail));
      if (holdsImages(images)) filled = identity;
      yield { images: images.sort((a, b) => b.time - a.time), time, ...(indexOnly && INDEX_ONLY) };
    },

    async delete(locator) {
      await leftovers.sweep();
      if (isImagePath(locator) && isSafeHere(locator))
        await unlink(join(folder, locator)).catch(requireOnlyFileGone);
    },

    async space() {
      const { bsize, blocks, bavail } = await statfs(folder).catch(fail);
      return blocks > 0 ? { totalBytes: blocks * bsize, freeBytes: bavail * bsize } : {};
    },

    keepsDeleted: async () => keptByAnotherProgram(folder),
  };
}
