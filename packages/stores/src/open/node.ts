import { realpath } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { FfsError } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import type { Link } from '../address/links.ts';
import { parseAddress, parseWebAddress } from '../address/parse.ts';
import { type HostStore, overriding } from '../contract/host-store.ts';
import { readOnlyMethods } from '../contract/traits.ts';
import { refusingIndexFolder } from '../contract/whole-store.ts';
import { absoluteFolder, openFolderStore } from '../folder/store.ts';
import { parsePool } from '../pool/definition.ts';
import { samePlace } from '../pool/duplicates.ts';
import { poolOf } from '../pool/store.ts';
import { memberRetryOptions, retrier, withRetries } from '../timing/retry.ts';
import { type Setup, type StoreOptions, setUp } from './setup.ts';

/** The same address in a form that works from any directory. */
export function absoluteAddress(address: string): string {
  return parseAddress(address).kind === 'folder' ? absoluteFolder(address) : address;
}

async function openSingle(address: string, setup: Setup): Promise<HostStore> {
  const where = parseAddress(address);
  return refusingIndexFolder(
    where.kind === 'folder'
      ? withRetries(await retrier(setup.retries)(() => openFolderStore(where.path, setup)), setup.retries)
      : await (await import('./remote.ts')).openRemote(address, where, setup),
  );
}

/** Throws if another member resolves to the same folder. Checked at each opening, since symlinks can change. */
async function requireOwnFolder(address: string, holders: Map<string, string>): Promise<void> {
  if (parseAddress(address).kind !== 'folder') return;
  const place = await realpath(address).catch(() => address);
  const holder = holders.get(place) ?? address;
  if (holder !== address) throw new FfsError('unreachable', samePlace(address, holder));
  holders.set(place, address);
}

/** Opens a store of any kind, with retries. Clients for the network are loaded only when one is needed. */
export async function openStore(address: string, options: StoreOptions = {}): Promise<HostStore> {
  const setup = setUp(options);
  if (parseAddress(address).kind !== 'pool') return openSingle(address, setup);
  const { name, members } = parsePool(address);
  const retries = memberRetryOptions(setup.retries);
  // If two members lead to one folder, the one that names it directly is kept, not the symbolic link.
  const holders = new Map(members.map(({ address }) => [address, address]));
  const sources = members.map((member) => {
    const env = { ...setup.env, ...options.memberCredentials?.[member.address] };
    const open = async () => {
      // Never create a member's folder: on an unmounted disk it would look like a member that lost everything.
      const store = await openSingle(member.address, { ...setup, create: false, env, retries });
      await requireOwnFolder(member.address, holders);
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
    // Windows would sign in there as this user.
    if (onWindows && /^[\\/][\\/?]/.test(store))
      throw new FfsError('usage', 'A link cannot name a folder on another computer. Map it to a drive.');
    const folder = await openSingle(store, setup);
    const traits = { ...folder.traits, writable: false };
    return overriding(folder, { traits, ...readOnlyMethods(folder.address) });
  }
  const isRelative = !/^[a-z][a-z0-9]*:/i.test(store);
  const address = isRelative ? new URL(store, parseWebAddress(appUrl)).href : store;
  return (await import('./remote.ts')).openPublicSource({ address, apiKey, flickrUrl }, setup);
}
