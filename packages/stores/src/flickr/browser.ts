import type { HostStore, PublicSource } from '../contract/host-store.ts';
import { download, type Transport } from '../http/download.ts';
import { fetchTransport, requireAnswer } from '../http/fetch-transport.ts';
import { type Get, UNREADABLE } from './api.ts';
import { openPublicStore } from './public-store.ts';

async function* noBody(): AsyncIterable<Uint8Array> {}

/** Flickr's 404 and 429 have no CORS header. */
const flickrTransport: Transport = async (url, headers, signal, expectedBytes) => {
  try {
    return await fetchTransport(url, headers, signal, expectedBytes);
  } catch {
    await requireAnswer(url, signal);
    return { status: UNREADABLE, body: noBody() };
  }
};

export const getInBrowser: Get = (url, options) =>
  download(flickrTransport, { address: 'Flickr', url, ...options });

export function openPublicFlickrStore(
  source: PublicSource,
  onWait?: (message: string) => void,
): Promise<HostStore> {
  return openPublicStore(source, getInBrowser, onWait);
}
