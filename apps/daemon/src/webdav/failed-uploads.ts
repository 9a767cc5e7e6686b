import type { RequestHandler } from 'express';
import { ForbiddenError } from './library.ts';

/** rclone waits for one second. */
const CLEAN_UP_MS = 10_000;

/** After an upload fails, rclone deletes the name, to leave no part of a file. Here that is the whole old file. */
export function refuseCleanUp(): RequestHandler {
  /** By URL, the uploads that are under way or have just failed. */
  const unfinished = new Map<string, object>();

  return (request, response, next) => {
    const { method, url } = request;
    if (!request.get('User-Agent')?.startsWith('rclone/')) return next();
    if (method === 'DELETE' && unfinished.delete(url))
      throw new ForbiddenError('An upload to it has just failed, so it stays. To delete it, ask again.');
    if (method === 'PUT') {
      const upload = {};
      const forget = () => unfinished.get(url) === upload && unfinished.delete(url);
      unfinished.set(url, upload);
      response.on('close', () => {
        if (response.writableEnded && response.statusCode < 300) forget();
        else setTimeout(forget, CLEAN_UP_MS).unref();
      });
    }
    next();
  };
}
