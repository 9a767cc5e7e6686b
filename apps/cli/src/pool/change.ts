import { FfsError, type LongTask, type RepairReport, type Store, unlock, type Volume } from '@ffs/core';
import {
  copyImages,
  formatPool,
  isPool,
  labelsOf,
  listImages,
  type MemberDefinition,
  openStore,
  type PoolDefinition,
  type PoolStore,
  proveWithCopy,
} from '@ffs/stores';
import type { CommonOptions } from '../frame/command.ts';
import { quote } from '../frame/quote.ts';
import { featureOf, type Session, unlockOptionsOf } from '../frame/session.ts';
import { storeOptionsOf, withStore } from '../frame/store.ts';
import { formatCount } from '../frame/units.ts';
import { recordPool } from './follow.ts';
import { isAnotherPoolsName, savePool } from './known.ts';

export function poolOfSession({ store }: Session): PoolStore {
  if (isPool(store)) return store;
  throw new FfsError('usage', `${quote(store.address)} is not part of a pool. "ffs pool add" makes it one.`);
}

async function withPool<T>(
  definition: PoolDefinition,
  options: CommonOptions,
  work: (pool: PoolStore) => Promise<T>,
) {
  const pool = (await openStore(formatPool(definition), await storeOptionsOf(options))) as PoolStore;
  try {
    return await work(pool);
  } finally {
    await pool.close?.();
  }
}

/** Opens the session's volume once more, in the pool as it is to be. */
async function withVolumeIn<T>(
  pool: PoolStore,
  session: Session,
  options: CommonOptions,
  work: (volume: Volume) => Promise<T>,
) {
  const password = featureOf(session.volume, 'keys').recoveryKey();
  const unlocked = await unlock(pool, { password }, unlockOptionsOf(pool, options));
  const volume = await unlocked.open({ acceptRollback: options.acceptRollback, salvage: true });
  try {
    return await work(volume);
  } finally {
    await volume.close();
  }
}

async function adopt(
  pool: PoolStore,
  volume: Volume,
  session: Session,
  options: CommonOptions,
): Promise<void> {
  await recordPool(pool, volume, session.note);
  if (options.trace && !(await isAnotherPoolsName(pool.definition))) await savePool(pool.definition);
}

/** Gives new members the key slots, so that each opens the volume by itself, and then records them. */
export async function addMembers(
  session: Session,
  before: PoolDefinition,
  added: MemberDefinition[],
  options: CommonOptions,
) {
  const byAddress = new Map(before.members.map((member) => [member.address, member]));
  const slots = (await session.volume.images()).filter(({ role }) => role === 'key');
  for (const member of added) {
    if (!byAddress.has(member.address)) {
      await withStore(member.address, options, {}, async (store) => {
        await proveWithCopy(store, slots[0].label, (await session.store.get(slots[0].locator)).bytes);
        const present = labelsOf((await listImages(store)).images);
        await copyImages(
          session.store,
          store,
          slots.filter(({ label }) => !present.has(label)),
        );
      });
    }
    byAddress.set(member.address, { ...byAddress.get(member.address), ...member });
  }
  const after = { name: before.name, members: [...byAddress.values()] };
  await withPool(after, options, (pool) =>
    withVolumeIn(pool, session, options, (volume) => adopt(pool, volume, session, options)),
  );
  return after;
}

/** Copies the volume's images off a member. It resolves with those that may then be deleted there. */
async function drain(session: Session, member: string, rest: Store, task: LongTask) {
  const { images, absentMembers } = await listImages(session.store, task.signal);
  if (absentMembers.length > 0) {
    const away = absentMembers.map(quote).join(', ');
    throw new FfsError(
      'unreachable',
      `${away} cannot be reached, so nothing was moved. Remove a member that is gone for good with --lost.`,
    );
  }
  const leaving = (await session.volume.images()).filter(
    (image) => image.member === member && image.role !== 'other',
  );
  const elsewhere = labelsOf(images.filter((image) => image.member !== member));
  const lacking = leaving.filter(({ label }) => !elsewhere.has(label));
  return { leaving, moved: await copyImages(session.store, rest, lacking, task) };
}

/** Without the member, would files be lost that can be read with it? */
async function refuseToLoseData(volume: Volume, member: string, task: LongTask): Promise<void> {
  const { lostFiles } = await volume.check(task);
  if (lostFiles.length === 0) return;
  const files = formatCount(new Set(lostFiles.map(({ path }) => path)).size, 'file');
  throw new FfsError(
    'damaged',
    `The other members cannot rebuild ${files}, such as ${quote(lostFiles[0].path)}. ${quote(member)} stays in the pool. Bring it back, or add --force.`,
  );
}

export interface Removal {
  pool: PoolDefinition;
  movedImages: number;
  repair: RepairReport;
}

/** The member's images are deleted last of all, once a repair has verified every byte without them. */
export function removeMember(
  session: Session,
  member: string,
  options: CommonOptions & { lost?: boolean; force?: boolean },
  task: LongTask,
): Promise<Removal> {
  const { name, members } = poolOfSession(session).definition;
  const after = { name, members: members.filter(({ address }) => address !== member) };
  if (after.members.length === 0) throw new FfsError('usage', 'The last member of a pool cannot be removed.');
  return withPool(after, options, async (rest) => {
    const drained = options.lost ? undefined : await drain(session, member, rest, task);
    const repair = await withVolumeIn(rest, session, options, async (volume) => {
      if (!options.force) await refuseToLoseData(volume, member, task);
      await adopt(rest, volume, session, options);
      return featureOf(volume, 'upkeep').repair(task);
    });
    if (drained && repair.lostFiles.length === 0) {
      for (const [done, { locator }] of drained.leaving.entries()) {
        task.onProgress?.({ step: 'Emptying the member', done, total: drained.leaving.length });
        await session.store.delete(locator);
      }
    }
    return { pool: after, movedImages: drained?.moved.copied.length ?? 0, repair };
  });
}
