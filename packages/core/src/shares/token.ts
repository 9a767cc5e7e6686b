import { base64urlnopad } from '@scure/base';
import type { Platform } from '../api/platform.ts';
import { concat, EMPTY, fromHex, toHex } from '../bytes.ts';
import { SALT_BYTES, stretchPassword } from '../crypto/passwords.ts';
import { deriveKey, digest } from '../crypto/sealing.ts';
import { FfsError } from '../errors.ts';
import { KEY_BYTES } from '../platform/parameters.ts';

const FINGERPRINT_BYTES = 16;
const TOKEN_BYTES = 1 + KEY_BYTES + FINGERPRINT_BYTES;
const [OPEN, WITH_PASSWORD] = [1, 2];

export const fingerprintOf = (publicKey: Uint8Array) => digest(publicKey).subarray(0, FINGERPRINT_BYTES);

function bytesOfToken(text: string): Uint8Array {
  let bytes = EMPTY;
  try {
    bytes = base64urlnopad.decode(text);
  } catch {
    // Reported below, as any other broken link is.
  }
  if (bytes.length !== TOKEN_BYTES || bytes[0] < OPEN) {
    throw new FfsError('usage', 'This share link is cut short or altered. Copy the whole link again.');
  }
  if (bytes[0] > WITH_PASSWORD)
    throw new FfsError('newer-format', 'A later FFS made this link. Upgrade FFS.');
  return bytes;
}

/** The secret part of a share link: a byte for its kind, the share's key, and the signer's fingerprint. */
export class ShareToken {
  readonly bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  static of(key: Uint8Array, publicKey: Uint8Array, hasPassword: boolean): ShareToken {
    return new ShareToken(
      concat([Uint8Array.of(hasPassword ? WITH_PASSWORD : OPEN), key, fingerprintOf(publicKey)]),
    );
  }

  static parse(text: string): ShareToken {
    return new ShareToken(bytesOfToken(text));
  }

  get key(): Uint8Array {
    return this.bytes.subarray(1, 1 + KEY_BYTES);
  }

  get fingerprint(): Uint8Array {
    return this.bytes.subarray(1 + KEY_BYTES);
  }

  get hasPassword(): boolean {
    return this.bytes[0] === WITH_PASSWORD;
  }

  get id(): string {
    return toHex(deriveKey(this.key, 'share id').subarray(0, 6));
  }

  get labelKey(): Uint8Array {
    return deriveKey(this.key, 'share label');
  }

  maskKey(imageId: string): Uint8Array {
    return deriveKey(this.key, 'share mask', fromHex(imageId));
  }

  async contentKey(platform: Platform, password = ''): Promise<Uint8Array> {
    const salt = deriveKey(this.key, 'share salt').subarray(0, SALT_BYTES);
    const stretched = this.hasPassword ? await stretchPassword(platform, password, salt) : EMPTY;
    return deriveKey(concat([this.key, stretched]), 'share content');
  }

  toString(): string {
    return base64urlnopad.encode(this.bytes);
  }
}

/** Whether the receiver of a link has to give a password too. */
export function shareNeedsPassword(token: string): boolean {
  return bytesOfToken(token)[0] === WITH_PASSWORD;
}
