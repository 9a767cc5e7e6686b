import { FfsError, type StoredImage, throwIfCancelled } from '@ffs/core';
import { missingImage, statusFailure } from '../contract/failures.ts';
import type { HostStore, PublicSource } from '../contract/host-store.ts';
import { PUBLISHED_TRAITS, readOnlyMethods } from '../contract/traits.ts';
import { isPlainName } from '../names/image-names.ts';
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

async function readListing(transport: Transport, root: string, signal?: AbortSignal) {
  const bytes = await readFile(transport, root, SITE.listing, signal);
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
  let unused: StoredImage[] | undefined = await readListing(transport, root);
  if (!unused) return undefined;
  const urlOf = (name: string) => `${root}${SITE.images}/${encodeURIComponent(name)}`;
  return {
    address: root,
    traits: PUBLISHED_TRAITS,
    ...readOnlyMethods(root),

    async get(locator, range, signal) {
      if (!isPlainName(locator)) throw missingImage(root, locator);
      return downloadImage(transport, locator, { address: root, url: urlOf(locator), range, signal });
    },

    async *list({ signal } = {}) {
      throwIfCancelled(signal);
      const images = unused ?? (await readListing(transport, root, signal));
      unused = undefined;
      if (!images) throw notPublished(root);
      yield { images: images.map((image) => ({ ...image, url: urlOf(image.name) })), time: Date.now() };
    },

    publicSource: async () => ({ address: root }),
  };
}
