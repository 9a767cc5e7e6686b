import { concat, equalBytes, MIB, utf8, viewOf } from '../bytes.ts';
import { damage } from '../errors.ts';
import { isValidName, MAX_NAME_BYTES, utf8Length } from '../paths.ts';

export const ROOT = 0;
/** For the table and for one directory: room for about 500,000 files. */
export const MAX_RECORD_BYTES = 32 * MIB;
/** The range of a `Date`. */
export const MAX_TIME = 8.64e15;

const TABLE_MAGIC = utf8('ind');
const DIRECTORY_MAGIC = utf8('dir');
const INODE_BYTES = 37;
const MAX_ID_BYTES = 255;
const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export interface Inode {
  number: number;
  /** 0 for a directory. */
  length: number;
  isDirectory: boolean;
  created: number;
  accessed: number;
  modified: number;
  images: string[];
}

export interface Entry {
  inode: number;
  /** The name as stored. It differs from the name shown only if it is not UTF-8. */
  bytes: Uint8Array;
}

class RecordReader {
  readonly #data: Uint8Array;
  readonly #view: DataView;
  readonly #subject: string;
  #at = 0;

  constructor(data: Uint8Array, magic: Uint8Array, subject: string) {
    this.#data = data;
    this.#view = viewOf(data);
    this.#subject = subject;
    if (data.length > MAX_RECORD_BYTES) this.fail(`it is larger than ${MAX_RECORD_BYTES / MIB} MiB`);
    if (!equalBytes(data.subarray(0, magic.length), magic)) this.fail('its image holds something else');
    this.#at = magic.length;
  }

  fail(problem: string): never {
    throw damage(`${this.#subject} is damaged: ${problem}. Restore the images from a copy.`);
  }

  #take(length: number): number {
    if (this.#at + length > this.#data.length) this.fail('it ends too soon');
    this.#at += length;
    return this.#at - length;
  }

  flag(): boolean {
    return this.#data[this.#take(1)] !== 0;
  }

  uint32(): number {
    return this.#view.getUint32(this.#take(4));
  }

  time(): number {
    return Math.min(MAX_TIME, Math.max(-MAX_TIME, Number(this.#view.getBigInt64(this.#take(8)))));
  }

  count(things: string, leastBytesEach: number): number {
    const count = this.uint32();
    if (count * leastBytesEach > this.#data.length - this.#at)
      this.fail(`it has no room for ${count} ${things}`);
    return count;
  }

  untilNul(thing: string, maxBytes: number): Uint8Array {
    const length = this.#data.subarray(this.#at, this.#at + maxBytes + 1).indexOf(0);
    if (length < 0) this.fail(`${thing} does not end within ${maxBytes} bytes`);
    const start = this.#take(length + 1);
    return this.#data.subarray(start, start + length);
  }

  end(): void {
    if (this.#at !== this.#data.length) this.fail('it goes on after its last entry');
  }
}

function decodeUtf8(bytes: Uint8Array): string | undefined {
  try {
    return strictUtf8.decode(bytes);
  } catch {
    return undefined;
  }
}

function uint32(value: number): Uint8Array {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}

export function startsLikeTable(data: Uint8Array): boolean {
  return equalBytes(data.subarray(0, TABLE_MAGIC.length), TABLE_MAGIC);
}

export function parseTable(data: Uint8Array): Inode[] {
  const reader = new RecordReader(data, TABLE_MAGIC, 'The inode table');
  const inodes = new Map<number, Inode>();
  for (let left = reader.count('inodes', INODE_BYTES); left > 0; left--) {
    const [number, length, isDirectory] = [reader.uint32(), reader.uint32(), reader.flag()];
    const [created, accessed, modified] = [reader.time(), reader.time(), reader.time()];
    const images = Array.from(
      { length: reader.count('images', 2) },
      () =>
        decodeUtf8(reader.untilNul('an image id', MAX_ID_BYTES)) || reader.fail('an image id is not text'),
    );
    if (inodes.has(number)) reader.fail(`it has inode ${number} twice`);
    if (new Set(images).size < images.length) reader.fail(`inode ${number} has one image twice`);
    // The original program leaves garbage in the length of an empty file.
    const isEmpty = isDirectory || images.length === 0;
    inodes.set(number, {
      number,
      length: isEmpty ? 0 : length,
      isDirectory,
      created,
      accessed,
      modified,
      images,
    });
  }
  reader.end();
  if (!inodes.get(ROOT)?.isDirectory) reader.fail('it has no root folder');
  return [...inodes.values()];
}

export function encodeTable(inodes: readonly Inode[]): Uint8Array {
  const pieces = [TABLE_MAGIC, uint32(inodes.length)];
  for (const inode of inodes.toSorted((a, b) => a.number - b.number)) {
    const fixed = new Uint8Array(INODE_BYTES);
    const view = viewOf(fixed);
    view.setUint32(0, inode.number);
    view.setUint32(4, inode.length);
    view.setUint8(8, Number(inode.isDirectory));
    view.setBigInt64(9, BigInt(inode.created));
    view.setBigInt64(17, BigInt(inode.accessed));
    view.setBigInt64(25, BigInt(inode.modified));
    view.setUint32(33, inode.images.length);
    pieces.push(fixed, ...inode.images.map((id) => utf8(`${id}\0`)));
  }
  return concat(pieces);
}

/** Entries by the name to show. One that is not UTF-8 is shown as Latin-1, and never merged with another. */
export function parseDirectory(data: Uint8Array, path: string): Map<string, Entry> {
  const reader = new RecordReader(data, DIRECTORY_MAGIC, `The folder ${path}`);
  const entries = new Map<string, Entry>();
  const add = (name: string, entry: Entry) => {
    if (!isValidName(name) || utf8Length(name) > MAX_NAME_BYTES) {
      reader.fail(`it holds the impossible name ${JSON.stringify(name)}`);
    }
    if (entries.has(name)) reader.fail(`it holds ${JSON.stringify(name)} twice`);
    entries.set(name, entry);
  };
  const notUtf8: Entry[] = [];
  for (let left = reader.count('entries', 5); left > 0; left--) {
    const entry = { inode: reader.uint32(), bytes: reader.untilNul('a name', MAX_NAME_BYTES) };
    const name = decodeUtf8(entry.bytes);
    if (name === undefined) notUtf8.push(entry);
    else add(name, entry);
  }
  reader.end();
  for (const entry of notUtf8) {
    const name = String.fromCharCode(...entry.bytes);
    add(entries.has(name) ? `${name}~${entry.inode}` : name, entry);
  }
  return entries;
}

function compareBytes(a: Uint8Array, b: Uint8Array): number {
  const at = a.findIndex((byte, index) => byte !== b[index]);
  return at < 0 || at === b.length ? a.length - b.length : a[at] - b[at];
}

export function encodeDirectory(entries: Iterable<Entry>): Uint8Array {
  const sorted = [...entries].sort((a, b) => compareBytes(a.bytes, b.bytes));
  const nul = new Uint8Array(1);
  const fields = sorted.flatMap(({ inode, bytes }) => [uint32(inode), bytes, nul]);
  return concat([DIRECTORY_MAGIC, uint32(sorted.length), ...fields]);
}
