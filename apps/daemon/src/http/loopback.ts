// What keeps a server to this machine.

import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server, type ServerOptions } from 'node:http';
import type { AddressInfo } from 'node:net';
import { FfsError } from '@ffs/core';
import type { RequestHandler } from 'express';

const LOOPBACK = '127.0.0.1';

/** Any port, so that an SSH tunnel works. Another name would be a site that points its DNS at this machine. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** Longer than clients keep an idle connection, so that none is closed just as it is used again. */
const KEEP_ALIVE_MS = 15 * 60_000;

interface Listening {
  server: Server;
  port: number;
  origin: string;
  /** Stops listening and cuts every request. */
  close(): Promise<void>;
}

/** 0 takes any free port. Throws `EBUSY` if the port is taken. */
export async function listenOnLoopback(wanted: number, options?: ServerOptions): Promise<Listening> {
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS, ...options }).listen(wanted, LOOPBACK);
  await once(server, 'listening').catch((cause: NodeJS.ErrnoException) => {
    const [code, problem] =
      cause.code === 'EADDRINUSE' ? (['EBUSY', 'is in use'] as const) : (['EPERM', 'is refused'] as const);
    throw new FfsError(code, `Port ${wanted} ${problem} (${cause.code}). Choose another with --port.`, {
      cause,
    });
  });
  const { port } = server.address() as AddressInfo;
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { server, port, origin: `http://${LOOPBACK}:${port}`, close };
}

export function requireOwnOrigin(command: string): RequestHandler {
  return ({ headers: { host = '', origin } }, _response, next) => {
    if (!LOOPBACK_HOST.test(host)) {
      throw new FfsError('restricted', `"${command}" answers only as 127.0.0.1 or localhost.`);
    }
    if (origin !== undefined && origin !== `http://${host}`) {
      throw new FfsError('restricted', `"${command}" answers no other site's pages.`);
    }
    next();
  };
}

const digest = (text: string) => createHash('sha256').update(text).digest();

/** Takes the same time wherever they differ. */
export const isSameSecret = (given: string, expected: string) =>
  timingSafeEqual(digest(given), digest(expected));
