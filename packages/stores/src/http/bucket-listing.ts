import type { StoredImage } from '@ffs/core';
import { notABucket } from '../contract/failures.ts';
import type { FolderPage } from '../contract/two-folders.ts';
import { INDEX_PREFIX, imageAt, isImagePath } from '../names/image-names.ts';

export const MAX_PAGE_BYTES = 8 << 20;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** Glacier Instant Retrieval has another name, and is read like any other class. */
export const archiveMark = (storageClass = ''): Pick<StoredImage, 'archived'> =>
  ['GLACIER', 'DEEP_ARCHIVE'].includes(storageClass) ? { archived: true } : {};

/** Workers have no XML parser, and S3's elements neither nest in themselves nor have attributes. */
export function elements(xml: string, name: string): string[] {
  return xml
    .split(`<${name}>`)
    .slice(1)
    .map((rest) => rest.slice(0, Math.max(0, rest.indexOf(`</${name}>`))));
}

export function textOf(xml: string, name: string): string | undefined {
  return elements(xml, name)[0]?.replace(
    /&(?:#(\d{1,6})|#x([\da-f]{1,5})|([a-z]{2,4}));/gi,
    (all, decimal, hex, word) =>
      word
        ? (ENTITIES[word] ?? all)
        : String.fromCodePoint(decimal ? Number(decimal) : Number.parseInt(hex, 16)),
  );
}

export function listingUrl(root: string, prefix: string, token = ''): string {
  const from = token && `&continuation-token=${encodeURIComponent(token)}`;
  return `${root}?list-type=2&delimiter=%2F&prefix=${encodeURIComponent(prefix)}${from}`;
}

/** One page of the store at `prefix`, which was asked for with `token`. */
export function readListing(address: string, bytes: Uint8Array, prefix: string, token = ''): FolderPage {
  function toImages(entry: string): StoredImage[] {
    const name = textOf(entry, 'Key')?.slice(prefix.length) ?? '';
    if (!isImagePath(name)) return [];
    const time = Date.parse(textOf(entry, 'LastModified') ?? '') || 0;
    const size = Number(textOf(entry, 'Size')) || 0;
    return [{ ...imageAt(name, time, size), ...archiveMark(textOf(entry, 'StorageClass')) }];
  }

  const xml = new TextDecoder().decode(bytes);
  const next =
    textOf(xml, 'IsTruncated') === 'true' ? (textOf(xml, 'NextContinuationToken') ?? '') : undefined;
  if (!xml.includes('</ListBucketResult>') || next === '' || next === token) throw notABucket(address);
  const showsIndex = elements(xml, 'CommonPrefixes').some(
    (entry) => textOf(entry, 'Prefix') === prefix + INDEX_PREFIX,
  );
  return { images: elements(xml, 'Contents').flatMap(toImages), time: Date.now(), showsIndex, next };
}
