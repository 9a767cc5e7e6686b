import { createHmac } from 'node:crypto';
import type { Request } from 'express';
import { API_KEY, API_SECRET, type Token } from '../accounts.ts';
import type { World } from '../world.ts';

/** An OAuth failure: plain text with a status of its own, unlike Flickr's numbered errors. */
export class OAuthProblem extends Error {
  readonly status: number;

  constructor(status: number, problem: string) {
    super(`oauth_problem=${problem}`);
    this.status = status;
  }
}

const ALWAYS_NEEDED = ['consumer_key', 'nonce', 'timestamp', 'signature_method', 'signature'];

function encode(text: string): string {
  return encodeURIComponent(text).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** Everything that a signature covers: the query, the form's fields and the `Authorization` header. */
export function parametersOf(request: Request, fields: Iterable<[string, string]> = []): URLSearchParams {
  const parameters = new URL(request.originalUrl, 'http://host').searchParams;
  for (const [name, value] of fields) parameters.append(name, value);
  for (const [, name, value] of (request.headers.authorization ?? '').matchAll(/(oauth_\w+)="([^"]*)"/g)) {
    parameters.append(name, decodeURIComponent(value));
  }
  return parameters;
}

function baseString(request: Request, parameters: URLSearchParams): string {
  const pairs = [...parameters]
    .filter(([name]) => name !== 'oauth_signature')
    // A space sorts before every encoded character, so this orders by name and then by value.
    .map(([name, value]) => `${encode(name)} ${encode(value)}`)
    .sort()
    .map((pair) => pair.replace(' ', '='));
  const url = `http://${request.headers.host}${request.originalUrl.split('?')[0]}`;
  return [request.method, url, pairs.join('&')].map(encode).join('&');
}

export function requireParameters(parameters: URLSearchParams, names: string[]): void {
  const absent = names.map((name) => `oauth_${name}`).filter((name) => !parameters.get(name));
  if (absent.length > 0) {
    throw new OAuthProblem(400, `parameter_absent&oauth_parameters_absent=${encode(absent.join('&'))}`);
  }
}

/** Nonces are not remembered: Flickr accepts a replay. */
export function verify(
  world: World,
  request: Request,
  parameters: URLSearchParams,
  tokenSecret: string,
): void {
  requireParameters(parameters, ALWAYS_NEEDED);
  if (parameters.get('oauth_consumer_key') !== API_KEY) throw new OAuthProblem(401, 'consumer_key_unknown');
  if (parameters.get('oauth_signature_method') !== 'HMAC-SHA1') {
    throw new OAuthProblem(400, 'signature_method_rejected');
  }
  const skew = Math.abs(Number(parameters.get('oauth_timestamp')) * 1000 - world.now());
  if (!(skew <= world.settings.timestampWindowMs)) throw new OAuthProblem(401, 'timestamp_refused');
  const text = baseString(request, parameters);
  const expected = createHmac('sha1', `${API_SECRET}&${tokenSecret}`).update(text).digest('base64');
  if (parameters.get('oauth_signature') !== expected) {
    throw new OAuthProblem(401, `signature_invalid&debug_sbs=${text}`);
  }
}

/** The access token that signed a call, or undefined if the call does not use OAuth. */
export function authenticate(world: World, request: Request, parameters: URLSearchParams): Token | undefined {
  if (![...parameters.keys()].some((name) => name.startsWith('oauth_'))) return undefined;
  requireParameters(parameters, ['token']);
  const token = world.library.tokens.get(parameters.get('oauth_token') ?? '');
  if (!token || world.library.ownerOf(token).state === 'closed')
    throw new OAuthProblem(401, 'token_rejected');
  verify(world, request, parameters, token.secret);
  return token;
}
