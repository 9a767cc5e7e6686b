import { Readable } from 'node:stream';
import { FfsError, throwIfCancelled } from '@ffs/core';
import axios, { isAxiosError } from 'axios';
import { connectionFailure } from '../contract/failures.ts';
import { collect, rangeHeader } from '../http/download.ts';
import type { Connection } from '../network/connection.ts';
import { idleTimeout } from '../timing/idle-timeout.ts';
import type { Get, Reply } from './api.ts';

export interface Request {
  url: string;
  headers?: Record<string, string>;
  /** Makes it a POST. */
  body?: { type: string; length: number; pieces: AsyncIterable<Uint8Array> | Iterable<Uint8Array> };
  signal?: AbortSignal;
}

export type Send = (request: Request) => Promise<Reply>;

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
export function sender(connection: Connection): Send {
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

export function getter(send: Send): Get {
  return (url, { range, signal }) =>
    send({ url, signal, headers: range && { Range: rangeHeader(range), 'Accept-Encoding': 'identity' } });
}
