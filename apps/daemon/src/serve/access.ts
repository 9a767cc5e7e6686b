import { createHash, timingSafeEqual } from 'node:crypto';
import { FfsError } from '@ffs/core';
import { RUN_HEADER } from '@ffs/stores/relay-protocol';
import type { RequestHandler } from 'express';
import type { Tokens } from './tokens.ts';

/** Any port, so that an SSH tunnel works. Another name would be a site that points its DNS at this machine. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** The app carries the rest of its policy itself, since a static host sends no such headers. */
const HEADERS = {
  'Content-Security-Policy': "frame-ancestors 'self'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

export const securityHeaders: RequestHandler = (_request, response, next) => {
  response.set(HEADERS);
  next();
};

export const requireOwnOrigin: RequestHandler = ({ headers: { host = '', origin } }, _response, next) => {
  if (!LOOPBACK_HOST.test(host)) {
    throw new FfsError('restricted', '"ffs serve" answers only as 127.0.0.1 or localhost.');
  }
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new FfsError('restricted', '"ffs serve" answers only the app that it serves itself.');
  }
  next();
};

const digest = (text: string) => createHash('sha256').update(text).digest();

export function requireToken({ token, run }: Tokens): RequestHandler {
  const expected = digest(`Bearer ${token}`);
  return (request, response, next) => {
    response.set('Cache-Control', 'no-store');
    if (!timingSafeEqual(digest(request.headers.authorization ?? ''), expected)) {
      response.set(RUN_HEADER, run);
      throw new FfsError(
        'restricted',
        'This link is incomplete, or from an earlier run of "ffs serve". Open the link that it printed last.',
      );
    }
    next();
  };
}
