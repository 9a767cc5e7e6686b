import { type ErrorCode, FfsError, hasCode, type Volume } from '@ffs/core';
import type { ErrorRequestHandler } from 'express';
import { catchErrors } from './library.ts';

const HTTP_STATUS: Partial<Record<ErrorCode, number>> = {
  ...{ EINVAL: 400, EILSEQ: 400, ENAMETOOLONG: 400, usage: 400 },
  ...{ EPERM: 403, EROFS: 403, ENOTSUP: 403, unsupported: 403, restricted: 403 },
  ...{ ENOENT: 404, EEXIST: 405, EISDIR: 405, ENOTDIR: 409, ENOTEMPTY: 409, EBUSY: 409 },
  ...{ EFBIG: 413, unreachable: 502, full: 507, E2BIG: 507 },
};

/** A halt may pass, so clients should keep their changes and try again. It is thrown as it is, or as `EROFS`. */
function statusOf(error: FfsError, volume: Volume | undefined): number | undefined {
  return volume?.halt && hasCode(error, 'EROFS', volume.halt.code) ? 503 : HTTP_STATUS[error.code];
}

/** Clients seldom show a reply's text, so `onError` is told of whatever is not the client's own doing. */
export function replyWithFailure(onError: (error: unknown) => void): ErrorRequestHandler {
  return (error, request, response, _next) =>
    catchErrors(
      () => Promise.reject(error),
      async (nepheles) => {
        // After a rekey, a request still has the volume that it began with.
        const volume = response.locals.adapter?.disk.volume;
        // Express marks a body that it cannot take with a status.
        const status = (error instanceof FfsError ? statusOf(error, volume) : error.status) ?? nepheles;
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
