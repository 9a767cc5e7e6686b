import nodeCrypto, { createCipheriv, createDecipheriv, randomFillSync, subtle } from 'node:crypto';
import zlib, { deflateRawSync, inflateRawSync } from 'node:zlib';

import type { DecodedPng, Platform } from '../api/platform.ts';
import { sleep } from '../async.ts';
import { damage, FfsError } from '../errors.ts';
import { checkDecodable } from '../png/chunks.ts';
import { ARGON2, TAG_BYTES } from './parameters.ts';

// An old Node would fail on an import of `crc32` or `hash` by name, before it came here.
if (!zlib.crc32) {
  const message = `This is Node ${process.versions.node}. FFS needs Node 20.19 or later (not 21 to 22.1).`;
  throw new FfsError('unsupported', message);
}

const WORTH_A_THREAD = 131_072;
const RANDOM_POOL_BYTES = 16_384;
let randomPool = new Uint8Array(0);

/** Each block takes a key, and one call into OpenSSL for many of them is far cheaper than one for each. */
function randomBytes(length: number): Uint8Array {
  if (length > 64) return randomFillSync(new Uint8Array(length));
  if (randomPool.length < length) randomPool = randomFillSync(new Uint8Array(RANDOM_POOL_BYTES));
  const taken = randomPool.slice(0, length);
  randomPool = randomPool.subarray(length);
  return taken;
}

const gcm = (key: Uint8Array) => (key.length === 16 ? 'aes-128-gcm' : 'aes-256-gcm');

async function decodePng(png: Uint8Array, depth: 8 | 16, maxPixels: number): Promise<DecodedPng> {
  checkDecodable(png, depth, maxPixels);
  const { default: sharp } = await import('sharp');
  try {
    const { data, info } = await sharp(png, { limitInputPixels: false, ignoreIcc: true })
      .removeAlpha()
      .toColourspace(depth === 16 ? 'rgb16' : 'srgb')
      .raw({ depth: depth === 16 ? 'ushort' : 'uchar' })
      .toBuffer({ resolveWithObject: true });
    return { width: info.width, height: info.height, samples: depth === 16 ? data.swap16() : data };
  } catch (error) {
    throw damage('The image is not a valid PNG.', error);
  }
}

async function stretch(password: Uint8Array, salt: Uint8Array): Promise<Uint8Array> {
  const { hashRaw } = await import('@node-rs/argon2');
  const cost = { memoryCost: ARGON2.memoryKib, timeCost: ARGON2.passes, parallelism: ARGON2.lanes };
  return hashRaw(password, { salt, outputLen: ARGON2.keyBytes, ...cost }).catch((cause) => {
    const message = 'Could not derive the key, which takes 256 MiB of memory. Free some and try again.';
    throw new FfsError('unsupported', message, { cause });
  });
}

/** The primitives on `node:crypto` and `node:zlib`. */
export const nodePlatform: Platform = {
  sha256: (data, mayWait) =>
    mayWait && data.length >= WORTH_A_THREAD
      ? subtle.digest('SHA-256', data).then((digest) => new Uint8Array(digest))
      : nodeCrypto.hash('sha256', data, 'buffer'),
  encrypt(key, nonce, plain) {
    const cipher = createCipheriv(gcm(key), key, nonce);
    const ciphertext = cipher.update(plain);
    cipher.final();
    return [ciphertext, cipher.getAuthTag()];
  },
  decrypt(key, nonce, sealed) {
    if (sealed.length < TAG_BYTES) return undefined;
    const decipher = createDecipheriv(gcm(key), key, nonce).setAuthTag(sealed.subarray(-TAG_BYTES));
    const plain = decipher.update(sealed.subarray(0, -TAG_BYTES));
    try {
      decipher.final();
      return plain;
    } catch {
      return undefined;
    }
  },
  gmac(key, nonce, pieces) {
    const cipher = createCipheriv(gcm(key), key, nonce);
    for (const piece of pieces) cipher.setAAD(piece);
    cipher.final();
    return cipher.getAuthTag();
  },
  ctr: (key, counter, data) => createCipheriv('aes-256-ctr', key, counter).update(data),
  deflate: (data) =>
    deflateRawSync(data, { level: data.length > 65_536 ? 3 : 4, chunkSize: Math.max(data.length >> 1, 64) }),
  inflate(data, length) {
    const plain = inflateRawSync(data, { maxOutputLength: length, chunkSize: Math.max(length + 1, 64) });
    if (plain.length !== length) throw new RangeError('The inflated length is wrong.');
    return plain;
  },
  crc32: (data) => zlib.crc32(data),
  stretch,
  decodePng,
  randomBytes,
  allocate: (length) => Buffer.allocUnsafeSlow(length),
  now: () => Date.now(),
  sleep,
};
