import { hasCode } from '@ffs/core';
import { AwsV4Signer } from 'aws4fetch';
import { type BucketAddress, bucketRoot, formatBucket } from '../address/parse.ts';
import type { Credentials, HostStore } from '../contract/host-store.ts';
import { isListable, publicBucket } from '../http/bucket.ts';
import { elements, listingUrl, MAX_PAGE_BYTES, readListing, textOf } from '../http/bucket-listing.ts';
import { collect, rangeHeader } from '../http/download.ts';
import { fetchTransport, PRIVATELY, readBody, requireAnswer, UNREDIRECTED } from '../http/fetch-transport.ts';
import { urlPath } from '../names/image-names.ts';
import type { IdleTimeout } from '../timing/idle-timeout.ts';
import { SPENT_CAP } from './failures.ts';
import { type Action, corsRuleMissing, type Method, permissionMissing } from './rules.ts';
import { bucketStore } from './store.ts';

const METHODS: Record<Action, Method> = {
  ListBucket: 'GET',
  GetObject: 'GET',
  PutObject: 'PUT',
  DeleteObject: 'DELETE',
};
/** As long as S3 takes a signature in a header. So a device whose clock is further off can do nothing. */
const SIGNATURE_SECONDS = '900';
const PROBE = '.ffs-probe';

interface Request {
  headers?: Record<string, string>;
  body?: Uint8Array<ArrayBuffer>;
}

/** In the shape that the SDK gives its errors. */
async function refusalOf(response: Response, where: BucketAddress, action: Action): Promise<Error> {
  const xml = await response.text();
  const [code = `HTTP ${response.status}`, message = ''] = [textOf(xml, 'Code'), textOf(xml, 'Message')];
  const isLate = code === 'ExpiredRequest' || /^Request (has expired|is not valid yet)/.test(message);
  const name = isLate ? 'RequestTimeTooSkewed' : code;
  if (name === 'AccessDenied' && !SPENT_CAP.test(message)) return permissionMissing(where, action);
  // A redirect that was not followed has no status.
  const $metadata = { httpStatusCode: response.status || 301 };
  return Object.assign(new Error(message), { name, $metadata, Region: textOf(xml, 'Region') });
}

/** A bucket through `fetch`. The SDK is larger than the whole app, and needs a DOM that workers lack. */
export function openBucketInBrowser(where: BucketAddress, credentials: Credentials): HostStore {
  const { AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN, AWS_REGION } = credentials;
  const region = AWS_REGION || where.region;
  const [address, root] = [formatBucket(where), bucketRoot({ ...where, region })];
  const signing = {
    accessKeyId: AWS_ACCESS_KEY_ID,
    secretAccessKey: AWS_SECRET_ACCESS_KEY,
    sessionToken: AWS_SESSION_TOKEN || undefined,
    service: 's3',
    region,
    cache: new Map(),
  };
  const urlOf = (name: string) => root + urlPath(where.prefix + name);
  const allowed = new Set<Method>();

  async function send(action: Action, target: string, timeout: IdleTimeout, request: Request = {}) {
    const { signal } = timeout;
    const method = METHODS[action];
    // A signature in the query spares each read a preflight.
    const signQuery = method === 'GET';
    const url = signQuery
      ? `${target}${target.includes('?') ? '&' : '?'}X-Amz-Expires=${SIGNATURE_SECONDS}`
      : target;
    const signed = await new AwsV4Signer({ ...signing, ...request, method, url, signQuery }).sign();
    const init = {
      ...PRIVATELY,
      method,
      headers: signed.headers,
      body: request.body,
      signal,
      ...UNREDIRECTED,
    };
    // Not every host reads a plus in a query as a space.
    const attempt = () => fetch(signed.url.href.replaceAll('+', '%20'), init);
    const response = await attempt().catch((error) => {
      if (allowed.has(method)) throw error;
      // A dropped connection looks like a missing rule, but seldom comes twice from a host that answers.
      return attempt().catch(async () => {
        await requireAnswer(root, signal);
        throw corsRuleMissing(where, method, globalThis.origin ?? '');
      });
    });
    allowed.add(method);
    if (!response.ok) throw await refusalOf(response, where, action);
    return response;
  }

  return bucketStore({
    address,
    clock: Date.now,

    async list(folder, token, timeout) {
      const response = await send('ListBucket', listingUrl(root, where.prefix + folder, token), timeout);
      const bytes = await collect(address, readBody(response), timeout.touch, MAX_PAGE_BYTES);
      return readListing(address, bytes, where.prefix, token);
    },

    async put(name, png, timeout) {
      const body = png as Uint8Array<ArrayBuffer>;
      const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', body));
      const headers = {
        'Content-Type': 'image/png',
        'X-Amz-Content-Sha256': Array.from(hash, (byte) => byte.toString(16).padStart(2, '0')).join(''),
      };
      timeout.allowFor(png.length);
      await send('PutObject', urlOf(name), timeout, { headers, body });
      return undefined;
    },

    async get(name, range, timeout) {
      const headers = range && { Range: rangeHeader(range) };
      const response = await send('GetObject', urlOf(name), timeout, { headers });
      const expectedBytes = range && Number.isFinite(range.end) ? range.end - range.start : undefined;
      return { status: response.status, body: readBody(response, expectedBytes) };
    },

    async delete(name, timeout, versionId) {
      const query = versionId ? `?versionId=${encodeURIComponent(versionId)}` : '';
      await send('DeleteObject', urlOf(name) + query, timeout);
      return undefined;
    },

    async versions(start, timeout) {
      const url = `${root}?versions=&delimiter=%2F&prefix=${encodeURIComponent(where.prefix + start)}`;
      const body = readBody(await send('ListBucket', url, timeout));
      const xml = new TextDecoder().decode(await collect(address, body, timeout.touch, MAX_PAGE_BYTES));
      const versions = ['Version', 'DeleteMarker'].flatMap((kind) =>
        elements(xml, kind).map((entry) => ({
          name: textOf(entry, 'Key')?.slice(where.prefix.length) ?? '',
          id: textOf(entry, 'VersionId') ?? 'null',
          isLatest: textOf(entry, 'IsLatest') === 'true',
          isMarker: kind === 'DeleteMarker',
        })),
      );
      return { versions, isTruncated: textOf(xml, 'IsTruncated') === 'true' };
    },

    async publicSource() {
      const signedOut = publicBucket(fetchTransport, root, where.prefix);
      // A refusal may come without a CORS header, and then looks like a dead network.
      return (await isListable(signedOut).catch(() => false)) ? { address: signedOut.address } : undefined;
    },

    credentials: async () => credentials,
  });
}

/** Makes each kind of request once, so that a missing rule shows before any change depends on it. */
export async function tryEveryRequest(bucket: HostStore): Promise<void> {
  await bucket.list({ indexOnly: true })[Symbol.asyncIterator]().next();
  // Nothing is written that could not be deleted again.
  await bucket.delete(PROBE);
  try {
    await bucket.put('', Uint8Array.of(0), { name: PROBE });
    await bucket.get(PROBE, { start: 0, end: 1 });
  } catch (error) {
    // Another device may be doing the same, and a full store must open so that room can be made.
    if (!hasCode(error, 'image-missing', 'full')) throw error;
  } finally {
    await bucket.delete(PROBE);
  }
}
