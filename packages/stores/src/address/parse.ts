import { FfsError } from '@ffs/core';

export interface BucketAddress {
  kind: 's3';
  bucket: string;
  /** Empty, or ends with a slash. */
  prefix: string;
  endpoint?: string;
  region?: string;
  profile?: string;
}

export interface WebAddress {
  kind: 'http';
  /** Ends with a slash. */
  url: string;
  /** Given for a public bucket, whose root `url` then is. */
  prefix?: string;
}

export type StoreAddress =
  | { kind: 'folder'; path: string }
  | { kind: 'flickr' }
  | BucketAddress
  | WebAddress
  | { kind: 'rclone'; remote: string }
  | { kind: 'pool' };

const FORMS = 'a folder, flickr:, flickr:USER, s3://BUCKET/PREFIX, https://… or rclone:REMOTE:PATH';
const BUCKET_SETTINGS = ['endpoint', 'region', 'profile'] as const;

function refuse(problem: string): never {
  throw new FfsError('usage', problem);
}

export const startsWithDrive = (path: string) => /^[a-z]:[\\/]/i.test(path);

export function parseAddress(text: string): StoreAddress {
  if (text === '' || text.includes('\0')) refuse(`A store is ${FORMS}.`);
  if (text.startsWith('flickr:')) return { kind: 'flickr' };
  if (text.startsWith('pool:')) return { kind: 'pool' };
  if (text.startsWith('s3:')) return parseBucket(text);
  if (text.startsWith('rclone:')) {
    const remote = text.slice('rclone:'.length).replace(/(?<=[^:/])\/+$/, '');
    if (!remote.includes(':'))
      refuse('An rclone store looks like rclone:REMOTE:PATH. "rclone listremotes" names yours.');
    return { kind: 'rclone', remote };
  }
  if (/^https?:/i.test(text)) {
    const url = parseWebAddress(text);
    if (/^(www\.|m\.)?flickr\.com$/.test(url.hostname)) return { kind: 'flickr' };
    return { kind: 'http', url: siteRoot(url), prefix: url.searchParams.get('prefix') ?? undefined };
  }
  // On every system, since a pool's list of members is read on all of them.
  if (startsWithDrive(text)) return { kind: 'folder', path: text };
  const scheme = /^([a-z][a-z0-9+.-]*):\/\//i.exec(text)?.[1];
  if (scheme) refuse(`FFS has no ${scheme}:// store. A store is ${FORMS}.`);
  return parseFolder(text);
}

/** Refuses a mistyped remote address, which would otherwise become a local folder. It may hold a link's key, so it is not quoted. */
function parseFolder(path: string): StoreAddress {
  if (path.includes('://'))
    refuse('Something stands before that address, such as a space or "<". Remove it.');
  const kind = /^[\w.@-]+:/.exec(path)?.[0];
  if (kind) refuse(`FFS has no ${kind} store. A store is ${FORMS}. Put ./ before a folder of that name.`);
  if (/^~([\\/]|$)/.test(path))
    refuse('The shell did not expand the ~ of that store. Write out your home folder.');
  return { kind: 'folder', path };
}

export function parseWebAddress(text: string): URL {
  const url = /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (!url) refuse('That is not a web address. It should look like https://HOST/PATH.');
  if (url.username || url.password) refuse('A web address here cannot hold a user name or password.');
  return url;
}

/** The folder that a site's files lie in, given that or the app's page. */
function siteRoot(url: URL): string {
  return url.origin + url.pathname.replace(/\/[^/]*\.html$/, '/').replace(/\/?$/, '/');
}

export function parseEndpoint(text: string): string {
  const { origin, pathname } = parseWebAddress(text);
  return origin + pathname.replace(/\/$/, '');
}

function parseBucket(text: string): BucketAddress {
  const [, bucket, path = '', query] = /^s3:\/\/([\w.-]+)(?:\/([^?]*))?(?:\?(.*))?$/s.exec(text) ?? [];
  if (!bucket) refuse('An S3 store looks like s3://BUCKET/PREFIX.');
  const parts = path.split('/').filter(Boolean);
  if (parts.includes('.') || parts.includes('..')) refuse('An S3 prefix cannot hold "." or "..".');
  const address: BucketAddress = { kind: 's3', bucket, prefix: parts.map((part) => `${part}/`).join('') };
  for (const [name, value] of new URLSearchParams(query)) {
    const setting = BUCKET_SETTINGS.find((known) => known === name);
    if (!setting) refuse(`An S3 address takes only these settings: ${BUCKET_SETTINGS.join(', ')}.`);
    address[setting] = setting === 'endpoint' ? parseEndpoint(value) : value;
  }
  return address;
}

/** The URL below which a bucket's objects are. */
export function bucketRoot({ endpoint, region = 'us-east-1', bucket }: BucketAddress): string {
  return `${endpoint ?? `https://s3.${region}.amazonaws.com`}/${bucket}/`;
}

export function formatBucket(address: BucketAddress): string {
  const settings = BUCKET_SETTINGS.flatMap((name) => {
    const value = address[name];
    return value ? [`${name}=${encodeURIComponent(value).replace(/%3A|%2F/g, decodeURIComponent)}`] : [];
  });
  const path = `s3://${address.bucket}/${address.prefix}`.replace(/\/$/, '');
  return settings.length > 0 ? `${path}?${settings.join('&')}` : path;
}
