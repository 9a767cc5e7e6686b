import { FfsError } from '@ffs/core';
import { hmac } from '@noble/hashes/hmac.js';
import { sha1 } from '@noble/hashes/legacy.js';
import { bytesToHex, randomBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import OAuth from 'oauth-1.0a';
import { keyRefused, type Reply, signInRefused } from './api.ts';
import type { Line, Request } from './line.ts';

export interface ApiKey {
  apiKey: string;
  apiSecret: string;
}

export interface Token {
  token: string;
  tokenSecret: string;
}

/** All that it takes to act as an account's owner. */
export interface FlickrSignIn extends ApiKey, Token {
  userId?: string;
  username?: string;
  /** The simulator that issued it, so that its tokens go nowhere else. */
  flickrUrl?: string;
}

/** The reply may also hold the signed text, and with it the token, so only the problem's name is used. */
function problemError(problem: string): FfsError {
  switch (problem) {
    case 'timestamp_refused':
      return new FfsError('unreachable', "Flickr refuses the request's time. Check this machine's clock.", {
        retryable: true,
      });
    case 'consumer_key_unknown':
    case 'consumer_key_rejected':
      return keyRefused();
    case 'signature_invalid':
      return new FfsError(
        'restricted',
        'Flickr refuses the signature: the API secret or the token secret is wrong.',
        { next: 'sign-in' },
      );
    case 'verifier_invalid':
      return new FfsError('usage', 'Flickr does not accept that code.', { next: 'sign-in' });
    default:
      return signInRefused();
  }
}

/** Sends requests with an OAuth 1.0a signature. */
export class Signer {
  readonly #oauth: OAuth;
  readonly #line: Line;
  /** Learnt from a refusal, so that a wrong clock here or a very slow upload costs one try. */
  #clockLeadMs = 0;

  constructor({ apiKey, apiSecret }: ApiKey, line: Line) {
    this.#line = line;
    this.#oauth = new OAuth({
      consumer: { key: apiKey, secret: apiSecret },
      signature_method: 'HMAC-SHA1',
      hash_function: (text, key) =>
        btoa(String.fromCharCode(...hmac(sha1, utf8ToBytes(key), utf8ToBytes(text)))),
    });
    this.#oauth.getNonce = () => bytesToHex(randomBytes(16));
    this.#oauth.getTimeStamp = () => Math.floor((Date.now() + this.#clockLeadMs) / 1000);
  }

  async send(request: Request, token?: Token): Promise<Reply> {
    const { url, method } = request;
    const signed = this.#oauth.authorize(
      { url, method, data: { ...request.fields } },
      token && { key: token.token, secret: token.tokenSecret },
    );
    const isOAuth = ([name]: [string, unknown]) => name.startsWith('oauth_');
    const fields = Object.fromEntries(Object.entries(request.fields).filter((field) => !isOAuth(field)));
    const signature = {
      header: this.#oauth.toHeader(signed).Authorization,
      fields: Object.fromEntries(Object.entries(signed).filter(isOAuth)),
    };
    const sentAt = Date.now();
    const reply = await this.#line.send({ ...request, fields }, signature);
    if (reply.status !== 400 && reply.status !== 401) return reply;
    const problem = new URLSearchParams(new TextDecoder().decode(reply.bytes)).get('oauth_problem');
    if (!problem) return reply;
    if (problem === 'timestamp_refused' && reply.time) this.#clockLeadMs = reply.time - sentAt;
    throw problemError(problem);
  }
}
