import { randomBytes } from 'node:crypto';
import { FfsError } from '@ffs/core';
import { API_PATH } from '@ffs/stores/relay-protocol';
import express from 'express';
import { listenOnLoopback, requireOwnOrigin } from '../http/loopback.ts';
import { requireToken, securityHeaders } from './access.ts';
import { type ApiOptions, apiRoutes } from './api.ts';
import { replyWithFailure } from './failures.ts';
import { makeTokens } from './tokens.ts';

export interface ServeOptions extends ApiOptions {
  /** The built web app. */
  appDirectory: string;
  /** 0 takes any free port. */
  port: number;
  /** Tabs that are open go on after a restart with the same secret, store and port. */
  secret?: Uint8Array;
}

export interface Daemon {
  /** What to open in a browser. Its fragment holds the token. */
  url: string;
  origin: string;
  port: number;
  token: string;
  /** Stops listening and cuts every request. The store stays open. */
  close(): Promise<void>;
}

/** Serves the web app and relays a store's images to it. Throws `EBUSY` if the port is taken. */
export async function serve(options: ServeOptions): Promise<Daemon> {
  const { server, port, origin, close } = await listenOnLoopback(options.port);
  const tokens = await makeTokens(options.secret ?? randomBytes(32), options.store?.address, port);
  const closed = new AbortController();
  const app = express()
    .disable('x-powered-by')
    .disable('etag')
    .use(securityHeaders, requireOwnOrigin('ffs serve'))
    .use(API_PATH, requireToken(tokens), apiRoutes(options, tokens.ticket, closed.signal))
    .use(express.static(options.appDirectory))
    .use(() => {
      throw new FfsError('ENOENT', 'There is no such page.');
    })
    .use(replyWithFailure);
  server.on('request', app);

  const { token } = tokens;
  return {
    url: options.store ? `${origin}/#token=${token}` : `${origin}/`,
    origin,
    port,
    token,
    close() {
      const closing = close();
      closed.abort();
      return closing;
    },
  };
}
