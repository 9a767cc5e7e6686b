import { type DirectoryEntry, type Files, isWellFormed, type Stat, type Volume } from '@ffs/core';
import type { Space } from '../mount/space.ts';
import type { Locks } from './locks.ts';

/** What is served. A rekey replaces it. */
export interface Disk {
  volume: Volume;
  /** The volume itself, or one of its past states. */
  files: Files;
  subdir: string;
  writable: boolean;
  locks: Locks;
  /** What requests have made or moved in the volume, but as yet only in memory. */
  unsaved: Set<Stat>;
  space(): Promise<Space>;
  /** Told of each file that has new contents or a new name. */
  onWritten(path: string): void;
  onError(error: unknown): void;
}

/** WebDAV knows only files and folders. */
export const isServed = ({ kind, special }: Stat) => kind !== 'symlink' && !special;

/** A URL can hold only a name that is UTF-8. */
export const isShown = (entry: DirectoryEntry) => isServed(entry) && isWellFormed(entry.name);
