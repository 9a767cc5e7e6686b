import { concat, fromHex, toHex, viewOf, xorBytes } from '../bytes.ts';
import { deriveKey, mac } from '../crypto/sealing.ts';
import { type Dot, WRITER_BYTES } from '../dot.ts';
import { FORMAT_VERSION, formatLabel, ID_BYTES, isOwnedBy, type Label, type LabelKeys } from './label.ts';

export const IMAGE_KINDS = ['slot', 'commit', 'data', 'parity', 'page', 'share', 'note'] as const;
export type ImageKind = (typeof IMAGE_KINDS)[number];

/** What the sealed part of a label says. */
export interface ImageIdentity {
  id: string;
  kind: ImageKind;
  dot: Dot;
}

/** What reading images takes. A share has the masks of its images, and no means to check their tags. */
export interface ImageKeys {
  maskKey(id: string): Uint8Array;
  tagKey(id: string): Uint8Array | undefined;
}

const SEALED_BYTES = 15;
const CLOCK_START = 1 + WRITER_BYTES;

/** Everything that follows from a volume's master key. */
export class Keyring implements ImageKeys {
  readonly master: Uint8Array;
  readonly salt: string;
  readonly volumeId: string;
  readonly labelKeys: LabelKeys;
  readonly #padKey: Uint8Array;

  constructor(master: Uint8Array, salt: string) {
    this.master = master;
    this.salt = salt;
    this.volumeId = toHex(this.key('volume id').subarray(0, ID_BYTES));
    this.labelKeys = { owner: this.key('label owner'), nobody: this.key('label nobody') };
    this.#padKey = this.key('label pad');
  }

  key(purpose: string, context?: Uint8Array): Uint8Array {
    return deriveKey(this.master, purpose, context);
  }

  maskKey(id: string): Uint8Array {
    return this.key('image mask', fromHex(id));
  }

  tagKey(id: string): Uint8Array {
    return this.key('image tag', fromHex(id));
  }

  label({ id, kind, dot }: ImageIdentity, guestKey = this.labelKeys.nobody): string {
    const plain = new Uint8Array(SEALED_BYTES);
    plain[0] = IMAGE_KINDS.indexOf(kind);
    fromHex(dot.writer, plain, 1);
    viewOf(plain).setUint16(CLOCK_START, Math.floor(dot.clock / 2 ** 32));
    viewOf(plain).setUint32(CLOCK_START + 2, dot.clock % 2 ** 32);
    const sealed = xorBytes(plain, mac(this.#padKey, fromHex(id)));
    const signed = concat([Uint8Array.of(FORMAT_VERSION), fromHex(this.salt), fromHex(id), sealed]);
    return formatLabel(signed, this.labelKeys.owner, guestKey);
  }

  owns(label: Label): boolean {
    return isOwnedBy(label, this.labelKeys.owner);
  }

  /** Undefined for another volume's image, and for one of a version or kind that a later FFS added. */
  recognise(label: Label): ImageIdentity | undefined {
    if (label.version !== FORMAT_VERSION || !this.owns(label)) return undefined;
    const plain = xorBytes(label.signed.subarray(-SEALED_BYTES), mac(this.#padKey, fromHex(label.id)));
    if (plain[0] >= IMAGE_KINDS.length) return undefined;
    const view = viewOf(plain);
    const clock = view.getUint16(CLOCK_START) * 2 ** 32 + view.getUint32(CLOCK_START + 2);
    const writer = toHex(plain.subarray(1, CLOCK_START));
    return { id: label.id, kind: IMAGE_KINDS[plain[0]], dot: { writer, clock } };
  }
}
