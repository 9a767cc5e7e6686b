import { type ErrorCode, FfsError } from '@ffs/core';
import type { ErrorRequestHandler } from 'express';
import { catchErrors } from './library.ts';

const HTTP_STATUS: Partial<Record<ErrorCode, number>> = {
  ...{ EINVAL: 400, EILSEQ: 400, ENAMETOOLONG: 400, usage: 400 },
  ...{ EPERM: 403, EROFS: 403, ENOTSUP: 403, unsupported: 403, restricted: 403 },
  ...{ ENOENT: 404, EEXIST: 405, EISDIR: 405, ENOTDIR: 409, ENOTEMPTY: 409, EBUSY: 409 },
  ...{ EFBIG: 413, unreachable: 502, full: 507, E2BIG: 507 },
};

/** Clients seldom show a reply's text, so `onError` is told of whatever is not the client's own doing. */
export function replyWithFailure(onError: (error: unknown) => void): ErrorRequestHandler {
  return (error, request, response, _next) =>
    catchErrors(
      () => Promise.reject(error),
      async (nepheles) => {
        // Express marks a body that it cannot take with a status.
        const status = (error instanceof FfsError ? HTTP_STATUS[error.code] : error.status) ?? nepheles;
        if (request.socket.destroyed) return;
        if (status >= 500 && nepheles === 500) onError(error);
        // A download that ends early must not look whole.
        if (response.headersSent) return void response.destroy();
        for (const name of ['Content-Range', 'Content-Length', 'ETag', 'Last-Modified'])
          response.removeHeader(name);
        if (error.etag) response.set('ETag', `"${error.etag}"`);
        response.status(status).type('text').send(`${error.message}\n`);
        request.resume();
      },
    )();
}
