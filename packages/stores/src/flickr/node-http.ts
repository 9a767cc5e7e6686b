import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { FfsError, throwIfCancelled } from '@ffs/core';
import axios, { isAxiosError } from 'axios';
import { connectionFailure } from '../contract/failures.ts';
import { collect, rangeHeader } from '../http/download.ts';
import type { Connection } from '../network/connection.ts';
import { inPieces } from '../network/upload-body.ts';
import { idleTimeout } from '../timing/idle-timeout.ts';
import type { Reply } from './api.ts';
import type { Line } from './line.ts';

interface Request {
  url: string;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: { type: string; length: number; pieces: AsyncIterable<Uint8Array> | Iterable<Uint8Array> };
  signal?: AbortSignal;
}

type Send = (request: Request) => Promise<Reply>;

const USER_AGENT = 'FFS/1 (an encrypted filesystem in PNG images)';
/** Long, because Flickr says nothing while it works on an upload. */
const DEFAULT_TIMEOUT_SECONDS = 120;

function idleMsOf({ env }: Connection): number {
  const seconds = Number(env.FFS_FLICKR_TIMEOUT_SECONDS || DEFAULT_TIMEOUT_SECONDS);
  if (seconds > 0 && seconds <= 3600) return seconds * 1000;
  throw new FfsError('usage', 'FFS_FLICKR_TIMEOUT_SECONDS must be a number above 0 and at most 3600.');
}

async function* touching(pieces: AsyncIterable<Uint8Array> | Iterable<Uint8Array>, touch: () => void) {
  for await (const piece of pieces) {
    touch();
    yield piece;
  }
}

/** Requests that end when the host falls silent, however long a transfer that moves may take. */
function sender(connection: Connection): Send {
  const idleMs = idleMsOf(connection);
  return async ({ url, headers, body, signal }) => {
    throwIfCancelled(signal);
    const timeout = idleTimeout(signal, idleMs);
    try {
      const response = await axios.request<Readable>({
        ...connection.agents,
        proxy: false,
        url,
        method: body ? 'POST' : 'GET',
        headers: {
          'User-Agent': USER_AGENT,
          ...headers,
          ...(body && { 'Content-Type': body.type, 'Content-Length': body.length }),
        },
        data: body && Readable.from(touching(body.pieces, timeout.touch), { objectMode: false }),
        // To follow a redirect, axios would keep a copy of the whole body.
        maxRedirects: body ? 0 : 5,
        responseType: 'stream',
        validateStatus: null,
        signal: timeout.signal,
      });
      const bytes = await collect('Flickr', response.data, timeout.touch);
      return { status: response.status, bytes, time: Date.parse(response.headers.date) || undefined };
    } catch (error) {
      throwIfCancelled(signal);
      if (error instanceof FfsError) throw error;
      // An error from axios holds the request, and with it the token.
      const cause = isAxiosError(error) ? (error.cause ?? new Error(error.message)) : error;
      throw connectionFailure('Flickr', timeout.signal.reason ?? cause);
    } finally {
      timeout.end();
    }
  };
}

/** Framed here because `FormData` would copy the image, and could not be sent at a set pace. */
function multipartBody(
  fields: Record<string, string>,
  png: { length: number; pieces: AsyncIterable<Uint8Array> | Iterable<Uint8Array> },
): Request['body'] {
  const boundary = randomBytes(16).toString('hex');
  const part = (name: string) => `--${boundary}\r\nContent-Disposition: form-data; name="${name}"`;
  const texts = Object.entries(fields).map(([name, value]) => `${part(name)}\r\n\r\n${value}\r\n`);
  const head = Buffer.from(
    `${texts.join('')}${part('photo')}; filename="image.png"\r\nContent-Type: image/png\r\n\r\n`,
  );
  const tail = Buffer.from(`\r\n--${boundary}--\r\n`);
  async function* pieces() {
    yield head;
    yield* png.pieces;
    yield tail;
  }
  const length = head.length + png.length + tail.length;
  return { type: `multipart/form-data; boundary=${boundary}`, length, pieces: pieces() };
}

function formBody(form: string): Request['body'] {
  const bytes = Buffer.from(form);
  return { type: 'application/x-www-form-urlencoded', length: bytes.length, pieces: [bytes] };
}

export function nodeLine(connection: Connection): Line {
  const send = sender(connection);
  return {
    onWait: connection.onWait,

    get: (url, { range, signal }) =>
      send({ url, signal, headers: range && { Range: rangeHeader(range), 'Accept-Encoding': 'identity' } }),

    send({ url, method, fields, photo, signal }, signature) {
      const request = { url, signal, headers: { Authorization: signature.header } };
      const form = new URLSearchParams(fields).toString();
      if (method === 'GET') return send({ ...request, url: form ? `${url}?${form}` : url });
      if (!photo) return send({ ...request, body: formBody(form) });
      const { png, onSent } = photo;
      async function* pieces() {
        yield* connection.pace?.(png, signal) ?? inPieces(png);
        onSent();
      }
      return send({ ...request, body: multipartBody(fields, { length: png.length, pieces: pieces() }) });
    },
  };
}
