import type { Readable } from 'node:stream';
import { throwIfCancelled } from '@ffs/core';
import axios from 'axios';
import { type BucketAddress, bucketRoot, parseAddress } from '../address/parse.ts';
import { connectionFailure } from '../contract/failures.ts';
import type { HostStore } from '../contract/host-store.ts';
import { urlPath } from '../names/image-names.ts';
import { agentsFor } from '../network/connection.ts';
import { corsRule, type Method } from '../s3/rules.ts';
import { note, ok, type Verdict, warning } from './findings.ts';

const TIMEOUT_MS = 30_000;
/** Stands for a site that no rule names. It is only ever sent as a header. */
const ANY_SITE = 'https://site.invalid';
/** What the web app sends with each kind of request. It signs a read in the query. */
const HEADERS: Record<Method, string[]> = {
  GET: ['range'],
  PUT: ['authorization', 'content-type', 'x-amz-content-sha256', 'x-amz-date'],
  DELETE: ['authorization', 'x-amz-content-sha256', 'x-amz-date'],
};

export interface CorsOptions {
  /** The origin of the web app, where it is known. */
  origin?: string;
  proxy?: URL;
  signal?: AbortSignal;
}

/** Asks as a browser would: by the request itself, or by its preflight. Neither has credentials. */
async function allows(
  url: string,
  preflightFor: Method | undefined,
  { origin = ANY_SITE, proxy, signal }: CorsOptions,
) {
  const agents = await agentsFor(proxy);
  const sent = preflightFor ? HEADERS[preflightFor] : [];
  const asked = {
    'Access-Control-Request-Method': preflightFor,
    'Access-Control-Request-Headers': sent.join(','),
  };
  try {
    const { status, headers } = await axios.request<Readable>({
      ...agents,
      url,
      method: preflightFor ? 'OPTIONS' : 'GET',
      headers: { Origin: origin, ...(preflightFor && asked) },
      proxy: false,
      signal,
      timeout: TIMEOUT_MS,
      maxRedirects: 0,
      responseType: 'stream',
      validateStatus: null,
    });
    const names = (what: string, value: string) =>
      String(headers[`access-control-allow-${what}`])
        .toLowerCase()
        .split(/,\s*/)
        .some((each) => each === '*' || each === value.toLowerCase());
    const isPermitted =
      !preflightFor || (names('methods', preflightFor) && sent.every((name) => names('headers', name)));
    return status < 300 && names('origin', origin) && isPermitted;
  } catch (error) {
    throwIfCancelled(signal);
    throw connectionFailure(new URL(url).origin, error);
  } finally {
    agents.httpAgent.destroy();
    agents.httpsAgent.destroy();
  }
}

async function checkWriting(store: HostStore, where: BucketAddress, options: CorsOptions): Promise<Verdict> {
  const region = (await store.credentials?.())?.AWS_REGION;
  const url = `${bucketRoot({ ...where, region })}${urlPath(where.prefix)}image.png`;
  for (const method of ['GET', 'PUT', 'DELETE'] as const) {
    if (await allows(url, method, options)) continue;
    return note(
      `The CORS rules do not allow ${method} from ${options.origin ?? 'all sites'}. Only a browser that writes to the bucket needs this one:\n${corsRule(options.origin)}`,
    );
  }
  return ok(`The web app on ${options.origin ?? 'any site'} may write to the bucket.`);
}

/** `publicUrl` is one that a visitor's browser has to read. Undefined where browsers need no permission. */
export async function checkCors(
  store: HostStore,
  publicUrl: string | undefined,
  options: CorsOptions,
): Promise<Verdict | undefined> {
  const where = parseAddress(store.address);
  const site = options.origin ?? 'any site';
  if (publicUrl && !(await allows(publicUrl, undefined, options))) {
    const advice =
      where.kind === 'flickr'
        ? 'It needs a server of your own.'
        : 'Add a CORS rule that allows it GET, with the header Range.';
    return warning(
      `The host does not allow the web app to read from ${options.origin ?? 'all sites'}. ${advice}`,
    );
  }
  if (where.kind === 's3') return checkWriting(store, where, options);
  return publicUrl ? ok(`The web app on ${site} may read the images.`) : undefined;
}
