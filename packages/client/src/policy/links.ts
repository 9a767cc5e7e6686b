import type { Store, Volume } from '@ffs/core';
import { buildLink, type PublicSource } from '@ffs/stores/portable';
import { isFlickr } from './redundancy.ts';

/** A link to the app that names a store as outsiders reach it. It holds no credential but a public API key. */
export function shareLink(
  appUrl: string,
  { address, apiKey, flickrUrl }: PublicSource,
  token: string,
): string {
  return buildLink({ appUrl, store: address, apiKey, flickrUrl, share: token });
}

/** A Flickr account that visitors can read may hold a private volume too, to which no link would open. */
export function isHiddenFromVisitors(store: Pick<Store, 'address'>, volume: Volume): boolean {
  return volume.isPrivate === true && isFlickr(store);
}
