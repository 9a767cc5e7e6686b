import { hkdf } from '@noble/hashes/hkdf.js';
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import type { Platform } from '../api/platform.ts';
import { concat, EMPTY, utf8, viewOf } from '../bytes.ts';
import { KEY_BYTES, NONCE_BYTES, TAG_BYTES } from '../platform/parameters.ts';

// The only module that chooses nonces. The zero nonce goes with keys that serve a single message.
const ZERO_NONCE = new Uint8Array(NONCE_BYTES);
export const SEAL_OVERHEAD = NONCE_BYTES + TAG_BYTES;

/** One key for each purpose and context. */
export function deriveKey(secret: Uint8Array, purpose: string, context: Uint8Array = EMPTY): Uint8Array {
  return hkdf(sha256, secret, undefined, concat([utf8(`ffs1 ${purpose}\0`), context]), KEY_BYTES);
}

export function mac(key: Uint8Array, message: Uint8Array): Uint8Array {
  return hmac(sha256, key, message);
}

/** SHA-256 for short inputs, where waiting on the platform would cost more than the work. */
export function digest(message: Uint8Array): Uint8Array {
  return sha256(message);
}

/** A random nonce, the ciphertext and the tag. */
export async function seal(platform: Platform, key: Uint8Array, plain: Uint8Array): Promise<Uint8Array> {
  const nonce = platform.randomBytes(NONCE_BYTES);
  return concat([nonce, ...(await platform.encrypt(key, nonce, plain))]);
}

export async function unseal(platform: Platform, key: Uint8Array, sealed: Uint8Array) {
  if (sealed.length < SEAL_OVERHEAD) return undefined;
  return platform.decrypt(key, sealed.subarray(0, NONCE_BYTES), sealed.subarray(NONCE_BYTES));
}

export async function sealUnderFreshKey(platform: Platform, plain: Uint8Array) {
  const key = platform.randomBytes(KEY_BYTES);
  return { key, pieces: await platform.encrypt(key, ZERO_NONCE, plain) };
}

export function openWithFreshKey(platform: Platform, key: Uint8Array, sealed: Uint8Array) {
  return platform.decrypt(key, ZERO_NONCE, sealed);
}

/** Undefined also where the platform has no such short cut. */
export function openIfHashIs(
  platform: Platform,
  hash: Uint8Array,
  key: Uint8Array,
  sealed: Uint8Array,
  size: number,
) {
  return platform.decryptIfHashIs?.(hash, key, ZERO_NONCE, sealed, size);
}

/** `key` must belong to one image, whose content never changes. */
export function imageTag(platform: Platform, key: Uint8Array, pieces: Uint8Array[]) {
  return platform.gmac(key, ZERO_NONCE, pieces);
}

/** Masks or unmasks bytes that stand at `offset` in the body of the one image that `key` belongs to. */
export async function mask(platform: Platform, key: Uint8Array, offset: number, data: Uint8Array) {
  const counter = new Uint8Array(16);
  viewOf(counter).setUint32(12, Math.floor(offset / 16));
  const skip = offset % 16;
  const aligned = skip === 0 ? data : concat([new Uint8Array(skip), data]);
  return (await platform.ctr(key, counter, aligned)).subarray(skip);
}
