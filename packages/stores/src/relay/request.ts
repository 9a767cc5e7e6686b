import { FfsError } from '@ffs/core';
import { API_PATH, type Failure, RUN_HEADER, tokenOfRun } from './protocol.ts';

/** A token, or one with the ticket by which it is renewed in place when the daemon has restarted. */
export type RelayPass = string | { token: string; ticket?: string };

export interface RelayRequest {
  method?: 'GET' | 'POST' | 'DELETE';
  query?: Record<string, string | number | undefined>;
  body?: Uint8Array;
  signal?: AbortSignal;
}

/** Requests to one daemon. Whatever goes wrong, while connecting or while reading, is an `FfsError`. */
export class RelayConnection {
  readonly #baseUrl: string;
  readonly #pass: Exclude<RelayPass, string>;
  readonly #pool: string | undefined;

  /** `pool` goes with every request. */
  constructor(baseUrl: string, pass: RelayPass, pool?: string) {
    this.#pool = pool;
    this.#baseUrl = baseUrl;
    this.#pass = typeof pass === 'string' ? { token: pass } : pass;
  }

  json<T>(route: string, request: RelayRequest = {}): Promise<T> {
    return this.send(route, request, (response) => response.json());
  }

  async send<T>(route: string, request: RelayRequest, read: (response: Response) => Promise<T>): Promise<T> {
    const url = new URL(`${API_PATH}/${route}`, this.#baseUrl);
    for (const [name, value] of Object.entries({ ...request.query, pool: this.#pool })) {
      if (value !== undefined) url.searchParams.set(name, String(value));
    }
    const pass = this.#pass;
    const attempt = () =>
      fetch(url, {
        method: request.method,
        // A link may carry any text as its token, and a header takes only some.
        headers: { authorization: `Bearer ${encodeURIComponent(pass.token)}` },
        body: request.body && new Blob([request.body as Uint8Array<ArrayBuffer>]),
        signal: request.signal,
        cache: 'no-store',
        redirect: 'error',
      });
    try {
      let response = await attempt();
      const run = response.headers.get(RUN_HEADER);
      if (run && pass.ticket) {
        await response.body?.cancel();
        pass.token = await tokenOfRun(pass.ticket, run);
        response = await attempt();
      }
      if (response.ok) return await read(response);
      const failure: Failure = await response.json();
      if (typeof failure.code !== 'string') throw new Error(`HTTP status ${response.status}`);
      throw new FfsError(failure.code, failure.message, failure);
    } catch (cause) {
      if (cause instanceof FfsError) throw cause;
      if (request.signal?.aborted) throw new FfsError('cancelled', 'Cancelled.', { cause });
      throw new FfsError(
        'unreachable',
        `The FFS server does not answer at ${url.origin}. Start it again, on the same port.`,
        { retryable: true, cause },
      );
    }
  }
}
