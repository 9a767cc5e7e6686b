import { FfsError, hasCode, joinPath, type Volume } from '@ffs/core';
import { nameOf, parentOf, splitExtension } from '../paths.ts';
import { throttled } from './rpc.ts';
import { makeThumbnail } from './thumbnail.ts';
import type { Progress, Upload } from './types.ts';

const READ_BYTES = 4 << 20;

/** What to do with an upload whose name is taken. Folders are merged unless both are kept. */
export type OnClash = 'replace' | 'keep-both' | 'skip';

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
      for (const path of paths) await volume.history?.restore(version, path, await freePath(path));
    },

    async taken(folder: string, names: string[]): Promise<string[]> {
      const stats = await Promise.all(
        names.map((name) => volume.stat(joinPath(folder, name)).catch(() => undefined)),
      );
      return names.filter((_, index) => stats[index]);
    },

    /** Goes on past files that are refused, and resolves with a message for each. */
    async upload(
      { folder, uploads, onClash }: { folder: string; uploads: Upload[]; onClash: OnClash },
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
      const tops = new Map<string, string>();
      const add = async ({ path: relative, file }: Upload) => {
        const [first, ...rest] = relative.split('/');
        const wanted = joinPath(folder, first);
        const top = tops.get(first) ?? (onClash === 'keep-both' ? await freePath(wanted) : wanted);
        tops.set(first, top);
        const path = [top, ...rest].join('/');
        await volume.mkdir(file ? parentOf(path) : path, { parents: true });
        if (!file) return;
        if (onClash === 'skip' && (await volume.stat(path))) return count(file.size);
        const thumbnail = await makeThumbnail(file);
        const options = { mtime: file.lastModified, sizeHint: file.size, thumbnail, signal };
        await volume.writeFile(path, piecesOf(file, path, count), options);
      };
      const refusals: string[] = [];
      for (const upload of uploads) {
        signal.throwIfAborted();
        await add(upload).catch((error) => {
          if (!hasCode(error, 'EBUSY', 'EEXIST', 'EISDIR', 'ENOTDIR', 'ENAMETOOLONG', 'EILSEQ', 'EFBIG'))
            throw error;
          refusals.push(error.message);
        });
      }
      return refusals;
    },

    commit: (message: string) => volume.commit({ message }),
  };
}
