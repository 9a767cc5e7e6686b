import type { Readable } from 'node:stream';
import axios from 'axios';
import type { Agents } from '../network/connection.ts';
import type { Transport } from './download.ts';

/** Node's own `fetch` takes no agent, and so no proxy. */
export function nodeTransport(agents: Agents): Transport {
  return async (url, headers, signal) => {
    const {
      status,
      data,
      headers: replied,
    } = await axios.get<Readable>(url, {
      ...agents,
      proxy: false,
      signal,
      // A range of a compressed response would be a range of other bytes.
      headers: headers.Range ? { ...headers, 'Accept-Encoding': 'identity' } : headers,
      responseType: 'stream',
      maxRedirects: 5,
      validateStatus: null,
    });
    return { status, type: String(replied['content-type']), body: data };
  };
}
