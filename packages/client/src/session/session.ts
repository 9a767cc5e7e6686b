import { FfsError, membersAway, type Secret, type Volume } from '@ffs/core';
import { encodePoolNote, type HostStore, type PoolNote, type PoolStore } from '@ffs/stores/portable';
import { recordIfPooled } from '../pool/record.ts';
import { vetUnrecordedPool } from '../pool/unrecorded.ts';
import type { Device } from './device.ts';
import { FoundVolume } from './find.ts';
import { hasLeftJournals, publishLeftJournals, warnOfOtherJournals } from './journals.ts';
import type { SessionOptions } from './options.ts';
import { shared } from './shared.ts';

/**
 * A whole volume, open. It has no timers: whenever the volume lists its store, as `refresh` and `commit` do, it
 * follows changes of the pool, and notices a rekey or a rollback.
 */
export class Session {
  readonly found: FoundVolume;
  readonly volume: Volume;

  constructor(found: FoundVolume, volume: Volume) {
    this.found = found;
    this.volume = volume;
  }

  /** It stays the same object when the pool's members change. */
  get store(): HostStore {
    return this.found.store;
  }

  get pool(): PoolStore | undefined {
    return this.found.pool;
  }

  get note(): PoolNote | undefined {
    return this.found.note;
  }

  /** Throws if the volume may have a newer state than it shows, and so files that it seems to lack. */
  requireNewestState(consequence: string): void {
    const { absentMembers, emptyMembers, partOfPool, address } = this.found.follower.store;
    if (absentMembers.length > 0) throw membersAway(absentMembers, emptyMembers, consequence);
    if (partOfPool !== undefined) {
      const message = `${address} holds only a part of the pool ${partOfPool}, so ${consequence}.`;
      throw new FfsError('unreachable', message, { next: 'open-pool' });
    }
    if (this.volume.behind) {
      const message = `The newest state of the volume cannot be read, so ${consequence}.`;
      throw new FfsError('EBUSY', message, { next: 'check' });
    }
  }

  /** Publishes the journals that had to wait or have been left since, if it can write. It also awaits an earlier call. */
  readonly publishLeftJournals = shared(async () => {
    const { found, volume } = this;
    if (!volume.readOnly && (await hasLeftJournals(found, [volume.id, ...(volume.formerIds ?? [])])))
      await found.device.journals?.publish(volume, found.addresses);
  });

  /** Closes the volume and its stores. It does not commit. */
  async close(): Promise<void> {
    try {
      await this.volume.close();
    } finally {
      await this.found.close();
    }
  }
}

/** Opens the volume that `secret` finds in `store`, which may be one member of its pool. It takes over the store. */
export async function openSession(
  device: Device,
  store: HostStore,
  secret: Secret,
  options: SessionOptions = {},
): Promise<Session> {
  const found = await FoundVolume.in(device, store, secret, options);
  let volume: Volume | undefined;
  try {
    if (!options.readOnly && options.recordPool !== false) await vetUnrecordedPool(found);
    const opening = await found.openingFor(options);
    volume = await found.unlocked.open(opening);
    const mustRecover = await hasLeftJournals(found, [volume.id, ...(volume.formerIds ?? [])]);
    if (mustRecover && opening.readOnly) {
      if (options.recordPool !== false) await vetUnrecordedPool(found);
      await volume.close();
      volume = await found.unlocked.open({ ...opening, readOnly: false });
    }
    if (mustRecover) await publishLeftJournals(found, volume, options);
    await warnOfOtherJournals(found, options);
    // A pool that was made around a volume, or around copies of another pool's members.
    const { note, follower } = found;
    const isUnrecorded = !note && found.store.traits.partOfPool === undefined;
    if (isUnrecorded && !volume.readOnly && options.recordPool !== false) {
      await recordIfPooled(follower.store.host, volume, { revision: follower.revision });
    }
    // Each deletes notes, and another part of the pool might choose others.
    const isWhole = follower.store.partOfPool === undefined && follower.store.absentMembers.length === 0;
    if (note && isWhole && !volume.readOnly) {
      const tidying = follower.isOverlaid
        ? volume.upkeep?.writeNote(encodePoolNote({ ...note, revision: follower.revision + 1 }))
        : found.unlocked.trimNotes?.();
      await tidying?.catch(() => {});
    }
    return new Session(found, volume);
  } catch (error) {
    await volume?.close();
    await found.close();
    throw error;
  }
}
