import type { Transport } from './download.ts';

const LEAST_ROOM = 256 << 10;
const MOST_ROOM = 32 << 20;
/** A host that ignores the range sends an image's padding too. */
const SLACK = 1.0625;
const SIGN_OF_LIFE = new Uint8Array();

/** For browsers that cannot read into a given buffer. Some cannot iterate a stream either. */
async function* pieces(body: ReadableStream<Uint8Array>): AsyncIterable<Uint8Array> {
  const reader = body.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

/** Reads the body into one buffer if it fits, which saves allocating a second one and copying to it. */
async function* filling(reader: ReadableStreamBYOBReader, room: number): AsyncIterable<Uint8Array> {
  try {
    for (let buffer = new ArrayBuffer(room), filled = 0; ; ) {
      const { value, done } = await reader.read(new Uint8Array(buffer, filled));
      if (!value) return;
      buffer = value.buffer;
      filled += value.length;
      if (done || filled === room) {
        const piece = new Uint8Array(buffer, 0, filled);
        // A short piece must not keep its whole buffer alive.
        yield filled < room * 0.75 ? piece.slice() : piece;
        if (done) return;
        [buffer, filled] = [new ArrayBuffer(room), 0];
      } else yield SIGN_OF_LIFE;
    }
  } finally {
    await reader.cancel().catch(() => {});
  }
}

export async function* readBody({ body }: Response, expectedBytes = 0): AsyncIterable<Uint8Array> {
  if (!body) return;
  let reader: ReadableStreamBYOBReader;
  try {
    reader = body.getReader({ mode: 'byob' });
  } catch {
    return yield* pieces(body);
  }
  yield* filling(reader, Math.min(Math.max(Math.ceil(expectedBytes * SLACK), LEAST_ROOM), MOST_ROOM));
}

/** With its cache on, Chromium runs requests for one URL one after another. */
export const PRIVATELY = { cache: 'no-store', credentials: 'omit', referrerPolicy: 'no-referrer' } as const;

/** For requests with credentials or data, which a redirect would carry to a host that the user did not name. */
export const UNREDIRECTED = { redirect: 'manual' } as const;

export const fetchTransport: Transport = async (url, headers, signal, expectedBytes) => {
  const response = await fetch(url, { ...PRIVATELY, headers, signal });
  return {
    status: response.status,
    type: response.headers.get('content-type'),
    body: readBody(response, expectedBytes),
  };
};

/**
 * To `fetch`, a reply without a CORS header looks like a dead network. A request that asks for no access to the
 * reply tells the two apart: it succeeds whenever the host answers at all.
 */
export async function requireAnswer(url: string, signal: AbortSignal): Promise<void> {
  await fetch(url, { ...PRIVATELY, method: 'HEAD', mode: 'no-cors', signal });
}
