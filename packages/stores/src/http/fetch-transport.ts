import type { Transport } from './download.ts';

/** Safari cannot iterate a stream. */
async function* pieces(body: ReadableStream<Uint8Array> | null): AsyncIterable<Uint8Array> {
  if (!body) return;
  const reader = body.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

export const fetchTransport: Transport = async (url, headers, signal) => {
  // With its cache on, Chromium runs requests for one URL one after another.
  const response = await fetch(url, {
    headers,
    signal,
    cache: 'no-store',
    credentials: 'omit',
    referrerPolicy: 'no-referrer',
  });
  return { status: response.status, body: pieces(response.body) };
};
