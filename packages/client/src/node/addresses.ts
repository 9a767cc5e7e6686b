import { FfsError } from '@ffs/core';
import { readSettings, savedNames } from '@ffs/machine';
import {
  absoluteAddress,
  type HostStore,
  openLinkedStore,
  openStore,
  parseLink,
  type StoreOptions,
} from '@ffs/stores';
import { expandPool, knownPools } from './known-pools.ts';

/** Whether an address is a link into the web app, whose fragment may hold a key. */
export function isLink(address: string): boolean {
  return /^https?:\/\/.*#/i.test(address);
}

/** Adds this machine's proxy and the credentials that it keeps for members of pools. */
export async function withMachineSettings(options: StoreOptions = {}): Promise<StoreOptions> {
  return {
    ...options,
    proxy: options.proxy ?? ((options.env ?? process.env).FFS_PROXY || (await readSettings()).proxy),
    memberCredentials: { ...(await knownPools()).credentials, ...options.memberCredentials },
  };
}

/** What a store is called on this machine, as far as that can be told without asking the store. */
export async function localNameOf(given: string): Promise<string> {
  const address = (await savedNames()).get(given) ?? given;
  return address === '' || isLink(address) || /^pool:[^?]*$/.test(address)
    ? address
    : absoluteAddress(address);
}

/** Opens a store by an address, a saved name or a link. A share link also gives its token. */
export async function resolveStore(
  given: string,
  options: StoreOptions = {},
): Promise<{ store: HostStore; shareToken?: string }> {
  if (given === '')
    throw new FfsError('usage', 'The store is empty. Give a folder, an address or a saved name.');
  const address = await expandPool((await savedNames()).get(given) ?? given);
  const storeOptions = await withMachineSettings(options);
  if (!isLink(address)) return { store: await openStore(address, storeOptions) };
  const link = parseLink(address);
  return { store: await openLinkedStore(link, storeOptions), shareToken: link.share };
}
