import type { Link, PublicSource } from '@ffs/stores/browser';

const FLICKR = /^flickr:|^https?:\/\/(www\.|m\.)?flickr\.com\//i;
const SCHEME = /^[a-z][a-z0-9]*:/i;
const LOOPBACK = /^https?:\/\/(localhost|127\.0\.0\.1)(:\d+)?\/?$/;

export const isFlickr = (address: string): boolean => FLICKR.test(address);

/**
 * The store that a link opens on a site with these settings. Anyone can write a link, so it may point Flickr
 * only at a simulator on this machine, and the site's API key goes nowhere but where the site sends it.
 */
export function sourceOf(link: Link, site: PublicSource | undefined): PublicSource | undefined {
  const { store, appUrl, apiKey } = link;
  if (store === undefined || (site && !SCHEME.test(store))) return site;
  const address = SCHEME.test(store) ? store : new URL(store, appUrl).href;
  const flickrUrl = simulatorOf(link);
  if (apiKey !== undefined || flickrUrl !== undefined) return { address, apiKey, flickrUrl };
  return { address, apiKey: site?.apiKey, flickrUrl: site?.flickrUrl };
}

export function simulatorOf({ flickrUrl }: Link): string | undefined {
  return flickrUrl !== undefined && LOOPBACK.test(flickrUrl) ? flickrUrl : undefined;
}
