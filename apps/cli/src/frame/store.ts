import { isLink, resolveStore as resolveOnMachine, withMachineSettings } from '@ffs/client/node';
import { FfsError } from '@ffs/core';
import { type HostStore, openStore, type StoreOptions } from '@ffs/stores';
import { withAdvice } from './advice.ts';
import type { CommonOptions } from './command.ts';
import { Output } from './output.ts';

export { isLink };

/** A command may open one store several times. */
const warned = new Set<string>();

/** What the command line says about reaching stores. */
export function storeFlagsOf(options: CommonOptions): StoreOptions {
  const out = new Output(options);
  return {
    proxy: options.proxy,
    uploadBytesPerSecond: options.limitUpload,
    onWait: (message, next) => out.note(withAdvice(message, next)),
    onWarning(message) {
      if (!warned.has(message)) out.warn(message);
      warned.add(message);
    },
  };
}

/** What `openStore` needs to follow the command line and this machine's settings. */
export function storeOptionsOf(options: CommonOptions): Promise<StoreOptions> {
  return withMachineSettings(storeFlagsOf(options));
}

/** Opens whole addresses, such as those of a pool's members. A saved name does not count. */
export function storeOpener(options: CommonOptions): (address: string) => Promise<HostStore> {
  return async (address) => openStore(address, await storeOptionsOf(options));
}

/** Opens any form of STORE. A share link also gives its token. Close the store when done. */
export function resolveStore(argument: string, options: CommonOptions, extra: StoreOptions = {}) {
  return resolveOnMachine(argument, { ...storeFlagsOf(options), ...extra });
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
