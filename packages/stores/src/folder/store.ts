import { stat, statfs, unlink } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { FfsError, type Store, type StoreTraits, throwIfCancelled } from '@ffs/core';
import { makeFolder } from '@ffs/core/disk';
import { codeOf, missingImage, reasonOf } from '../contract/failures.ts';
import { NETWORK_TRAITS } from '../contract/traits.ts';
import { fileNameFor, isPlainName } from '../names/image-names.ts';
import type { Pace } from '../timing/throttle.ts';
import { readRange, removeStaleTemporaries, writeAtomically } from './disk.ts';
import { FolderListing } from './listing.ts';

const TRAITS: StoreTraits = {
  ...NETWORK_TRAITS,
  local: true,
  choosesNames: true,
  // Each upload blocks one of Node's four I/O threads while it syncs.
  parallelUploads: 3,
  pollIntervalMs: 5_000,
};

const NO_SUCH_FILE = ['ENOENT', 'ENOTDIR', 'EISDIR', 'ENAMETOOLONG'];

function translate(folder: string, error: unknown): FfsError {
  if (error instanceof FfsError) return error;
  const details = { cause: error };
  switch (codeOf(error)) {
    case 'ENOENT':
      return new FfsError(
        'unreachable',
        `The store folder ${folder} does not exist. Check the path and that its disk is mounted.`,
        { ...details, next: 'create-store' },
      );
    case 'ENOTDIR':
    case 'EEXIST':
      return new FfsError('unreachable', `${folder} is not a folder. Check the path.`, details);
    case 'ENOSPC':
    case 'EDQUOT':
      return new FfsError('full', `The disk of ${folder} is full.`, { ...details, next: 'free-space' });
    case 'EROFS':
      return new FfsError('EROFS', `${folder} is on a read-only disk.`, details);
    case 'EACCES':
    case 'EPERM':
      return new FfsError('restricted', `No permission in ${folder}. Check its owner and mode.`, details);
    default:
      return new FfsError('unreachable', `Cannot use ${folder} (${reasonOf(error)}).`, {
        ...details,
        retryable: ['EMFILE', 'ENFILE', 'EAGAIN', 'EINTR', 'ESTALE', 'ETIMEDOUT'].includes(
          codeOf(error) ?? '',
        ),
      });
  }
}

/** Images as files in one folder. */
export async function openFolderStore(
  path: string,
  options: { create?: boolean; pace?: Pace } = {},
): Promise<Store> {
  const folder = resolve(path);
  const listing = new FolderListing(folder, TRAITS.maxImageBytes);
  let swept: Promise<void> | undefined;

  const fail = (error: unknown): never => {
    throw translate(folder, error);
  };
  const requireFolder = () => stat(`${folder}/.`).catch(fail);
  /** If the folder is missing too, the disk is unmounted, and the image must not be reported lost. */
  async function requireOnlyFileGone(error: unknown): Promise<void> {
    if (!NO_SUCH_FILE.includes(codeOf(error) ?? '')) fail(error);
    await requireFolder();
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
    traits: TRAITS,

    async put(label, png, { name: chosenName, signal } = {}) {
      throwIfCancelled(signal);
      const name = fileNameFor(label, chosenName);
      swept ??= removeStaleTemporaries(folder).catch(() => {});
      await swept;
      const { time } = await writeAtomically(join(folder, name), options.pace?.(png, signal) ?? [png]).catch(
        fail,
      );
      return { label, locator: name, name, time, size: png.length };
    },

    async get(locator, range, signal) {
      throwIfCancelled(signal);
      if (!isPlainName(locator)) throw missingImage(folder, locator);
      try {
        return { bytes: await readRange(join(folder, locator), range), whole: !range, disposable: true };
      } catch (error) {
        await requireOnlyFileGone(error);
        throw missingImage(folder, locator);
      }
    },

    async *list({ signal } = {}) {
      throwIfCancelled(signal);
      const time = Date.now();
      // `since` is ignored: tools that sync folders deliver files late and keep their times.
      yield { images: await listing.read(signal).catch(fail), time };
    },

    async delete(locator) {
      if (isPlainName(locator)) await unlink(join(folder, locator)).catch(requireOnlyFileGone);
    },

    async space() {
      const { bsize, blocks, bavail } = await statfs(folder).catch(fail);
      return blocks > 0 ? { totalBytes: blocks * bsize, freeBytes: bavail * bsize } : {};
    },
  };
}
