import type { Platform } from '../api/platform.ts';
import { sleep } from '../async.ts';
import { concat, EMPTY } from '../bytes.ts';
import { FfsError } from '../errors.ts';
import { checkDecodable } from '../png/chunks.ts';
import { crc32 } from './crc32.ts';
import { ARGON2 } from './parameters.ts';

/** The DOM's types exclude shared memory, which the core never uses. */
const source = (bytes: Uint8Array) => bytes as Uint8Array<ArrayBuffer>;

function importKey(key: Uint8Array, name: string, usage: KeyUsage): Promise<CryptoKey> {
  return crypto.subtle.importKey('raw', source(key), name, false, [usage]);
}

async function encrypt(key: Uint8Array, algorithm: AesGcmParams | AesCtrParams, data: Uint8Array) {
  const imported = await importKey(key, algorithm.name, 'encrypt');
  return new Uint8Array(await crypto.subtle.encrypt(algorithm, imported, source(data)));
}

async function transform(stream: GenericTransformStream, data: Uint8Array, limit: number) {
  const writer = stream.writable.getWriter();
  const reader = stream.readable.getReader();
  // A failure shows on the reading side too.
  Promise.all([writer.write(data), writer.close()]).catch(() => {});
  const pieces: Uint8Array[] = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    pieces.push(next.value);
    length += next.value.length;
    if (length > limit) {
      await reader.cancel();
      throw new RangeError('The result is longer than stated.');
    }
  }
  return concat(pieces);
}

async function argon2id(password: Uint8Array, salt: Uint8Array): Promise<Uint8Array> {
  const { memoryKib, passes, lanes, keyBytes } = ARGON2;
  if (typeof WebAssembly === 'undefined') {
    const plain = await import('@noble/hashes/argon2.js');
    return plain.argon2id(password, salt, { m: memoryKib, t: passes, p: lanes, dkLen: keyBytes });
  }
  const wasm = await import('./argon2-wasm.ts');
  const cost = { memorySize: memoryKib, iterations: passes, parallelism: lanes, hashLength: keyBytes };
  return wasm.argon2id({ password, salt, ...cost, outputType: 'binary' });
}

/** The primitives on WebCrypto and compression streams. `stretch` blocks its thread for a second or two. */
export const webPlatform: Platform = {
  sha256: async (data) => new Uint8Array(await crypto.subtle.digest('SHA-256', source(data))),
  encrypt: async (key, nonce, plain) => [await encrypt(key, { name: 'AES-GCM', iv: source(nonce) }, plain)],
  async decrypt(key, nonce, sealed) {
    const imported = await importKey(key, 'AES-GCM', 'decrypt');
    return crypto.subtle.decrypt({ name: 'AES-GCM', iv: source(nonce) }, imported, source(sealed)).then(
      (plain) => new Uint8Array(plain),
      () => undefined,
    );
  },
  gmac: (key, nonce, pieces) =>
    encrypt(key, { name: 'AES-GCM', iv: source(nonce), additionalData: source(concat(pieces)) }, EMPTY),
  ctr: (key, counter, data) => encrypt(key, { name: 'AES-CTR', counter: source(counter), length: 64 }, data),
  deflate: (data) => transform(new CompressionStream('deflate-raw'), data, Infinity),
  async inflate(data, length) {
    const plain = await transform(new DecompressionStream('deflate-raw'), data, length);
    if (plain.length !== length) throw new RangeError('The inflated length is wrong.');
    return plain;
  },
  crc32,
  stretch: (password, salt) =>
    argon2id(password, salt).catch((cause) => {
      const message = 'Unlocking takes 256 MiB of memory, which this browser did not give. Close other tabs.';
      throw new FfsError('unsupported', message, { cause });
    }),
  async decodePng(png, depth, maxPixels) {
    checkDecodable(png, depth, maxPixels);
    return (await import('./pngjs.ts')).decodeWithPngjs(png, depth);
  },
  randomBytes(length) {
    const bytes = new Uint8Array(length);
    for (let at = 0; at < length; at += 65_536) crypto.getRandomValues(bytes.subarray(at, at + 65_536));
    return bytes;
  },
  allocate: (length) => new Uint8Array(length),
  now: () => Date.now(),
  sleep,
};
