import { json, type Request, type RequestHandler, Router, raw } from 'express';
import type { Controls } from './controls.ts';

function answer(
  action: (request: Request<Record<string, string>>) => unknown,
): RequestHandler<Record<string, string>> {
  return async (request, response) => void response.json((await action(request)) ?? {});
}

function query(request: Request, name: string): string | undefined {
  const value = request.query[name];
  return typeof value === 'string' ? value : undefined;
}

/** {@link Controls} over HTTP, under `/_sim`. No latency, limit or fault applies here. */
export function controlRoutes(controls: Controls): Router {
  const seed = (request: Request) => {
    const time = query(request, 'time');
    return controls.seed({
      bytes: request.body?.length ? request.body : undefined,
      title: query(request, 'title') ?? '',
      id: query(request, 'id'),
      userId: query(request, 'user'),
      time: time === undefined ? undefined : Number(time),
    });
  };
  const routes: ['get' | 'post' | 'delete', string, Parameters<typeof answer>[0]][] = [
    ['get', '/stats', () => controls.stats()],
    ['delete', '/stats', () => controls.resetStats()],
    ['get', '/settings', () => controls.configure({})],
    ['post', '/settings', ({ body }) => controls.configure(body ?? {})],
    ['post', '/faults', ({ body }) => controls.addFault(body ?? {})],
    ['delete', '/faults', () => controls.clearFaults()],
    ['post', '/accounts', ({ body }) => controls.addAccount(body?.state)],
    ['post', '/accounts/:id', ({ body, params }) => controls.setAccount(body?.state, params.id)],
    ['get', '/photos', (request) => controls.photos(query(request, 'user'))],
    ['post', '/photos', seed],
    ['delete', '/photos/:id', ({ params }) => controls.removePhoto(params.id)],
  ];
  // Any content type will do, so that `curl -d` needs no header.
  const anyType = { type: () => true };
  const router = Router()
    .use('/photos', raw({ ...anyType, limit: '200mb' }))
    .use(json(anyType));
  for (const [verb, path, action] of routes) router[verb](path, answer(action));
  return router;
}
