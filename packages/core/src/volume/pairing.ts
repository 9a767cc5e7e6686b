// What a device needs before it can reach a store. It cannot fetch a key image first, so this has a slot of its own.
import { base64urlnopad } from '@scure/base';
import type { Platform } from '../api/platform.ts';
import type { Volume } from '../api/volume.ts';
import { concat, EMPTY, equalBytes, fromHex } from '../bytes.ts';
import { parseRecoveryKey, SALT_BYTES, stretchPassword } from '../crypto/passwords.ts';
import { deriveKey, digest, SEAL_OVERHEAD, seal, unseal } from '../crypto/sealing.ts';
import { FfsError } from '../errors.ts';
import { Keyring } from '../images/keyring.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { NativeVolume } from './native-volume.ts';

const [WITHOUT_SLOT, WITH_SLOT] = [1, 2];
const SLOT_BYTES = SALT_BYTES + KEY_BYTES + SEAL_OVERHEAD;
const CHECKSUM_BYTES = 3;
const PURPOSE = 'pairing';

const checksumOf = (bytes: Uint8Array) => digest(bytes).subarray(0, CHECKSUM_BYTES);

async function slotKey(platform: Platform, password: string, salt: Uint8Array): Promise<Uint8Array> {
  return deriveKey(await stretchPassword(platform, password, salt), 'pairing slot');
}

function parse(text: string): { slot: Uint8Array; sealed: Uint8Array } {
  let bytes = EMPTY;
  try {
    bytes = base64urlnopad.decode(text);
  } catch {
    // Reported below, as any other broken link is.
  }
  const body = bytes.subarray(0, -CHECKSUM_BYTES);
  if (!equalBytes(checksumOf(body), bytes.subarray(-CHECKSUM_BYTES)))
    throw new FfsError('usage', 'This pairing link is cut short or altered. Copy the whole link again.');
  if (body[0] > WITH_SLOT) throw new FfsError('newer-format', 'A later FFS made this link. Upgrade FFS.');
  const end = 1 + (body[0] === WITH_SLOT ? SLOT_BYTES : 0);
  return { slot: body.subarray(1, end), sealed: body.subarray(end) };
}

export function pairingNeedsRecoveryKey(text: string): boolean {
  return parse(text).slot.length === 0;
}

/** Seals bytes under a key from the master key, which `password` also opens unless it is the recovery key. */
export async function sealPairing(
  platform: Platform,
  volume: Volume,
  password: string,
  plain: Uint8Array,
): Promise<string> {
  // With the volume's own salt, one derivation serves for both. A classic volume's keys are not stretched at all.
  const [key, salt] =
    volume instanceof NativeVolume
      ? [volume.localKey(PURPOSE), fromHex(volume.salt)]
      : [platform.randomBytes(KEY_BYTES), platform.randomBytes(SALT_BYTES)];
  const head =
    parseRecoveryKey(password) instanceof Uint8Array
      ? [Uint8Array.of(WITHOUT_SLOT)]
      : [Uint8Array.of(WITH_SLOT), salt, await seal(platform, await slotKey(platform, password, salt), key)];
  const body = concat([...head, await seal(platform, key, plain)]);
  return base64urlnopad.encode(concat([body, checksumOf(body)]));
}

/** Undefined unless `opener` is the password that it was sealed with, the recovery key, or the open volume. */
export async function openPairing(
  platform: Platform,
  opener: string | Volume,
  text: string,
): Promise<Uint8Array | undefined> {
  const { slot, sealed } = parse(text);
  async function findKey(): Promise<Uint8Array | undefined> {
    if (typeof opener !== 'string') return opener.localKey(PURPOSE);
    const master = parseRecoveryKey(opener);
    if (master instanceof Uint8Array) return new Keyring(master, '').localKey(PURPOSE);
    if (slot.length < SLOT_BYTES) return undefined;
    const key = await slotKey(platform, opener, slot.subarray(0, SALT_BYTES));
    return unseal(platform, key, slot.subarray(SALT_BYTES));
  }
  const key = await findKey();
  return key && unseal(platform, key, sealed);
}
