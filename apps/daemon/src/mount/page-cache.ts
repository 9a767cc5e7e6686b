// How the mount uses the kernel's cache of files' contents, to spare requests and copies.

import { constants } from 'node:fs';
import { release } from 'node:os';
import type { FileHandle } from '@ffs/core';
import { type OpenFile, SET_GROUP_ID, SET_USER_ID } from './context.ts';
import { type Inode, isVersion } from './inode.ts';
import { type Kernel, PAST_CACHE } from './protocol/replies.ts';

const SMALL_FILE_BYTES = 64 * 1024;
/** The kernel asks for more than this whenever it reads ahead. */
const SCATTERED_BYTES = 16 * 1024;
const PAGE_BYTES = 4096;

const isLinux = process.platform === 'linux';
const isLinuxFrom = (version: string) =>
  isLinux && release().localeCompare(version, 'en', { numeric: true }) >= 0;

/** An earlier Linux may leave stray memory after the contents that it is given, where programs expect zeros. */
export const FILLS_PAGES_CLEANLY = isLinuxFrom('6.11');
/** On an earlier one, a reader may keep what a write past the cache has replaced. */
const WRITES_PAST_CACHE = isLinuxFrom('6.19');

export const isForWriting = (flags: number) => (flags & (constants.O_WRONLY | constants.O_RDWR)) !== 0;

/** What a program only writes goes past the cache. The kernel would then not notice a set-id bit being cleared. */
export function cacheUse(flags: number, { mode }: Inode): number {
  return WRITES_PAST_CACHE && flags & constants.O_WRONLY && !(mode & (SET_USER_ID | SET_GROUP_ID))
    ? PAST_CACHE
    : 0;
}

/** Hands a small file over as it is first opened, which saves the kernel the round trip of asking. */
export async function sendAhead(kernel: Kernel, inode: Inode, handle: FileHandle): Promise<void> {
  const stat = handle.stat();
  // With no other handle, the kernel cannot be reading a page of it.
  const isUntouched = () => inode.cachedVersion === undefined && !inode.handles;
  if (stat.size === 0 || stat.size > SMALL_FILE_BYTES || !isUntouched()) return;
  // A failure is left for the read to report.
  const contents = await handle.read(0, stat.size).catch(() => undefined);
  if (!contents || !isUntouched() || !isVersion(stat, handle.stat())) return;
  if (kernel.fillPageCache(inode.number, contents)) inode.cachedVersion = stat;
}

/** Whether this is a small read at a new place, by the only user of the file, who cannot be writing to its pages. */
export function isScattered(
  { inode, flags, reads, readTo }: OpenFile,
  offset: number,
  length: number,
): boolean {
  const isAlone = reads === 0 && inode.handles?.length === 1 && !isForWriting(flags);
  return (
    isLinux && length <= SCATTERED_BYTES && offset !== readTo && isAlone && !(flags & constants.O_DIRECT)
  );
}

/**
 * Reads a range, and puts the rest of its chunk in the cache, since all of that had to be opened anyway. The kernel
 * gets that before the reply, while the reader cannot lock those pages by asking for them.
 */
export function readAround(kernel: Kernel, file: OpenFile, offset: number, length: number) {
  const { inode, handle } = file;
  const end = offset + length;
  const read = async () => {
    const chunk = await handle.chunkAt?.(offset);
    if (!chunk) return undefined;
    const bytes = await handle.read(chunk.start, Math.max(chunk.end, end) - chunk.start);
    const within = (from: number, to: number) => bytes.subarray(from - chunk.start, to - chunk.start);
    // Whole pages only, and not the last of the file.
    const first = Math.ceil(chunk.start / PAGE_BYTES) * PAGE_BYTES;
    const last = Math.floor(Math.min(chunk.end, handle.stat().size - 1) / PAGE_BYTES) * PAGE_BYTES;
    const parts = [
      { offset: first, bytes: within(first, offset) },
      { offset: end, bytes: within(end, Math.max(end, last)) },
    ].filter((part) => part.bytes.length > 0);
    if (file.reads === 1) await kernel.fillPages(inode.number, parts);
    return [within(offset, end)];
  };
  const reading = read();
  const done = () => {
    inode.filling = undefined;
  };
  inode.filling = reading.then(done, done);
  return reading;
}
