// The kernel's messages are the structs of linux/fuse.h, read here as words of 32 bits. macFUSE has the same
// ones, with a few more fields.

import { nameFromBytes } from '@ffs/core';

export const isMac = process.platform === 'darwin';

const HIGH = 2 ** 32;

export class Message {
  readonly bytes: Buffer;
  readonly words: Uint32Array;

  constructor(length: number) {
    this.bytes = Buffer.alloc(length);
    this.words = new Uint32Array(this.bytes.buffer, this.bytes.byteOffset, length / 4);
  }

  /** A signed number of 64 bits. It is exact up to 2^53, which covers every size and inode number. */
  long(at: number): number {
    return this.words[at] + (this.words[at + 1] | 0) * HIGH;
  }

  setLong(at: number, value: number): void {
    this.words[at] = value;
    this.words[at + 1] = Math.floor(value / HIGH);
  }

  /** The text from the byte `start` up to a NUL. */
  nameAt(start: number): string {
    const end = this.after(start) - 1;
    const name = this.bytes.toString('utf8', start, end);
    return name.includes('\ufffd') ? nameFromBytes(this.bytes.subarray(start, end)) : name;
  }

  /** The byte that follows the name at `start`. */
  after(start: number): number {
    let end = start;
    while (this.bytes[end]) end++;
    return end + 1;
  }
}

export function packDevice(major: number, minor: number): number {
  return isMac ? (major << 24) | minor : (minor & 0xff) | ((major & 0xfff) << 8) | ((minor & ~0xff) << 12);
}

export function unpackDevice(device: number): { major: number; minor: number } {
  return isMac
    ? { major: device >>> 24, minor: device & 0xffffff }
    : { major: (device >>> 8) & 0xfff, minor: (device & 0xff) | ((device >>> 12) & 0xfff00) };
}
