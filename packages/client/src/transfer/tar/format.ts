// POSIX tar with pax records, and GNU's long names and sparse files. The libraries for it decode records as
// UTF-8, which loses binary attributes and names, and they know no holes.

import type { Special } from '@ffs/core';
import type { ExtendedAttributes } from '../extended-attributes.ts';

export const BLOCK = 512;
export const XATTR_PREFIX = 'SCHILY.xattr.';

/** Where each field of a header starts, and its length. */
export const FIELDS = {
  path: [0, 100],
  mode: [100, 8],
  uid: [108, 8],
  gid: [116, 8],
  size: [124, 12],
  mtime: [136, 12],
  checksum: [148, 8],
  type: [156, 1],
  linkpath: [157, 100],
  magic: [257, 8],
  major: [329, 8],
  minor: [337, 8],
  prefix: [345, 155],
  realsize: [483, 12],
} as const;

export const TYPE_FLAGS = {
  file: '0',
  link: '1',
  symlink: '2',
  'character-device': '3',
  'block-device': '4',
  directory: '5',
  pipe: '6',
} as const;

export interface Member extends Pick<Special, 'major' | 'minor'> {
  path: string;
  /** Undefined for a type that is not known. */
  type: keyof typeof TYPE_FLAGS | undefined;
  /** What a link of either kind points to. */
  target: string;
  mode: number;
  uid: number;
  gid: number;
  mtime: number;
  size: number;
  extended: ExtendedAttributes;
}

export function fieldOf(header: Uint8Array, name: keyof typeof FIELDS): Uint8Array {
  const [start, length] = FIELDS[name];
  return header.subarray(start, start + length);
}

/** The field of the checksum itself counts as spaces. */
export function checksumOf(header: Uint8Array): number {
  const sum = (bytes: Uint8Array) => bytes.reduce((total, byte) => total + byte, 0);
  return sum(header) - sum(fieldOf(header, 'checksum')) + 8 * 0x20;
}

export function paddingAfter(length: number): number {
  return (BLOCK - (length % BLOCK)) % BLOCK;
}
