import { get, inspectSource, put, type Session, Tally } from '@ffs/client';
import { nodeFiles, ownFoldersOf, readPicture } from '@ffs/client/node';
import { FfsError, type Volume } from '@ffs/core';

interface TransferOptions {
  signal?: AbortSignal;
  /** Told of each path that changes. A folder's ends with a slash. */
  onChange?: (change: 'added' | 'replaced' | 'updated' | 'deleted', path: string) => void;
}

export interface PutOptions extends TransferOptions {
  /** Patterns to leave out, as in `.gitignore`. */
  exclude?: string[];
  /** Remove from the target what the source folder lacks. */
  delete?: boolean;
  /** False makes no thumbnails of pictures. */
  thumbnails?: boolean;
}

export interface GetOptions extends TransferOptions {
  /** Replace local files that differ, in place of throwing `EEXIST`. */
  overwrite?: boolean;
}

/** Counts of files and links. */
export interface TransferReport {
  added: number;
  replaced: number;
  /** Changed in their attributes alone. */
  updated: number;
  unchanged: number;
  deleted: number;
  /** What was copied. */
  bytes: number;
  /** What went otherwise than asked without failing, such as a file that changed while it was read. */
  notices: { notice: string; path: string }[];
}

/** A whole volume, open on this machine. `put` and `get` throw at the first path that fails. */
export interface Drive {
  readonly volume: Volume;
  /** Copies a local file, or the contents of a folder, to `path`. It is stored once this resolves. */
  put(local: string, path: string, options?: PutOptions): Promise<TransferReport>;
  /** Copies a file, or the contents of a folder, to `local`, as the volume has it now. */
  get(path: string, local: string, options?: GetOptions): Promise<TransferReport>;
  /** Closes the volume and its stores. It does not commit what was changed through `volume`. */
  close(): Promise<void>;
}

async function reportOf(options: TransferOptions, copy: (tally: Tally) => Promise<void>) {
  const notices: TransferReport['notices'] = [];
  const { signal, onChange } = options;
  const tally = new Tally({ signal, onChange, onNotice: (notice, path) => notices.push({ notice, path }) });
  await copy(tally).catch((cause) => {
    throw signal?.aborted ? new FfsError('cancelled', 'Cancelled.', { cause }) : cause;
  });
  const { added, replaced, updated, unchanged, deleted } = tally.counts;
  return { added, replaced, updated, unchanged, deleted, bytes: tally.bytes, notices };
}

function requireLocalPath(local: string): void {
  if (local === '') throw new FfsError('usage', 'The local path is empty. Give a file or a folder.');
}

export function driveOf(session: Session): Drive {
  const { volume } = session;
  return {
    volume,
    put: (local, path, options = {}) =>
      reportOf(options, async (tally) => {
        requireLocalPath(local);
        const source = await inspectSource(nodeFiles, local, { exclude: options.exclude });
        await volume.refresh();
        if (volume.halt) throw volume.halt;
        if (volume.readOnly) throw new FfsError('EROFS', `Nothing can be changed here: ${volume.readOnly}`);
        await put(volume, source, path, tally, {
          delete: options.delete,
          readPicture: options.thumbnails === false ? undefined : readPicture,
          ownFolders: await ownFoldersOf(session),
        });
      }),
    get: (path, local, options = {}) =>
      reportOf(options, async (tally) => {
        requireLocalPath(local);
        await volume.refresh();
        if (volume.behind === 'damaged') {
          const message =
            'The newest state of the volume is damaged, so only an earlier one could be fetched.';
          throw new FfsError('damaged', message, { next: 'check' });
        }
        const trusted = volume.format !== 'share';
        await get(volume, path, nodeFiles, local, tally, { overwrite: options.overwrite, trusted });
      }),
    close: () => session.close(),
  };
}
