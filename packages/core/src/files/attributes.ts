import type { Attributes, Special, Stat } from '../api/files.ts';
import type { Platform } from '../api/platform.ts';
import { standsForBytes } from '../byte-names.ts';
import { KIB } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import { type Dot, randomId } from '../dot.ts';
import { refusal } from '../errors.ts';
import { MAX_NAME_BYTES, utf8Length } from '../paths.ts';
import { subfoldersOf } from '../tree/directory.ts';
import {
  blankEntry,
  type Entry,
  FILE_ID_BYTES,
  filledBytesOf,
  MAX_DEVICE_NUMBER,
  MAX_FILE_BYTES,
  mediaOf,
  SPECIAL_TYPES,
} from '../tree/entry.ts';

const MOST_XATTR_BYTES = 64 * KIB;
const DEFAULT_MODES = { file: 0o644, directory: 0o755, symlink: 0o777 };
const NUMBERS = ['mode', 'uid', 'gid'] as const;
const TIMES = ['mtime', 'atime', 'birthtime'] as const;

/** Only the attributes, and only those that are given. */
export function checkedAttributes(path: string, given: Partial<Attributes>): Partial<Attributes> {
  const checked: Partial<Attributes> = {};
  for (const name of NUMBERS) {
    const value = given[name];
    if (value === undefined) continue;
    if (!Number.isSafeInteger(value) || value < 0)
      throw refusal('EINVAL', path, `${value} is not a valid ${name}`);
    checked[name] = name === 'mode' ? value & 0o7777 : value;
  }
  for (const name of TIMES) {
    const value = given[name];
    if (value === undefined) continue;
    if (!Number.isFinite(value)) throw refusal('EINVAL', path, `${value} is not a valid ${name}`);
    checked[name] = value;
  }
  return checked;
}

export function checkedSpecial(path: string, { type, major, minor }: Special): Special {
  const isNumber = (value: number) => Number.isInteger(value) && value >= 0 && value <= MAX_DEVICE_NUMBER;
  if (!SPECIAL_TYPES.includes(type) || !isNumber(major) || !isNumber(minor))
    throw refusal('EINVAL', path, 'not a valid pipe, socket or device');
  return type.endsWith('device') ? { type, major, minor } : { type, major: 0, minor: 0 };
}

export function checkOrigin(path: string, origin = ''): void {
  if (utf8Length(origin) > MAX_NAME_BYTES)
    throw refusal('E2BIG', path, `an origin may take ${MAX_NAME_BYTES} bytes`);
}

export function originOf({ origin, ctime }: Entry): string | undefined {
  return origin?.ctime === ctime ? origin.note : undefined;
}

export function withOrigin(entry: Entry, note: string | undefined): Entry {
  return { ...entry, origin: note === undefined ? undefined : { note, ctime: entry.ctime } };
}

export function checkRange(path: string, offset: number, length = 0): void {
  if (!Number.isInteger(offset) || offset < 0 || !(length >= 0)) {
    throw refusal('EINVAL', path, 'an offset or length must be a whole number, and not negative');
  }
}

export function checkSize(path: string, size: number): void {
  checkRange(path, size);
  if (size > MAX_FILE_BYTES) throw refusal('EFBIG', path, 'a file may hold at most 1 PiB');
}

export function newEntry(
  platform: Platform,
  kind: Stat['kind'],
  dot: Dot,
  attributes: Partial<Attributes>,
): Entry {
  const now = platform.now();
  return Object.assign(blankEntry() as Partial<Entry>, {
    kind,
    id: randomId(platform, FILE_ID_BYTES),
    dot,
    placed: kind === 'directory' ? dot : undefined,
    mode: attributes.mode ?? DEFAULT_MODES[kind],
    uid: attributes.uid ?? 0,
    gid: attributes.gid ?? 0,
    mtime: attributes.mtime ?? now,
    atime: attributes.atime ?? now,
    ctime: now,
    birthtime: attributes.birthtime ?? now,
    size: 0,
  });
}

export function withExtendedAttribute(
  path: string,
  entry: Entry,
  name: string,
  value: Uint8Array | undefined,
) {
  if (name === '' || !standsForBytes(name) || utf8Length(name) > MAX_NAME_BYTES) {
    throw refusal('EINVAL', path, `an attribute's name must be 1 to ${MAX_NAME_BYTES} bytes`);
  }
  const xattrs = (entry.xattrs ?? []).filter((xattr) => xattr.name !== name);
  if (value) xattrs.push({ name, value: new Uint8Array(value) });
  if (sumOf(xattrs, (xattr) => utf8Length(xattr.name) + xattr.value.length) > MOST_XATTR_BYTES) {
    throw refusal('E2BIG', path, 'extended attributes may take 64 KiB together');
  }
  return { xattrs: xattrs.length > 0 ? xattrs : undefined };
}

export const holesIn = (size: number, filled: number) => (filled < size ? size - filled : undefined);

export function statOf(entry: Entry, isLinked: boolean): Stat {
  const first = entry.chunks?.[0]?.ref;
  return {
    kind: entry.kind === 'link' ? 'file' : entry.kind,
    id: entry.id,
    size: entry.size,
    mode: entry.mode,
    uid: entry.uid,
    gid: entry.gid,
    mtime: entry.mtime,
    atime: entry.atime,
    ctime: entry.ctime,
    namedAt: entry.namedAt,
    birthtime: entry.birthtime,
    links: isLinked ? (entry.names ?? 1) : 1,
    subfolders: entry.kind === 'directory' ? subfoldersOf(entry) : undefined,
    holeBytes: entry.kind === 'file' ? holesIn(entry.size, filledBytesOf(entry)) : undefined,
    target: entry.target,
    special: entry.special,
    origin: originOf(entry),
    device: entry.device,
    hasExtendedAttributes: entry.xattrs !== undefined,
    hasThumbnail: entry.thumbnail !== undefined,
    media: mediaOf(entry),
    position: first ? first.segment + first.offset.toString(16).padStart(7, '0') : '',
  };
}
