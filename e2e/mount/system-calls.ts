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
const memcpy = libc.func('void *memcpy(void *, void *, size_t)');
const readlinkat = libc.func('int64 readlinkat(int, str, void *, size_t)');

const outcome = (result: number | bigint) =>
  result < 0 ? getSystemErrorName(-koffi.errno()) : Number(result);

export const renameWith = (flag: 'NOREPLACE' | 'EXCHANGE' | 'WHITEOUT', from: string, to: string) =>
  outcome(renameat2(AT_FDCWD, from, AT_FDCWD, to, { NOREPLACE: 1, EXCHANGE: 2, WHITEOUT: 4 }[flag]));

export const seek = (descriptor: number, offset: number, sought: 'DATA' | 'HOLE') =>
  outcome(lseek(descriptor, offset, { DATA: 3, HOLE: 4 }[sought]));

/** Closing a descriptor would write the map back, even in a child process, so this takes the only one. */
export function mapAndClose(descriptor: number, length: number) {
  const [READ_WRITE, SHARED] = [3, 1];
  const address = mmap(null, length, READ_WRITE, SHARED, descriptor, 0);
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
