// What a store must not hold when it joins a volume's pool. Few sessions ever load this.
import { FfsError, hasCode, membersAway, type Store, type Volume } from '@ffs/core';
import { decodePoolNote, type HostStore, labelsOf, type PoolStore } from '@ffs/stores/portable';
import type { FoundVolume } from '../session/find.ts';
import { withOpened } from '../session/opened.ts';
import { withStore } from './change.ts';
import { membersOf } from './live-store.ts';
import { membersIn } from './membership.ts';

function unlessNothingOpens(error: unknown): undefined {
  if (!hasCode(error, 'no-volume', 'newer-format', 'damaged', 'image-missing')) throw error;
}

/** A copy may have other passwords by now, or be from before a rekey. */
async function volumeIn(found: FoundVolume, volume: Volume, member: Store) {
  const copy =
    (await found.peekInto(member, volume.keys?.recoveryKey()).catch(unlessNothingOpens)) ??
    (await found.peekInto(member).catch(unlessNothingOpens));
  return copy?.hasCommits?.() ? copy : undefined;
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

/** What a member shows by itself. A copy holds every image of its state, as a share of a pool seldom can. */
async function stateIn(found: FoundVolume, volume: Volume, member: Store) {
  const copy = await volumeIn(found, volume, member);
  if (!copy) return undefined;
  return withOpened(copy, { readOnly: true }, async (opened) => ({
    address: membersOf(member)[0],
    heads: opened.heads?.().toSorted() ?? [],
    isWhole: (await opened.check()).ok,
    labels: labelsOf((await opened.images()).filter(({ role }) => role === 'commit' || role === 'data')),
  })).catch(unlessNothingOpens);
}

/** The members that hold copies of the volume, one for each state. */
async function differingCopies(found: FoundVolume, volume: Volume, pool: PoolStore): Promise<string[]> {
  const { name, members } = pool.definition;
  const states: NonNullable<Awaited<ReturnType<typeof stateIn>>>[] = [];
  const away: string[] = [];
  for (const member of members) {
    await withStore(pool.narrowTo({ name, members: [member] }), async (alone) => {
      await refuseOtherVolume(found, volume, alone);
      const state = await stateIn(found, volume, alone);
      if (state) states.push(state);
    }).catch((error) => (hasCode(error, 'unreachable') ? away.push(member.address) : Promise.reject(error)));
  }
  // Beside a whole volume, a member that does not answer may be its changed backup.
  if (away.length > 0 && states.some(({ isWhole }) => isWhole))
    throw membersAway(away, [], 'it cannot compare its members before their first use');
  const newest = states.filter(
    ({ isWhole, heads }) => isWhole && heads.every((head) => volume.heads?.().includes(head)),
  );
  // A damaged copy is known by having the same images as a whole one, which members of a pool do not.
  const copies = states.filter(
    ({ isWhole, labels }) =>
      isWhole || newest.some((whole) => [...labels].some((one) => whole.labels.has(one))),
  );
  return [...new Map(copies.map(({ heads, address }) => [heads.join(), address])).values()];
}

/**
 * Both refusals, for a pool that was made around stores. Call it before the volume is opened for writing, since
 * that alone deletes the key images of a password that one copy has removed, and leaves a mark of the merge.
 */
export async function refuseMisfits(found: FoundVolume, pool: PoolStore): Promise<void> {
  const copies = await withOpened(await found.peekInto(pool), { readOnly: true }, (volume) =>
    differingCopies(found, volume, pool),
  ).catch(unlessNothingOpens);
  if (!copies || copies.length < 2) return;
  throw new FfsError(
    'EEXIST',
    `${copies.join(' and ')} hold copies of this volume that differ. A pool would merge them, deletions too. If you want that, copy each to the other first; otherwise open one of them and add empty stores to it.`,
  );
}
