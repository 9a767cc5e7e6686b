import { FfsError } from '@ffs/core';
import { readSettings, savedNames } from '@ffs/machine';
import { type HostStore, openLinkedStore, openStore, parseLink, type StoreOptions } from '@ffs/stores';
import { expandPool, knownPools } from '../pool/known.ts';
import type { CommonOptions } from './command.ts';
import { Output } from './output.ts';

/** What `openStore` needs to follow the command line and this machine's settings. */
export async function storeOptionsOf(options: CommonOptions): Promise<StoreOptions> {
  const out = new Output(options);
  return {
    proxy: options.proxy ?? (process.env.FFS_PROXY || (await readSettings()).proxy),
    memberCredentials: (await knownPools()).credentials,
    uploadBytesPerSecond: options.limitUpload,
    onWait: (message) => out.note(message),
  };
}

/** Whether an address is a link into the web app, whose fragment may hold a key. */
export function isLink(address: string): boolean {
  return /^https?:\/\/.*#/i.test(address);
}

/** Opens any form of STORE. A share link also gives its token. Close the store when done. */
export async function resolveStore(
  argument: string,
  options: CommonOptions,
  extra: StoreOptions = {},
): Promise<{ store: HostStore; shareToken?: string }> {
  if (argument === '')
    throw new FfsError('usage', 'The store is empty. Give a folder, an address or a saved name.');
  const address = await expandPool((await savedNames()).get(argument) ?? argument);
  const storeOptions = { ...(await storeOptionsOf(options)), ...extra };
  if (!isLink(address)) return { store: await openStore(address, storeOptions) };
  const link = parseLink(address);
  return { store: await openLinkedStore(link, storeOptions), shareToken: link.share };
}

/** For commands that work on a store without opening a volume. */
export async function withStore<T>(
  argument: string,
  options: CommonOptions,
  extra: StoreOptions,
  work: (store: HostStore) => Promise<T>,
): Promise<T> {
  const { store } = await resolveStore(argument, options, extra);
  try {
    return await work(store);
  } finally {
    await store.close?.();
  }
}
