import type { Credentials } from '../contract/host-store.ts';
import type { Environment } from '../network/connection.ts';
import type { RcloneClient } from './client.ts';
import type { Backend } from './trash.ts';

const LONGEST_REMOTE_CHAIN = 8;

/** An option that is written out in a remote's own text. */
export const optionIn = (remote: string, name: string): string | undefined =>
  new RegExp(`,${name}=(?:'([^']*)'|"([^"]*)"|([^,:]*))`).exec(remote)?.slice(1).join('');

/** The settings of a remote, and of those that it wraps, as the variables that rclone reads. */
export async function remoteSettings(
  rclone: RcloneClient,
  remote: string,
  env: Environment,
): Promise<{ variables: Credentials; backend: Backend; chain: string[] }> {
  const variables: Credentials = {};
  const chain: string[] = [];
  let backend: Backend = { type: '', prefix: '', remote };
  let next: string | undefined = remote;
  for (let depth = 0; next !== undefined && depth < LONGEST_REMOTE_CHAIN; depth++) {
    chain.push(next);
    const name: string | undefined = /^([^:,/]+)[:,]/.exec(next)?.[1];
    if (!name) {
      backend = { type: /^:(\w+)/.exec(next)?.[1] ?? 'local', prefix: '', remote: next };
      next = optionIn(next, 'remote');
      continue;
    }
    const prefix: string = `RCLONE_CONFIG_${name.toUpperCase()}_`;
    for (const [key, value] of Object.entries((await rclone.call('config/get', { name })) ?? {})) {
      variables[prefix + key.toUpperCase()] = String(value);
    }
    for (const [key, value] of Object.entries(env))
      if (value && key.startsWith(prefix)) variables[key] = value;
    backend = { type: variables[`${prefix}TYPE`] ?? '', prefix, remote: next };
    next = variables[`${prefix}REMOTE`];
  }
  return { variables, backend, chain };
}
