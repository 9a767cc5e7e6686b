import type { ByteRange } from './store.ts';

export type FileKind = 'file' | 'directory' | 'symlink';

/** A pipe, socket or device. The numbers are a device's, and otherwise 0. */
export interface Special {
  type: 'pipe' | 'socket' | 'character-device' | 'block-device';
  major: number;
  minor: number;
}

/** Times are milliseconds since 1970; they may be negative or have a fraction. */
export interface Attributes {
  /** Permission bits only (0o7777). */
  mode: number;
  uid: number;
  gid: number;
  mtime: number;
  atime: number;
  birthtime: number;
}

/** What is known of a picture or video. */
export interface Media {
  /** In pixels, as it is shown: after any rotation that the file asks for. */
  width?: number;
  height?: number;
  /** When it was taken. A camera's time with no zone is given as if it were UTC. */
  taken?: number;
  /** The minutes by which the camera's clock was ahead of UTC, if the file says so. */
  utcOffset?: number;
}

export interface MediaItem extends Media {
  path: string;
  taken: number;
}

export interface MediaMonth {
  /** Such as `2024-06`, by the camera's clock. */
  month: string;
  count: number;
}

export interface Stat extends Attributes {
  kind: FileKind;
  /**
   * Survives renames and edits, and is the same for all names of a hard link. Copies that a merge or a
   * restore made may share it too; those have `links` 1.
   */
  id: string;
  /** A file's length, a symlink's target in bytes, or the length of all files below a folder (0 if unknown). */
  size: number;
  ctime: number;
  /** When it was last moved, or gained or lost a name, which leaves `ctime` alone. Format 1 has none. */
  namedAt?: number;
  links: number;
  /** How many folders a folder holds directly. Format 1 knows that only of small trees. */
  subfolders?: number;
  /** How much of a file is known to be holes. */
  holeBytes?: number;
  /** Where a symlink points. */
  target?: string;
  /** Set for a pipe, socket or device. Its kind is `file`: it reads as empty, and cannot be written to. */
  special?: Special;
  /** What the writer of the present contents noted of their source. Any change to the contents drops it. */
  origin?: string;
  /** The name of the device that last changed a file, if that had one. Format 1 has none. */
  device?: string;
  hasExtendedAttributes?: boolean;
  hasThumbnail: boolean;
  /** Set if it was stored as a picture or video. One with no capture time has its `mtime` as `taken`. */
  media?: Media & { taken: number };
  /** Reading files in the order of this key fetches each image about once. */
  position: string;
}

export interface DirectoryEntry extends Stat {
  name: string;
}

/** An open file. It keeps working after its name is moved, replaced or removed. */
export interface FileHandle {
  stat(): Stat;
  /** Whether another writer has changed, moved or removed the file, so that no new handle shares these bytes. */
  isSuperseded?(): boolean;
  /** Short only at the end of the file. Do not change the result. Reads ahead while access is sequential. */
  read(offset: number, length: number): Promise<Uint8Array>;
  /** The same bytes, without the copy that joins them. */
  readPieces?(offset: number, length: number): Promise<Uint8Array[]>;
  /** The stored range around an offset, which takes no longer to read than any part of it. */
  chunkAt?(offset: number): Promise<ByteRange | undefined>;
  /** `data` is copied before this resolves. It waits while the store is behind, or throws `full`. */
  write(offset: number, data: Uint8Array): Promise<void>;
  truncate(size: number): Promise<void>;
  /** Makes a range zeros that take no room. The size stays. */
  punchHole?(offset: number, length: number): Promise<void>;
  /** Where the next data or the next hole starts, from `offset` on. The size if there is none. */
  seek?(offset: number, sought: 'data' | 'hole'): Promise<number>;
  setAttributes(attributes: Partial<Attributes>): Promise<void>;
  /** Never waits for the store. Every handle must be closed once. */
  close(): Promise<void>;
}

/**
 * A tree of files to read: a volume, one of its past states, or a share. Paths start with `/`, and symlinks
 * are never followed. Names are compared exactly; none is empty, `.` or `..`, or holds `/` or NUL.
 * In a name that is not UTF-8, each stray byte is the lone surrogate U+DC00 + byte. Storing one needs format 2.
 */
export interface Files {
  /** Undefined if nothing is there. */
  stat(path: string): Promise<Stat | undefined>;
  /** Entries by name (UTF-16 code units; a conflict copy may follow its original), fetched as they are consumed. */
  list(path: string): AsyncIterable<DirectoryEntry>;
  /** Handles on one file see each other's writes at once. */
  open(path: string): Promise<FileHandle>;
  /** A file's bytes in order. Every piece is verified before it is yielded. */
  read(path: string, range?: Partial<ByteRange>): AsyncIterable<Uint8Array>;
  extendedAttributes(path: string): Promise<Map<string, Uint8Array>>;
  thumbnail(path: string): Promise<Uint8Array | undefined>;
  /** The months of the pictures and videos at any depth below a folder, newest first. Format 1 has none. */
  mediaMonths?(path: string): Promise<MediaMonth[]>;
  /** Those of one month, newest first. They come from an index, so the tree is not walked. */
  mediaIn?(path: string, month: string): Promise<MediaItem[]>;
  /** The labels of the images that hold a file's data. */
  imagesOf(path: string): Promise<string[]>;
  /** Whether the store lists all of a file's images, and if not, whether redundancy makes up for the rest. */
  availabilityOf?(path: string): Promise<'stored' | 'rebuildable' | 'lost'>;
  /** The path that a conflict copy is a copy of, which may be gone. Undefined if its name no longer tells. */
  originalOf?(copy: string): Promise<string | undefined>;
  /** Differs whenever anything below a folder does, and reads none of it. Undefined while changes are being made. */
  fingerprintOf?(folder: string): Promise<string | undefined>;
  /** The parts of a file that may hold other bytes than zeros, in order. */
  dataRanges?(path: string): AsyncIterable<ByteRange>;
  /**
   * Whether `read` gives a file's bytes, up to its size. It compares hashes, and downloads only chunks that small writes lie over.
   * `skipHole` may spare reading zeros: it gives the first position from this one on that may hold other bytes.
   */
  hasContent?(
    path: string,
    read: (position: number, length: number) => Promise<Uint8Array>,
    skipHole?: (position: number) => number,
  ): Promise<boolean>;
}

export type Content = Uint8Array | AsyncIterable<Uint8Array>;

/** A number stands for that many zeros. */
export type SparseContent = Uint8Array | AsyncIterable<Uint8Array | number>;

export interface WriteOptions extends Partial<Attributes> {
  /** Comes back as `Stat.origin`. At most 255 bytes. */
  origin?: string;
  /** The expected length, if known. */
  sizeHint?: number;
  /** At most 64 KiB. Formats without thumbnails ignore it. */
  thumbnail?: Uint8Array;
  /** Marks it as a picture or video, until its contents change. Formats before 2 ignore it. */
  media?: Media;
  /** Read each stored block back before it is reused, and store it anew if it is damaged. A local store always does. */
  verify?: boolean;
  signal?: AbortSignal;
}

export interface RemoveOptions {
  recursive?: boolean;
  /** What the caller takes it for. If another writer has put the other sort there, that stays. */
  isFolder?: boolean;
}

/**
 * Changes show at once in this volume, and elsewhere after `commit`. Refusals carry POSIX codes. Adding or
 * removing a name sets its folder's mtime. Modes are stored, not enforced.
 */
export interface WritableFiles extends Files {
  /**
   * Adds or replaces a whole file or symlink, or leaves the old one if it fails. The parent must exist.
   * What another writer puts at the path meanwhile stays, as a conflict copy.
   * Pieces of `content` may be reused by their source once the next is asked for.
   */
  writeFile(path: string, content: Content, options?: WriteOptions): Promise<void>;
  /** As `writeFile`. Holes take no time. */
  writeSparseFile?(path: string, content: SparseContent, options?: WriteOptions): Promise<void>;
  /** Needs format 2. */
  makeSpecial?(path: string, special: Special, attributes?: Partial<Attributes>): Promise<void>;
  /** Sets `Stat.origin`, unless the file's `ctime` is no longer this one. It counts as no change to the file. */
  setOrigin?(path: string, origin: string, ctime: number): Promise<void>;
  /** Makes an empty file and opens it, or throws `EEXIST`. */
  create(path: string, attributes?: Partial<Attributes>): Promise<FileHandle>;
  mkdir(path: string, options?: Partial<Attributes> & { parents?: boolean }): Promise<void>;
  symlink(path: string, target: string, attributes?: Partial<Attributes>): Promise<void>;
  link(existing: string, path: string): Promise<void>;
  /** As POSIX `rename`: atomic, and replaces a file or an empty folder unless `overwrite` is false. */
  rename(from: string, to: string, options?: { overwrite?: boolean }): Promise<void>;
  /** Swaps what two paths stand for, in one step. */
  exchange?(first: string, second: string): Promise<void>;
  /** Removes a file, a symlink or an empty folder; with `recursive`, any folder. */
  remove(path: string, options?: RemoveOptions): Promise<void>;
  setAttributes(path: string, attributes: Partial<Attributes>): Promise<void>;
  /** Undefined removes it. A file's extended attributes may take 64 KiB together. */
  setExtendedAttribute(path: string, name: string, value: Uint8Array | undefined): Promise<void>;
  setThumbnail(path: string, thumbnail: Uint8Array): Promise<void>;
  /** As `WriteOptions.media`, but it needs format 2. */
  setMedia?(path: string, media: Media): Promise<void>;
  /**
   * Sets what was made from a file's contents, unless it is no longer the file that was `read`: then it gives false.
   * Another writer's edit, move or deletion wins over this with no conflict.
   */
  setDerived?(path: string, derived: Pick<WriteOptions, 'thumbnail' | 'media'>, read: Stat): Promise<boolean>;
  /** False if a part of a file is missing from the store for good. It downloads no data, so it sees no corruption. */
  isIntact?(path: string): Promise<boolean>;
}
