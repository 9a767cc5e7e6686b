import type { Platform } from '../api/platform.ts';
import type { PutOptions } from '../api/store.ts';
import type { FormatVersion, Redundancy } from '../api/volume.ts';
import { type Dot, randomId } from '../dot.ts';
import type { Catalog } from './catalog.ts';
import { sealImage } from './envelope.ts';
import type { ImageAddress, ImageEntry } from './image-entry.ts';
import type { ImageIdentity, Keyring } from './keyring.ts';
import { ID_BYTES } from './label.ts';
import { ParitySums } from './parity.ts';
import type { UploadJob, UploadQueue } from './upload-queue.ts';

export interface Destination {
  platform: Platform;
  catalog: Catalog;
  keyring: Keyring;
}

export type Body = () => Promise<Uint8Array[]>;
export type NewImage = Omit<ImageEntry, 'ids' | 'dot' | 'format'>;

/** The volume's present settings for new images. */
export interface ImageSettings {
  redundancy(): Redundancy;
  format(): FormatVersion;
}

interface OpenStripe {
  group: string;
  rows: number;
  members: { image: ImageAddress; body: Body | undefined }[];
  /** Made at the first upload, so that stripes which wait in the journal take no memory. */
  sums?: ParitySums;
}

export async function uploadImage(
  { platform, catalog, keyring }: Destination,
  image: ImageIdentity & { masked: boolean; body: Uint8Array[] },
  options?: PutOptions,
) {
  const label = keyring.label(image);
  const keys = { maskKey: keyring.maskKey(image.id), tagKey: keyring.tagKey(image.id) };
  const png = await sealImage({ ...platform, allocate: catalog.buffers.take }, { ...image, ...keys, label });
  const stored = await catalog.put(label, png, options);
  // A pool or a network client may still be sending a second attempt.
  if (catalog.store.traits.local && !catalog.store.traits.members) catalog.buffers.give(png);
  return stored;
}

export function newIds(platform: Platform, count: number): string[] {
  return Array.from({ length: count }, () => randomId(platform, ID_BYTES));
}

/** The images that one commit will add, with their copies and parity. */
export class Batch {
  readonly dot: Dot;
  readonly entries: ImageEntry[] = [];
  readonly jobs: UploadJob[] = [];
  /** When its first image was stored. From then on a collector may count the image's age. */
  firstUploadAt: number | undefined;
  readonly #destination: Destination;
  readonly #queue: UploadQueue;
  readonly #settings: ImageSettings;
  #stripe: OpenStripe | undefined;

  constructor(destination: Destination, queue: UploadQueue, dot: Dot, settings: ImageSettings) {
    this.#destination = destination;
    this.#queue = queue;
    this.dot = dot;
    this.#settings = settings;
  }

  get hasOpenStripe(): boolean {
    return this.#stripe !== undefined;
  }

  get #labelling(): Pick<ImageEntry, 'dot' | 'format' | 'streams'> {
    const { dot } = this;
    return this.#settings.format() === 2 ? { dot, format: 2 } : { dot, streams: undefined };
  }

  /** `onStored` is called once every copy is stored, after which `body` is not needed again. */
  add(image: NewImage, body: Body, onStored?: (entry: ImageEntry) => void): ImageEntry {
    const { data, parity } = this.#settings.redundancy();
    const striped = image.kind === 'data' && data > 1 && parity > 0;
    const ids = newIds(this.#destination.platform, striped ? 1 : parity + 1);
    const entry = { ...image, ...this.#labelling, ids, masked: image.masked || ids.length > 1 };
    this.entries.push(entry);
    if (striped) {
      const stripe = this.#openStripe();
      const index = stripe.members.push({ image: entry, body }) - 1;
      const absorbed = async () => (await this.#absorb(stripe, index)) ?? body();
      this.upload(entry, absorbed, { group: stripe.group, onStored });
      if (index + 1 >= data) this.closeStripe();
    } else this.upload(entry, body, { group: parity > 0 ? ids[0] : undefined, onStored });
    return entry;
  }

  /** Puts an image that is already stored into a new stripe. */
  async protect(image: ImageAddress, body: Body): Promise<void> {
    const stripe = this.#openStripe();
    const index = stripe.members.push({ image, body }) - 1;
    await this.#absorb(stripe, index);
    if (index + 1 >= this.#settings.redundancy().data) this.closeStripe();
  }

  closeStripe(): void {
    const stripe = this.#stripe;
    this.#stripe = undefined;
    if (!stripe) return;
    const members = stripe.members.map(({ image: { ids, size, masked } }) => ({ ids, size, masked }));
    const size = Math.max(...members.map((member) => member.size));
    let unstored = stripe.rows;
    for (let row = 0; row < stripe.rows; row++) {
      const ids = newIds(this.#destination.platform, 1);
      const common = { kind: 'parity', stream: 'data', masked: true } as const;
      const entry = { ...common, ...this.#labelling, ids, size, extents: [], stripe: { row, members } };
      this.entries.push(entry);
      const body = async () => {
        for (const index of members.keys()) await this.#absorb(stripe, index);
        return [this.#sums(stripe, size).rows[row].subarray(0, size)];
      };
      const onStored = () => {
        if (--unstored === 0) stripe.sums = undefined;
      };
      this.upload(entry, body, { group: stripe.group, onStored });
    }
  }

  /** Queues every copy of an entry. The entry is not added to the batch. */
  upload(
    entry: ImageEntry,
    body: Body,
    options: { group?: string; urgent?: boolean; onStored?: (entry: ImageEntry) => void },
  ): void {
    // Jobs outlive their upload, so they let go of the body.
    let source: Body | undefined = body;
    let unstored = entry.ids.length;
    for (const id of entry.ids) {
      const run = async (signal: AbortSignal) => {
        if (!source) return;
        this.firstUploadAt ??= this.#destination.catalog.now();
        await uploadImage(
          this.#destination,
          { ...entry, id, body: await source() },
          { group: options.group, signal },
        );
        if (--unstored > 0) return;
        source = undefined;
        options.onStored?.(entry);
      };
      const job = { bytes: entry.size, run };
      this.jobs.push(job);
      this.#queue.add(job, options.urgent);
    }
  }

  #openStripe(): OpenStripe {
    const group = randomId(this.#destination.platform, ID_BYTES);
    this.#stripe ??= { group, rows: this.#settings.redundancy().parity, members: [] };
    return this.#stripe;
  }

  #sums(stripe: OpenStripe, length: number): ParitySums {
    stripe.sums ??= new ParitySums(stripe.rows);
    stripe.sums.grow(length);
    return stripe.sums;
  }

  /** Adds a member to its stripe's sums, once. Gives the body if this call had to load it. */
  async #absorb(stripe: OpenStripe, index: number): Promise<Uint8Array[] | undefined> {
    const member = stripe.members[index];
    const body = await member.body?.();
    if (body && member.body) this.#sums(stripe, member.image.size).add(index, body);
    member.body = undefined;
    return body;
  }
}
