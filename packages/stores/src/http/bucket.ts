import { FfsError, type StoredImage } from '@ffs/core';
import { missingImage, statusFailure } from '../contract/failures.ts';
import type { HostStore } from '../contract/host-store.ts';
import { PUBLISHED_TRAITS, readOnlyMethods } from '../contract/traits.ts';
import { twoFolderListing } from '../contract/two-folders.ts';
import { INDEX_PREFIX, imageAt, isImagePath, urlPath } from '../names/image-names.ts';
import { download, downloadImage, type Transport } from './download.ts';

const MAX_PAGE_BYTES = 8 << 20;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** Workers have no XML parser, and a listing's elements neither nest in themselves nor have attributes. */
function elements(xml: string, name: string): string[] {
  return xml
    .split(`<${name}>`)
    .slice(1)
    .map((rest) => rest.slice(0, Math.max(0, rest.indexOf(`</${name}>`))));
}

function textOf(xml: string, name: string): string | undefined {
  return elements(xml, name)[0]?.replace(
    /&(?:#(\d{1,6})|#x([\da-f]{1,5})|([a-z]{2,4}));/gi,
    (all, decimal, hex, word) =>
      word
        ? (ENTITIES[word] ?? all)
        : String.fromCodePoint(decimal ? Number(decimal) : Number.parseInt(hex, 16)),
  );
}

/** How a public bucket is written in links. It is also the URL of its listing. */
function bucketWebAddress(root: string, prefix: string): string {
  return `${root}?prefix=${encodeURIComponent(prefix).replaceAll('%2F', '/')}`;
}

/** An S3 bucket that anyone may list and read, with no credentials and no S3 client. */
export function publicBucket(transport: Transport, root: string, prefix: string): HostStore {
  const address = bucketWebAddress(root, prefix);
  const urlOf = (name: string) => root + urlPath(prefix + name);

  function toImages(entry: string): StoredImage[] {
    const name = textOf(entry, 'Key')?.slice(prefix.length) ?? '';
    if (!isImagePath(name)) return [];
    const time = Date.parse(textOf(entry, 'LastModified') ?? '') || 0;
    const size = Number(textOf(entry, 'Size')) || 0;
    return [{ ...imageAt(name, time, size), url: urlOf(name) }];
  }

  async function fetchPage(folder: string, token = '', signal?: AbortSignal) {
    const from = token && `&continuation-token=${encodeURIComponent(token)}`;
    const url = `${root}?list-type=2&delimiter=%2F&prefix=${encodeURIComponent(prefix + folder)}${from}`;
    const { status, bytes } = await download(transport, { address, url, signal, maxBytes: MAX_PAGE_BYTES });
    if (status !== 200) throw statusFailure(address, status);
    const xml = new TextDecoder().decode(bytes);
    const next =
      textOf(xml, 'IsTruncated') === 'true' ? (textOf(xml, 'NextContinuationToken') ?? '') : undefined;
    if (!xml.includes('</ListBucketResult>') || next === '' || next === token) {
      throw new FfsError('unreachable', `${address} does not answer as an S3 bucket. Check the address.`);
    }
    const showsIndex = elements(xml, 'CommonPrefixes').some(
      (entry) => textOf(entry, 'Prefix') === prefix + INDEX_PREFIX,
    );
    return { images: elements(xml, 'Contents').flatMap(toImages), time: Date.now(), showsIndex, next };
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
