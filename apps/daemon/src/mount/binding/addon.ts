import type { Primitives } from './primitives.ts';

/** A kernel request, which must be answered exactly once. */
export type Request = number;

/**
 * Inode, mode, links, uid, gid, size, atime, mtime and ctime in milliseconds, seconds to cache them, and a
 * device's two numbers.
 */
export type EntryFields = Float64Array;

/** The patched fuse-native module. A reply is false if the kernel had stopped waiting for it. */
export interface Addon {
  readonly sizeof_fuse_thread_t: number;
  /** The order of `handlers`, separated by spaces. */
  readonly operationNames: string;
  readonly primitives?: Primitives;
  /** `state` is the module's own memory, and must be kept alive. */
  fuse_native_mount(
    mountPoint: string,
    options: string,
    state: Buffer,
    self: object,
    handlers: unknown[],
  ): void;
  /** Where the next requests arrive. Its size sets the largest write. */
  receiveInto(buffer: Uint8Array): void;
  /** Gives the kernel a file's contents unasked. It would wait for ever on a page that is being read. */
  fillPageCache(inode: number, contents: Uint8Array): boolean;
  /** Stops serving, even though programs still have files open. */
  disconnect(): void;

  /** An errno, or 0. */
  replyStatus(request: Request, errno: number): boolean;
  replyEntry(request: Request, entry: EntryFields): boolean;
  replyAttributes(request: Request, entry: EntryFields): boolean;
  replyOpen(request: Request, descriptor: number, keepCache: 0 | 1): boolean;
  replyCreate(request: Request, entry: EntryFields, descriptor: number): boolean;
  replyData(request: Request, pieces: Uint8Array[]): boolean;
  replyWritten(request: Request, length: number): boolean;
  /** The room that an extended attribute, or the list of them, needs. */
  replyLength(request: Request, length: number): boolean;
  replySpace(request: Request, blockBytes: number, blocks: number, freeBlocks: number): boolean;
  /** As many entries from index `first` on as fit in `bytes`. A name that is not UTF-8 is given as bytes. */
  replyDirectory(
    request: Request,
    bytes: number,
    first: number,
    names: (string | Uint8Array)[],
    inodes: number[],
    modes: number[],
  ): boolean;
}
