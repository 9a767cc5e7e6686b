import { createHash, randomBytes } from 'node:crypto';
import type { Request, RequestHandler } from 'express';
import { isSameSecret } from '../http/loopback.ts';
import { UnauthorizedError } from './library.ts';

export const USER = 'ffs';
const REALM = 'FFS';
const FIELD = /(\w+)=(?:"([^"]*)"|([^\s,]*))/g;

const md5 = (...parts: string[]) => createHash('md5').update(parts.join(':')).digest('hex');

/** Windows may put its domain before the name. */
const isUser = (name: string) => name.split('\\').at(-1) === USER;

/** Takes Digest, since Windows sends Basic only over TLS, and Basic, which is all that rclone has. */
export function requirePassword(password: string): RequestHandler {
  // It lasts for the run: clients cannot send an upload again, and no network carries it.
  const nonce = randomBytes(16).toString('hex');

  function isBasic(credentials: string): boolean {
    const [name, ...rest] = Buffer.from(credentials, 'base64').toString().split(':');
    return isUser(name) && isSameSecret(rest.join(':'), password);
  }

  function isDigest(credentials: string, { method, url }: Request): boolean {
    const fields = [...credentials.matchAll(FIELD)].map(([, name, quoted, bare]) => [name, quoted ?? bare]);
    const { username = '', uri, nc, cnonce, response = '' } = Object.fromEntries(fields);
    const name = username.replaceAll('\\\\', '\\');
    const expected = md5(md5(name, REALM, password), nonce, nc, cnonce, 'auth', md5(method, uri));
    return isUser(name) && uri === url && isSameSecret(response, expected);
  }

  return (request, response, next) => {
    const [, scheme = '', credentials] = /^(\w+) +(.*)$/.exec(request.headers.authorization ?? '') ?? [];
    const isKnown =
      (/^basic$/i.test(scheme) && isBasic(credentials)) ||
      (/^digest$/i.test(scheme) && isDigest(credentials, request));
    // Windows and Office ask for the options before they will give a password. The answer is the same for all paths.
    if (isKnown || request.method === 'OPTIONS') return next();
    // Windows reads only one challenge from a header.
    response.set('WWW-Authenticate', [
      `Digest realm="${REALM}", nonce="${nonce}", qop="auth", algorithm=MD5`,
      `Basic realm="${REALM}"`,
    ]);
    throw new UnauthorizedError('Give the user and password that this run of "ffs webdav" printed.');
  };
}
