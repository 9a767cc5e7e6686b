import { FfsError, membersAway, type Volume } from '@ffs/core';
import {
  checkPool,
  copyImages,
  formatPool,
  isIndexLabel,
  labelsOf,
  listImages,
  type MemberDefinition,
  type PoolDefinition,
  proveWithCopy,
  refuseTwins,
} from '@ffs/stores/portable';
import { withOpened } from '../session/opened.ts';
import type { Session } from '../session/session.ts';
import {
  adopt,
  requireAllMembers,
  requireNoNewerNote,
  requirePool,
  type StoreOpener,
  withStore,
} from './change.ts';
import { upkeepOf } from './record.ts';

export interface Addition {
  /** A member that is there already gets the quota given here. */
  members: MemberDefinition[];
  /** What to call the pool, if the volume is in one store so far. */
  name: string;
  openStore: StoreOpener;
}

/** The pool that a volume is in, or that its one store would start. */
export function definitionOf({ pool, store }: Session, name: string): PoolDefinition {
  return pool?.definition ?? checkPool({ name, members: [{ address: store.address }] });
}

/** A member that does not answer a listing is given no note, and without one it would pass for the whole volume. */
async function requireNoteOn(members: Iterable<string>, volume: Volume): Promise<void> {
  const notes = (await volume.images()).filter(({ role }) => role === 'note');
  for (const address of members) {
    if (notes.some(({ member }) => member === address)) continue;
    throw new FfsError('unreachable', `${address} stopped answering while it was being added. Add it again.`);
  }
}

/** Gives new members the key slots, so that each opens the volume by itself. */
async function giveSlots(
  { volume, store }: Session,
  newcomers: string[],
  openStore: StoreOpener,
): Promise<void> {
  // A slot from before an upgrade would let format 1 programs into a member that has nothing to stop them.
  const slots = (await volume.images()).filter(
    ({ role, label }) => role === 'key' && (volume.formatVersion !== 2 || isIndexLabel(label)),
  );
  if (slots.length === 0) {
    const message = `${store.address} shows no key image to give a new member. Nothing was changed.`;
    throw volume.halt ?? new FfsError('damaged', message, { next: 'check' });
  }
  for (const address of newcomers) {
    await withStore(openStore(address), async (member) => {
      // Listed first, since a listing that lags would show the copy that the proof has deleted.
      const present = labelsOf((await listImages(member)).images);
      await proveWithCopy(member, slots[0].label, (await store.get(slots[0].locator)).bytes);
      const lacking = slots.filter(({ label }) => !present.has(label));
      const { copied } = await copyImages(store, member, lacking);
      // Once a note names an empty folder, it passes for a disk that is not mounted.
      if (copied.length > 0 || lacking.length < slots.length) return;
      throw new FfsError(
        'unreachable',
        `No key image could be copied to ${address}, perhaps because a password was changed meanwhile. Add it again.`,
      );
    });
  }
}

export async function addMembers(session: Session, { members, name, openStore }: Addition) {
  const { found, volume, store } = session;
  const upkeep = upkeepOf(volume);
  await volume.refresh();
  requireAllMembers(store);
  const { revision } = found.follower;
  const before = definitionOf(session, name);
  const byAddress = new Map(before.members.map((member) => [member.address, member]));
  const addresses = new Set(members.map(({ address }) => address));
  const newcomers = [...addresses].filter((address) => !byAddress.has(address));
  for (const member of members)
    byAddress.set(member.address, { ...byAddress.get(member.address), ...member });
  const after: PoolDefinition = { name: before.name, members: [...byAddress.values()] };
  // An earlier note leads to the other members, and so to the new one.
  const needNote = session.note ? addresses : [...byAddress.keys()];
  const empty = found.follower.store.emptyMembers.filter((address) => [...needNote].includes(address));
  // Once a note names it, it has had images.
  if (session.note && empty.length > 0) throw membersAway(empty, empty, 'nothing was changed');

  await withStore(openStore(formatPool(after)), async (pool) => {
    await refuseTwins(pool, newcomers);
    const { refuseChangedCopy, refuseOtherVolume } = await import('./joining.ts');
    for (const address of newcomers) {
      await withStore(openStore(address), async (member) => {
        await refuseOtherVolume(found, volume, member);
        await refuseChangedCopy(found, volume, member);
      });
    }
    const isNew = await upkeep.beginPoolChange();
    try {
      await giveSlots(session, [...newcomers, ...empty], openStore);
      const unlocked = await found.unlockIn(pool);
      await withOpened(unlocked, {}, async (pooled) => {
        await requireNoNewerNote(unlocked, revision, after);
        await adopt(found, requirePool(pool), pooled);
        await requireNoteOn(needNote, pooled);
        await upkeepOf(pooled).endPoolChange();
      });
    } catch (error) {
      if (isNew) await upkeep.endPoolChange().catch(() => {});
      throw error;
    }
  });
  await volume.refresh();
  return after;
}
