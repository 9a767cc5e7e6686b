import { type Request, type Response, Router, text } from 'express';
import { API_KEY, permits } from '../accounts.ts';
import { authenticate, parametersOf } from '../oauth/signature.ts';
import { jsonp, Refusal, xmlElements, xmlRefusal, xmlReply } from '../replies.ts';
import type { World } from '../world.ts';
import { LISTING_METHODS } from './listing.ts';
import { PEOPLE_METHODS } from './people.ts';
import { PHOTO_METHODS } from './photos.ts';

const METHODS = new Map(Object.entries({ ...LISTING_METHODS, ...PEOPLE_METHODS, ...PHOTO_METHODS }));

async function run(world: World, request: Request, parameters: URLSearchParams): Promise<object> {
  const token = authenticate(world, request, parameters);
  if (!token && parameters.get('api_key') !== API_KEY) throw new Refusal(100);
  const format = parameters.get('format') ?? 'rest';
  if (format !== 'rest' && format !== 'json') throw new Refusal(111, `Format "${format}" not found`);
  const name = parameters.get('method') ?? '';
  const method = METHODS.get(name);
  if (!method) throw new Refusal(112, `Method "${name}" not found`);
  if (method.needs && !permits(token, method.needs)) throw new Refusal(99);
  if (method.needs && method.needs !== 'read' && request.method !== 'POST') {
    throw new Refusal(120, 'Method requires POST');
  }
  const { numbers } = world.settings;
  let turn = world.counters.apiCalls;
  return method.run({
    world,
    viewerId: token?.userId,
    parameter: (key) => parameters.get(key) ?? undefined,
    drift: (value) => (numbers === 'strings' || (numbers === 'mixed' && turn++ % 2) ? String(value) : value),
  });
}

function render(outcome: object, parameters: URLSearchParams): [type: string, text: string] {
  const refused = outcome instanceof Refusal;
  if (parameters.get('format') !== 'json') {
    return ['text/xml', refused ? xmlRefusal(outcome) : xmlReply('ok', xmlElements(outcome))];
  }
  const body = refused
    ? { stat: 'fail', code: outcome.code, message: outcome.message }
    : { ...outcome, stat: 'ok' };
  return jsonp('jsonFlickrApi', body, parameters);
}

async function handle(world: World, request: Request, response: Response): Promise<void> {
  const parameters = parametersOf(request, new URLSearchParams(request.body ?? ''));
  const send = async (outcome: object) => {
    const [type, body] = render(outcome, parameters);
    await world.down.carry(body.length, world.settings.downMbit);
    if (request.headers.origin) response.setHeader('Access-Control-Allow-Origin', '*');
    response.type(type).send(body);
  };
  const refuse = (code: number) => void send(new Refusal(code));

  world.counters.apiCalls++;
  if (world.throttles('api', response)) return;
  const method = parameters.get('method') ?? undefined;
  const fault = world.faults.next(method === 'flickr.photos.delete' ? ['api', 'write'] : ['api'], method);
  if (fault?.when === 'before') return world.strike(fault, response, refuse);
  const outcome = await run(world, request, parameters).catch((error) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
  if (fault) world.strike(fault, response, refuse);
  else await send(outcome);
}

/** The REST API. A preflight allows no header, so browsers can make simple requests only. */
export function restRoutes(world: World): Router {
  return Router()
    .options('/', (_request, response) => void response.set('Access-Control-Allow-Origin', '*').end())
    .all('/', text({ type: 'application/x-www-form-urlencoded' }), (request, response) =>
      handle(world, request, response),
    );
}
