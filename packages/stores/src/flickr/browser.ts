import type { HostStore, PublicSource } from '../contract/host-store.ts';
import { download, type Transport } from '../http/download.ts';
import { fetchTransport } from '../http/fetch-transport.ts';
import { UNREADABLE } from './api.ts';
import { openPublicStore } from './public-store.ts';

async function* noBody(): AsyncIterable<Uint8Array> {}

/**
 * Flickr's 404 and 429 have no CORS header, so to `fetch` they look like a dead network. A request that
 * asks for no access to the reply tells the two apart: it succeeds whenever the host answers at all.
 */
const flickrTransport: Transport = async (url, headers, signal, expectedBytes) => {
  try {
    return await fetchTransport(url, headers, signal, expectedBytes);
  } catch {
    await fetch(url, {
      method: 'HEAD',
      mode: 'no-cors',
      cache: 'no-store',
      credentials: 'omit',
      referrerPolicy: 'no-referrer',
      signal,
    });
    return { status: UNREADABLE, body: noBody() };
  }
};

export function openPublicFlickrStore(
  source: PublicSource,
  onWait?: (message: string) => void,
): Promise<HostStore> {
  return openPublicStore(
    source,
    (url, options) => download(flickrTransport, { address: 'Flickr', url, ...options }),
    onWait,
  );
}
