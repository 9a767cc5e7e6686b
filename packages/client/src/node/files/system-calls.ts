// The calls that Node lacks, made through koffi. That is an optional dependency, and is loaded at first use.

import { createRequire } from 'node:module';
import { getSystemErrorMap, promisify } from 'node:util';
import { isWellFormed, nameFromBytes, nameToBytes } from '@ffs/core';
import type * as Koffi from 'koffi';

/** An open file, or a path whose last link is not followed. */
export type Place = number | string;

const isMac = process.platform === 'darwin';
const SEEK_DATA = isMac ? 4 : 3;
/** `LOCK_EX | LOCK_NB` */
const LOCK_ALONE_AT_ONCE = 6;
const [F_SETSIG, F_SETLEASE, F_RDLCK, SIGURG] = [10, 1024, 0, 23];
const MAC_NO_FOLLOW = 1;
/** The most that Linux allows for a value, and for the list of names. */
const BUFFER_BYTES = 64 * 1024;
const ATTRIBUTE_CALLS = {
  listxattr: { linux: 'void *, size_t', mac: 'void *, size_t, int' },
  getxattr: { linux: 'str, void *, size_t', mac: 'str, void *, size_t, uint32, int' },
  setxattr: { linux: 'str, void *, size_t, int', mac: 'str, void *, size_t, uint32, int' },
  removexattr: { linux: 'str', mac: 'str, int' },
};

type Argument = string | number | bigint | Uint8Array | null;

const toC = (value: Argument) =>
  typeof value !== 'string' || isWellFormed(value) ? value : nameToBytes(`${value}\0`);

class SystemCalls {
  readonly #library;
  readonly #functions = new Map<string, (...values: Argument[]) => number | bigint>();
  readonly #buffer = Buffer.allocUnsafeSlow(BUFFER_BYTES);

  constructor(private readonly koffi: typeof Koffi) {
    this.#library = koffi.load(null);
  }

  /** Throws an error of the shape that Node's own have. */
  #call(result: string, name: string, parameters: string, ...values: Argument[]): number {
    const call = this.#functions.get(name) ?? this.#library.func(name, result, parameters.split(', '));
    this.#functions.set(name, call);
    const value = Number(call(...values.map(toC)));
    if (value >= 0) return value;
    const errno = -this.koffi.errno();
    const [code, reason] = getSystemErrorMap().get(errno) ?? ['EIO', 'unknown error'];
    throw Object.assign(new Error(`${code}: ${reason}, ${name}`), { errno, code, syscall: name });
  }

  #has(name: string): boolean {
    try {
      return this.#functions.has(name) || Boolean(this.#library.symbol(name, 'void'));
    } catch {
      return false;
    }
  }

  #onAttributes(name: keyof typeof ATTRIBUTE_CALLS, place: Place, ...values: Argument[]): number {
    const isOpen = typeof place === 'number';
    const parameters = `${isOpen ? 'int' : 'str'}, ${ATTRIBUTE_CALLS[name][isMac ? 'mac' : 'linux']}`;
    const result = name === 'listxattr' || name === 'getxattr' ? 'long' : 'int';
    if (name === 'setxattr' || (isMac && name === 'getxattr')) values.push(0);
    if (isMac) values.push(isOpen ? 0 : MAC_NO_FOLLOW);
    return this.#call(result, (isOpen ? 'f' : isMac ? '' : 'l') + name, parameters, place, ...values);
  }

  attributeNames(place: Place): string[] {
    const length = this.#onAttributes('listxattr', place, this.#buffer, BUFFER_BYTES);
    return length === 0 ? [] : nameFromBytes(this.#buffer.subarray(0, length - 1)).split('\0');
  }

  attribute(place: Place, name: string): Uint8Array {
    const buffer = isMac ? Buffer.alloc(this.#onAttributes('getxattr', place, name, null, 0)) : this.#buffer;
    return new Uint8Array(
      buffer.subarray(0, this.#onAttributes('getxattr', place, name, buffer, buffer.length)),
    );
  }

  setAttribute(place: Place, name: string, value: Uint8Array | undefined): void {
    if (value) this.#onAttributes('setxattr', place, name, value, value.length);
    else this.#onAttributes('removexattr', place, name);
  }

  makePipe(path: string, mode: number): void {
    this.#call('int', 'mkfifo', 'str, uint', path, mode);
  }

  makeNode(path: string, mode: number, device: bigint): void {
    // Before 2.33, glibc had this call only under another name, with a version first.
    if (this.#has('mknod'))
      this.#call('int', 'mknod', `str, uint, uint${isMac ? 32 : 64}`, path, mode, device);
    else {
      const version = process.arch === 'x64' || process.arch === 'arm64' ? 0 : 1;
      this.#call(
        'int',
        '__xmknod',
        'int, str, uint, void *',
        version,
        path,
        mode,
        new Uint8Array(BigUint64Array.of(device).buffer),
      );
    }
  }

  /** Refuses a symbolic link. */
  setMode(path: string, mode: number): void {
    this.#call('int', 'lchmod', 'str, uint', path, mode);
  }

  /** Holds until the file is closed or the process ends. It throws `EAGAIN` if another has the lock. */
  lock(descriptor: number): void {
    this.#call('int', 'flock', 'int, int', descriptor, LOCK_ALONE_AT_ONCE);
  }

  /** Linux only. Holds until the file is closed. It throws `EAGAIN` if any program has the file open to write. */
  leaseToRead(descriptor: number): void {
    // A writer that comes meanwhile is announced by a signal, and the usual one would end this process.
    this.#call('int', 'fcntl', 'int, int, int', descriptor, F_SETSIG, SIGURG);
    this.#call('int', 'fcntl', 'int, int, int', descriptor, F_SETLEASE, F_RDLCK);
  }

  /** A sandbox may forbid the call. */
  canSyncFilesystems(): boolean {
    try {
      return this.#call('int', 'syncfs', 'int', -1) === 0;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code === 'EBADF';
    }
  }

  /** On another thread, which keeps the cause of a failure to itself. */
  async syncFilesystem(descriptor: number): Promise<void> {
    if ((await promisify(this.#library.func('syncfs', 'int', ['int']).async)(descriptor)) === 0) return;
    const message = 'EIO: the disk reports a failed write, syncfs';
    throw Object.assign(new Error(message), { errno: -5, code: 'EIO', syscall: 'syncfs' });
  }

  /** Where the next data starts. It throws `ENXIO` if there is only a hole from here on. */
  seekData(descriptor: number, position: number): number {
    const name = process.arch.endsWith('64') || !this.#has('lseek64') ? 'lseek' : 'lseek64';
    return this.#call('int64', name, 'int, int64, int', descriptor, position, SEEK_DATA);
  }
}

let loaded: SystemCalls | false | undefined;

/** Undefined on other systems than Linux and macOS, and where koffi is not installed. */
export function systemCalls(): SystemCalls | undefined {
  try {
    loaded ??=
      (isMac || process.platform === 'linux') && new SystemCalls(createRequire(import.meta.url)('koffi'));
  } catch {
    loaded = false;
  }
  return loaded || undefined;
}
