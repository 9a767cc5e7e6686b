// What a store must not hold when it joins a volume's pool. Few sessions ever load this.
import { FfsError, hasCode, type Store, type Volume } from '@ffs/core';
import { decodePoolNote, type HostStore, type PoolStore } from '@ffs/stores/portable';
import type { FoundVolume } from '../session/find.ts';
import { withOpened } from '../session/opened.ts';
import { withStore } from './change.ts';
import { membersOf } from './live-store.ts';
import { membersIn } from './membership.ts';

function unlessNothingOpens(error: unknown): undefined {
  if (!hasCode(error, 'no-volume', 'newer-format', 'damaged', 'image-missing')) throw error;
}

/** A copy may have other passwords by now. */
function volumeIn(found: FoundVolume, volume: Volume, member: Store) {
  return found.peekInto(member, volume.keys?.recoveryKey()).catch(unlessNothingOpens);
}

/** A password opens one volume in a store, so this volume's key images would hide the other. */
export async function refuseOtherVolume(found: FoundVolume, volume: Volume, member: Store): Promise<void> {
  const other = await found.peekInto(member).catch(unlessNothingOpens);
  if (!other || other.id === volume.id || volume.formerIds?.includes(other.id)) return;
  throw new FfsError(
    'EEXIST',
    `This password opens another volume in ${membersOf(member)[0]}, which a pool would hide. Change that one's password first.`,
  );
}

/** A pool merges the commits of its members, so what was deleted in a copy would go from the volume too. */
export async function refuseChangedCopy(found: FoundVolume, volume: Volume, member: HostStore) {
  const copy = await volumeIn(found, volume, member);
  if (!copy) return;
  const note = decodePoolNote(await copy.readNote().catch(unlessNothingOpens));
  const isNamed = async (store: HostStore) => note && (await membersIn(found.device, note, store)).length > 0;
  // What was written to a member belongs to the pool, also after an interrupted addition or a removal as lost.
  if ((await isNamed(member)) && (await isNamed(found.store))) return;
  const heads = await withOpened(copy, { readOnly: true }, async (opened) => opened.heads?.()).catch(
    unlessNothingOpens,
  );
  if (!heads || (await volume.includes?.(heads))) return;
  throw new FfsError(
    'EEXIST',
    `${member.address} holds a copy of this volume with changes of its own. A pool would merge them, deletions too, so add an empty store instead.`,
  );
}

/** The heads of a store that holds every image of its state, as a copy does and a share of a pool seldom can. */
async function headsIfWhole(found: FoundVolume, volume: Volume, member: Store): Promise<string | undefined> {
  const copy = await volumeIn(found, volume, member);
  if (!copy) return undefined;
  return withOpened(copy, { readOnly: true }, async (opened) =>
    (await opened.check()).ok ? opened.heads?.().toSorted().join() : undefined,
  ).catch(unlessNothingOpens);
}

/** Both refusals, for a pool that was made around stores. A member that does not answer is passed over. */
export async function refuseMisfits(found: FoundVolume, volume: Volume, pool: PoolStore): Promise<void> {
  const { name, members } = pool.definition;
  const copies = new Map<string, string>();
  for (const member of members) {
    await withStore(pool.narrowTo({ name, members: [member] }), async (alone) => {
      await refuseOtherVolume(found, volume, alone);
      const heads = await headsIfWhole(found, volume, alone);
      if (heads) copies.set(heads, member.address);
    }).catch((error) => (hasCode(error, 'unreachable') ? undefined : Promise.reject(error)));
  }
  if (copies.size < 2) return;
  throw new FfsError(
    'EEXIST',
    `${[...copies.values()].join(' and ')} hold copies of this volume that differ. A pool would merge them, deletions too, so open one of them and add empty stores to it.`,
  );
}
