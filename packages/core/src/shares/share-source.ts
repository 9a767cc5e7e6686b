import type { Platform } from '../api/platform.ts';
import type { StoredImage } from '../api/store.ts';
import { equalBytes } from '../bytes.ts';
import { deriveKey, mask } from '../crypto/sealing.ts';
import { damage, FfsError, hasCode, ignoring } from '../errors.ts';
import type { Catalog } from '../images/catalog.ts';
import { payloadOf } from '../images/envelope.ts';
import { firstThatWorks, type Upload } from '../images/image-fetcher.ts';
import type { ImageKeys } from '../images/keyring.ts';
import { idOfLabel, isForGuest, LABEL_BYTES } from '../images/label.ts';
import { requireDelivery } from '../images/lag.ts';
import { covers, type SegmentRange } from '../segments/ranges.ts';
import type { Sources } from '../segments/segment-reader.ts';
import { openShare } from './share-image.ts';
import type { ShareToken } from './token.ts';

/** Earlier versions stay loaded for the files that are still open from them. */
const MOST_VERSIONS = 4;

export type ShareVersion = NonNullable<Awaited<ReturnType<typeof openShare>>> & { ids: string[] };

export const revokedShare = () =>
  new FfsError(
    'no-volume',
    'This link opens nothing: the share was revoked, or its images are not in this store.',
    { reason: 'share-gone' },
  );

/** A receiver's way to a share's blocks: its own images, and the settled ones that they list. */
export class ShareSource implements Sources, ImageKeys {
  readonly #platform: Platform;
  readonly #catalog: Catalog;
  readonly #token: ShareToken;
  readonly #contentKey: Uint8Array;
  readonly #masks = new Map<string, Uint8Array>();
  readonly #labels = new Map<string, string>();
  #versions: ShareVersion[] = [];

  constructor(platform: Platform, catalog: Catalog, token: ShareToken, contentKey: Uint8Array) {
    this.#platform = platform;
    this.#catalog = catalog;
    this.#token = token;
    this.#contentKey = contentKey;
  }

  /** Newest first. */
  static imagesIn(catalog: Catalog, { labelKey }: ShareToken): Upload[] {
    const images = catalog
      .all()
      .flatMap(({ image, label }) => (label && isForGuest(label, labelKey) ? [{ id: label.id, image }] : []));
    return images.sort((a, b) => b.image.time - a.image.time);
  }

  get images(): StoredImage[] {
    return ShareSource.imagesIn(this.#catalog, this.#token).map(({ image }) => image);
  }

  async #load({ id, image }: Upload): Promise<ShareVersion> {
    const known = this.#versions.find((version) => version.ids.includes(id));
    if (known) return known;
    const platform = this.#platform;
    const payload = await payloadOf(platform, (await this.#catalog.store.get(image.locator)).bytes, id);
    const body = await mask(platform, this.#token.maskKey(id), 0, payload.subarray(LABEL_BYTES));
    const content = await openShare(platform, this.#token, this.#contentKey, body);
    if (!content) throw new Unopened();
    const twin = this.#versions.find(({ signature }) => equalBytes(signature, content.signature));
    if (twin) {
      twin.ids.push(id);
      return twin;
    }
    for (const { id, key } of content.masks) this.#masks.set(id, key);
    for (const label of content.labels ?? []) this.#labels.set(idOfLabel(label), label);
    this.#versions = [{ ...content, ids: [id] }, ...this.#versions].slice(0, MOST_VERSIONS);
    return this.#versions[0];
  }

  /** The last upload, unless its clock is below `least` and an earlier upload's is not. */
  async newest(least = 0): Promise<ShareVersion> {
    const images = ShareSource.imagesIn(this.#catalog, this.#token);
    const last = await firstThatWorks(images, (image) => this.#load(image), revokedShare).catch((error) =>
      this.#explain(error, images),
    );
    for (const image of last.clock < least ? images : []) {
      const version = await this.#load(image).catch(ignoring('damaged', 'image-missing'));
      if (version && version.clock >= least) return version;
    }
    return last;
  }

  async #explain(error: unknown, listed: Upload[]): Promise<never> {
    if (hasCode(error, 'no-volume')) {
      this.#catalog.requireWhole('the share cannot be found');
      if (listed.length > 0) await requireDelivery(this.#catalog);
    }
    // Once a version has opened, the password is known to be right.
    if (!(error instanceof Unopened && this.#token.hasPassword) || this.#versions.length > 0) throw error;
    throw new FfsError('no-volume', "That is not this share's password. Ask whoever sent the link.", {
      reason: 'share-password',
    });
  }

  nearby(range: SegmentRange): Uint8Array | undefined {
    for (const { extents, carried } of this.#versions) {
      const extent = extents.find((candidate) => covers(candidate, range));
      const at = extent && extent.at + range.offset - extent.offset;
      if (at !== undefined) return carried.subarray(at, at + range.length);
    }
    return undefined;
  }

  isPending(): boolean {
    return false;
  }

  maps() {
    return this.#versions.map(({ map }) => map);
  }

  async reload(): Promise<void> {
    await this.#catalog.refresh('full');
    const images = ShareSource.imagesIn(this.#catalog, this.#token);
    if (images.length === 0) throw revokedShare();
    // The newest images may all be copies from one writer that did not know where the blocks went.
    const loaded = new Set<unknown>();
    for (const image of images)
      if (loaded.size < MOST_VERSIONS - 1) loaded.add(await this.#load(image).catch(() => image));
  }

  maskKey(id: string): Uint8Array {
    const key = this.#masks.get(id);
    if (!key) throw damage(`The share lacks the key of image ${id}.`);
    return key;
  }

  labelOf({ id }: { id: string }): string | undefined {
    return this.#labels.get(id);
  }

  localKey(purpose: string): Uint8Array {
    return deriveKey(this.#contentKey, `local use ${purpose}`);
  }

  tagKey(): undefined {
    return undefined;
  }
}

/** The image is corrupt, or the password is wrong. */
class Unopened extends FfsError {
  constructor() {
    super('damaged', "The share's image is corrupt. Ask its owner to repair the volume.");
  }
}
