import { type ByteRange, FfsError } from '@ffs/core';
import { isObject, type JsonObject, parseObject } from '../network/json.ts';

/** The status of a reply that a browser may not read: Flickr's errors carry no CORS header. */
export const UNREADABLE = 0;

export interface Reply {
  status: number;
  bytes: Uint8Array;
  /** Flickr's clock, where the `Date` header can be read. */
  time?: number;
}

/** One GET with no credentials, as this runtime makes it. It resolves whatever the status. */
export type Get = (url: string, options: { range?: ByteRange; signal?: AbortSignal }) => Promise<Reply>;

export interface Answer {
  body: JsonObject;
  /** One of the method's own error codes. Those that all methods share are thrown. */
  code?: number;
  time?: number;
}

export type Api = (
  method: string,
  parameters: Record<string, string>,
  signal?: AbortSignal,
) => Promise<Answer>;

const PASSING_CODES = [0, 105, 106, 201];
const FIRST_SHARED_CODE = 95;

export function keyRefused(): FfsError {
  const message = 'Flickr refuses the API key: it is mistyped, expired or switched off.';
  return new FfsError('restricted', `${message} Check it, or make a new one.`);
}

export function signInRefused(): FfsError {
  const message = 'Flickr no longer accepts this sign-in: it was revoked, or the account is closed.';
  return new FfsError('restricted', message, { next: 'sign-in' });
}

export function transientFailure(what: string): FfsError {
  return new FfsError('unreachable', `Flickr is not working properly (${what}). Try later.`, {
    retryable: true,
  });
}

/** What a status other than 200 means, on any of Flickr's hosts. */
export function statusError(status: number, host: 'Flickr' | "Flickr's image server"): FfsError {
  if (status === 429)
    return new FfsError('unreachable', `${host} asks for a slower pace.`, { rateLimited: true });
  if (status !== UNREADABLE) return transientFailure(`HTTP ${status}`);
  return new FfsError('unreachable', `${host} is turning requests away, most likely to slow them down.`, {
    rateLimited: true,
  });
}

/** What a numbered error means where the method gives it no meaning of its own. */
export function codeError(code: number): FfsError {
  if (PASSING_CODES.includes(code)) return transientFailure(`error ${code}`);
  if (code === 100) return keyRefused();
  if (code >= 96 && code <= 98) return signInRefused();
  if (code === 99) {
    return new FfsError('restricted', 'This Flickr sign-in may not upload and delete.', { next: 'sign-in' });
  }
  return new FfsError('unreachable', `Flickr refused the request with its error ${code}.`);
}

export function readAnswer({ status, bytes, time }: Reply): Answer {
  if (status !== 200) throw statusError(status, 'Flickr');
  const body = parseObject(bytes);
  if (body?.stat === 'ok') return { body, time };
  const code = numberOf(body?.code);
  if (!body || code === undefined) throw transientFailure('a reply that cannot be read');
  if (code === 0 || code >= FIRST_SHARED_CODE) throw codeError(code);
  return { body, code, time };
}

/** The object under `name` in a successful answer. */
export function payload({ body, code }: Answer, name: string): JsonObject {
  if (code !== undefined) throw codeError(code);
  const value = body[name];
  if (!isObject(value)) throw transientFailure('a reply that cannot be read');
  return value;
}

/** Flickr sends some numbers as strings. */
export function numberOf(value: unknown): number | undefined {
  const number =
    typeof value === 'number' || (typeof value === 'string' && value) ? Number(value) : Number.NaN;
  return Number.isFinite(number) ? number : undefined;
}

export function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

export function restParameters(method: string, parameters: Record<string, string>): Record<string, string> {
  return { method: `flickr.${method}`, ...parameters, format: 'json', nojsoncallback: '1' };
}

/** Calls as a visitor who is signed out. They are simple requests, which need no preflight. */
export function visitorApi(get: Get, restUrl: string, apiKey: string): Api {
  return async (method, parameters, signal) => {
    const query = new URLSearchParams({ ...restParameters(method, parameters), api_key: apiKey });
    return readAnswer(await get(`${restUrl}?${query}`, { signal }));
  };
}
