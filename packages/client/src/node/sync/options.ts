import type { Side } from '../../sync/trees.ts';
import type { Change } from '../../transfer/tally.ts';
import type { PutOptions } from '../../transfer/upload-entry.ts';

/** What of a folder is synced. */
export interface SyncRules {
  /** Lines as in `.gitignore`. */
  exclude: string[];
  /** Only these paths below the folder, unless it is empty. */
  only: string[];
}

export type SyncQuestion =
  /** The folder has been synced before, and is now missing or another one. Going on deletes nothing. */
  | { about: 'other-folder' }
  /** It has been synced with another volume or path. Going on deletes nothing. */
  | { about: 'other-volume'; path: string; isSameVolume: boolean }
  /** Going on deletes these files on `side`. */
  | { about: 'deletion'; side: Side; deleted: number; files: number };

export interface SyncChange {
  side: Side;
  /** `conflict` is a move to a conflict name. */
  change: Change | 'moved' | 'conflict';
  /** Relative to the folder. A folder's ends with a slash. */
  path: string;
  from?: string;
}

export type SyncNotice =
  /** Left out: a pipe, socket or device. */
  | 'special'
  /** Left out: the store, or a folder of FFS's own. */
  | 'own-folder'
  /** Left out: another filesystem, whose absence would look like a deletion. */
  | 'mount-point'
  /** A chosen path that neither side has. */
  | 'not-found'
  /** A pattern that can match nothing, as one with `..` in it. It stands in place of the path. */
  | 'pattern-matches-nothing'
  /** Deleted or replaced, but history lacks it, so it is kept in the marker. */
  | 'kept-locally'
  /** The volume lacks changes that the folder has seen, so the folder's files are stored again. */
  | 'rolled-back';

export interface SyncOptions extends Pick<PutOptions, 'dryRun' | 'readPicture'> {
  signal?: AbortSignal;
  /** Throws unless the user agrees. */
  confirm(question: SyncQuestion): Promise<void>;
  onChange?(change: SyncChange): void;
  onNotice?(notice: SyncNotice, path: string): void;
  /** A failure that concerns one path. The rest goes on. */
  onFailure?(error: Error, path: string): void;
  /** Given a way to tell how many bytes have been copied, when copying starts. */
  onCopying?(progress: () => { done: number; total: number }): void;
  /** Told of each local folder, by its whole path, before it is read. */
  onFolder?(path: string, id: string): void;
}

export interface SyncReport extends Record<Side, Record<SyncChange['change'], number>> {
  /** Every conflict copy in the folder. */
  conflicts: string[];
  failed: number;
  /** Of the files that were copied, either way. */
  bytes: number;
}
