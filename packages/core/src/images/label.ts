import type { Platform } from '../api/platform.ts';
import type { FormatVersion } from '../api/volume.ts';
import { concat, equalBytes, fromHex, toHex } from '../bytes.ts';
import { mac } from '../crypto/sealing.ts';
import { hasCode } from '../errors.ts';
import { hasStoredRows, readPngHeader } from '../png/chunks.ts';
import { readPayload } from '../png/layout.ts';

/** A label's first byte. Format 2 has two, so that a store can list the index images without the data. */
export const LABEL_FORMS = { first: 1, index: 2, data: 3 } as const;
export const ID_BYTES = 16;
const LABEL_TAG_BYTES = 12;
export const LABEL_BYTES = 72;
/** Where the second tag starts. It covers everything before the first. */
const GUEST_TAG_START = 60;
const SIGNED_BYTES = 48;

const LABEL = /^0[1-9a-f][0-9a-f]{142}$/;
const LONGEST_HEAD = 4096;
/** A label is random and has about 63 different bytes. The first pixels of a picture have far fewer. */
const FEWEST_DISTINCT_BYTES = 42;

/** The clear fields of a label. */
export interface Label {
  form: number;
  salt: string;
  id: string;
  /** What both tags cover: a 1, the salt, the id and the sealed part. So an upgrade needs no password to rename a slot. */
  signed: Uint8Array;
  ownerTag: Uint8Array;
  guestTag: Uint8Array;
}

/** What tells a volume's labels from others. */
export interface LabelKeys {
  owner: Uint8Array;
  /** Makes the second tag look random on images that no password or share has as its own. */
  nobody: Uint8Array;
}

/** Whether a title or file name has the form of a label of any version. */
export function isLabel(text: string): boolean {
  return LABEL.test(text);
}

/** How the salt of a private volume starts, so that a store can tell its images from their labels alone. */
export const PRIVATE_SALT_START = 'ffffffff';

export const isPrivateSalt = (salt: string): boolean => salt.startsWith(PRIVATE_SALT_START);

export function isPrivateLabel(text: string): boolean {
  return isLabel(text) && isPrivateSalt(text.slice(2));
}

/** Undefined for a label of a later version. */
export function formatOfLabel({ form }: Label): FormatVersion | undefined {
  return form === LABEL_FORMS.first ? 1 : form <= LABEL_FORMS.data ? 2 : undefined;
}

export function withForm(label: string, form: number): string {
  return `0${form}${label.slice(2)}`;
}

export function idOfLabel(text: string): string {
  return text.slice(34, 66);
}

export function parseLabel(text: string): Label | undefined {
  if (!isLabel(text)) return undefined;
  const bytes = fromHex(text);
  const [form] = bytes;
  if (form <= LABEL_FORMS.data) bytes[0] = LABEL_FORMS.first;
  return {
    form,
    salt: text.slice(2, 34),
    id: idOfLabel(text),
    signed: bytes.subarray(0, SIGNED_BYTES),
    ownerTag: bytes.subarray(SIGNED_BYTES, GUEST_TAG_START),
    guestTag: bytes.subarray(GUEST_TAG_START),
  };
}

function labelTag(key: Uint8Array, signed: Uint8Array): Uint8Array {
  return mac(key, signed).subarray(0, LABEL_TAG_BYTES);
}

export function formatLabel(signed: Uint8Array, ownerKey: Uint8Array, guestKey: Uint8Array): string {
  return toHex(concat([signed, labelTag(ownerKey, signed), labelTag(guestKey, signed)]));
}

export function isOwnedBy(label: Label, ownerKey: Uint8Array): boolean {
  return equalBytes(label.ownerTag, labelTag(ownerKey, label.signed));
}

/** Whether the password or share that `guestKey` comes from has this image as its own. */
export function isForGuest(label: Label, guestKey: Uint8Array): boolean {
  return equalBytes(label.guestTag, labelTag(guestKey, label.signed));
}

/** Whether the start of a file is that of a PNG with the depth and shape of ours. */
export function mayHoldLabel(head: Uint8Array): boolean {
  const header = readPngHeader(head);
  return header?.depth === 8 && Math.abs(header.width - header.height) <= 1;
}

/** The label inside a PNG. The first 4 KiB will do, unless the image was recompressed. */
export async function readLabel(png: Uint8Array, platform: Platform): Promise<string | undefined> {
  const header = readPngHeader(png);
  if (!header || !mayHoldLabel(png)) return undefined;
  if (png.length === LONGEST_HEAD && !hasStoredRows(png, header)) return undefined;
  try {
    const bytes = await readPayload(platform, png, { limit: LABEL_BYTES });
    return new Set(bytes).size >= FEWEST_DISTINCT_BYTES && isLabel(toHex(bytes)) ? toHex(bytes) : undefined;
  } catch (error) {
    if (hasCode(error, 'damaged')) return undefined;
    throw error;
  }
}
