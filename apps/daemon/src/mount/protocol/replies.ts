import { isWellFormed, nameToBytes, type Special } from '@ffs/core';
import type { Addon } from '../binding/addon.ts';
import { isMac, Message, packDevice } from './message.ts';

/** A kernel request, which must be answered exactly once. */
export type Request = number;

/** What the kernel is told of an inode. Times are in milliseconds. */
export interface Shown {
  number: number;
  /** With the bits of its type. */
  mode: number;
  links: number;
  uid: number;
  gid: number;
  size: number;
  /** What `du` counts. */
  usedBytes: number;
  atime: number;
  mtime: number;
  ctime: number;
  special: Special | undefined;
}

/** How long the kernel may trust a name or an attribute, and so how late it sees another device's change. */
const CACHE_SECONDS = 1;
const PREFERRED_IO_BYTES = 128 * 1024;
const MESSAGE_BYTES = 64 * 1024;
/** `writev` takes no more. */
const MOST_PIECES = 1000;
const LATEST_SECOND = 9e18;
const [NOTIFY_DROP_PAGES, NOTIFY_DROP_NAME, NOTIFY_STORE, NOTIFY_PRUNE] = [2, 3, 4, 9];
/** How an open file is to use the page cache. */
export const [PAST_CACHE, KEEP_CACHE] = [1, 2];

/** Sizes and places, in words. */
const BODY = 4;
const ATTRIBUTES = isMac
  ? { nanoseconds: 14, mode: 18, blockSize: 24, length: 26 }
  : { nanoseconds: 12, mode: 15, blockSize: 20, length: 22 };
const ENTRY_WORDS = 10 + ATTRIBUTES.length;

/** A folder's entries. Columns take a fraction of the memory of one object for each. */
export interface Listing {
  names: string[];
  numbers: number[];
  modes: number[];
}

const byteLengthOf = (name: string) =>
  isWellFormed(name) ? Buffer.byteLength(name) : nameToBytes(name).length;
const wordsOfName = (bytes: number) => 6 + 2 * Math.ceil(bytes / 8);

/** The index before which a reply of `room` bytes has to stop, if it starts at `first`. */
export function endOfPage({ names }: Listing, first: number, room: number, hasAttributes: boolean): number {
  let left = Math.min(room / 4, MESSAGE_BYTES / 4 - BODY);
  for (let index = first; index < names.length; index++) {
    left -= wordsOfName(byteLengthOf(names[index])) + (hasAttributes ? ENTRY_WORDS : 0);
    if (left < 0) return index;
  }
  return names.length;
}

/** Writes to the kernel. A reply is false if that had stopped waiting, and so will never release what it was given. */
export class Kernel {
  /** The kernel speaks version 7.`minor` of the protocol. */
  minor = 0;
  /** Set while `fillPages` is at work. */
  filling: Promise<unknown> | undefined;
  /** Set while `emptyPageCaches` is. */
  emptying: Promise<unknown> | undefined;
  readonly #addon: Addon;
  readonly #out = new Message(MESSAGE_BYTES);

  constructor(addon: Addon) {
    this.#addon = addon;
    addon.sendFrom(this.#out.bytes);
  }

  /** Clears a message with a body of this many words, and gives its length in bytes. */
  #begin(request: Request, words: number, code = 0): number {
    this.#out.words.fill(0, 0, BODY + words)[1] = code;
    this.#out.setLong(2, request);
    return (BODY + words) * 4;
  }

  #putTime(secondsAt: number, nanosecondsAt: number, milliseconds: number): void {
    const seconds = Math.floor(milliseconds / 1e3);
    const microseconds = Math.max(0, Math.min(Math.round((milliseconds - seconds * 1e3) * 1e3), 999_999));
    this.#out.setLong(secondsAt, Math.max(-LATEST_SECOND, Math.min(seconds, LATEST_SECOND)));
    this.#out.words[nanosecondsAt] = microseconds * 1000;
  }

  #putAttributes(at: number, shown: Shown): void {
    const out = this.#out;
    const { words } = out;
    out.setLong(at, shown.number);
    out.setLong(at + 2, shown.size);
    out.setLong(at + 4, Math.ceil(shown.usedBytes / 512));
    const nanoseconds = at + ATTRIBUTES.nanoseconds;
    this.#putTime(at + 6, nanoseconds, shown.atime);
    this.#putTime(at + 8, nanoseconds + 1, shown.mtime);
    this.#putTime(at + 10, nanoseconds + 2, shown.ctime);
    const mode = at + ATTRIBUTES.mode;
    words[mode] = shown.mode;
    words[mode + 1] = shown.links;
    words[mode + 2] = shown.uid;
    words[mode + 3] = shown.gid;
    if (shown.special) words[mode + 4] = packDevice(shown.special.major, shown.special.minor);
    words[at + ATTRIBUTES.blockSize] = PREFERRED_IO_BYTES;
  }

  #putEntry(at: number, shown: Shown | undefined): void {
    this.#out.words[at + 4] = this.#out.words[at + 6] = CACHE_SECONDS;
    if (!shown) return;
    this.#out.setLong(at, shown.number);
    this.#putAttributes(at + 10, shown);
  }

  #putOpened(at: number, descriptor: number, flags: number): void {
    this.#out.setLong(at, descriptor);
    this.#out.words[at + 2] = flags;
  }

  /** An errno, or 0. */
  replyStatus(request: Request, errno: number): boolean {
    return this.#addon.sendMessage(this.#begin(request, 0, -errno));
  }

  replyWords(request: Request, words: number[]): boolean {
    const length = this.#begin(request, words.length);
    this.#out.words.set(words, BODY);
    return this.#addon.sendMessage(length);
  }

  /** Without `shown`, the kernel remembers that the name does not exist. */
  replyEntry(request: Request, shown: Shown | undefined): boolean {
    const length = this.#begin(request, ENTRY_WORDS);
    this.#putEntry(BODY, shown);
    return this.#addon.sendMessage(length);
  }

  replyAttributes(request: Request, shown: Shown): boolean {
    const length = this.#begin(request, 4 + ATTRIBUTES.length);
    this.#out.words[BODY] = CACHE_SECONDS;
    this.#putAttributes(BODY + 4, shown);
    return this.#addon.sendMessage(length);
  }

  replyOpen(request: Request, descriptor: number, flags: number): boolean {
    const length = this.#begin(request, 4);
    this.#putOpened(BODY, descriptor, flags);
    return this.#addon.sendMessage(length);
  }

  replyCreate(request: Request, shown: Shown, descriptor: number, flags: number): boolean {
    const length = this.#begin(request, ENTRY_WORDS + 4);
    this.#putEntry(BODY, shown);
    this.#putOpened(BODY + ENTRY_WORDS, descriptor, flags);
    return this.#addon.sendMessage(length);
  }

  replyData(request: Request, pieces: Uint8Array[]): boolean {
    const parts = pieces.length > MOST_PIECES ? [Buffer.concat(pieces)] : pieces;
    return this.#addon.sendMessage(this.#begin(request, 0), parts);
  }

  /** The bytes that were written, the room that extended attributes need, or the offset that was sought. */
  replyNumber(request: Request, value: number): boolean {
    const length = this.#begin(request, 2);
    this.#out.setLong(BODY, value);
    return this.#addon.sendMessage(length);
  }

  replySpace(request: Request, blockBytes: number, blocks: number, freeBlocks: number): boolean {
    const length = this.#begin(request, 20);
    const files = 2 ** 31 - 1;
    for (const [i, count] of [blocks, freeBlocks, freeBlocks, files, files].entries())
      this.#out.setLong(BODY + 2 * i, Math.floor(count));
    this.#out.words.set([blockBytes, 255, blockBytes], BODY + 10);
    return this.#addon.sendMessage(length);
  }

  /** The entries from index `first` up to `end`. With `shown`, which starts at `first`, each may bring its attributes. */
  replyDirectory(
    request: Request,
    listing: Listing,
    first: number,
    end: number,
    shown?: (Shown | undefined)[],
  ): boolean {
    const out = this.#out;
    let at = this.#begin(request, 0) / 4;
    for (let index = first; index < end; index++) {
      if (shown) {
        out.words.fill(0, at, at + ENTRY_WORDS);
        this.#putEntry(at, shown[index - first]);
        at += ENTRY_WORDS;
      }
      const name = listing.names[index];
      const length = byteLengthOf(name);
      out.setLong(at + wordsOfName(length) - 2, 0);
      out.setLong(at, listing.numbers[index]);
      out.setLong(at + 2, index + 1);
      out.words[at + 4] = length;
      out.words[at + 5] = listing.modes[index] >> 12;
      if (isWellFormed(name)) out.bytes.write(name, (at + 6) * 4);
      else out.bytes.set(nameToBytes(name), (at + 6) * 4);
      at += wordsOfName(length);
    }
    return this.#addon.sendMessage(at * 4);
  }

  /** Gives the kernel a file's contents unasked. It would wait for ever on a page that is being read. */
  fillPageCache(inode: number, contents: Uint8Array): boolean {
    const length = this.#begin(0, 6, NOTIFY_STORE);
    this.#out.setLong(BODY, inode);
    this.#out.words[BODY + 4] = contents.length;
    return this.#addon.sendMessage(length, [contents]);
  }

  /**
   * The same for parts of a file that is open, and so from a thread of Node's pool. That may wait for a read which
   * needs the pool too, so a call does nothing while another is at work.
   */
  async fillPages(inode: number, parts: { offset: number; bytes: Uint8Array }[]): Promise<void> {
    if (this.filling) return;
    const halves = parts.flatMap(({ offset, bytes }) =>
      notification(NOTIFY_STORE, [inode, offset, bytes.length], bytes),
    );
    this.filling = this.#addon.notify(true, halves);
    await this.filling;
    this.filling = undefined;
  }

  /** The kernel first writes back the pages that were changed. Calls take turns, since those writes need the pool too. */
  async emptyPageCaches(inodes: number[]): Promise<void> {
    while (this.emptying) await this.emptying;
    const halves = inodes.flatMap((inode) =>
      notification(NOTIFY_DROP_PAGES, [inode, 0, 0], new Uint8Array()),
    );
    this.emptying = this.#addon.notify(true, halves);
    await this.emptying;
    this.emptying = undefined;
  }

  /** From Linux 6.18 on. */
  get canPrune(): boolean {
    return this.minor >= 45;
  }

  /** Has the kernel forget those of these inodes that nothing uses. */
  prune(inodes: number[]): Promise<unknown> {
    const numbers = new Uint8Array(BigUint64Array.from(inodes, (inode) => BigInt(inode)).buffer);
    return this.#addon.notify(true, notification(NOTIFY_PRUNE, [inodes.length, 0], numbers));
  }

  /** Takes names out of the kernel's cache, and with them the inodes that nothing uses. */
  dropNames(names: { parent: number; name: string }[]): Promise<unknown> {
    const halves = names.flatMap(({ parent, name }) =>
      notification(NOTIFY_DROP_NAME, [parent, byteLengthOf(name)], nameToBytes(`${name}\0`)),
    );
    return this.#addon.notify(true, halves);
  }
}

/** Each of the `fields` takes 64 bits. */
function notification(code: number, fields: number[], tail: Uint8Array): [Uint8Array, Uint8Array] {
  const head = new Message((BODY + 2 * fields.length) * 4);
  head.words.set([head.bytes.length + tail.length, code]);
  for (const [i, field] of fields.entries()) head.setLong(BODY + 2 * i, field);
  return [head.bytes, tail];
}
