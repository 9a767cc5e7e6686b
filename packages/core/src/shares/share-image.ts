import type { Platform } from '../api/platform.ts';
import { equalBytes } from '../bytes.ts';
import { framed, openFramed } from '../commits/commit-image.ts';
import { requireKnownFeatures } from '../commits/format.ts';
import { featuresCodec } from '../commits/state.ts';
import { seal } from '../crypto/sealing.ts';
import { clockCodec } from '../dot.ts';
import {
  bytes,
  byteText,
  decode,
  type Extensible,
  encode,
  fixed,
  flag,
  float,
  hex,
  list,
  record,
  tuple,
} from '../encoding/codec.ts';
import { damage } from '../errors.ts';
import { type Extent, extentCodec, type ImageEntry, imageIdCodec } from '../images/image-entry.ts';
import type { Keyring } from '../images/keyring.ts';
import { LABEL_BYTES } from '../images/label.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { mapCodec } from '../segments/segment-map.ts';
import { type Entry, entryCodec } from '../tree/entry.ts';
import { fingerprintOf, type ShareToken } from './token.ts';

/** All that a receiver learns. */
export interface ShareContent extends Extensible {
  readFeatures: string[];
  clock: number;
  time: number;
  /** A folder: the shared one, or one that holds the shared file alone. */
  top: Entry;
  /** The settled images that it needs, with their parity and the keys of their masks. */
  map: ImageEntry[];
  masks: { id: string; key: Uint8Array }[];
  /** The blocks that the share's own image carries, counted from the end of the record. */
  extents: Extent[];
  /** The name of what is shared, which is empty for a whole volume. */
  name?: string;
  follow?: boolean;
  /** In format 2: the labels of the map's images, by which they are fetched. */
  labels?: string[];
}

const contentCodec = record<ShareContent>({
  readFeatures: [1, featuresCodec],
  clock: [2, clockCodec],
  time: [3, float],
  top: [4, entryCodec],
  map: [5, mapCodec],
  masks: [6, list(tuple({ id: imageIdCodec, key: fixed(KEY_BYTES) }))],
  extents: [7, list(extentCodec)],
  name: [8, byteText, 'optional'],
  follow: [9, flag, 'optional'],
  labels: [10, list(hex(LABEL_BYTES)), 'optional'],
});

/** Read first, so that a later version may change all the rest. */
const featuresOnlyCodec = record<Pick<ShareContent, 'readFeatures' | 'unknown'>>({
  readFeatures: [1, featuresCodec],
});

const signedCodec = tuple({ publicKey: fixed(32), signature: fixed(64), content: bytes });

let curve: Promise<typeof import('./signing.ts')> | undefined;

function loadCurve() {
  curve ??= import('./signing.ts').catch((error) => {
    curve = undefined;
    throw error;
  });
  return curve;
}

/** Each share has a signer of its own, so that two links do not show a common owner. */
export async function signerOf(keyring: Keyring, shareKey: Uint8Array) {
  const { ed25519 } = await loadCurve();
  const secret = keyring.key('share signer', shareKey);
  return {
    publicKey: ed25519.getPublicKey(secret),
    sign: (message: Uint8Array) => ed25519.sign(message, secret),
  };
}

export async function sealShare(
  { platform, keyring }: { platform: Platform; keyring: Keyring },
  share: { token: ShareToken; contentKey: Uint8Array },
  fields: ShareContent,
): Promise<Uint8Array[]> {
  const { publicKey, sign } = await signerOf(keyring, share.token.key);
  const content = encode(contentCodec, fields);
  const signed = encode(signedCodec, { publicKey, signature: sign(content), content });
  return framed(await seal(platform, share.contentKey, signed));
}

/** Undefined if the key does not open it. Other receivers have the key too, so the signature is what counts. */
export async function openShare(
  platform: Platform,
  token: ShareToken,
  contentKey: Uint8Array,
  body: Uint8Array,
) {
  const opened = await openFramed(platform, contentKey, body);
  if (!opened) return undefined;
  const { ed25519 } = await loadCurve();
  const { publicKey, signature, content } = decode(signedCodec, opened.plain);
  if (
    !equalBytes(fingerprintOf(publicKey), token.fingerprint) ||
    !ed25519.verify(signature, content, publicKey)
  ) {
    throw damage("The share's image was not signed by the maker of the link.");
  }
  requireKnownFeatures(decode(featuresOnlyCodec, content), 'This share');
  return { ...decode(contentCodec, content), signature, carried: body.subarray(opened.end) };
}
