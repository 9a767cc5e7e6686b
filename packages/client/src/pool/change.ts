import { FfsError, hasCode, type Unlocked, type Volume } from '@ffs/core';
import {
  decodePoolNote,
  type HostStore,
  isPool,
  type PoolDefinition,
  type PoolStore,
} from '@ffs/stores/portable';
import type { FoundVolume } from '../session/find.ts';
import { recordPool } from './record.ts';

/** Opens a store, or a pool by its whole address. */
export type StoreOpener = (address: string) => Promise<HostStore>;

export async function withStore<T>(opening: Promise<HostStore>, work: (store: HostStore) => Promise<T>) {
  const store = await opening;
  try {
    return await work(store);
  } finally {
    await store.close?.();
  }
}

export function requirePool(store: HostStore): PoolStore {
  if (isPool(store)) return store;
  throw new FfsError('usage', `${store.address} is not part of a pool.`, { next: 'add-member' });
}

/** The volume's pool. Throws unless all its members are open, since a new note would drop the others. */
export function wholePoolOf({ store, follower }: FoundVolume): PoolStore {
  requireAllMembers(store);
  return requirePool(follower.store.host);
}

export function requireAllMembers({ address, traits }: HostStore): void {
  if (traits.partOfPool === undefined) return;
  const message = `${address} holds only a part of the pool ${traits.partOfPool}. Nothing was changed.`;
  throw new FfsError('unreachable', message, { next: 'open-pool' });
}

/** A listing can skip a note, and a change that was planned without the newest would undo what that one did. */
export async function requireNoNewerNote(
  unlocked: Unlocked,
  revision: number,
  after: PoolDefinition,
): Promise<void> {
  const note = decodePoolNote(
    await unlocked
      .readNote()
      .catch((error) => (hasCode(error, 'damaged') ? undefined : Promise.reject(error))),
  );
  if (!note || note.revision <= revision) return;
  const members = note.members.map(({ address }) => address);
  // An interrupted run of the same change may have left its note on some members.
  const isPlanned = (member: string) => after.members.some(({ address }) => address === member);
  if (members.every(isPlanned) && !note.formerMembers?.some(isPlanned)) return;
  const message = `The pool's members have changed meanwhile, to ${members.join(', ')}. Nothing was changed, so try again.`;
  throw new FfsError('EBUSY', message);
}

/** Makes `pool` the volume's pool, for every device and then for this one. */
export async function adopt(found: FoundVolume, pool: PoolStore, volume: Volume): Promise<void> {
  const definition: PoolDefinition = pool.definition;
  found.follower.agreeTo(definition.members.map(({ address }) => address));
  await recordPool(pool, volume, { ...found.note, revision: found.follower.revision });
  await found.device.rememberPool?.(definition);
}
