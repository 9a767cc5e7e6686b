import { FfsError, INDEX_FOLDER, type Store, type StoredImage, throwIfCancelled } from '@ffs/core';
import { missingImage, reasonOf } from '../contract/failures.ts';
import { FOLDER_TRAITS } from '../contract/traits.ts';
import { INDEX_ONLY } from '../contract/two-folders.ts';
import { refusingIndexFolder } from '../contract/whole-store.ts';
import { findLabel } from '../names/find-label.ts';
import { INDEX_PREFIX, isImagePath, pathFor } from '../names/image-names.ts';
import { Leftovers, temporaryName } from '../names/temporary.ts';

/** Browsers that can pick a folder have this, though TypeScript does not know it. */
type Movable = FileSystemFileHandle & { move(name: string): Promise<void> };

const PARALLEL_STATS = 64;

const loadPlatform = async () => (await import('@ffs/core/web')).webPlatform;
const isAbsent = (error: unknown) => ['NotFoundError', 'TypeMismatchError'].includes((error as Error).name);
const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

function translate(address: string, cause: unknown): FfsError {
  if (cause instanceof FfsError) return cause;
  switch ((cause as Error).name) {
    case 'QuotaExceededError':
      return new FfsError('full', `The disk of ${address} is full.`, { cause, next: 'free-space' });
    case 'NotAllowedError':
      return new FfsError('restricted', `The browser no longer allows ${address}. Choose it again.`, {
        cause,
      });
    case 'NotFoundError':
      return new FfsError('unreachable', `Cannot find ${address}. Check that its disk is there.`, { cause });
    default:
      return new FfsError('unreachable', `Cannot use ${address} (${reasonOf(cause)}).`, { cause });
  }
}

/** A folder that the visitor has let the page change, laid out as any folder store is. */
export function pickedFolderStore(top: FileSystemDirectoryHandle): Store {
  const address = `the folder ${top.name}`;
  const leftovers = new Leftovers(remove);
  const labelled = new Map<string, StoredImage>();
  const fail = (error: unknown): never => {
    throw translate(address, error);
  };

  async function placeOf(path: string, create = false): Promise<[FileSystemDirectoryHandle, string]> {
    if (!path.startsWith(INDEX_PREFIX)) return [top, path];
    return [await top.getDirectoryHandle(INDEX_FOLDER, { create }), path.slice(INDEX_PREFIX.length)];
  }

  /** If the folder is missing too, its disk is gone, and the image must not be reported lost. */
  async function requireOnlyFileGone(error: unknown): Promise<undefined> {
    if (!isAbsent(error)) throw error;
    await top.keys().next();
  }

  /** An unmounted disk leaves an empty folder. What is written there is out of sight once the disk is back. */
  async function requireItsDisk(): Promise<void> {
    if (labelled.size === 0) return;
    for await (const name of top.keys()) if (name === INDEX_FOLDER || labelled.has(name)) return;
    throw new FfsError('unreachable', `No images are left in ${address}. Check that its disk is there.`);
  }

  async function remove(path: string): Promise<void> {
    const [folder, name] = await placeOf(path);
    await folder.removeEntry(name);
  }

  async function write(path: string, png: Uint8Array, signal: AbortSignal | undefined): Promise<void> {
    const [folder, name] = await placeOf(path, true);
    // A new file shows at once, and is empty until it is closed.
    const temporary = temporaryName();
    const handle = (await folder.getFileHandle(temporary, { create: true })) as Movable;
    try {
      await new Blob([png as Uint8Array<ArrayBuffer>]).stream().pipeTo(await handle.createWritable());
      // Whoever gave up on a slow disk may have written something newer under this name since.
      throwIfCancelled(signal);
      await handle.move(name);
    } catch (error) {
      await folder.removeEntry(temporary).catch(() => {});
      throw error;
    }
  }

  async function read(path: string, start?: number, end = Number.MAX_SAFE_INTEGER): Promise<Uint8Array> {
    const [folder, name] = await placeOf(path);
    const file = await (await folder.getFileHandle(name)).getFile();
    return bytesOf(file.slice(start, Math.min(end, file.size)));
  }

  async function filesIn(prefix: string, signal: AbortSignal | undefined) {
    const [folder] = (await placeOf(prefix).catch(requireOnlyFileGone)) ?? [];
    const handles: FileSystemFileHandle[] = [];
    for await (const handle of folder?.values() ?? []) if (handle.kind === 'file') handles.push(handle);
    const files: (File | undefined)[] = [];
    while (handles.length > 0) {
      throwIfCancelled(signal);
      const some = handles.splice(0, PARALLEL_STATS);
      files.push(...(await Promise.all(some.map((handle) => handle.getFile().catch(requireOnlyFileGone)))));
    }
    return files.flatMap((file) =>
      file ? { name: prefix + file.name, size: file.size, time: file.lastModified } : [],
    );
  }

  async function imagesIn(prefix: string, signal: AbortSignal | undefined): Promise<StoredImage[]> {
    const images: StoredImage[] = [];
    for (const file of leftovers.sift(await filesIn(prefix, signal))) {
      const { name, size, time } = file;
      const known = labelled.get(name);
      const source = { name, size, read: (length: number) => read(name, 0, length) };
      const label =
        known?.size === size && known.time === time
          ? known.label
          : await findLabel(source, FOLDER_TRAITS.maxImageBytes, loadPlatform).catch(requireOnlyFileGone);
      if (label === undefined) continue;
      labelled.set(name, { ...file, label, locator: name });
      images.push({ ...file, label, locator: name });
    }
    return images;
  }

  return refusingIndexFolder({
    address,
    traits: FOLDER_TRAITS,

    async put(label, png, { name: chosenName, signal } = {}) {
      throwIfCancelled(signal);
      const name = pathFor(label, chosenName);
      await requireItsDisk().catch(fail);
      await leftovers.sweep();
      await write(name, png, signal).catch(fail);
      return { label, locator: name, name, time: Date.now(), size: png.length };
    },

    async get(locator, range, signal) {
      throwIfCancelled(signal);
      const bytes =
        isImagePath(locator) &&
        (await read(locator, range?.start, range?.end).catch(requireOnlyFileGone).catch(fail));
      if (!bytes) throw missingImage(address, locator);
      return { bytes, whole: !range, disposable: true };
    },

    async *list({ indexOnly, signal } = {}) {
      throwIfCancelled(signal);
      const time = Date.now();
      // The index folder comes first, so that the data of each listed commit is listed too.
      let images = await imagesIn(INDEX_PREFIX, signal).catch(fail);
      if (!indexOnly) images = images.concat(await imagesIn('', signal).catch(fail));
      yield { images: images.sort((a, b) => b.time - a.time), time, ...(indexOnly && INDEX_ONLY) };
    },

    async delete(locator) {
      await leftovers.sweep();
      if (isImagePath(locator)) await remove(locator).catch(requireOnlyFileGone).catch(fail);
    },

    space: async () => ({}),
  });
}
