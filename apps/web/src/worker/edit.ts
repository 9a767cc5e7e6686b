import { FfsError, hasCode, joinPath, type Volume } from '@ffs/core';
import { nameOf, parentOf, splitExtension } from '../paths.ts';
import { throttled } from './rpc.ts';
import { makeThumbnail } from './thumbnail.ts';
import type { Progress, Upload } from './types.ts';

const READ_BYTES = 4 << 20;

/** What to do with an upload whose name is taken. Folders are merged unless both are kept. */
export type OnClash = 'replace' | 'keep-both' | 'skip';

export interface UploadRequest {
  /** The same for every try of one transfer. */
  id: number;
  folder: string;
  uploads: Upload[];
  /** The names in `folder` that `onClash` was chosen for. Any other clash keeps both. */
  taken: string[];
  onClash: OnClash;
}

/** How far the tries of one transfer have come. Numbers are places in `uploads`. */
interface Attempt {
  stored: Set<number>;
  /** Where each dropped folder went, by the number of its first upload. */
  folders: Map<number, string>;
}

/** For each upload, the number of the first that came of the same dropped file or folder. Two may share a name. */
function originsOf(uploads: Upload[]): number[] {
  const latest = new Map<string, number>();
  return uploads.map(({ path }, index) => {
    const [first] = path.split('/');
    if (first === path || !latest.has(first)) latest.set(first, index);
    return latest.get(first) ?? index;
  });
}

async function* piecesOf(file: File, path: string, count: (bytes: number) => void) {
  for (let at = 0; at < file.size; at += READ_BYTES) {
    const piece = await file
      .slice(at, at + READ_BYTES)
      .arrayBuffer()
      .catch((cause) => {
        throw new FfsError('EBUSY', `${path}: the file cannot be read, or changed meanwhile`, {
          path,
          cause,
        });
      });
    yield new Uint8Array(piece);
    count(piece.byteLength);
  }
}

/** Changes show at once in listings; the page then calls `commit`. */
export function editing(volume: Volume) {
  const attempts = new Map<number, Attempt>();

  async function freePath(path: string): Promise<string> {
    const [stem, extension] = splitExtension(nameOf(path));
    let free = path;
    for (let copy = 2; await volume.stat(free); copy++) {
      free = joinPath(parentOf(path), `${stem} (${copy})${extension}`);
    }
    return free;
  }

  /** The name of a version that equals the present, where there is history. One is made if there is none. */
  async function keepPresent(): Promise<string | undefined> {
    const { history } = volume;
    if (!history) return undefined;
    const newest = async () => (await history.log()).find(({ kind }) => kind === 'version')?.name;
    await volume.commit({ message: 'Changed in the browser' });
    const version = await newest();
    if (version) {
      const differences = history.diff(version)[Symbol.asyncIterator]();
      const { done } = await differences.next();
      await differences.return?.();
      if (done) return version;
    }
    // Only a commit that changes something makes a version.
    await volume.setAttributes('/', { atime: Date.now() });
    await volume.commit({ message: 'Before a change in the browser' });
    return newest();
  }

  return {
    keepPresent,
    mkdir: (path: string) => volume.mkdir(path),

    /** Never replaces anything, unlike a POSIX rename. */
    async move(from: string, to: string): Promise<void> {
      if (await volume.stat(to)) {
        throw new FfsError('EEXIST', `There is already something named “${nameOf(to)}” there.`, { path: to });
      }
      await volume.rename(from, to);
    },

    /** What is replaced stays in the history. */
    async replace(from: string, to: string): Promise<void> {
      await keepPresent();
      await volume.rename(from, to);
    },

    /** Resolves with the version from which they can be restored, where there is history. */
    async remove(paths: string[]): Promise<string | undefined> {
      const version = await keepPresent();
      for (const path of paths) {
        // A selection of search results may hold both a folder and something in it.
        if (await volume.stat(path)) await volume.remove(path, { recursive: true });
      }
      return version;
    },

    /** Brings deleted things back, beside anything that has taken their names since. */
    async undelete(version: string, paths: string[]): Promise<void> {
      const all = new Set(paths);
      const isBelowAnother = (path: string): boolean =>
        path !== '/' && (all.has(parentOf(path)) || isBelowAnother(parentOf(path)));
      for (const path of paths.filter((path) => !isBelowAnother(path)))
        await volume.history?.restore(version, path, await freePath(path));
    },

    async taken(folder: string, names: string[]): Promise<string[]> {
      const stats = await Promise.all(
        names.map((name) => volume.stat(joinPath(folder, name)).catch(() => undefined)),
      );
      return names.filter((_, index) => stats[index]);
    },

    /** Goes on past files that are refused, and resolves with a message for each. Another try adds what is missing. */
    async upload(
      { id, folder, uploads, taken, onClash }: UploadRequest,
      onProgress: (progress: Progress) => void,
      signal: AbortSignal,
    ): Promise<string[]> {
      const report = throttled(onProgress);
      const total = uploads.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
      let done = 0;
      const count = (bytes: number) => {
        done += bytes;
        report({ done, total });
      };
      const attempt = attempts.get(id) ?? { stored: new Set(), folders: new Map() };
      attempts.set(id, attempt);
      const origins = originsOf(uploads);
      // The choice holds for the first of a name, so that nothing dropped with it is replaced or skipped.
      const undecided = new Set(taken);
      const chosen = new Set(
        origins.filter((origin) => undecided.delete(uploads[origin].path.split('/')[0])),
      );
      const add = async ({ path: relative, file }: Upload, origin: number) => {
        const choice = chosen.has(origin) ? onClash : 'keep-both';
        const placeFor = async (path: string) => (choice === 'keep-both' ? freePath(path) : path);
        const [first, ...rest] = relative.split('/');
        let path = joinPath(folder, first);
        const isInFolder = !file || rest.length > 0;
        const top = isInFolder ? (attempt.folders.get(origin) ?? (await placeFor(path))) : path;
        path = [top, ...rest].join('/');
        await volume.mkdir(file ? parentOf(path) : path, { parents: true });
        if (isInFolder) attempt.folders.set(origin, top);
        if (!file) return;
        if (choice === 'skip' && (await volume.stat(path))) return count(file.size);
        const thumbnail = await makeThumbnail(file);
        const options = { mtime: file.lastModified, sizeHint: file.size, thumbnail, signal };
        path = await placeFor(path);
        await volume.writeFile(path, piecesOf(file, path, count), options);
      };
      if (onClash === 'replace') await keepPresent();
      const refusals: string[] = [];
      for (const [index, upload] of uploads.entries()) {
        signal.throwIfAborted();
        try {
          if (attempt.stored.has(index)) count(upload.file?.size ?? 0);
          else await add(upload, origins[index]);
          attempt.stored.add(index);
        } catch (error) {
          if (!hasCode(error, 'EBUSY', 'EEXIST', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG', 'EILSEQ', 'EFBIG'))
            throw error;
          refusals.push(error.message);
        }
      }
      return refusals;
    },

    commit: (message: string) => volume.commit({ message }),
  };
}
