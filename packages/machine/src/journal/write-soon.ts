import { writevSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { writeAll } from '../write-all.ts';

/** Copying so little to the system's cache takes less time than handing it to another thread. */
const AT_ONCE_BYTES = 64 * 1024;

/** For the writes that an `fsync` waits for. */
export function writeSoon(file: FileHandle, pieces: Uint8Array[], offset: number): Promise<void> {
  const isSmall = pieces.reduce((sum, piece) => sum + piece.length, 0) <= AT_ONCE_BYTES;
  const writev = async (rest: Uint8Array[], at: number) => ({ bytesWritten: writevSync(file.fd, rest, at) });
  return writeAll(isSmall ? { writev } : file, pieces, offset);
}
