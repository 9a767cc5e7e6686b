import { nameFromBytes } from '@ffs/core';
import { ACCESS_LIST_RECORDS, accessListFromText } from './access-lists.ts';
import { BLOCK, checksumOf, fieldOf, type Member, paddingAfter, TYPE_FLAGS, XATTR_PREFIX } from './format.ts';
import { badTar, Input } from './input.ts';

const MOST_RECORD_BYTES = 16 * 1024 * 1024;
const MOST_REGIONS = 4_000_000;
/** As a rule, libarchive writes each attribute in the common form too. */
const LIBARCHIVE_PREFIX = 'LIBARCHIVE.xattr.';
const NOT_A_HEADER = 'a header is not valid. If it is compressed, unpack it first, as with zcat';
const TYPES = new Map<string, Member['type']>([
  ...Object.entries(TYPE_FLAGS).map(([type, flag]) => [flag, type as Member['type']] as const),
  // The oldest tars have no flag for a file. The others are a contiguous file, and GNU's sparse file and folder.
  ...['', '7', 'S'].map((flag) => [flag, 'file'] as const),
  ['D', 'directory'],
]);

type Records = Map<string, Uint8Array>;

export interface IncomingMember extends Member {
  /** A number is a hole. It can be read only until the next member is asked for. */
  content: AsyncIterable<Uint8Array | number>;
  isSparse: boolean;
  /** It has attributes or an access list in a form that cannot be read. */
  lacksAttributes: boolean;
}

function textOf(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return nameFromBytes(end < 0 ? bytes : bytes.subarray(0, end));
}

/** Octal, or in GNU's form, which the top bit marks: binary with a sign. */
function numberOf(bytes: Uint8Array): number {
  if (bytes[0] < 0x80) return Number(`0o0${textOf(bytes).trim()}`);
  return Number(
    BigInt.asIntN(
      bytes.length * 8 - 1,
      bytes.reduce((sum, byte) => sum * 256n + BigInt(byte), 0n),
    ),
  );
}

function count(value: number): number {
  if (Number.isSafeInteger(value) && value >= 0) return value;
  throw badTar('a length is not valid');
}

/** Each is `LENGTH KEY=VALUE` and a line feed. */
function addRecords(bytes: Uint8Array, records: Records): void {
  for (let at = 0; at < bytes.length; ) {
    const space = bytes.indexOf(0x20, at);
    const [equals, end] = [bytes.indexOf(0x3d, space), at + Number(textOf(bytes.subarray(at, space)))];
    if (space < 0 || equals < 0 || !(equals < end) || bytes[end - 1] !== 0x0a)
      throw badTar('a pax record is not valid');
    records.set(textOf(bytes.subarray(space + 1, equals)), bytes.subarray(equals + 1, end - 1));
    at = end;
  }
}

function extendedOf(records: Records) {
  const extended = new Map<string, Uint8Array>();
  let libarchiveCount = 0;
  for (const [key, value] of records) {
    if (key.startsWith(XATTR_PREFIX))
      extended.set(key.slice(XATTR_PREFIX.length).replace(/%3D|%25/g, decodeURIComponent), value);
    else if (key.startsWith(LIBARCHIVE_PREFIX)) libarchiveCount++;
  }
  let lacksAttributes = libarchiveCount > extended.size || records.has('SCHILY.acl.ace');
  lacksAttributes ||= records.has('RHT.security.selinux') && !extended.has('security.selinux');
  for (const [key, name] of ACCESS_LIST_RECORDS) {
    const text = records.get(key);
    if (!text?.length || extended.has(name)) continue;
    const list = accessListFromText(textOf(text));
    if (list) extended.set(name, list);
    else lacksAttributes = true;
  }
  return { extended, lacksAttributes };
}

/** Offsets and lengths in turn, from the header and the blocks that continue it. */
async function gnuRegions(input: Input, header: Uint8Array): Promise<number[]> {
  const numbers: number[] = [];
  for (
    let [block, start, end] = [header, 386, 482];
    ;
    [block, start, end] = [await input.read(BLOCK), 0, 504]
  ) {
    for (let at = start; at < end && block[at] !== 0; at += 12)
      numbers.push(numberOf(block.subarray(at, at + 12)));
    if (numbers.length > 2 * MOST_REGIONS) throw badTar('a sparse file has too many parts');
    if (block[end] === 0) return numbers;
  }
}

/** The same from the lines that start the data, of which the first is their count. */
async function paxRegions(input: Input): Promise<number[]> {
  const numbers: number[] = [];
  for (let rest = ''; numbers.length <= 2 * (numbers[0] ?? 0); ) {
    const lines = (rest + textOf(await input.read(BLOCK))).split('\n');
    rest = lines.pop() ?? '';
    numbers.push(...lines.map((line) => count(Number(line))));
    if (lines.length === 0 || numbers[0] > MOST_REGIONS)
      throw badTar('the map of a sparse file is not valid');
  }
  return numbers.slice(1, 1 + 2 * numbers[0]);
}

async function* contentOf(input: Input, regions: number[], size: number, end: number) {
  let position = 0;
  for (let i = 0; i < regions.length; i += 2) {
    const [hole, length] = [count(regions[i] - position), count(regions[i + 1])];
    count(end - input.position - length);
    if (hole > 0) yield hole;
    yield* input.take(length);
    position += hole + length;
  }
  if (count(size - position) > 0) yield size - position;
}

/** Reads the input to its very end, and throws if that is not the end of a tar. */
export async function* readTar(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<IncomingMember> {
  const input = new Input(pieces);
  const shared: Records = new Map();
  let own: Records = new Map();
  let isAtEnd = false;
  try {
    while (await input.hasMore()) {
      const header = await input.read(BLOCK);
      isAtEnd = header.every((byte) => byte === 0);
      if (isAtEnd) continue;
      if (numberOf(fieldOf(header, 'checksum')) !== checksumOf(header)) throw badTar(NOT_A_HEADER);
      const flag = textOf(fieldOf(header, 'type'));
      if (/[xgLKV]/.test(flag)) {
        const length = count(numberOf(fieldOf(header, 'size')));
        if (length > MOST_RECORD_BYTES) throw badTar('a header is too long');
        const bytes = (await input.read(length + paddingAfter(length))).subarray(0, length);
        if (flag === 'x' || flag === 'g') addRecords(bytes, flag === 'x' ? own : shared);
        else if (flag !== 'V') own.set(flag === 'L' ? 'path' : 'linkpath', bytes);
        continue;
      }
      const { member, end } = await memberOf(input, header, flag, new Map([...shared, ...own]));
      own = new Map();
      yield member;
      await input.skipTo(end + paddingAfter(end));
    }
    if (!isAtEnd) throw badTar(input.position === 0 ? 'it is empty' : 'it ends too early');
  } finally {
    await input.close();
  }
}

async function memberOf(input: Input, header: Uint8Array, flag: string, records: Records) {
  const record = (key: string) => {
    const value = records.get(key);
    return value && textOf(value);
  };
  const number = (name: 'uid' | 'gid' | 'size' | 'mtime') =>
    Number(record(name) ?? numberOf(fieldOf(header, name)));
  const prefix = textOf(fieldOf(header, 'magic')) === 'ustar' ? textOf(fieldOf(header, 'prefix')) : '';
  const path =
    record('GNU.sparse.name') ?? record('path') ?? (prefix && `${prefix}/`) + textOf(fieldOf(header, 'path'));
  let type = records.has('GNU.sparse.size') ? undefined : TYPES.get(flag);
  if (type === 'file' && path.endsWith('/')) type = 'directory';

  const length = /[1-6]/.test(flag) ? 0 : count(number('size'));
  let [size, regions] = [length, [0, length]];
  if (flag === 'S')
    [size, regions] = [numberOf(fieldOf(header, 'realsize')), await gnuRegions(input, header)];
  const end = input.position + length;
  const realSize = record('GNU.sparse.realsize');
  if (realSize) [size, regions] = [Number(realSize), await paxRegions(input)];
  const member: IncomingMember = {
    path,
    type,
    target: record('linkpath') ?? textOf(fieldOf(header, 'linkpath')),
    mode: numberOf(fieldOf(header, 'mode')),
    uid: number('uid'),
    gid: number('gid'),
    mtime: number('mtime') * 1000,
    major: numberOf(fieldOf(header, 'major')),
    minor: numberOf(fieldOf(header, 'minor')),
    size: count(size),
    isSparse: flag === 'S' || Boolean(realSize),
    content: contentOf(input, regions, size, end),
    ...extendedOf(records),
  };
  return { member, end };
}
