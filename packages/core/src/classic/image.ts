import { hkdf } from '@noble/hashes/hkdf.js';
import { sha256 } from '@noble/hashes/sha2.js';
import type { Platform } from '../api/platform.ts';
import type { StoredImage } from '../api/store.ts';
import { concat, equalBytes, MIB, utf8, viewOf } from '../bytes.ts';
import { FfsError, hasCode } from '../errors.ts';
import { isLabel } from '../images/label.ts';
import { assemblePng, readPngHeader } from '../png/chunks.ts';

/** The most data that one image holds. */
export const IMAGE_DATA_BYTES = 189_999_887;
/** Opening or sealing takes several times an image's size in memory, so larger ones go one at a time. */
export const LARGE_IMAGE_BYTES = 16 * MIB;

const PIXEL_BYTES = 6;
const SALT_START = 4;
const IV_START = 68;
const CIPHERTEXT_START = 80;
const TAG_BYTES = 16;
const KEY_BYTES = 16;
const MAGIC = utf8('FFS');
const VERSION = 1;
const HEADER_BYTES = 16;
const OVERHEAD = CIPHERTEXT_START + HEADER_BYTES + TAG_BYTES;

export interface Cipher {
  platform: Platform;
  /** As typed: the original program does not normalise it. */
  password: string;
}

export interface Plaintext {
  time: number;
  data: Uint8Array;
}

/** Why an image gave no data: it is no classic image at all, or one that this password does not open. */
export type Unopened = 'foreign' | 'locked';

function shapeFor(bytes: number): { width: number; height: number } {
  const pixels = Math.ceil(bytes / PIXEL_BYTES);
  const width = Math.ceil(Math.sqrt(pixels));
  return { width, height: Math.ceil(pixels / width) };
}

const MAX_WIDTH = shapeFor(IMAGE_DATA_BYTES + OVERHEAD).width;

function isClassicShape(width: number, height: number): boolean {
  return width <= MAX_WIDTH && (height === width || height === width - 1);
}

/** False where the listing alone shows that this is some other picture. */
export function mayBeClassic({ label, url, width, height }: StoredImage): boolean {
  if (isLabel(label) || /\.(jpe?g|gif|mp4|mov)$/i.test(url ?? '')) return false;
  return !width || !height || isClassicShape(width, height);
}

/** The bytes of samples in a PNG, if it starts as a classic image does. */
export function classicSampleBytes(head: Uint8Array): number | undefined {
  const header = readPngHeader(head);
  if (header?.depth !== 16 || !header.isRgb || !isClassicShape(header.width, header.height)) return undefined;
  return header.width * header.height * PIXEL_BYTES;
}

/** The bytes of a listed image, roughly, or 0 if the listing does not tell. */
export function listedBytes({ size, width = 0, height = 0 }: StoredImage): number {
  return size ?? width * height * PIXEL_BYTES;
}

function keyFor(password: string, salt: Uint8Array): Uint8Array {
  return hkdf(sha256, utf8(password), salt, undefined, KEY_BYTES);
}

export async function sealImage(
  { platform, password }: Cipher,
  { time, data }: Plaintext,
): Promise<Uint8Array> {
  const header = new Uint8Array(HEADER_BYTES);
  header.set([...MAGIC, VERSION]);
  viewOf(header).setBigInt64(4, BigInt(time), true);
  viewOf(header).setUint32(12, data.length, true);

  const used = data.length + OVERHEAD;
  const front = platform.randomBytes(CIPHERTEXT_START);
  viewOf(front).setUint32(0, used - SALT_START);
  const key = keyFor(password, front.subarray(SALT_START, IV_START));
  const sealed = await platform.encrypt(key, front.subarray(IV_START), concat([header, data]));
  const { width, height } = shapeFor(used);
  const filler = platform.randomBytes(width * height * PIXEL_BYTES - used);
  return assemblePng(platform, { width, height, depth: 16, samples: [front, ...sealed, filler] });
}

async function samplesOf(platform: Platform, png: Uint8Array): Promise<Uint8Array | undefined> {
  const length = classicSampleBytes(png);
  // Ciphertext does not compress, so a file much shorter than its samples is not worth inflating.
  if (length === undefined || length < OVERHEAD || length > 2 * png.length) return undefined;
  try {
    return (await platform.decodePng(png, 16, MAX_WIDTH ** 2)).samples;
  } catch (error) {
    if (hasCode(error, 'damaged')) return undefined;
    throw error;
  }
}

export async function openImage(
  { platform, password }: Cipher,
  png: Uint8Array,
): Promise<Plaintext | Unopened> {
  const samples = await samplesOf(platform, png);
  if (!samples) return 'foreign';
  const used = SALT_START + viewOf(samples).getUint32(0);
  if (used < OVERHEAD || used > samples.length) return 'foreign';
  const key = keyFor(password, samples.subarray(SALT_START, IV_START));
  const iv = samples.subarray(IV_START, CIPHERTEXT_START);
  const plain = await platform.decrypt(key, iv, samples.subarray(CIPHERTEXT_START, used));
  if (!plain) return 'locked';

  if (!equalBytes(plain.subarray(0, MAGIC.length), MAGIC)) return 'foreign';
  if (plain[3] !== VERSION) {
    throw new FfsError(
      'newer-format',
      `This classic volume has version ${plain[3]}; FFS reads only version 1.`,
    );
  }
  const view = viewOf(plain);
  const end = HEADER_BYTES + view.getUint32(12, true);
  if (end > plain.length) return 'foreign';
  return { time: Number(view.getBigInt64(4, true)), data: plain.subarray(HEADER_BYTES, end) };
}
