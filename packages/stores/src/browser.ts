import type { Store, Unlocked } from '@ffs/core';
import { parseAddress } from './address/parse.ts';
import type { HostStore, PublicSource } from './contract/host-store.ts';
import { fetchTransport } from './http/fetch-transport.ts';
import { readSiteConfig } from './http/site.ts';
import { openAsOutsider } from './open/public.ts';
import { followNotes } from './pool/follow.ts';
import { publicPoolSource } from './pool/note.ts';
import { type RetryOptions, retrier } from './timing/retry.ts';

export { buildLink, type Link, parseLink } from './address/links.ts';
export type { HostStore, PublicSource } from './contract/host-store.ts';
export { filesStore } from './picked-files/store.ts';
export { type MountSummary, type RelayInfo, relayInfo, relayMounts, relayStore } from './relay/client.ts';

/**
 * Opens Flickr, a published site, a public bucket or a pool of these, with retries. The address of a site
 * that only holds the app leads on to the store in its settings.
 */
export function openPublicStore(source: PublicSource, options: RetryOptions = {}): Promise<HostStore> {
  const openFlickr = async (account: PublicSource) =>
    (await import('./flickr/browser.ts')).openPublicFlickrStore(account, options.onWait);
  return openAsOutsider(source, { transport: fetchTransport, openFlickr }, options);
}

/** The store in the settings of the site at `url`, with its address made absolute. Undefined if they name none. */
export async function siteSource(url: string, options: RetryOptions = {}): Promise<PublicSource | undefined> {
  const where = parseAddress(url);
  if (where.kind !== 'http') return undefined;
  const source = await retrier(options)(() => readSiteConfig(fetchTransport, where.url));
  if (!source || /^[a-z][a-z0-9]*:/i.test(source.address)) return source;
  return { ...source, address: new URL(source.address, where.url).href };
}

export interface PublicPoolOptions extends RetryOptions {
  /** Unlocks with the same secret. Remember the platform's `stretch` for it, or it costs a second derivation. */
  unlock(store: Store): Promise<Unlocked>;
  /** Whether to contact these further addresses, which the volume names. */
  confirm(addresses: string[]): Promise<boolean>;
}

/** Goes from the public store where a volume was unlocked to its whole pool. Without one, it gives both back. */
export function followPublicPool(
  found: { store: HostStore; unlocked: Unlocked },
  options: PublicPoolOptions,
): Promise<{ store: HostStore; unlocked: Unlocked }> {
  return followNotes(found, {
    unlock: options.unlock,
    async open(note, current) {
      const known = current.traits.members ?? [current.address];
      const others = note.members
        .flatMap(({ source }) => source?.address ?? [])
        .filter((address) => !known.includes(address));
      if (others.length === 0 || !(await options.confirm(others))) return undefined;
      return openPublicStore(publicPoolSource(note), options);
    },
  });
}
