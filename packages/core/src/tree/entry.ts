import type { Attributes, FileKind, Special } from '../api/files.ts';
import { sameRoot } from '../blocks/btree.ts';
import { type Ref, refCodec, sameChunk, shownBytesOf } from '../blocks/ref.ts';
import { EMPTY, equalBytes } from '../bytes.ts';
import { isDeviceName } from '../device-name.ts';
import { type Dot, dotCodec } from '../dot.ts';
import {
  atMost,
  bytes,
  byteText,
  type Codec,
  type Extensible,
  float,
  hex,
  list,
  oneOf,
  record,
  text,
  tuple,
  uint,
} from '../encoding/codec.ts';
import { damage } from '../errors.ts';
import { datedMedia, type MonthCount, mediaCodec, monthsCodec, type StoredMedia } from './media.ts';

export const FILE_ID_BYTES = 8;
export const MAX_FILE_BYTES = 2 ** 50;

export interface Chunk {
  offset: number;
  ref: Ref;
}

/** Counts of everything below a folder. */
export interface Totals {
  files: number;
  directories: number;
  conflicts: number;
  links: number;
}

/** A file's bytes: inline, or its first chunks and a tree of the rest. What none of these covers is zeros. */
export interface FileData {
  size: number;
  inline?: Uint8Array;
  chunks?: Chunk[];
  /** For a folder, the tree of its entries. */
  tree?: Ref;
  /** Where the tree takes over from the list, if that is within the first MiB. */
  treeFrom?: number;
  /** How many of its bytes, or of those below a folder, are in chunks that show only a part of their block. */
  partBytes?: number;
  /** In a file with a `tree`: at least so many of its bytes are in no chunk. */
  holeBytes?: number;
}

/** One version of what a name stands for. A `link` stands for the entry that the link table has under its id. */
export interface Entry extends Attributes, FileData, Extensible {
  kind: FileKind | 'link';
  id: string;
  /** The change that made this version. For a folder, the last change at or below it. */
  dot: Dot;
  /** When it came to this path. It and all below it count as added no earlier. */
  placed?: Dot;
  ctime: number;
  /** When its names last changed. That is no new version, as a new `ctime` would be. */
  namedAt?: number;
  target?: string;
  xattrs?: { name: string; value: Uint8Array }[];
  thumbnail?: Ref;
  totals?: Totals;
  /** How many folders a folder holds directly. Read it with `subfoldersOf`. */
  subfolders?: number;
  /** In the link table: how many names the file has. */
  names?: number;
  special?: Special;
  /** It holds only while `ctime` is the entry's, since release 1 keeps this field when it changes the contents. */
  origin?: { note: string; ctime: number };
  /** Set on a picture or video. */
  media?: StoredMedia;
  /** The pictures and videos below a folder, earliest month first. */
  months?: MonthCount[];
  /** A large folder's index of those. It can always be derived from the folder's tree. */
  timeline?: Ref;
  /** The name of the device that made the change at `ctime`. */
  device?: string;
}

export const SPECIAL_TYPES = ['pipe', 'socket', 'character-device', 'block-device'] as const;
export const MAX_DEVICE_NUMBER = 2 ** 32 - 1;

const deviceNumber = atMost(MAX_DEVICE_NUMBER, 'device number');
const fileOffset = atMost(MAX_FILE_BYTES, 'file offset');

export const deviceCodec: Codec<string> = {
  write: text.write,
  read(reader) {
    const name = text.read(reader);
    if (!isDeviceName(name)) throw damage("A stored device's name is not valid.");
    return name;
  },
};

/** Spelled out, so that all entries have one shape. */
export const blankEntry = (): Record<keyof Entry, undefined> => ({
  kind: undefined,
  id: undefined,
  dot: undefined,
  placed: undefined,
  mode: undefined,
  uid: undefined,
  gid: undefined,
  mtime: undefined,
  atime: undefined,
  ctime: undefined,
  birthtime: undefined,
  size: undefined,
  inline: undefined,
  chunks: undefined,
  tree: undefined,
  target: undefined,
  xattrs: undefined,
  thumbnail: undefined,
  totals: undefined,
  names: undefined,
  treeFrom: undefined,
  partBytes: undefined,
  special: undefined,
  origin: undefined,
  media: undefined,
  months: undefined,
  timeline: undefined,
  device: undefined,
  subfolders: undefined,
  holeBytes: undefined,
  namedAt: undefined,
  unknown: undefined,
});

export const entryCodec = record<Entry>(
  {
    kind: [1, oneOf(['file', 'directory', 'symlink', 'link'])],
    id: [2, hex(FILE_ID_BYTES)],
    dot: [3, dotCodec],
    placed: [4, dotCodec, 'optional'],
    mode: [5, atMost(0o7777, 'mode')],
    uid: [6, uint],
    gid: [7, uint],
    mtime: [8, float],
    atime: [9, float],
    ctime: [10, float],
    birthtime: [11, float],
    size: [12, uint],
    inline: [13, bytes, 'optional'],
    chunks: [14, list(tuple<Chunk>({ offset: fileOffset, ref: refCodec })), 'optional'],
    tree: [15, refCodec, 'optional'],
    target: [16, byteText, 'optional'],
    xattrs: [17, list(tuple({ name: byteText, value: bytes })), 'optional'],
    thumbnail: [18, refCodec, 'optional'],
    totals: [19, tuple<Totals>({ files: uint, directories: uint, conflicts: uint, links: uint }), 'optional'],
    names: [20, uint, 'optional'],
    treeFrom: [21, fileOffset, 'optional'],
    partBytes: [22, uint, 'optional'],
    special: [
      25,
      tuple<Special>({ type: oneOf(SPECIAL_TYPES), major: deviceNumber, minor: deviceNumber }),
      'optional',
    ],
    origin: [26, tuple({ note: text, ctime: float }), 'optional'],
    media: [27, mediaCodec, 'optional'],
    months: [28, monthsCodec, 'optional'],
    timeline: [29, refCodec, 'optional'],
    device: [30, deviceCodec, 'optional'],
    subfolders: [31, uint, 'optional'],
    holeBytes: [32, fileOffset, 'optional'],
    namedAt: [33, float, 'optional'],
  },
  blankEntry,
);

/** A name has several versions only after concurrent changes. */
export const versionsCodec = list(entryCodec);

export function isDirectory(entry: Entry): boolean {
  return entry.kind === 'directory';
}

/** Every field, so that spreading it over an entry replaces the entry's data. */
export function dataOf({ size, inline, chunks, tree, treeFrom, partBytes, holeBytes }: FileData): FileData {
  return { size, inline, chunks, tree, treeFrom, partBytes, holeBytes };
}

/** How many of a file's bytes are no holes, or more. */
export function filledBytesOf({ size, inline, chunks, tree, holeBytes = 0 }: FileData): number {
  if (tree) return Math.max(0, size - holeBytes);
  return chunks?.reduce((sum, { ref }) => sum + shownBytesOf(ref), 0) ?? inline?.length ?? 0;
}

export function mediaOf({ media, mtime }: Entry) {
  return media && datedMedia(media, mtime);
}

export function sameContent(a: Entry, b: Entry): boolean {
  const [ours, theirs] = [a.chunks ?? [], b.chunks ?? []];
  return (
    a.kind === b.kind &&
    a.size === b.size &&
    a.target === b.target &&
    a.special?.type === b.special?.type &&
    a.special?.major === b.special?.major &&
    a.special?.minor === b.special?.minor &&
    equalBytes(a.inline ?? EMPTY, b.inline ?? EMPTY) &&
    sameRoot(a.tree, b.tree) &&
    ours.length === theirs.length &&
    ours.every((chunk, i) => chunk.offset === theirs[i].offset && sameChunk(chunk.ref, theirs[i].ref))
  );
}

const NO_ATTRIBUTES = { mode: 0, uid: 0, gid: 0, mtime: 0, atime: 0, ctime: 0, birthtime: 0 };

/** A name for a file of the link table. It repeats what its folder counts. */
export function linkTo(file: Entry, dot: Dot): Entry {
  const { id, size, device } = file;
  return { kind: 'link', id, dot, size, media: mediaOf(file), device, ...NO_ATTRIBUTES };
}

/** The entry as something newly added by the change `dot`. */
export function restamped(entry: Entry, dot: Dot): Entry {
  return { ...entry, dot, placed: isDirectory(entry) ? dot : undefined, names: undefined };
}
