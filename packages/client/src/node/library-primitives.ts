import { createRequire } from 'node:module';
import type { Platform } from '@ffs/core';
import type * as Koffi from 'koffi';
import { cipherOf } from './library-cipher.ts';

const WORTH_A_THREAD = 65_536;
/** Loading koffi costs about as much as it saves on this many bytes. */
const WORTH_LOADING = 8 * 2 ** 20;
/** Node takes as long to set a cipher up as to encrypt this much. */
const SETUP_BYTES = 32_768;

function load(base: Platform) {
  try {
    const library = (createRequire(import.meta.url)('koffi') as typeof Koffi).load(null);
    const [adler32, crc32] = ['adler32', 'crc32'].map((name) =>
      library.func(name, 'ulong', ['ulong', 'void *', 'uint']),
    );
    // An empty call makes zlib look for the processor's faster instructions.
    for (const sum of [adler32, crc32]) sum(0, null, 0);
    const sha256 = library.func('SHA256', 'void *', ['void *', 'size_t', 'void *']);
    return { adler32, crc32, sha256, ...cipherOf(library, base.allocate) };
  } catch {
    return undefined;
  }
}

/** Undefined if koffi refuses, as with too many calls under way. The arguments stay alive until the call ends. */
function onThread(
  call: ReturnType<ReturnType<typeof Koffi.load>['func']>,
  ...values: unknown[]
): Promise<unknown> {
  return new Promise((resolve, reject) => {
    call.async(...values, (error: unknown, result: unknown) =>
      error ? reject([error, values]) : resolve(result),
    );
  }).catch(() => undefined);
}

/**
 * `base` with the same results, sooner, from the zlib and OpenSSL that are in Node. Node's own modules have no Adler-32
 * and no thread for CRC-32, and copy what they encrypt, decrypt or hash on another thread. Without koffi, `base` does
 * it all.
 */
export function withLibraryPrimitives(base: Platform): Platform {
  let library: ReturnType<typeof load>;
  let bytesUntilLoad = WORTH_LOADING;
  function libraryAfter(length: number) {
    if (bytesUntilLoad > 0) {
      bytesUntilLoad -= length;
      if (bytesUntilLoad <= 0) library = load(base);
    }
    return library;
  }
  const libraryFor = ({ length }: Uint8Array) => (length < WORTH_A_THREAD ? undefined : libraryAfter(length));
  return {
    ...base,
    encrypt: (key, nonce, plain) =>
      libraryAfter(plain.length + SETUP_BYTES)?.encrypt(key, nonce, plain) ?? base.encrypt(key, nonce, plain),
    decrypt: (key, nonce, sealed) =>
      libraryAfter(sealed.length + SETUP_BYTES)?.decrypt(key, nonce, sealed) ??
      base.decrypt(key, nonce, sealed),
    sha256(data, mayWait) {
      const call = mayWait && libraryFor(data)?.sha256;
      if (!call) return base.sha256(data, mayWait);
      const hash = Buffer.allocUnsafe(32);
      return onThread(call, data, data.length, hash).then((done) => (done ? hash : base.sha256(data)));
    },
    crc32(data) {
      const call = libraryFor(data)?.crc32;
      if (!call) return base.crc32(data);
      return onThread(call, 0, data, data.length).then((sum) =>
        sum === undefined ? base.crc32(data) : Number(sum),
      );
    },
    adler32(pieces) {
      const call = library?.adler32;
      return (
        call &&
        pieces.reduce((sums, piece) => (piece.length > 0 ? Number(call(sums, piece, piece.length)) : sums), 1)
      );
    },
  };
}
