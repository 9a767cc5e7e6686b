import { type CreateOptions, createVolume, type Settings, type Volume } from '@ffs/core';
import type { HostStore } from '@ffs/stores/portable';
import { defaultRedundancy, isFlickr } from '../policy/redundancy.ts';
import { recordIfPooled } from '../pool/record.ts';
import type { Device } from './device.ts';
import { unlockOptionsFor } from './find.ts';
import type { SessionOptions } from './options.ts';
import { openSession, type Session } from './session.ts';
import { stretchingOnce } from './stretch-once.ts';

export interface CreationOptions
  extends SessionOptions,
    Pick<CreateOptions, 'formatVersion' | 'newSalt' | 'onJoinSalt' | 'signal'> {
  settings?: Partial<Settings>;
  /** Runs as soon as the volume exists, so that its recovery key can be shown before anything else fails. */
  onCreated?: (volume: Volume) => void | Promise<void>;
}

/** Makes an empty volume, with the redundancy that suits its store unless one is given. The store stays open. */
export async function makeVolume(
  device: Device,
  store: HostStore,
  password: string,
  options: CreationOptions = {},
): Promise<void> {
  const redundancy = options.settings?.redundancy ?? defaultRedundancy(store);
  const settings = options.format === 'classic' ? options.settings : { ...options.settings, redundancy };
  const volume = await createVolume(store, password, {
    ...unlockOptionsFor(device, store, options),
    settings,
    private: isFlickr(store) && !store.traits.public,
    journal: undefined,
    readOnly: false,
  });
  try {
    await options.onCreated?.(volume);
    await recordIfPooled(store, volume);
  } finally {
    await volume.close();
  }
}

/** Makes a volume and opens it, with one derivation of its key. It takes over the store. */
export async function createSession(
  device: Device,
  store: HostStore,
  password: string,
  options: CreationOptions = {},
): Promise<Session> {
  const remembering = { ...device, platform: stretchingOnce(device.platform) };
  await makeVolume(remembering, store, password, options).catch(async (error) => {
    await store.close?.();
    throw error;
  });
  return openSession(remembering, store, { password }, options);
}
