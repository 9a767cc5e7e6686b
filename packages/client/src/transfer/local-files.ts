import {
  type Attributes,
  type Content,
  type FfsError,
  type FileKind,
  refusal,
  type SparseContent,
  type Special,
} from '@ffs/core';
import type { ExtendedChanges, LocalExtendedAttributes } from './extended-attributes.ts';

export interface LocalStat extends Attributes {
  kind: FileKind;
  special?: Special;
  /** The same for all names of one file, and for no other file. */
  id: string;
  filesystem: string;
  /** Unlike `id`, it is the same after the disk is mounted again. */
  inode: string;
  size: number;
  /** When the contents or attributes last changed. Unlike `mtime`, no program can set it. */
  ctime: number;
  links: number;
  /** The system keeps no owner, and of a mode only whether a file may be written. */
  hasNoModes?: boolean;
}

export interface LocalEntry {
  name: string;
  isFolder: boolean;
}

/** A regular file, open for reading. It ends where it ended when opened, however it grows. */
export interface LocalFile {
  readonly stat: LocalStat;
  /** Whether it seems to have large holes. */
  readonly isSparse: boolean;
  /** Its size is no guide, as in /proc, so it is read to its end. */
  readonly isLongerThanSaid: boolean;
  /** Fewer bytes only at the end of the file. */
  read(position: number, length: number): Promise<Uint8Array>;
  /** All of it, in pieces that may be reused once the next is asked for. */
  content(onBytes: (count: number) => void): Content;
  sparseContent(onBytes: (count: number, isHole?: boolean) => void): SparseContent;
  /** The first position from this one on that may hold other bytes than zeros. */
  skipHole(position: number): number;
  /** Whether it holds these bytes at this position. */
  holds(position: number, bytes: Uint8Array): Promise<boolean>;
  /** Whether it was modified since it was opened. */
  hasChanged(): Promise<boolean>;
  close(): Promise<void>;
}

/** What a fetched file, link or folder is given. */
export interface LocalAttributes {
  /** None for a symbolic link. */
  mode?: number;
  atime: number;
  mtime: number;
  /** If this user may not set it, the file stays theirs without its set-id bits. */
  owner?: { uid: number; gid: number };
  /** What to change, given the extended attributes that it has. Without this they stay. */
  extendedChanges?(found: LocalExtendedAttributes): ExtendedChanges;
  /** The rest is set all the same. */
  onNotKept(what: 'owner' | 'mode' | 'time' | 'attributes'): void;
}

/** Private, with a sticky bit that does nothing there. It tells a folder that an interrupted download made from the user's own. */
export const UNFINISHED_MODE = 0o1700;

/** Whether this is a name under which a download puts a file together. */
export function isPartialName(name: string): boolean {
  return /^\.ffs-[-0-9a-f]+\.part$/.test(name);
}

export interface IncomingFile {
  size: number;
  /** Differs whenever the contents do, so that only a download of the same contents is resumed. */
  version: string;
  attributes: LocalAttributes;
  /** Otherwise a name that is taken is refused with `EEXIST`. */
  replace: boolean;
  /** Called once. `start` is what an earlier, interrupted download has left. A number is a hole. */
  read(start: number): AsyncIterable<Uint8Array | number>;
  /** Whether what has arrived is worth keeping after this failure. */
  mayResume(error: unknown): boolean;
  /** Given for one of many files, which may be synced together. Called if that is all it still waits for. */
  onWritten?: () => void;
}

/**
 * The local side of a transfer. Paths are joined with `/`, and hold bytes that are not UTF-8 as a volume's do.
 * A link at the end of a path is not followed.
 */
export interface LocalFiles {
  /** A path as a user of this system types it, in the form that the other calls take. */
  spell(path: string): string;
  /** Why nothing can have this name. Only a system that forbids names has it, and such a one ignores case too. */
  flawOfName?: (name: string) => string | undefined;
  /** Undefined if nothing is there. */
  stat(path: string, options?: { follow: boolean }): Promise<LocalStat | undefined>;
  list(folder: string): Promise<LocalEntry[]>;
  readLink(path: string): Promise<string>;
  open(path: string): Promise<LocalFile>;
  /** Access lists are among them. Undefined where the disk has none. */
  extendedAttributes(path: string): Promise<LocalExtendedAttributes | undefined>;
  /** False if this system may have them, and they cannot be read. */
  seesExtendedAttributes(): boolean;
  /** The absolute path as it was spelled, and with every link resolved. Throws if nothing is there. */
  resolve(path: string): Promise<{ absolute: string; real: string }>;
  /** What something made here with this mode would get. */
  ownAttributes(mode: number): Partial<Attributes>;
  /** The folder that `~` stands for. */
  home(): string;
  /** Their real paths, where the system lists them. Only that shows a folder mounted from the same filesystem. */
  mountPoints?(): Promise<string[]>;

  /** `write`, `symlink`, `makeSpecial` and `link` replace a name atomically. */
  write(path: string, file: IncomingFile): Promise<void>;
  symlink(path: string, target: string, attributes: LocalAttributes): Promise<void>;
  makeSpecial(path: string, special: Special, attributes: LocalAttributes): Promise<void>;
  /** False where there are no hard links. */
  link(existing: string, path: string): Promise<boolean>;
  /** It has `UNFINISHED_MODE` until `setAttributes`. */
  makeFolder(path: string): Promise<void>;
  /** Makes the folders that lead to `path`. */
  makeParents(path: string): Promise<void>;
  /** Removes anything but a folder. */
  remove(path: string): Promise<void>;
  removeFolder(path: string): Promise<void>;
  setMode(path: string, mode: number): Promise<void>;
  setAttributes(path: string, attributes: LocalAttributes): Promise<void>;
}

/** Undefined if a stored name can be a local one. */
export function unfitName(disk: Pick<LocalFiles, 'flawOfName'>, path: string): FfsError | undefined {
  const flaw = disk.flawOfName?.(path.slice(path.lastIndexOf('/') + 1));
  return flaw
    ? refusal('ENOTSUP', path, `left out, since ${flaw}. Rename it in the volume, or exclude it`)
    : undefined;
}

export async function withLocalFile<T>(
  disk: LocalFiles,
  path: string,
  work: (file: LocalFile) => Promise<T>,
): Promise<T> {
  const file = await disk.open(path);
  try {
    return await work(file);
  } finally {
    await file.close();
  }
}
