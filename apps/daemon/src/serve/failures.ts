import { type ErrorCode, FfsError } from '@ffs/core';
import type { Failure } from '@ffs/stores/relay-protocol';
import type { ErrorRequestHandler } from 'express';

/** The client goes by the code in the body. The status is for whoever else is watching. */
const HTTP_STATUS: Partial<Record<ErrorCode, number>> = {
  usage: 400,
  restricted: 403,
  EPERM: 403,
  EROFS: 403,
  ENOENT: 404,
  'image-missing': 404,
  EFBIG: 413,
  unreachable: 502,
  full: 507,
};

function foresee(error: unknown): FfsError {
  if (error instanceof FfsError) return error;
  // Express marks a request that it cannot take with a status, and one that is too large with the limit.
  const { status = 500, limit, message } = error as { status?: number; limit?: number; message?: string };
  if (status === 413) return new FfsError('EFBIG', `An image may have at most ${limit} bytes in this store.`);
  if (status < 500) return new FfsError('usage', `Bad request: ${message}.`);
  return new FfsError('unreachable', `"ffs serve" failed: ${message}`);
}

export const replyWithFailure: ErrorRequestHandler = (error, _request, response, _next) => {
  if (response.headersSent) return void response.destroy();
  const { code, message, next, retryable, rateLimited } = foresee(error);
  response
    .status(HTTP_STATUS[code] ?? 500)
    .json({ code, message, next, retryable, rateLimited } satisfies Failure);
};
