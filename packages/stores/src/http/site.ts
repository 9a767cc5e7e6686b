import { FfsError, throwIfCancelled } from '@ffs/core';
import { missingImage, statusFailure } from '../contract/failures.ts';
import type { HostStore, PublicSource } from '../contract/host-store.ts';
import { PUBLISHED_TRAITS, readOnlyMethods } from '../contract/traits.ts';
import { INDEX_ONLY } from '../contract/two-folders.ts';
import { isImagePath, urlPath } from '../names/image-names.ts';
import { download, downloadImage, type Transport } from './download.ts';
import { decodeConfig, decodeListing, SITE } from './site-files.ts';

const MAX_CONFIG_BYTES = 4 << 20;
/** How hosts say that a file is not there. Buckets say 403. */
const ABSENT = [400, 403, 404, 410];

async function readFile(
  transport: Transport,
  root: string,
  name: string,
  signal?: AbortSignal,
  maxBytes?: number,
) {
  const { status, bytes } = await download(transport, { address: root, url: root + name, signal, maxBytes });
  if (status === 200) return bytes;
  if (ABSENT.includes(status)) return undefined;
  throw statusFailure(root, status);
}

async function readListing(transport: Transport, root: string, name: string, signal?: AbortSignal) {
  const bytes = await readFile(transport, root, name, signal);
  return bytes && decodeListing(root, bytes);
}

/** The store that a site's app opens, if the site says. */
export async function readSiteConfig(transport: Transport, root: string): Promise<PublicSource | undefined> {
  const bytes = await readFile(transport, root, SITE.config, undefined, MAX_CONFIG_BYTES);
  return bytes && decodeConfig(bytes);
}

export function notPublished(root: string): FfsError {
  return new FfsError(
    'unreachable',
    `${root} is neither a published FFS site nor a public bucket. Check the address.`,
  );
}

/** The images of a published site. Undefined if there are none at `root`. */
export async function openSite(transport: Transport, root: string): Promise<HostStore | undefined> {
  // Earlier releases published no index listing.
  let hasIndex = true;
  async function read(indexOnly: boolean, signal?: AbortSignal) {
    const index = indexOnly && hasIndex ? await readListing(transport, root, SITE.index, signal) : undefined;
    if (index) return { images: index, isIndex: true };
    const images = await readListing(transport, root, SITE.listing, signal);
    if (images && indexOnly) hasIndex = false;
    return images && { images, isIndex: false };
  }
  let unused = await read(true);
  if (!unused) return undefined;
  const urlOf = (name: string) => `${root}${SITE.images}/${urlPath(name)}`;
  return {
    address: root,
    traits: PUBLISHED_TRAITS,
    ...readOnlyMethods(root),

    async get(locator, range, signal) {
      if (!isImagePath(locator)) throw missingImage(root, locator);
      return downloadImage(transport, locator, { address: root, url: urlOf(locator), range, signal });
    },

    async *list({ indexOnly = false, signal } = {}) {
      throwIfCancelled(signal);
      const listing = unused && (indexOnly || !unused.isIndex) ? unused : await read(indexOnly, signal);
      unused = undefined;
      if (!listing) throw notPublished(root);
      const images = listing.images.map((image) => ({ ...image, url: urlOf(image.name) }));
      yield { images, time: Date.now(), ...(listing.isIndex && INDEX_ONLY) };
    },

    publicSource: async () => ({ address: root }),
  };
}
