// Calls of Linux that Node lacks. A failure gives the errno's name.
import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';

const AT_FDCWD = -100;
const libc = koffi.load('libc.so.6');
const renameat2 = libc.func('int renameat2(int, str, int, str, uint)');
const lseek = libc.func('int64 lseek(int, int64, int)');
const readlinkat = libc.func('int64 readlinkat(int, str, void *, size_t)');

const outcome = (result: number | bigint) =>
  result < 0 ? getSystemErrorName(-koffi.errno()) : Number(result);

export const renameWith = (flag: 'NOREPLACE' | 'EXCHANGE' | 'WHITEOUT', from: string, to: string) =>
  outcome(renameat2(AT_FDCWD, from, AT_FDCWD, to, { NOREPLACE: 1, EXCHANGE: 2, WHITEOUT: 4 }[flag]));

export const seek = (descriptor: number, offset: number, sought: 'DATA' | 'HOLE') =>
  outcome(lseek(descriptor, offset, { DATA: 3, HOLE: 4 }[sought]));

/** Of a symbolic link that was opened with `O_PATH`. */
export function targetOf(descriptor: number): string {
  const target = Buffer.alloc(4096);
  const length = outcome(readlinkat(descriptor, '', target, target.length));
  return typeof length === 'string' ? length : target.toString('utf8', 0, length);
}
