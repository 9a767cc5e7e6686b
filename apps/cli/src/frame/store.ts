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

/** A link as it may be shown: its fragment holds a key. */
export function withoutKey(address: string): string {
  return isLink(address) ? address.replace(/#.*/s, '#…') : address;
}

/** The address that STORE has from any folder. A share link gives that of the store behind it. */
export async function addressOf(argument: string, options: CommonOptions): Promise<string> {
  const { store } = await resolveStore(argument, options);
  await store.close?.();
  return store.address;
}

/** For commands that work on a whole store without opening a volume, which a share link does not stand for. */
export async function withStore<T>(
  argument: string,
  options: CommonOptions,
  extra: StoreOptions,
  work: (store: HostStore) => Promise<T>,
): Promise<T> {
  const { store, shareToken } = await resolveStore(argument, options, extra);
  try {
    if (shareToken !== undefined) {
      throw new FfsError(
        'usage',
        'This needs a whole store, not a share link. Open the link in a browser, or with "ffs get".',
      );
    }
    return await work(store);
  } finally {
    await store.close?.();
  }
}
