import { parseAddress } from './address/parse.ts';
import type { HostStore, PublicSource } from './contract/host-store.ts';
import { fetchTransport } from './http/fetch-transport.ts';
import { readSiteConfig } from './http/site.ts';
import { openAsOutsider } from './open/public.ts';
import { type RetryOptions, retrier } from './timing/retry.ts';

export { buildLink, type Link, parseLink } from './address/links.ts';
export type { HostStore, PublicSource } from './contract/host-store.ts';
export {
  type MountSummary,
  type RelayInfo,
  relayAccess,
  relayInfo,
  relayMachine,
  relayMembers,
  relayMounts,
  relayStore,
} from './relay/client.ts';

/**
 * Opens Flickr, a published site, a public bucket or a pool of these, with retries. The address of a site
 * that only holds the app leads on to the store in its settings.
 */
export function openPublicStore(source: PublicSource, options: RetryOptions = {}): Promise<HostStore> {
  const openFlickr = async (account: PublicSource) =>
    (await import('./flickr/browser.ts')).openPublicFlickrStore(account, options.onWait);
  return openAsOutsider(source, { transport: fetchTransport, openFlickr }, options);
}

/** Files that a visitor picked from their disk, as a store. */
export async function openPickedFiles(files: File[]): Promise<HostStore> {
  return (await import('./picked-files/store.ts')).filesStore(files);
}

/** The store in the settings of the site at `url`, with its address made absolute. Undefined if they name none. */
export async function siteSource(url: string, options: RetryOptions = {}): Promise<PublicSource | undefined> {
  const where = parseAddress(url);
  if (where.kind !== 'http') return undefined;
  const source = await retrier(options)(() => readSiteConfig(fetchTransport, where.url));
  if (!source || /^[a-z][a-z0-9]*:/i.test(source.address)) return source;
  return { ...source, address: new URL(source.address, where.url).href };
}
