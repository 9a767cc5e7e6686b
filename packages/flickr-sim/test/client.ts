import { createHmac } from 'node:crypto';
import OAuth from 'oauth-1.0a';
import { onTestFinished } from 'vitest';
import { plainPng, type Simulator, type SimulatorOptions, startSimulator } from '../src/index.ts';

type Fields = Record<string, string>;
export type Token = { key: string; secret: string };

export const PNG = plainPng(30, 20);

/** The parts of Flickr's JSON that tests index into. The rest is compared with matchers. */
export interface Body {
  stat: string;
  code?: number;
  photos: { total: unknown; perpage: unknown; photo: Fields[] };
  photo: Record<string, unknown>;
  sizes: { size: Fields[] };
}

/** Talks to the simulator through a third party's OAuth library, which thereby judges its signature check. */
export class Client {
  readonly oauth: OAuth;
  token: Token;

  constructor(readonly sim: Simulator) {
    this.token = { key: sim.env.FFS_FLICKR_TOKEN, secret: sim.env.FFS_FLICKR_TOKEN_SECRET };
    this.oauth = new OAuth({
      consumer: { key: sim.apiKey, secret: sim.env.FFS_FLICKR_API_SECRET },
      signature_method: 'HMAC-SHA1',
      hash_function: (text, key) => createHmac('sha1', key).update(text).digest('base64'),
    });
  }

  url(service: string, query?: Fields): string {
    return `${this.sim.url}/services/${service}${query ? `?${new URLSearchParams(query)}` : ''}`;
  }

  /** The fields, with OAuth's added. */
  sign(method: string, service: string, data: Fields, token?: Token): Fields {
    const signed = this.oauth.authorize({ url: this.url(service), method, data: { ...data } }, token);
    return Object.fromEntries(Object.entries(signed).map(([name, value]) => [name, String(value)]));
  }

  async asOwner(method: string, fields: Fields = {}): Promise<Body> {
    const body = new URLSearchParams(this.sign('POST', 'rest/', jsonCall(method, fields), this.token));
    return (await fetch(this.url('rest/'), { method: 'POST', body })).json();
  }

  visit(method: string, fields: Fields = {}, init?: RequestInit): Promise<Response> {
    return fetch(this.url('rest/', { ...jsonCall(method, fields), api_key: this.sim.apiKey }), init);
  }

  async asVisitor(method: string, fields: Fields = {}): Promise<Body> {
    return (await this.visit(method, fields)).json();
  }

  post(service: string, fields: Fields, photo?: Uint8Array, init?: RequestInit): Promise<Response> {
    const body = new FormData();
    for (const [name, value] of Object.entries(fields)) body.append(name, value);
    if (photo) body.append('photo', new Blob([new Uint8Array(photo)]), 'picture.png');
    return fetch(this.url(service), { method: 'POST', body, ...init });
  }

  send(service: string, fields: Fields, photo?: Uint8Array, init?: RequestInit): Promise<Response> {
    return this.post(service, this.sign('POST', service, fields, this.token), photo, init);
  }

  /** Resolves with the XML reply. */
  async upload(fields: Fields = {}, photo: Uint8Array = PNG, service = 'upload/'): Promise<string> {
    return (await this.send(service, fields, photo)).text();
  }
}

export function jsonCall(method: string, fields: Fields = {}): Fields {
  return { method: `flickr.${method}`, format: 'json', nojsoncallback: '1', ...fields };
}

export const idIn = (xml: string) => /<(?:photoid|ticketid)[^>]*>([^<]+)/.exec(xml)?.[1] ?? '';
export const codeIn = (xml: string) => Number(/<err code="(\d+)"/.exec(xml)?.[1]);
export const idsIn = ({ photos }: Body) => photos.photo.map(({ id }) => id);
export const bytesOf = async (response: Response) => Buffer.from(await response.arrayBuffer());
export const corsOf = ({ headers }: Response) => headers.get('access-control-allow-origin');

/** A simulator that ends with the test. */
export async function simulate(options?: SimulatorOptions): Promise<{ sim: Simulator; client: Client }> {
  const sim = await startSimulator(options);
  onTestFinished(() => sim.close());
  return { sim, client: new Client(sim) };
}

export async function seedMany(sim: Simulator, count: number, time?: number): Promise<void> {
  for (let left = count; left > 0; left -= 100) {
    await Promise.all(Array.from({ length: Math.min(left, 100) }, () => sim.seed({ time })));
  }
}
