import type { FfsError } from '@ffs/core';
import { openPublicFlickrStore } from '../../packages/stores/src/flickr/browser.ts';

export interface Job {
  source: Parameters<typeof openPublicFlickrStore>[0];
  id: string;
}

/** Lists an account and reads a range of one photo, with no retries. */
async function run({ source, id }: Job) {
  const store = await openPublicFlickrStore(source);
  await store.list()[Symbol.asyncIterator]().next();
  const { bytes, whole } = await store.get(id, { start: 1, end: 4 });
  return { whole, start: new TextDecoder('latin1').decode(bytes.subarray(0, 3)) };
}

self.onmessage = async ({ data }) =>
  postMessage(
    await run(data).catch(({ code, retryable, rateLimited }: FfsError) => ({ code, retryable, rateLimited })),
  );
