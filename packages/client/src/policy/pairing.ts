import { FfsError, openPairing, type Platform, sealPairing, type Volume } from '@ffs/core';
import {
  type Credentials,
  formatPool,
  type HostStore,
  isPool,
  requireOpenToBrowsers,
  type StoreAccess,
} from '@ffs/stores/portable';

/** What an owner must know before a browser is given a store's keys. */
export const ABOUT_PAIRING = [
  'A paired device can read, change and delete every file, and do all else that the keys allow at the host.',
  'Whoever serves the app could take the password and the keys as you unlock, and do the same.',
  'The keys are encrypted, and useless without the password. To shut a device out, revoke them at the host: a new password is not enough.',
];

/** A pairing has values in this order and no names, since a QR code holds little. */
function variablesOf(address: string): string[] {
  return address.startsWith('s3:')
    ? ['ACCESS_KEY_ID', 'SECRET_ACCESS_KEY', 'SESSION_TOKEN', 'REGION'].map((name) => `AWS_${name}`)
    : ['API_KEY', 'API_SECRET', 'TOKEN', 'TOKEN_SECRET', 'USER', 'URL', 'PRIVATE'].map(
        (name) => `FFS_FLICKR_${name}`,
      );
}

/** This machine's way into a store, for a browser. Throws if no browser could take it. */
export async function accessTo(store: HostStore): Promise<StoreAccess> {
  const members = store.traits.members ?? [store.address];
  members.forEach(requireOpenToBrowsers);
  const found = isPool(store)
    ? await store.memberCredentials()
    : new Map([[store.address, await store.credentials?.()]]);
  const credentials: StoreAccess['credentials'] = {};
  for (const member of members) {
    const own = found.get(member);
    if (!own)
      throw new FfsError('unreachable', `${member} does not answer, or this machine is not signed in to it.`);
    credentials[member] = own;
  }
  return { address: isPool(store) ? formatPool(store.definition) : store.address, credentials };
}

/** The addresses are sealed too, so that no altered link can send the keys elsewhere. */
export function sealAccess(
  platform: Platform,
  volume: Volume,
  password: string,
  { address, credentials }: StoreAccess,
): Promise<string> {
  const stores = Object.entries(credentials).map(([store, values]) => [
    store,
    ...variablesOf(store).map((name) => values[name] ?? ''),
  ]);
  const json = JSON.stringify([address in credentials ? '' : address, ...stores]);
  return sealPairing(platform, volume, password, new TextEncoder().encode(json));
}

/** `opener` is a password, the recovery key or the open volume. Undefined if it is not the right one. */
export async function unsealAccess(
  platform: Platform,
  opener: string | Volume,
  pairing: string,
): Promise<StoreAccess | undefined> {
  const plain = await openPairing(platform, opener, pairing);
  if (!plain) return undefined;
  const [pool, ...stores]: [string, ...string[][]] = JSON.parse(new TextDecoder().decode(plain));
  const named = ([store, ...values]: string[]): [string, Credentials] => [
    store,
    Object.fromEntries(variablesOf(store).map((name, index) => [name, values[index]])),
  ];
  return { address: pool || stores[0][0], credentials: Object.fromEntries(stores.map(named)) };
}
