// Calls of Linux that Node lacks. A failure gives the errno's name.
import { closeSync } from 'node:fs';
import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';

const AT_FDCWD = -100;
const libc = koffi.load('libc.so.6');
const renameat2 = libc.func('int renameat2(int, str, int, str, uint)');
const lseek = libc.func('int64 lseek(int, int64, int)');
const mmap = libc.func('void *mmap(void *, size_t, int, int, int, int64)');
const munmap = libc.func('int munmap(void *, size_t)');
const madvise = libc.func('int madvise(void *, size_t, int)');
const memcpy = libc.func('void *memcpy(void *, void *, size_t)');
const readlinkat = libc.func('int64 readlinkat(int, str, void *, size_t)');

const outcome = (result: number | bigint) =>
  result < 0 ? getSystemErrorName(-koffi.errno()) : Number(result);

export const renameWith = (flag: 'NOREPLACE' | 'EXCHANGE' | 'WHITEOUT', from: string, to: string) =>
  outcome(renameat2(AT_FDCWD, from, AT_FDCWD, to, { NOREPLACE: 1, EXCHANGE: 2, WHITEOUT: 4 }[flag]));

export const seek = (descriptor: number, offset: number, sought: 'DATA' | 'HOLE') =>
  outcome(lseek(descriptor, offset, { DATA: 3, HOLE: 4 }[sought]));

/** A child process that inherited the descriptor or the map would write it back, so it gets neither. */
export function mapAndClose(descriptor: number, length: number) {
  const [READ_WRITE, SHARED, DONT_FORK] = [3, 1, 10];
  const address = mmap(null, length, READ_WRITE, SHARED, descriptor, 0);
  madvise(address, length, DONT_FORK);
  closeSync(descriptor);
  return {
    write: (bytes: Buffer) => memcpy(address, bytes, bytes.length),
    unmap: () => munmap(address, length),
  };
}

/** Of a symbolic link that was opened with `O_PATH`. */
export function targetOf(descriptor: number): string {
  const target = Buffer.alloc(4096);
  const length = outcome(readlinkat(descriptor, '', target, target.length));
  return typeof length === 'string' ? length : target.toString('utf8', 0, length);
}
