import {
  FfsError,
  type FoundCopy,
  type Secret,
  type Store,
  type Unlocked,
  type UnlockOptions,
  unlock,
} from '@ffs/core';
import { type HostStore, isPool, type PoolNote, type PoolStore } from '@ffs/stores/portable';
import { PoolFollower, placeOf } from '../pool/follower.ts';
import { everyMemberOf } from '../pool/membership.ts';
import type { Device } from './device.ts';
import { withOpened } from './opened.ts';
import type { FindOptions, SessionOptions } from './options.ts';
import { stretchingOnce } from './stretch-once.ts';

/** What the core needs to unlock or create a volume in `store` on this device. */
export function unlockOptionsFor(device: Device, store: Store, options: FindOptions): UnlockOptions {
  const { joinPool: _join, onPoolChange: _change, local, ...rest } = options;
  return { ...rest, platform: device.platform, local: local ?? device.localState?.(store) };
}

function lineageOf(unlocked: Unlocked) {
  return withOpened(unlocked, { readOnly: true }, async (volume) => {
    await volume.refresh();
    return { formerIds: volume.formerIds, isRekeying: !!(await volume.keys?.planRekey())?.unfinished };
  });
}

/** A volume whose key and whose stores are known. It is not open yet: its newest state may be out of reach. */
export class FoundVolume {
  readonly device: Device;
  readonly follower: PoolFollower;
  readonly #secret: Secret;
  readonly #options: FindOptions;
  #unlocked!: Unlocked;

  private constructor(device: Device, follower: PoolFollower, secret: Secret, options: FindOptions) {
    this.device = { ...device, platform: stretchingOnce(device.platform) };
    this.follower = follower;
    this.#secret = secret;
    this.#options = options;
  }

  /** Unlocks the volume in `store`, and goes on to its whole pool. The store is the result's, or is closed. */
  static async in(device: Device, store: HostStore, secret: Secret, options: FindOptions) {
    const follower = new PoolFollower(device, await placeOf(device, store), options);
    const found = new FoundVolume(device, follower, secret, options);
    try {
      // The pool may hold a newer note than the store that led to it.
      do await found.#unlock();
      while (await follower.follow(found.unlocked, false));
      return found;
    } catch (error) {
      await found.close();
      throw error;
    }
  }

  /** The volume of an offline copy. Nothing is asked of the store. */
  static async inCopy(
    device: Device,
    store: HostStore,
    copy: FoundCopy,
    secret: Secret,
    options: FindOptions,
  ) {
    const follower = new PoolFollower(device, await placeOf(device, store), options);
    const found = new FoundVolume(device, follower, secret, options);
    const afterListing = () => follower.afterListing(found.#unlocked);
    found.#unlocked = copy.unlock(found.store, await found.#unlockOptions(found.store, afterListing));
    return found;
  }

  get unlocked(): Unlocked {
    return this.#unlocked;
  }

  /** It stays the same object when the pool's members change. */
  get store(): HostStore {
    return this.follower.store;
  }

  get pool(): PoolStore | undefined {
    const { host } = this.follower.store;
    return isPool(host) ? host : undefined;
  }

  /** What the volume says about the pool that it is in. */
  get note(): PoolNote | undefined {
    return this.follower.note;
  }

  /** Every address by which this device may have written to the volume. It may have been in one member alone. */
  get addresses(): string[] {
    return [this.store.address, ...everyMemberOf(this.note)];
  }

  async #unlock(): Promise<void> {
    const unlocked = await this.#unlockAny(this.store, () => this.follower.afterListing(this.#unlocked));
    // One member may show only the old keys of a volume that has been rekeyed under the same password.
    if (this.#unlocked && unlocked.id !== this.#unlocked.id) await this.#requireSuccessor(this.store);
    this.#unlocked = unlocked;
  }

  async #unlockAny(store: Store, afterListing?: () => Promise<void>): Promise<Unlocked> {
    return unlock(store, this.#secret, await this.#unlockOptions(store, afterListing));
  }

  async #unlockOptions(store: Store, afterListing?: () => Promise<void>): Promise<UnlockOptions> {
    const options = unlockOptionsFor(this.device, store, this.#options);
    const deviceName = options.deviceName ?? (await this.device.name?.());
    return { ...options, deviceName, afterListing };
  }

  /** Throws unless a rekey has made the other volume that the secret opens in `store` out of the one found. */
  async #requireSuccessor(store: Store): Promise<void> {
    const { id } = this.#unlocked;
    const other = await this.#unlockAny(store);
    const { formerIds, isRekeying } = await lineageOf(other);
    if (formerIds?.includes(id)) return;
    // The new volume's key images may be listed before the commit that says where it comes from.
    if (other.id === id || isRekeying || (await lineageOf(this.#unlocked)).isRekeying) {
      const message = `The members of ${store.address} do not all show the volume's new keys yet. Try again.`;
      throw new FfsError('unreachable', message, { next: 'finish-rekey' });
    }
    throw new FfsError(
      'usage',
      `This password opens another volume in a member of ${store.address}. Use the recovery key.`,
    );
  }

  /** How a session opens the volume, on whichever front end it runs. */
  async openingFor(options: SessionOptions): Promise<SessionOptions> {
    const prepared = await options.prepare?.(this.unlocked, this.store);
    return { borrow: this.device.journals?.borrow, ...options, ...prepared };
  }

  /** Finds the same volume in another store. It does not follow the note from there. */
  async unlockIn(store: Store): Promise<Unlocked> {
    const unlocked = await this.#unlockAny(store);
    if (unlocked.id === this.#unlocked.id) return unlocked;
    await this.#requireSuccessor(store);
    throw new FfsError('no-volume', 'This volume has been rekeyed meanwhile.', { next: 'reopen' });
  }

  /** What the secret, or else a recovery key, opens in another store. It leaves no mark and gives no warning. */
  peekInto(store: Store, recoveryKey?: string): Promise<Unlocked> {
    const { platform } = this.device;
    if (!recoveryKey) return unlock(store, this.#secret, { platform });
    return unlock(store, { password: recoveryKey }, { platform, format: 'native' });
  }

  close(): Promise<void> {
    return this.follower.store.close();
  }
}
