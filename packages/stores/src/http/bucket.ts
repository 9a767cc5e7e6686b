import { FfsError } from '@ffs/core';
import { missingImage, statusFailure } from '../contract/failures.ts';
import type { HostStore } from '../contract/host-store.ts';
import { PUBLISHED_TRAITS, readOnlyMethods } from '../contract/traits.ts';
import { twoFolderListing } from '../contract/two-folders.ts';
import { isImagePath, urlPath } from '../names/image-names.ts';
import { listingUrl, MAX_PAGE_BYTES, readListing } from './bucket-listing.ts';
import { download, downloadImage, type Transport } from './download.ts';

/** How a public bucket is written in links. It is also the URL of its listing. */
function bucketWebAddress(root: string, prefix: string): string {
  return `${root}?prefix=${encodeURIComponent(prefix).replaceAll('%2F', '/')}`;
}

/** An S3 bucket that anyone may list and read, with no credentials and no S3 client. */
export function publicBucket(transport: Transport, root: string, prefix: string): HostStore {
  const address = bucketWebAddress(root, prefix);
  const urlOf = (name: string) => root + urlPath(prefix + name);

  async function fetchPage(folder: string, token?: string, signal?: AbortSignal) {
    const url = listingUrl(root, prefix + folder, token);
    const { status, bytes } = await download(transport, { address, url, signal, maxBytes: MAX_PAGE_BYTES });
    if (status !== 200) throw statusFailure(address, status);
    const page = readListing(address, bytes, prefix, token);
    return { ...page, images: page.images.map((image) => ({ ...image, url: urlOf(image.name) })) };
  }

  return {
    address,
    traits: PUBLISHED_TRAITS,
    ...readOnlyMethods(address),
    async get(locator, range, signal) {
      if (!isImagePath(locator)) throw missingImage(address, locator);
      return downloadImage(transport, locator, { address, url: urlOf(locator), range, signal });
    },
    list: twoFolderListing(fetchPage),
    publicSource: async () => ({ address }),
  };
}

/** False if the host answers, but not with a listing. */
export async function isListable(bucket: HostStore): Promise<boolean> {
  try {
    await bucket.list({ indexOnly: true })[Symbol.asyncIterator]().next();
    return true;
  } catch (error) {
    if (error instanceof FfsError && !error.retryable) return false;
    throw error;
  }
}
