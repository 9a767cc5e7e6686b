import { isAbsolute, resolve } from 'node:path';
import { FfsError } from '@ffs/core';
import { parseAddress, parseWebAddress } from './address.ts';
import type { Connection, Environment } from './connection.ts';
import type { FlickrOptions } from './flickr/node.ts';
import { openFolderStore } from './folder/store.ts';
import { type Credentials, type HostStore, overriding } from './host.ts';
import type { Link } from './links.ts';
import { parsePool } from './pool/definition.ts';
import { poolOf } from './pool/store.ts';
import { claimPlace } from './pool/twins.ts';
import { parseProxy } from './proxy.ts';
import { memberRetryOptions, type RetryOptions, retrier, withRetries } from './retry.ts';
import { uploadPace } from './throttle.ts';
import { readOnlyMethods } from './traits.ts';

export interface StoreOptions {
  /** Make the folder or bucket if there is none. */
  create?: boolean;
  /** `process.env` by default. */
  env?: Environment;
  /** `FFS_PROXY` by default. */
  proxy?: string;
  uploadBytesPerSecond?: number;
  /** Told why nothing is happening, and of pool members that are away. */
  onWait?: (message: string) => void;
  flickr?: FlickrOptions;
  /** Variables for single members of a pool, by address. They come before `env`. */
  memberCredentials?: Record<string, Credentials>;
}

/** The options, checked, as every store of one pool shares them. */
export interface Setup extends Omit<Connection, 'agents'> {
  create?: boolean;
  flickr?: FlickrOptions;
  retries: RetryOptions;
}

function setUp(options: StoreOptions): Setup {
  const { create, flickr, onWait, uploadBytesPerSecond, env = process.env } = options;
  const patienceMs = env.FFS_RETRY_SECONDS ? Number(env.FFS_RETRY_SECONDS) * 1000 : undefined;
  if (patienceMs !== undefined && !(patienceMs >= 0 && patienceMs <= 86_400_000)) {
    throw new FfsError('usage', 'FFS_RETRY_SECONDS must be a number of seconds from 0 to 86400.');
  }
  return {
    create,
    env,
    flickr,
    onWait,
    proxy: parseProxy(options.proxy ?? env.FFS_PROXY),
    pace: uploadBytesPerSecond ? uploadPace(uploadBytesPerSecond) : undefined,
    retries: { onWait, patienceMs },
  };
}

/** The same address in a form that works from any directory. */
export function absoluteAddress(address: string): string {
  return parseAddress(address).kind === 'folder' ? resolve(address) : address;
}

async function openSingle(address: string, setup: Setup): Promise<HostStore> {
  const where = parseAddress(address);
  if (where.kind !== 'folder') return (await import('./open-remote.ts')).openRemote(address, where, setup);
  return withRetries(await retrier(setup.retries)(() => openFolderStore(where.path, setup)), setup.retries);
}

/** Opens a store of any kind, with retries. Clients for the network are loaded only when one is needed. */
export async function openStore(address: string, options: StoreOptions = {}): Promise<HostStore> {
  const setup = setUp(options);
  if (parseAddress(address).kind !== 'pool') return openSingle(address, setup);
  const { name, members } = parsePool(address);
  const retries = memberRetryOptions(setup.retries);
  // A member that names a folder directly comes before one that links to it.
  const holders = new Map(members.map(({ address }) => [address, address]));
  const sources = members.map((member) => {
    const env = { ...setup.env, ...options.memberCredentials?.[member.address] };
    const open = async () => {
      // An empty folder in place of a disk that is away would pass for a member that lost everything.
      const store = await openSingle(member.address, { ...setup, create: false, env, retries });
      await claimPlace(member.address, holders);
      return store;
    };
    return { ...member, open };
  });
  return poolOf(name, sources, options);
}

/** Opens the store of a link. Anyone may have written that, so it is only ever read, and as an outsider. */
export async function openLinkedStore(link: Link, options: StoreOptions = {}): Promise<HostStore> {
  const setup = setUp({ ...options, create: false });
  const { appUrl, store = '', apiKey, flickrUrl } = link;
  if (isAbsolute(store)) {
    const folder = await openSingle(store, setup);
    const traits = { ...folder.traits, writable: false };
    return overriding(folder, { traits, ...readOnlyMethods(folder.address) });
  }
  const isRelative = !/^[a-z][a-z0-9]*:/i.test(store);
  const address = isRelative ? new URL(store, parseWebAddress(appUrl)).href : store;
  return (await import('./open-remote.ts')).openPublicSource({ address, apiKey, flickrUrl }, setup);
}
