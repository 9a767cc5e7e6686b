import { buildLink, type PublicSource } from '@ffs/stores/portable';

/** A link to the app that names a store as outsiders reach it. It holds no credential but a public API key. */
export function shareLink(
  appUrl: string,
  { address, apiKey, flickrUrl }: PublicSource,
  token: string,
): string {
  return buildLink({ appUrl, store: address, apiKey, flickrUrl, share: token });
}
