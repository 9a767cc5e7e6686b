import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { NextStep } from '@ffs/core';
import type { Pace } from '../timing/throttle.ts';

export type Environment = Record<string, string | undefined>;

export interface NetworkOptions {
  /** `process.env` by default. */
  env?: Environment;
  /** `FFS_PROXY` by default. */
  proxy?: string;
  /** Called when a call has to wait for the host, or a member of a pool fails. */
  onWait?: (message: string, next?: NextStep) => void;
  /** Called when the host will delete images by itself. `onWait` by default. */
  onWarning?: (message: string) => void;
}

export interface Agents {
  httpAgent: HttpAgent;
  httpsAgent: HttpAgent;
}

/** How a store on this machine reaches its host. */
export interface Connection {
  env: Environment;
  /** Every request goes through these, so that none bypasses the proxy. */
  agents: Agents;
  /** For programs that make their own requests. */
  proxy?: URL;
  pace?: Pace;
  onWait?: (message: string, next?: NextStep) => void;
  onWarning?: (message: string) => void;
}

export async function agentsFor(proxy: URL | undefined): Promise<Agents> {
  const options = { keepAlive: true };
  if (!proxy) return { httpAgent: new HttpAgent(options), httpsAgent: new HttpsAgent(options) };
  if (proxy.protocol === 'socks5h:') {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    return {
      httpAgent: new SocksProxyAgent(proxy, options),
      httpsAgent: new SocksProxyAgent(proxy, options),
    };
  }
  const { HttpProxyAgent } = await import('http-proxy-agent');
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  return { httpAgent: new HttpProxyAgent(proxy, options), httpsAgent: new HttpsProxyAgent(proxy, options) };
}
