import type { Platform } from '../api/platform.ts';
import type { StoredImage } from '../api/store.ts';
import { inParallel } from '../async.ts';
import { mask } from '../crypto/sealing.ts';
import { damage, hasCode, ignoring } from '../errors.ts';
import { hasGoodChecksum } from '../png/chunks.ts';
import type { Catalog } from './catalog.ts';
import { hasGoodTag, payloadOf } from './envelope.ts';
import { type ImageAddress, type ImageEntry, idOf } from './image-entry.ts';
import type { ImageKeys } from './keyring.ts';
import { LABEL_BYTES } from './label.ts';
import { ParitySums } from './parity.ts';
import { holds, type Stripe } from './stripes.ts';

const PROBES_AT_ONCE = 16;

/** With the rest of its entry, an image can be asked for by name. */
type Wanted = ImageAddress & Partial<ImageEntry>;

export interface Upload {
  id: string;
  image: StoredImage;
}

/** Tries each source in turn. An unreachable one outranks a damaged one as the cause, since it may be whole. */
export async function firstThatWorks<S, T>(
  sources: S[],
  read: (source: S) => Promise<T>,
  absence: () => Error,
) {
  let failure: unknown;
  for (const source of sources) {
    try {
      return await read(source);
    } catch (error) {
      if (hasCode(error, 'unreachable', 'restricted')) failure = error;
      else if (hasCode(error, 'damaged')) failure ??= error;
      else if (!hasCode(error, 'image-missing')) throw error;
    }
  }
  throw failure ?? absence();
}

/** Downloads whole images, authenticates them, and rebuilds them from copies or parity. */
export class ImageFetcher {
  readonly platform: Platform;
  readonly catalog: Catalog;
  readonly keys: ImageKeys;

  constructor(platform: Platform, catalog: Catalog, keys: ImageKeys) {
    this.platform = platform;
    this.catalog = catalog;
    this.keys = keys;
  }

  /** Those that are known, or else where a partial listing may have left them out. */
  uploadsOf(image: Wanted): Upload[] {
    const { catalog } = this;
    const uploadsIn = (source: (id: string) => StoredImage[]) =>
      image.ids.flatMap((id) => source(id).map((image) => ({ id, image })));
    const guesses = (id: string) => {
      const label = this.keys.labelOf({ ...image, id });
      return label ? catalog.omitted.candidates(label) : [];
    };
    const known = uploadsIn((id) => catalog.uploadsOf(id));
    const uploads = known.length === 0 && catalog.omits(image) ? uploadsIn(guesses) : known;
    const delay = (upload: Upload) => this.catalog.store.readDelay?.(upload.image.locator) ?? 0;
    return uploads.sort((a, b) => delay(a) - delay(b));
  }

  /** Afterwards the catalog knows whether it has these images. If one is not under its name, everything is listed. */
  async lookFor(images: readonly Wanted[], { afresh = false } = {}): Promise<void> {
    const { catalog } = this;
    if (!catalog.isPartial) return;
    const copies = images.flatMap((image) => image.ids.map((id) => ({ ...image, id })));
    await inParallel(copies, PROBES_AT_ONCE, async (copy) => {
      if (afresh) catalog.omitted.forget(copy.id);
      if (!catalog.omits(copy) || catalog.has(copy.id)) return;
      const label = this.keys.labelOf(copy);
      if (!(label && (await catalog.omitted.probe(label)))) await catalog.listAllFromNowOn();
    });
  }

  /** Whether the file is there up to its last byte, as far as the listing tells its length. */
  async isDelivered({ locator, size = 1 }: StoredImage): Promise<boolean> {
    const range = { start: Math.max(0, size - 1), end: size };
    const fetched = await this.catalog.store.get(locator, range).catch(ignoring('image-missing'));
    return !!fetched && fetched.bytes.length >= (fetched.whole ? size : 1);
  }

  async payload({ id, image }: Upload): Promise<Uint8Array> {
    return payloadOf(this.platform, (await this.catalog.store.get(image.locator)).bytes, id);
  }

  /** The body, or its start if the payload was cut short. It is not authenticated. */
  async unwrap(image: Omit<ImageAddress, 'ids'>, id: string, payload: Uint8Array): Promise<Uint8Array> {
    const body = payload.subarray(LABEL_BYTES, LABEL_BYTES + image.size);
    return image.masked ? mask(this.platform, this.keys.maskKey(id), 0, body) : body;
  }

  /** A share's receiver cannot check tags, and goes by the file's checksum. */
  async verifiedPayload(upload: Upload): Promise<Uint8Array> {
    const { platform, keys } = this;
    const { bytes } = await this.catalog.store.get(upload.image.locator);
    const isIntact = keys.tagKey(upload.id) || (await hasGoodChecksum(platform, bytes));
    const payload = await payloadOf(platform, bytes, upload.id);
    if (isIntact && (await hasGoodTag(platform, keys, upload.id, payload))) return payload;
    throw damage(`Image ${upload.id} is corrupt.`);
  }

  /** The body of the first good copy. */
  async copy(image: Wanted): Promise<Uint8Array> {
    const { catalog } = this;
    const mayBeElsewhere = catalog.omits(image);
    try {
      return await firstThatWorks(
        this.uploadsOf(image),
        async (upload) => this.unwrap(image, upload.id, await this.verifiedPayload(upload)),
        () => this.absence(image),
      );
    } catch (error) {
      if (!mayBeElsewhere || !(hasCode(error, 'damaged', 'restricted') || catalog.store.traits.members))
        throw error;
      await catalog.listAllFromNowOn();
      return this.copy(image);
    }
  }

  absence(image: ImageAddress): Error {
    this.catalog.requireWhole(`image ${idOf(image)} cannot be read`);
    const isWithheld = this.catalog.mayListAbsent && image.ids.some((id) => this.catalog.has(id));
    const cause = isWithheld
      ? ' Its host lists it but does not deliver it. If it is a site, upload all its images again.'
      : '';
    return damage(`Image ${idOf(image)} is missing from the store.${cause}`);
  }

  /** The body from a copy or, failing that, from a stripe. */
  body(image: ImageAddress, stripes: () => Promise<Stripe[]>): Promise<Uint8Array> {
    const sources = [() => this.copy(image), async () => this.rebuild(image, await stripes())];
    return firstThatWorks(
      sources,
      (read) => read(),
      () => this.absence(image),
    );
  }

  rebuild(image: ImageAddress, stripes: Stripe[]): Promise<Uint8Array> {
    return firstThatWorks(
      stripes.filter((stripe) => holds(stripe, image)),
      (stripe) => this.#solve(image, stripe),
      () => this.absence(image),
    );
  }

  async #solve(image: ImageAddress, { members, parity }: Stripe): Promise<Uint8Array> {
    const length = Math.max(...members.map((member) => member.size));
    const sums = new ParitySums(Math.max(...parity.map((entry) => entry.stripe.row)) + 1, length);
    const missing = [members.findIndex((member) => idOf(member) === idOf(image))];
    let failure: unknown;
    const tryCopy = (other: ImageAddress) =>
      this.copy(other).catch((error) => {
        if (hasCode(error, 'unreachable', 'restricted')) failure = error;
        else if (!hasCode(error, 'damaged')) throw error;
      });
    for (const [index, member] of members.entries()) {
      if (index === missing[0] || missing.length > parity.length) continue;
      const body = await tryCopy(member);
      if (body) sums.add(index, [body]);
      else missing.push(index);
    }
    const rows: { row: number; body: Uint8Array }[] = [];
    for (const entry of missing.length > parity.length ? [] : parity) {
      if (rows.some(({ row }) => row === entry.stripe.row)) continue;
      const body = await tryCopy(entry);
      if (body) rows.push({ row: entry.stripe.row, body });
      if (rows.length === missing.length) return sums.rebuild(missing, rows).subarray(0, image.size);
    }
    throw failure ?? damage(`Too many images are lost to rebuild image ${idOf(image)}.`);
  }
}
