import { type Device, openSession, type Session, sealAccess, unsealAccess } from '@ffs/client';
import { FfsError, hasCode, type Platform, type Secret } from '@ffs/core';
import { checkBuckets, openDirectStore, pickedFolderStore } from '@ffs/stores/direct';
import { formatPool, type PublicSource, type StoreAccess } from '@ffs/stores/portable';
import { type Connection, connect, isAt, type Visitor } from './connect.ts';
import type { StoreWatch } from './store-watch.ts';
import type { DirectSource, Pairing } from './types.ts';

type Paired = DirectSource & { kind: 'paired' };

const OTHER_PASSWORD =
  'This is not the password with which the device was paired. If the password has been changed since, ' +
  'type the earlier one first, use the recovery key, or pair the device again.';
const OLD_PASSWORD =
  'This password has opened the keys to the store, but no longer opens the volume. Now type the present one.';
const ONLY_READING =
  'This device was paired before a rekey, or with another volume, so it can only read. Pair it again; ' +
  'changes that wait in this browser are then stored.';

/** The pairings that some password has opened, until the worker ends. It may not be the volume's any more. */
const opened = new Map<string, StoreAccess>();

/** Any password of a public volume leads to its master key, and so to the pairing. */
async function throughVolume(reader: Connection, secret: Secret, pairing: string) {
  const session = await openSession(reader.device, reader.store, secret, { readOnly: true, salvage: true });
  return unsealAccess(reader.device.platform, session.volume, pairing).finally(() => session.close());
}

/** Seals the keys that `ffs serve` has lent, for another device. The page never sees them. */
export async function pairThrough(
  { volume, store, found }: Session,
  password: string,
  access: StoreAccess,
): Promise<Pairing> {
  if (store.traits.partOfPool !== undefined) {
    const message = `${store.address} is only a part of the pool ${store.traits.partOfPool}.`;
    throw new FfsError('usage', message, { next: 'open-pool' });
  }
  return {
    pairing: await sealAccess(found.device.platform, volume, password, access),
    address: access.address,
  };
}

/** Connects to a store that the tab writes to by itself. */
export async function connectDirectly(
  source: DirectSource,
  secret: Secret,
  platform: Platform,
  visitor: Visitor,
  watch: StoreWatch,
): Promise<Connection> {
  if (source.kind === 'writable-folder')
    return { store: pickedFolderStore(source.handle), device: { platform, openPool: async () => undefined } };

  const { password = '' } = secret;
  const options = { onWait: watch.onWait };
  const asReader = (where: PublicSource) => connect({ kind: 'public', ...where }, platform, visitor, watch);

  /** `current` is the pairing, if this password has opened it. */
  async function asWriter(access: StoreAccess, current?: Paired): Promise<Connection> {
    const store = await openDirectStore(access, options);
    const device: Device = {
      platform,
      wrapStore: (store) => watch.watch(store),
      trustedMembers: async () => Object.keys(access.credentials),
      openPool: async (pool, { current }) =>
        isAt(current, formatPool(pool))
          ? undefined
          : openDirectStore({ ...access, address: formatPool(pool) }, options),
    };
    if (source.kind === 'paired' && source.isNew) await checkBuckets(access);
    return {
      store,
      device,
      explain: (error) =>
        current && hasCode(error, 'no-volume') && error.reason === 'wrong-password'
          ? new FfsError('no-volume', OLD_PASSWORD)
          : error,
      async pair({ volume, store }: Session, newPassword?: string) {
        // After a rekey, the new recovery key would not open it.
        const holds = current && !newPassword && (await unsealAccess(platform, volume, current.pairing));
        return {
          pairing: holds
            ? current.pairing
            : await sealAccess(platform, volume, newPassword ?? password, access),
          address: access.address,
          publicSource: await store.publicSource?.(),
        };
      },
    };
  }

  if (source.kind === 'keys') return asWriter(source.access);
  const access = await unsealAccess(platform, password, source.pairing);
  if (access) opened.set(source.pairing, access);
  const known = opened.get(source.pairing);
  if (known) return asWriter(known, access && source);
  if (!source.publicSource) throw new FfsError('no-volume', OTHER_PASSWORD);
  const found = await throughVolume(await asReader(source.publicSource), secret, source.pairing);
  return found ? asWriter(found) : { ...(await asReader(source.publicSource)), warning: ONLY_READING };
}
