import { isHiddenFromVisitors, shareLink } from '@ffs/client';
import type { Volume } from '@ffs/core';
import { readSettings } from '@ffs/machine';
import { type HostStore, parseAddress } from '@ffs/stores';
import { USUAL_PORT } from '../frame/web-app.ts';

/** Where `ffs serve` shows the app. It stands in where no other is known, since only a link's fragment counts. */
export const NO_APP = `http://localhost:${USUAL_PORT}/`;

/** Who can open links to a store, and how those look. */
interface Reach {
  isPublic: boolean;
  /** Undefined where no link could open the store. */
  linkTo?: (token: string) => string;
  /** What the owner should know before sending a link. */
  caveat?: string;
}

export async function reachOf(store: HostStore, volume: Volume): Promise<Reach> {
  if (isHiddenFromVisitors(store, volume)) return { isPublic: false };
  const source = await store.publicSource?.();
  if (source) {
    const { appUrl } = await readSettings();
    return {
      isPublic: true,
      linkTo: (share) => shareLink(appUrl ?? NO_APP, source, share),
      caveat: appUrl
        ? undefined
        : 'No address of the web app is known, so the link works with "ffs" and pasted into the app, but not when the receiver clicks it. ' +
          'Host the app with "ffs publish", and give its address to "ffs link".',
    };
  }
  if (parseAddress(store.address).kind !== 'folder') return { isPublic: false };
  return {
    isPublic: false,
    linkTo: (share) => shareLink(NO_APP, { address: store.address }, share),
    caveat:
      'No outsider can reach this store, so the link only works with "ffs" where the folder can be read. ' +
      'For anyone else, add --publish DIR or run "ffs share publish": that writes a static site with this share alone.',
  };
}
