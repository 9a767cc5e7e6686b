import { LRUCache } from 'lru-cache';
import type { FormatVersion } from '../api/volume.ts';
import { concat, fromHex, toHex, viewOf, xorBytes } from '../bytes.ts';
import { deriveKey, mac } from '../crypto/sealing.ts';
import { type Dot, dotKey, sameDot, WRITER_BYTES } from '../dot.ts';
import {
  formatLabel,
  formatOfLabel,
  ID_BYTES,
  isOwnedBy,
  LABEL_FORMS,
  type Label,
  type LabelKeys,
  withForm,
} from './label.ts';

export const IMAGE_KINDS = ['slot', 'commit', 'data', 'parity', 'page', 'share', 'note', 'fence'] as const;
export type ImageKind = (typeof IMAGE_KINDS)[number];

/** In format 2, the kinds that are listed apart from the rest. */
const INDEX_KINDS: ImageKind[] = ['slot', 'commit', 'share', 'note'];
/** No state has seen it, and it is the highest. A fence's label is that of a commit with this dot. */
export const FENCE_DOT: Dot = { writer: 'ff'.repeat(WRITER_BYTES), clock: 2 ** 48 - 1 };

/** What a label says. */
export interface ImageIdentity {
  id: string;
  kind: ImageKind;
  dot: Dot;
  /** 1 by default. */
  format?: FormatVersion;
}

/** What reading images takes. A share has the masks of its images, and no means to check their tags. */
export interface ImageKeys {
  maskKey(id: string): Uint8Array;
  tagKey(id: string): Uint8Array | undefined;
  /** Undefined where too little is known, as of a stripe's member. */
  labelOf(image: Partial<ImageIdentity> & { id: string }): string | undefined;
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
  /** Each request for a part of an image needs its label. */
  readonly #labels = new LRUCache<string, string>({ max: 256 });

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

  localKey(purpose: string): Uint8Array {
    return this.key(`local use ${purpose}`);
  }

  maskKey(id: string): Uint8Array {
    return this.key('image mask', fromHex(id));
  }

  tagKey(id: string): Uint8Array {
    return this.key('image tag', fromHex(id));
  }

  labelOf({ kind, dot, ...image }: Partial<ImageIdentity> & { id: string }): string | undefined {
    if (!kind || !dot) return undefined;
    const of = `${image.id} ${kind} ${dotKey(dot)} ${image.format}`;
    if (!this.#labels.has(of)) this.#labels.set(of, this.label({ ...image, kind, dot }));
    return this.#labels.get(of);
  }

  label({ id, kind, dot, format = 1 }: ImageIdentity, guestKey = this.labelKeys.nobody): string {
    const plain = new Uint8Array(SEALED_BYTES);
    plain[0] = IMAGE_KINDS.indexOf(kind === 'fence' ? 'commit' : kind);
    fromHex(dot.writer, plain, 1);
    viewOf(plain).setUint16(CLOCK_START, Math.floor(dot.clock / 2 ** 32));
    viewOf(plain).setUint32(CLOCK_START + 2, dot.clock % 2 ** 32);
    const sealed = xorBytes(plain, mac(this.#padKey, fromHex(id)));
    const signed = concat([Uint8Array.of(LABEL_FORMS.first), fromHex(this.salt), fromHex(id), sealed]);
    const label = formatLabel(signed, this.labelKeys.owner, guestKey);
    if (format === 1) return label;
    return withForm(label, INDEX_KINDS.includes(kind) ? LABEL_FORMS.index : LABEL_FORMS.data);
  }

  owns(label: Label): boolean {
    return isOwnedBy(label, this.labelKeys.owner);
  }

  /** Undefined for another volume's image, and for one of a version or kind that a later FFS added. */
  recognise(label: Label): ImageIdentity | undefined {
    const format = formatOfLabel(label);
    if (!format || !this.owns(label)) return undefined;
    const plain = xorBytes(label.signed.subarray(-SEALED_BYTES), mac(this.#padKey, fromHex(label.id)));
    if (plain[0] >= IMAGE_KINDS.indexOf('fence')) return undefined;
    const view = viewOf(plain);
    const clock = view.getUint16(CLOCK_START) * 2 ** 32 + view.getUint32(CLOCK_START + 2);
    const writer = toHex(plain.subarray(1, CLOCK_START));
    const dot = { writer, clock };
    return { id: label.id, kind: sameDot(dot, FENCE_DOT) ? 'fence' : IMAGE_KINDS[plain[0]], dot, format };
  }
}
