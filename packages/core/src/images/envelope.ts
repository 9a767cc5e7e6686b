import type { Platform } from '../api/platform.ts';
import { concat, equalBytes, fromHex, toHex, totalLength } from '../bytes.ts';
import { imageTag, mask } from '../crypto/sealing.ts';
import { damage } from '../errors.ts';
import { TAG_BYTES } from '../platform/parameters.ts';
import { assemblePng } from '../png/chunks.ts';
import { capacityOf, fileLengthOf, readPayload, type Shape, shapeFor } from '../png/layout.ts';
import type { ImageKeys } from './keyring.ts';
import { idOfLabel, LABEL_BYTES } from './label.ts';

// A payload is the label, the body, padding, and a tag over all three.
export const ENVELOPE_BYTES = LABEL_BYTES + TAG_BYTES;

export function shapeOfBody(size: number): Shape {
  return shapeFor(size + ENVELOPE_BYTES);
}

export function fileBytesOf(bodySize: number): number {
  return fileLengthOf(shapeOfBody(bodySize));
}

export interface ImageToSeal {
  label: string;
  body: Uint8Array[];
  /** Fresh ciphertext needs no mask. Anything that may stand in another image too does. */
  masked: boolean;
  maskKey: Uint8Array;
  tagKey: Uint8Array;
}

/** The same input always gives the same file, so a retry or a repair may reuse an image's id and keys. */
export async function sealImage(platform: Platform, image: ImageToSeal): Promise<Uint8Array> {
  const size = totalLength(image.body);
  const shape = shapeOfBody(size);
  const padding = new Uint8Array(capacityOf(shape) - ENVELOPE_BYTES - size);
  const covered = image.masked
    ? [await mask(platform, image.maskKey, 0, concat([...image.body, padding]))]
    : [...image.body, await mask(platform, image.maskKey, size, padding)];
  const payload = [fromHex(image.label), ...covered];
  const tag = await imageTag(platform, image.tagKey, payload);
  return assemblePng(platform, { ...shape, depth: 8, samples: [...payload, tag] });
}

/** The payload of a downloaded file, if it at least claims to be image `id`. */
export async function payloadOf(platform: Platform, png: Uint8Array, id: string, inPlace = false) {
  const payload = await readPayload(platform, png, { inPlace });
  if (idOfLabel(toHex(payload.subarray(0, LABEL_BYTES))) !== id)
    throw damage('Another image is in its place.');
  return payload;
}

/** True also where the keys cannot tell. */
export async function hasGoodTag(platform: Platform, keys: ImageKeys, id: string, payload: Uint8Array) {
  const key = keys.tagKey(id);
  if (!key) return true;
  const tag = await imageTag(platform, key, [payload.subarray(0, -TAG_BYTES)]);
  return equalBytes(tag, payload.subarray(-TAG_BYTES));
}
