import { checkNewPassword, createSession, openSession, type SessionOptions } from '@ffs/client';
import { resolveStore, thisMachine } from '@ffs/client/node';
import { FfsError, type NextStep, type Settings } from '@ffs/core';
import { type Drive, driveOf } from './drive.ts';
import type { StoreOptions } from './store-options.ts';

export interface DriveOptions extends Omit<StoreOptions, 'create'> {
  /** The password or the recovery key. Only a share link may do without. */
  password?: string;
  readOnly?: boolean;
  /** Looks for a classic volume, which is not done unasked where this machine has used a native one. */
  format?: 'classic';
  /**
   * Asked before members of a pool that this machine does not know are contacted, since whoever can write to a
   * volume can name any folder or program there. If it declines, the drive has only a part of the pool.
   * Without it, such a volume does not open.
   */
  joinPool?: (members: string[]) => boolean | Promise<boolean>;
  /** Unseals the credentials that a pool keeps for its members. */
  ownerPassword?: string;
  /** Go on from an older state than this machine has seen, in place of throwing `rolled-back`. */
  acceptRollback?: boolean;
  /** False keeps nothing on this machine, so that a rollback goes unnoticed. */
  trace?: boolean;
  /** Shown in versions and conflict copies. By default this machine's, and none if `trace` is false. */
  deviceName?: string;
  onWarning?: (message: string, next?: NextStep) => void;
}

export interface CreateDriveOptions extends Omit<DriveOptions, 'readOnly' | 'format' | 'acceptRollback'> {
  password: string;
  settings?: Partial<Settings>;
  /** Take a password that cannot be typed, or a guessable one for a public store. */
  force?: boolean;
}

function setUp(options: DriveOptions) {
  const { env, proxy, uploadBytesPerSecond, onWait, readOnly, format, acceptRollback, onWarning } = options;
  const stores = { env, proxy, uploadBytesPerSecond, onWait, onWarning };
  const ownerPassword = async () => options.ownerPassword;
  const session: SessionOptions = {
    readOnly,
    format,
    acceptRollback,
    onWarning,
    deviceName: options.deviceName,
    joinPool({ pool, members, isOpen }) {
      const addresses = members.map(({ address }) => address);
      if (options.joinPool || isOpen) return options.joinPool?.(addresses) ?? false;
      const message = `This volume is spread over the pool ${pool}, whose further members are ${addresses.join(', ')}.`;
      throw new FfsError('usage', message, { next: 'open-pool' });
    },
  };
  return { stores, session, device: thisMachine({ trace: options.trace ?? true, stores, ownerPassword }) };
}

/** Opens a whole volume as the `ffs` command does: by an address, a saved name, a member of its pool or a share link. */
export async function openDrive(address: string, options: DriveOptions = {}): Promise<Drive> {
  const { stores, session, device } = setUp(options);
  const { password } = options;
  const { store, shareToken } = await resolveStore(address, stores);
  if (shareToken !== undefined)
    return driveOf(await openSession(device, store, { shareToken, password }, session));
  if (password) return driveOf(await openSession(device, store, { password }, session));
  await store.close?.();
  throw new FfsError('usage', 'Give the password or the recovery key.');
}

/** Makes a volume, and its folder if need be. Throws `EEXIST` if the password already opens one there. */
export async function createDrive(address: string, options: CreateDriveOptions): Promise<Drive> {
  const { password, settings, force, onWarning } = options;
  const { stores, session, device } = setUp(options);
  if (!password) throw new FfsError('usage', 'Give a password for the new volume.');
  const { store } = await resolveStore(address, { ...stores, create: true });
  try {
    await checkNewPassword(password, { isPublic: store.traits.public, force, onWarning });
    const { requireWorkingStore } = await import('@ffs/stores/doctor');
    if (store.traits.writable) for (const warning of await requireWorkingStore(store)) onWarning?.(warning);
  } catch (error) {
    await store.close?.();
    throw error;
  }
  return driveOf(await createSession(device, store, password, { ...session, settings }));
}
