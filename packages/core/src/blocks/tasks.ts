import type { Platform, Task, TaskResult } from '../api/platform.ts';
import { concat, copyOf, equalBytes } from '../bytes.ts';
import { openWithFreshKey, sealUnderFreshKey } from '../crypto/sealing.ts';
import { damage } from '../errors.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { compressIfItPays } from './compression.ts';
import { Padder, unpadded } from './padding.ts';
import { type Apart, compressInParts, joinParts } from './parts.ts';
import { CODECS, PADDED, type Ref } from './ref.ts';

// The work on one block, which needs nothing of a volume, and so can be done on any thread.

export type { Task, TaskResult };

export interface Sealed {
  key: Uint8Array;
  pieces: Uint8Array[];
  codec: number;
}

export interface Sealing {
  compresses: boolean;
  isPadded: boolean;
  apart?: Apart[];
}

type Opening = Pick<Ref, 'hash' | 'key' | 'size' | 'codec'>;

const padder = new Padder();

export const compressionOf = ({ codec }: Pick<Ref, 'codec'>) => codec - (codec & PADDED);

export async function sealBlock(platform: Platform, plain: Uint8Array, how: Sealing): Promise<Sealed> {
  const { compresses, isPadded, apart = [] } = how;
  let [packed, codec] = [plain, CODECS.none];
  if (compresses) {
    const inParts = apart.length > 0;
    const less = await (inParts
      ? compressInParts(platform, plain, apart)
      : compressIfItPays(platform, plain));
    if (less) [packed, codec] = [less, inParts ? CODECS.parts : CODECS.deflate];
  }
  const seal = (bytes: Uint8Array) => sealUnderFreshKey(platform, bytes);
  const { key, pieces } = await (isPadded
    ? padder.withPadded(packed, codec === CODECS.deflate, seal)
    : seal(packed));
  return { key, pieces, codec: isPadded ? codec + PADDED : codec };
}

export async function openBlock(platform: Platform, ref: Opening, sealed: Uint8Array): Promise<Uint8Array> {
  const codec = compressionOf(ref);
  let plain = await openWithFreshKey(platform, ref.key, sealed);
  try {
    if (plain && ref.codec === CODECS.none + PADDED) plain = plain.subarray(0, ref.size);
    if (plain && ref.codec === CODECS.deflate + PADDED) plain = unpadded(plain);
    if (plain && codec === CODECS.deflate) plain = await platform.inflate(plain, ref.size);
    if (plain && codec === CODECS.parts) plain = await joinParts(platform, plain, ref.size);
  } catch (error) {
    throw damage('A block cannot be decompressed.', error);
  }
  if (plain?.length === ref.size && equalBytes(await platform.sha256(plain, true), ref.hash)) return plain;
  throw damage('A block is corrupt.');
}

/** Gives nothing where no other thread has done it. A block that is not compressed is sealed as soon as sent there. */
export function sealOnThread(platform: Platform, plain: Uint8Array, { compresses, isPadded }: Sealing) {
  if (!compresses) return undefined;
  return platform
    .onThread?.({
      name: 'seal',
      arrays: [plain],
      numbers: [+isPadded],
    })
    ?.then((done): Sealed | undefined => {
      if (!done) return undefined;
      const [[all], [codec]] = [done.arrays, done.numbers];
      // A copy, since the key outlives the block's bytes.
      return { key: copyOf(all.subarray(0, KEY_BYTES)), pieces: [all.subarray(KEY_BYTES)], codec };
    });
}

export function openOnThread(platform: Platform, ref: Opening, sealed: Uint8Array) {
  if (compressionOf(ref) === CODECS.none) return undefined;
  return platform
    .onThread?.({
      name: 'open',
      arrays: [sealed, ref.key, ref.hash],
      numbers: [ref.size, ref.codec],
    })
    ?.then((done) => done?.arrays[0]);
}

/** What the other thread does. The arrays that it gives are new. */
export async function runTask(platform: Platform, { name, arrays, numbers }: Task): Promise<TaskResult> {
  if (name === 'seal') {
    const { key, pieces, codec } = await sealBlock(platform, arrays[0], {
      compresses: true,
      isPadded: numbers[0] > 0,
    });
    return { arrays: [concat([key, ...pieces], platform.allocate)], numbers: [codec] };
  }
  const [[sealed, key, hash], [size, codec]] = [arrays, numbers];
  return { arrays: [await openBlock(platform, { key, hash, size, codec }, sealed)], numbers: [] };
}
