import type { Platform } from '@ffs/core';

const TAG_BYTES = 16;
const HASH_BYTES = 32;
const WORTH_A_THREAD = 65_536;

/** Says whether it succeeded. Only one that is `threaded` may give a promise. */
type Step<Arrays extends Uint8Array[]> = (threaded: boolean, arrays: Arrays) => boolean | Promise<boolean>;
type Bytes = Uint8Array;

/** What native/primitives.c exports: SHA-256, AES-256-GCM with the tag at the end, and PNG's checksums. */
export interface Primitives {
  hashInto: Step<[data: Bytes, hash: Bytes]>;
  sealInto: Step<[key: Bytes, nonce: Bytes, plain: Bytes, sealed: Bytes]>;
  /** Fails unless the tag is right and the start of the plaintext that is `kept` has this hash. */
  openInto: Step<[key: Bytes, nonce: Bytes, sealed: Bytes, plain: Bytes, hash: Bytes, kept: Bytes]>;
  gmacInto: Step<[key: Bytes, nonce: Bytes, tag: Bytes, ...pieces: Bytes[]]>;
  /** The sum is in the processor's byte order. */
  crc32Into: Step<[data: Bytes, sum: Bytes]>;
  addToAdler32(sums: number, data: Bytes): number;
}

/**
 * `base` with the same results, sooner. `node:crypto` takes longer to set a cipher up than to encrypt a
 * small file, and copies whatever it gives another thread; `node:zlib` has no Adler-32 and no thread for CRC-32.
 * A step that fails is left to `base`, which knows a wrong tag from a failure.
 */
export function withPrimitives(base: Platform, native: Primitives | undefined): Platform {
  if (!native) return base;
  return {
    ...base,
    async sha256(data, mayWait = false) {
      const hash = Buffer.allocUnsafe(HASH_BYTES);
      const done = await native.hashInto(mayWait && data.length >= WORTH_A_THREAD, [data, hash]);
      return done ? hash : base.sha256(data);
    },
    encrypt(key, nonce, plain) {
      const sealed = base.allocate(plain.length + TAG_BYTES);
      return native.sealInto(false, [key, nonce, plain, sealed]) ? [sealed] : base.encrypt(key, nonce, plain);
    },
    async decryptIfHashIs(hash, key, nonce, sealed, size) {
      const plain = base.allocate(Math.max(0, sealed.length - TAG_BYTES));
      const kept = plain.subarray(0, size);
      const done = await native.openInto(plain.length >= WORTH_A_THREAD, [
        key,
        nonce,
        sealed,
        plain,
        hash,
        kept,
      ]);
      return done ? kept : undefined;
    },
    async gmac(key, nonce, pieces) {
      const tag = Buffer.alloc(TAG_BYTES);
      return (await native.gmacInto(true, [key, nonce, tag, ...pieces]))
        ? tag
        : base.gmac(key, nonce, pieces);
    },
    async crc32(data) {
      const sum = new Uint32Array(1);
      const done = await native.crc32Into(data.length >= WORTH_A_THREAD, [data, new Uint8Array(sum.buffer)]);
      return done ? sum[0] : base.crc32(data);
    },
    adler32: (pieces) => pieces.reduce((sums, piece) => native.addToAdler32(sums, piece), 1),
  };
}
