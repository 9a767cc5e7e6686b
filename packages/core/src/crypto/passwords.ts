import { base32crockford } from '@scure/base';
import type { Platform } from '../api/platform.ts';
import { concat, equalBytes, utf8 } from '../bytes.ts';
import { FfsError } from '../errors.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { deriveKey, digest, seal, unseal } from './sealing.ts';

export const SALT_BYTES = 16;
const MAX_PASSWORD_BYTES = 4096;
const CHECKSUM_BYTES = 3;
/** As it may be read off paper: with I or L for 1, and with characters dropped or doubled. */
const RECOVERY_KEY = /^FFS[1IL][0-9A-Z]{42,70}$/;
const RECOVERY_KEY_LENGTH = 60;

function passwordBytes(password: string): Uint8Array {
  const bytes = utf8(password.normalize('NFC'));
  if (bytes.length === 0 || bytes.length > MAX_PASSWORD_BYTES) {
    throw new FfsError('usage', `A password must have between 1 and ${MAX_PASSWORD_BYTES} bytes.`);
  }
  return bytes;
}

export async function stretchPassword(platform: Platform, password: string, salt: Uint8Array) {
  return platform.stretch(passwordBytes(password), salt);
}

const checksumOf = (master: Uint8Array) => digest(master).subarray(0, CHECKSUM_BYTES);

export function formatRecoveryKey(master: Uint8Array): string {
  const digits = base32crockford.encode(concat([master, checksumOf(master)]));
  return `FFS1${digits.replace(/.{7}/g, '-$&')}`;
}

/** The master key; `mistyped` if the text looks like a recovery key but has a wrong length or checksum. */
export function parseRecoveryKey(text: string): Uint8Array | 'mistyped' | undefined {
  const compact = text.toUpperCase().replace(/[\s\p{Pd}]/gu, '');
  if (!RECOVERY_KEY.test(compact)) return undefined;
  if (compact.length !== RECOVERY_KEY_LENGTH || compact.includes('U')) return 'mistyped';
  const bytes = base32crockford.decode(compact.slice(4));
  const master = bytes.subarray(0, KEY_BYTES);
  return equalBytes(checksumOf(master), bytes.subarray(KEY_BYTES)) ? master : 'mistyped';
}

/** Bytes that are not UTF-8 all decode to U+FFFD, and lone surrogates encode as it, so many passwords become one. */
export function hasLostCharacters(password: string): boolean {
  return /[\uFFFD\p{Surrogate}]/u.test(password);
}

/** For any password that is being set: a volume's, a share's or a pool owner's. */
export function requireValidText(password: string): void {
  if (!hasLostCharacters(password)) return;
  throw new FfsError(
    'usage',
    'This password is not valid UTF-8, so some of its characters are lost and other passwords would match it. ' +
      'Give it in UTF-8.',
  );
}

/** For a volume's password that is being set. */
export function requireUsablePassword(password: string): void {
  passwordBytes(password);
  requireValidText(password);
  if (parseRecoveryKey(password) instanceof Uint8Array) {
    throw new FfsError('usage', 'A recovery key cannot be a password. Choose another.');
  }
}

/** Seals bytes under a password of their own, at the same cost to guess as a volume's. */
export async function sealWithPassword(platform: Platform, password: string, plain: Uint8Array) {
  requireValidText(password);
  const salt = platform.randomBytes(SALT_BYTES);
  const key = deriveKey(await stretchPassword(platform, password, salt), 'box');
  return concat([salt, await seal(platform, key, plain)]);
}

/** Undefined if the password is wrong. */
export async function openWithPassword(platform: Platform, password: string, sealed: Uint8Array) {
  if (sealed.length < SALT_BYTES) return undefined;
  const key = deriveKey(await stretchPassword(platform, password, sealed.subarray(0, SALT_BYTES)), 'box');
  return unseal(platform, key, sealed.subarray(SALT_BYTES));
}
