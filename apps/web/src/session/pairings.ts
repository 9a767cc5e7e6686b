import { buildLink, type PublicSource, parseLink } from '@ffs/stores/browser';
import { formatAddress } from '../format.ts';
import { prefer } from '../preferences.ts';
import type { Pairing } from '../worker/types.ts';
import type { Target } from './target.ts';

export const keyOf = (address: string) => `ffs-pairing ${address}`;

/** Whether only keys open this address, or a member of it. */
const isPrivate = (address: string): boolean => /(^|=)(s3:|flickr:as:)/.test(address);

export function keptPairing(address: string): string | undefined {
  try {
    return localStorage.getItem(keyOf(address)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** `where` is the store as a link names it: by its public address, if it has one. */
export function pairedTarget(where: PublicSource, pairing: string): Target {
  const publicSource = isPrivate(where.address) ? undefined : where;
  const { address: store, apiKey, flickrUrl } = where;
  return {
    source: { kind: 'paired', pairing, publicSource, isNew: keptPairing(store) !== pairing },
    label: formatAddress(store),
    publicSource,
    pairingLink: { appUrl: parseLink(location.href).appUrl, store, apiKey, flickrUrl, pairing },
  };
}

/** Keeps a pairing that has opened its volume, and takes it out of the address bar. */
export function keepPairing({ pairing, address, publicSource }: Pairing, { pairingLink }: Target): Target {
  // An installed app starts at the address under which it was paired, even if the store has since become public.
  const where = pairingLink ? { ...pairingLink, address: pairingLink.store } : (publicSource ?? { address });
  const { address: store, apiKey, flickrUrl }: PublicSource = where;
  try {
    localStorage.setItem(keyOf(store), pairing);
    const link = buildLink({ appUrl: location.href, store, apiKey, flickrUrl });
    prefer({ lastStore: link });
    history.replaceState(history.state, '', link);
    // Asks the browser not to drop the pairing, and changes that wait, when the device is short of room.
    navigator.storage?.persist?.().catch(() => {});
  } catch {
    // Where storage is blocked, the link stays in the address bar, and is all that there is.
  }
  return { ...pairedTarget({ address: store, apiKey, flickrUrl }, pairing), publicSource };
}

/** Whether this event of the browser's storage says that another tab has forgotten the pairing. */
export function isForgotten({ key }: StorageEvent, { pairingLink }: Target): boolean {
  return !!pairingLink && key === keyOf(pairingLink.store) && !keptPairing(pairingLink.store);
}
