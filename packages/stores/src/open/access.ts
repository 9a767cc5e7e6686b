import { FfsError } from '@ffs/core';
import { parseAddress } from '../address/parse.ts';
import type { Credentials } from '../contract/host-store.ts';

/** All that a browser needs in order to write to a store. */
export interface StoreAccess {
  /** A bucket, a Flickr account, or a pool of these with its members. */
  address: string;
  /** By the address of the store, or of each member. */
  credentials: Record<string, Credentials>;
}

/** Throws unless a browser can write to the single store at this address. */
export function requireOpenToBrowsers(address: string): void {
  const where = parseAddress(address);
  if (where.kind !== 's3' && !address.startsWith('flickr:as:')) {
    throw new FfsError(
      'usage',
      `A browser cannot write to ${address}, only to a bucket or to your Flickr account.`,
    );
  }
  const endpoint = where.kind === 's3' && where.endpoint;
  if (endpoint && !/^(https:|http:\/\/(localhost|127\.0\.0\.1)([:/]|$))/.test(endpoint))
    throw new FfsError('usage', `A browser cannot use ${endpoint}, since that is not https.`);
}
