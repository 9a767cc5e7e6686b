import { FfsError } from '@ffs/core';
import { RUN_HEADER } from '@ffs/stores/relay-protocol';
import type { RequestHandler } from 'express';
import { isSameSecret } from '../http/loopback.ts';
import type { Tokens } from './tokens.ts';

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

export function requireToken({ token, run }: Tokens): RequestHandler {
  return (request, response, next) => {
    response.set('Cache-Control', 'no-store');
    if (!isSameSecret(request.headers.authorization ?? '', `Bearer ${token}`)) {
      response.set(RUN_HEADER, run);
      throw new FfsError(
        'restricted',
        'This link is incomplete, or from an earlier run of "ffs serve". Open the link that it printed last.',
      );
    }
    next();
  };
}
