import type { FormatVersion } from '../api/volume.ts';
import type { BTrees } from '../blocks/btree.ts';
import type { Ref } from '../blocks/ref.ts';
import { isWellFormed } from '../byte-names.ts';
import type { Dot } from '../dot.ts';
import { FfsError, hasCode, needsFormat2, refusal } from '../errors.ts';
import type { Chunker } from './chunker.ts';

/** What reading files needs from the volume. */
export interface ReadContext {
  trees: BTrees;
  /** The most that one reader downloads ahead of itself. */
  readaheadBytes: number;
}

/** What changing them needs. */
export interface WriteContext extends ReadContext {
  /** The dot of the changes being made. It is steady while the tree is locked. */
  dot(): Dot;
  /** What may be written. An upgrade changes it while the volume is open. */
  format(): FormatVersion;
  /** The name that this device's changes carry. None in format 1. */
  device(): string | undefined;
  /** Throws `EROFS` if nothing may be changed. */
  requireWritable(path: string): void;
  /** Waits until this many more bytes may be written. Must not be called with a lock held. */
  room(bytes: number): Promise<void>;
  /** Waits until the images that are still to be uploaded fit in memory. A lock may be held. */
  drain(): Promise<void>;
  chunker(): Chunker;
  /** Whether a block with this hash is known to be stored. */
  hasChunk(hash: Uint8Array): Promise<boolean>;
  /** With `verify`, a stored block is reused only if it can be read. */
  storeChunk(plain: Uint8Array, knownHash?: Uint8Array, verify?: boolean): Promise<Ref>;
}

/** `code` is what release 1 refused the same thing with. */
export function requireFormat2(context: WriteContext, code: 'EILSEQ' | 'EPERM', path: string, what: string) {
  if (context.format() !== 1) return;
  const { message, next } = needsFormat2(what);
  throw refusal(code, path, message, next);
}

/** Release 1 would take a folder that holds other bytes than UTF-8 for damaged. */
export function requireStorable(context: WriteContext, path: string, text = path, what = 'a name'): void {
  if (!isWellFormed(text)) requireFormat2(context, 'EILSEQ', path, `${what} that is not UTF-8`);
}

/** Makes damage name the file that it hit. */
export function naming(path: string, error: unknown): unknown {
  if (!hasCode(error, 'damaged') || error.path !== undefined) return error;
  return new FfsError('damaged', `${path}: ${error.message}`, { path, cause: error, next: 'check' });
}

/** For a tree that nothing may change. */
export function readOnlyContext({ trees, readaheadBytes }: ReadContext, reason: string): WriteContext {
  const refuse = (path = '/'): never => {
    throw refusal('EROFS', path, reason);
  };
  return {
    trees,
    readaheadBytes,
    requireWritable: refuse,
    dot: refuse,
    format: () => 1,
    device: () => undefined,
    room: () => refuse(),
    drain: () => refuse(),
    chunker: refuse,
    hasChunk: () => refuse(),
    storeChunk: () => refuse(),
  };
}
