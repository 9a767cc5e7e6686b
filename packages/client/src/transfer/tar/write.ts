import { type ByteRange, isWellFormed, nameToBytes } from '@ffs/core';
import { ACCESS_LIST_RECORDS, accessListToText } from './access-lists.ts';
import {
  BLOCK,
  checksumOf,
  type FIELDS,
  fieldOf,
  type Member,
  paddingAfter,
  TYPE_FLAGS,
  XATTR_PREFIX,
} from './format.ts';

type Records = [key: string, value: string | Uint8Array][];
type Fields = Partial<Record<keyof typeof FIELDS, string | number>>;

export const END_OF_TAR = new Uint8Array(2 * BLOCK);

/** Announces records that never come. GNU tar takes a tar that just stops between two members for whole. */
export const cutShort = () => headerOf({ path: 'PaxHeader', type: 'x', size: BLOCK }, []);

function padded(pieces: Uint8Array[]): Uint8Array[] {
  return [...pieces, new Uint8Array(paddingAfter(lengthOf(pieces)))];
}

function lengthOf(pieces: Uint8Array[]): number {
  return pieces.reduce((sum, piece) => sum + piece.length, 0);
}

function recordOf([key, value]: Records[number]): Uint8Array[] {
  const rest = [` ${key}=`, value, '\n'].map((part) => (typeof part === 'string' ? nameToBytes(part) : part));
  // The length counts its own digits.
  const length = lengthOf(rest);
  return [nameToBytes(String(length + String(length + String(length).length).length)), ...rest];
}

/** What does not fit its field is added to `records`. */
function headerOf(fields: Fields, records: Records): Uint8Array {
  const header = new Uint8Array(BLOCK);
  const set = (name: keyof typeof FIELDS, value: string | number) => {
    const field = fieldOf(header, name);
    if (typeof value === 'string') {
      const bytes = nameToBytes(value);
      if (bytes.length > field.length && !isWellFormed(value)) records.unshift(['hdrcharset', 'BINARY']);
      if (bytes.length > field.length) records.push([name, value]);
      return field.set(bytes.subarray(0, field.length));
    }
    const fits = value >= 0 && value < 8 ** (field.length - 1);
    if (!fits || !Number.isInteger(value))
      records.push([name, value.toFixed(Number.isInteger(value) ? 0 : 6)]);
    field.set(nameToBytes((fits ? Math.floor(value) : 0).toString(8).padStart(field.length - 1, '0')));
  };
  const all = { mode: 0, uid: 0, gid: 0, mtime: 0, magic: 'ustar\x0000', ...fields };
  for (const [name, value] of Object.entries(all)) set(name as keyof typeof FIELDS, value);
  set('checksum', checksumOf(header));
  return header;
}

/** All that comes before a member's data. With `regions`, the data is only those parts of the file. */
export function startOfMember(member: Member, regions?: ByteRange[]): Uint8Array[] {
  const { type = 'file', mode, uid, gid, major, minor } = member;
  const records: Records = [];
  for (const [name, value] of member.extended)
    records.push([XATTR_PREFIX + name.replace(/[%=]/g, encodeURIComponent), value]);
  for (const [key, name] of ACCESS_LIST_RECORDS) {
    const list = member.extended.get(name);
    if (list) records.push([key, accessListToText(list)]);
  }
  let { path, size } = member;
  let map: Uint8Array[] = [];
  if (regions) {
    const sparse = { major: '1', minor: '0', name: path, realsize: String(size) };
    for (const [key, value] of Object.entries(sparse)) records.push([`GNU.sparse.${key}`, value]);
    const numbers = [
      regions.length + 1,
      ...regions.flatMap(({ start, end }) => [start, end - start]),
      size,
      0,
    ];
    map = padded([nameToBytes(`${numbers.join('\n')}\n`)]);
    path = 'GNUSparseFile.0/data';
    size = regions.reduce((sum, { start, end }) => sum + end - start, lengthOf(map));
  }
  const fields = {
    path,
    linkpath: member.target,
    type: TYPE_FLAGS[type],
    mode,
    uid,
    gid,
    size,
    major,
    minor,
  };
  const header = headerOf({ ...fields, mtime: member.mtime / 1000 }, records);
  if (records.length === 0) return [header];
  const body = records.flatMap(recordOf);
  return [
    headerOf({ path: 'PaxHeader', type: 'x', size: lengthOf(body) }, []),
    ...padded(body),
    header,
    ...map,
  ];
}
