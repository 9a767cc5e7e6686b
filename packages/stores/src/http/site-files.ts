import { FfsError, type StoredImage } from '@ffs/core';
import type { PublicSource } from '../contract/host-store.ts';
import { imageAt, isFormat2Label, isImagePath } from '../names/image-names.ts';
import { isObject, optionalText, parseObject } from '../network/json.ts';

/** The files that a published site has beside the app. `index` lists only the index images of `listing`. */
export const SITE = {
  config: 'ffs-config.json',
  listing: 'listing.json',
  index: 'ffs-index.json',
  images: 'images',
} as const;

const LISTING_FORMAT = 2;

/** Readers of format 1 know only `images`, and are told to update where the site has nothing for them. */
export function encodeListing(listed: StoredImage[]): string {
  const newestFirst = listed.toSorted((a, b) => b.time - a.time || (a.name < b.name ? -1 : 1));
  const [images, format2] = [false, true].map((wanted) =>
    newestFirst
      .filter(({ label }) => isFormat2Label(label) === wanted)
      .map(({ name, time, size }) => ({ name, time, size })),
  );
  const ffsListing = images.length > 0 ? 1 : LISTING_FORMAT;
  return `${JSON.stringify({ ffsListing, images, ...(format2.length > 0 && { format2 }) })}\n`;
}

/** Undefined if this is some other file, such as the page that a host gives for every unknown path. */
export function decodeListing(address: string, bytes: Uint8Array): StoredImage[] | undefined {
  const listing = parseObject(bytes);
  if (typeof listing?.ffsListing !== 'number') return undefined;
  if (listing.ffsListing > LISTING_FORMAT) {
    throw new FfsError('newer-format', `${address} was published by a later FFS. Update FFS to read it.`);
  }
  const malformed = () =>
    new FfsError('unreachable', `The listing of ${address} is malformed. Publish the site again.`);
  const { images, format2 = [] } = listing;
  if (!Array.isArray(images) || !Array.isArray(format2)) throw malformed();
  return [...format2, ...images].map((entry: unknown) => {
    const { name, time, size } = isObject(entry) ? entry : ({} as Record<string, unknown>);
    if (typeof name !== 'string' || !isImagePath(name) || typeof time !== 'number') throw malformed();
    return imageAt(name, time, typeof size === 'number' ? size : undefined);
  });
}

export function encodeConfig({ address, apiKey, flickrUrl }: PublicSource): string {
  return `${JSON.stringify({ store: address, apiKey, flickrUrl }, null, 2)}\n`;
}

export function decodeConfig(bytes: Uint8Array): PublicSource | undefined {
  const config = parseObject(bytes);
  if (typeof config?.store !== 'string') return undefined;
  return {
    address: config.store,
    apiKey: optionalText(config.apiKey),
    flickrUrl: optionalText(config.flickrUrl),
  };
}
