import { FfsError, type StoredImage } from '@ffs/core';
import type { PublicSource } from '../contract/host-store.ts';
import { isPlainName, labelFromName } from '../names/image-names.ts';
import { isObject, optionalText, parseObject } from '../network/json.ts';

/** The files that a published site has beside the app. */
export const SITE = { config: 'ffs-config.json', listing: 'listing.json', images: 'images' } as const;

const LISTING_FORMAT = 1;

export type ListedImage = Pick<StoredImage, 'name' | 'time' | 'size'>;

export function encodeListing(images: ListedImage[]): string {
  const newestFirst = images.toSorted((a, b) => b.time - a.time || (a.name < b.name ? -1 : 1));
  const entries = newestFirst.map(({ name, time, size }) => ({ name, time, size }));
  return `${JSON.stringify({ ffsListing: LISTING_FORMAT, images: entries })}\n`;
}

/** Undefined if this is some other file, such as the page that a host gives for every unknown path. */
export function decodeListing(address: string, bytes: Uint8Array): StoredImage[] | undefined {
  const listing = parseObject(bytes);
  if (typeof listing?.ffsListing !== 'number') return undefined;
  if (listing.ffsListing > LISTING_FORMAT) {
    throw new FfsError('newer-format', `${address} was published by a later FFS. Update FFS to read it.`);
  }
  const malformed = () =>
    new FfsError('unreachable', `The ${SITE.listing} of ${address} is malformed. Publish the site again.`);
  if (!Array.isArray(listing.images)) throw malformed();
  return listing.images.map((entry: unknown) => {
    const { name, time, size } = isObject(entry) ? entry : ({} as Record<string, unknown>);
    if (typeof name !== 'string' || !isPlainName(name) || typeof time !== 'number') throw malformed();
    return {
      label: labelFromName(name),
      locator: name,
      name,
      time,
      size: typeof size === 'number' ? size : undefined,
    };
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
