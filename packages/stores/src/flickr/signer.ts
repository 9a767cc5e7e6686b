import { createHmac, randomBytes } from 'node:crypto';
import { FfsError } from '@ffs/core';
import OAuth from 'oauth-1.0a';
import { keyRefused, type Reply, signInRefused } from './api.ts';
import type { Request, Send } from './node-http.ts';

export interface ApiKey {
  apiKey: string;
  apiSecret: string;
}

export interface Token {
  token: string;
  tokenSecret: string;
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
  readonly #send: Send;
  /** Learnt from a refusal, so that a wrong clock here or a very slow upload costs one try. */
  #clockLeadMs = 0;

  constructor({ apiKey, apiSecret }: ApiKey, send: Send) {
    this.#send = send;
    this.#oauth = new OAuth({
      consumer: { key: apiKey, secret: apiSecret },
      signature_method: 'HMAC-SHA1',
      hash_function: (text, key) => createHmac('sha1', key).update(text).digest('base64'),
    });
    this.#oauth.getNonce = () => randomBytes(16).toString('hex');
    this.#oauth.getTimeStamp = () => Math.floor((Date.now() + this.#clockLeadMs) / 1000);
  }

  /** `fields` are signed. They travel in the query, unless the request's own body holds them. */
  async send(request: Request, fields: Record<string, string>, token?: Token): Promise<Reply> {
    const signed = this.#oauth.authorize(
      { url: request.url, method: request.body ? 'POST' : 'GET', data: { ...fields } },
      token && { key: token.token, secret: token.tokenSecret },
    );
    // The library moves fields named `oauth_…` into the header.
    const query = new URLSearchParams(Object.entries(fields).filter(([name]) => !name.startsWith('oauth_')));
    const url = request.body || query.size === 0 ? request.url : `${request.url}?${query}`;
    const sentAt = Date.now();
    const reply = await this.#send({ ...request, url, headers: { ...this.#oauth.toHeader(signed) } });
    if (reply.status !== 400 && reply.status !== 401) return reply;
    const problem = new URLSearchParams(new TextDecoder().decode(reply.bytes)).get('oauth_problem');
    if (!problem) return reply;
    if (problem === 'timestamp_refused' && reply.time) this.#clockLeadMs = reply.time - sentAt;
    throw problemError(problem);
  }
}
