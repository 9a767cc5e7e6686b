import { FfsError } from '@ffs/core';
import type { StoreAddress } from '../address/parse.ts';
import type { HostStore, PublicSource } from '../contract/host-store.ts';
import { tellingOfIndex } from '../contract/index-access.ts';
import { agentsFor, type Connection } from '../network/connection.ts';
import { retrier, withRetries } from '../timing/retry.ts';
import { openAsOutsider } from './public.ts';
import type { Setup } from './setup.ts';

/** Opens a store over connections of its own, which end when it is closed. */
async function connected(
  setup: Setup,
  open: (connection: Connection) => Promise<HostStore>,
): Promise<HostStore> {
  const agents = await agentsFor(setup.proxy);
  const disconnect = () => {
    agents.httpAgent.destroy();
    agents.httpsAgent.destroy();
  };
  try {
    const store = await open({ ...setup, agents });
    const close = store.close?.bind(store);
    return Object.assign(store, { close: () => (close?.() ?? Promise.resolve()).finally(disconnect) });
  } catch (error) {
    disconnect();
    throw error;
  }
}

async function openFlickr(address: string, connection: Connection, { flickr }: Setup): Promise<HostStore> {
  return (await import('../flickr/node.ts')).openFlickrStore(address, connection, flickr);
}

export function openPublicSource(source: PublicSource, setup: Setup): Promise<HostStore> {
  return connected(setup, async (connection) => {
    const { nodeTransport } = await import('../http/node-transport.ts');
    const asVisitor = async ({ address, apiKey, flickrUrl }: PublicSource) => {
      const { parseFlickrAddress } = await import('../flickr/address.ts');
      const { user } = parseFlickrAddress(address);
      if (!user) throw new FfsError('usage', 'The link names no Flickr account. Ask for a new one.');
      const visitor = `flickr:${user.replace(/^(as:)+/, '')}`;
      return openFlickr(visitor, connection, { ...setup, flickr: { apiKey, flickrUrl } });
    };
    return openAsOutsider(
      source,
      { transport: nodeTransport(connection.agents), openFlickr: asVisitor },
      setup.retries,
    );
  });
}

export function openRemote(address: string, where: StoreAddress, setup: Setup): Promise<HostStore> {
  const retried = (open: (connection: Connection) => Promise<HostStore>) =>
    connected(setup, async (connection) =>
      withRetries(await retrier(setup.retries)(() => open(connection)), setup.retries),
    );
  switch (where.kind) {
    case 'flickr':
      return retried((connection) => openFlickr(address, connection, setup));
    case 's3':
      return retried(async (connection) =>
        (await import('../s3/node.ts')).openS3Store(where, connection, setup.create),
      ).then(tellingOfIndex);
    case 'rclone':
      return retried(async (connection) =>
        (await import('../rclone/store.ts')).openRcloneStore(where.remote, connection, setup.create),
      ).then(tellingOfIndex);
    default:
      return openPublicSource({ address }, setup);
  }
}
