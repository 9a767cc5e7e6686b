import type { CreateOptions, OpenOptions, Platform, Secret, Store, UnlockOptions, Volume } from '@ffs/core';
import { FfsError } from '@ffs/core';
import { isPool } from '@ffs/stores/portable';
import { membersOf } from '../pool/live-store.ts';
import { borrowed } from './borrowed.ts';
import { createSession } from './create.ts';
import type { Device } from './device.ts';
import { openSession, type Session } from './session.ts';

/** It contacts no store but the one that it is given, so it can only follow a pool that loses members. */
function confinedDevice(platform: Platform): Device {
  return {
    platform,
    async openPool(pool, { current }) {
      const isKept = (own: string) =>
        pool.members.some(({ address, source }) => [address, source?.address].includes(own));
      if (membersOf(current).every(isKept)) return undefined;
      if (isPool(current)) {
        const members = current.definition.members.filter(({ address }) => isKept(address));
        return current.narrowTo({ name: pool.name, members });
      }
      const message = `A member has left the pool ${pool.name}. Open it again by the members that it has now.`;
      throw new FfsError('unreachable', message, { next: 'open-pool' });
    },
  };
}

function volumeOf({ volume, found }: Session): Volume {
  const closeVolume = volume.close.bind(volume);
  return Object.assign(volume, { close: () => closeVolume().finally(() => found.close()) });
}

/**
 * Opens the volume or share that a secret opens in a store, which stays the caller's to close. Where the store is
 * only a part of the volume's pool, collection and repair are refused.
 */
export async function openVolume(
  store: Store,
  secret: Secret,
  options: UnlockOptions & OpenOptions,
): Promise<Volume> {
  const device = confinedDevice(options.platform);
  return volumeOf(await openSession(device, borrowed(store), secret, { ...options, recordPool: false }));
}

/** Makes an empty volume, beside any others in the store. Throws `EEXIST` if the password already opens one. */
export async function createVolume(store: Store, password: string, options: CreateOptions): Promise<Volume> {
  return volumeOf(await createSession(confinedDevice(options.platform), borrowed(store), password, options));
}
