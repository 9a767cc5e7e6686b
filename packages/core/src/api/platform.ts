export type Awaitable<T> = T | Promise<T>;

export interface DecodedPng {
  width: number;
  height: number;
  /** RGB samples in row order: three bytes a pixel at depth 8, six (big-endian) at depth 16. */
  samples: Uint8Array;
}

export interface TaskResult {
  arrays: Uint8Array[];
  numbers: number[];
}

/** Sealing or opening a compressed block, which takes far longer than passing it to another thread. */
export interface Task extends TaskResult {
  name: 'seal' | 'open';
}

/** The primitives that the core takes from its runtime. Keys are 16 or 32 bytes, and nonces 12. */
export interface Platform {
  /** `mayWait` says that other work is under way, so that it pays to hash on another thread. */
  sha256(data: Uint8Array, mayWait?: boolean): Awaitable<Uint8Array>;
  /** AES-GCM. The pieces, joined, are the ciphertext and then its 16-byte tag. */
  encrypt(key: Uint8Array, nonce: Uint8Array, plain: Uint8Array): Awaitable<Uint8Array[]>;
  /** Undefined if the tag is wrong. */
  decrypt(key: Uint8Array, nonce: Uint8Array, sealed: Uint8Array): Awaitable<Uint8Array | undefined>;
  /**
   * A short cut that decrypts, keeps the first `size` bytes and checks their SHA-256. If it gives nothing, the
   * long way is tried.
   */
  decryptIfHashIs?(
    hash: Uint8Array,
    ...rest: [...Parameters<Platform['decrypt']>, size?: number]
  ): Promise<Uint8Array | undefined>;
  /** Has another thread call `runTask`. It never fails: if it gives nothing, this thread does the work. */
  onThread?(task: Task): Promise<TaskResult | undefined> | undefined;
  /** The AES-GCM tag of an empty message with the joined pieces as associated data. */
  gmac(key: Uint8Array, nonce: Uint8Array, pieces: Uint8Array[]): Awaitable<Uint8Array>;
  /** AES-CTR from the 16-byte `counter`. */
  ctr(key: Uint8Array, counter: Uint8Array, data: Uint8Array): Awaitable<Uint8Array>;
  /** Raw deflate. */
  deflate(data: Uint8Array): Awaitable<Uint8Array>;
  /** Throws unless the result has exactly `length` bytes. */
  inflate(data: Uint8Array, length: number): Awaitable<Uint8Array>;
  crc32(data: Uint8Array): Awaitable<number>;
  /** Of the joined pieces. If it gives nothing, the core adds them up itself. */
  adler32?(pieces: Uint8Array[]): number | undefined;

  /** Argon2id with 256 MiB, 3 passes and one lane, giving 32 bytes. */
  stretch(password: Uint8Array, salt: Uint8Array): Promise<Uint8Array>;
  /** A general PNG decoder, loaded on first use. Throws `damaged` for a bad file or one over `maxPixels`. */
  decodePng(png: Uint8Array, depth: 8 | 16, maxPixels: number): Promise<DecodedPng>;
  randomBytes(length: number): Uint8Array;
  /** Memory that the caller will overwrite in full. */
  allocate(length: number): Uint8Array;
  /** This machine's clock, in milliseconds. Ages of images never depend on its being right. */
  now(): number;
  sleep(ms: number): Promise<void>;
}
