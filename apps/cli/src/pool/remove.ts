import { FfsError, type LongTask, type RepairReport, type Store, type Volume } from '@ffs/core';
import { copyImages, labelsOf, listImages, type PoolDefinition } from '@ffs/stores';
import type { CommonOptions } from '../frame/command.ts';
import { quote } from '../frame/quote.ts';
import { singleCopyWarnings } from '../frame/safety.ts';
import { featureOf } from '../frame/session.ts';
import { formatCount } from '../frame/units.ts';
import { adopt, type UnlockedPool, withOpened, withPool } from './change.ts';

export interface RemoveOptions extends CommonOptions {
  lost?: boolean;
  force?: boolean;
}

interface Removal {
  pool: PoolDefinition;
  movedImages: number;
  repair: RepairReport;
  advice: string[];
}

/** Copies the volume's images off a member, and gives those that may then be deleted there. */
async function drain({ pool, unlocked }: UnlockedPool, member: string, rest: Store, task: LongTask) {
  const { images, absentMembers } = await listImages(pool, task.signal);
  if (absentMembers.length > 0) {
    const away = absentMembers.map(quote).join(', ');
    const next = 'Remove a member that is gone for good with --lost.';
    throw new FfsError('unreachable', `${away} cannot be reached, so nothing was moved. ${next}`);
  }
  const known = await withOpened(unlocked, { readOnly: true }, (volume) => volume.images());
  const leaving = known.filter((image) => image.member === member && image.role !== 'other');
  const elsewhere = labelsOf(images.filter((image) => image.member !== member));
  const lacking = leaving.filter(({ label }) => !elsewhere.has(label));
  return { leaving, moved: await copyImages(pool, rest, lacking, task) };
}

/** Throws if the volume, opened without the member, lacks or may lack something. */
async function refuseToLoseData(
  volume: Volume,
  member: string,
  { lost }: RemoveOptions,
  task: LongTask,
): Promise<void> {
  const refuse = (reason: string) =>
    new FfsError(
      'damaged',
      `${reason}, so ${quote(member)} stays in the pool. Bring it back, or add --force.`,
    );
  // The only copy of the last commit may be there, and then nothing here tells what is missing.
  if (lost && featureOf(volume, 'upkeep').settings().redundancy.parity === 0) {
    throw refuse('The volume has no redundancy to rebuild from');
  }
  const { lostFiles } = await volume.check(task);
  if (lostFiles.length === 0) return;
  const files = formatCount(new Set(lostFiles.map(({ path }) => path)).size, 'file');
  throw refuse(`The other members cannot rebuild ${files}, such as ${quote(lostFiles[0].path)}`);
}

/** The member's images are deleted last of all, once a repair has verified every byte without them. */
export function removeMember(
  found: UnlockedPool,
  member: string,
  options: RemoveOptions,
  task: LongTask,
): Promise<Removal> {
  const { name, members } = found.pool.definition;
  const after = { name, members: members.filter(({ address }) => address !== member) };
  if (after.members.length === 0) throw new FfsError('usage', 'The last member of a pool cannot be removed.');
  return withPool(after, options, async (rest) => {
    const drained = options.lost ? undefined : await drain(found, member, rest, task);
    const acceptRollback = options.acceptRollback || options.force;
    const outcome = await withOpened(await found.unlockIn(rest), { acceptRollback }, async (volume) => {
      if (!options.force) await refuseToLoseData(volume, member, options, task);
      await adopt(rest, volume, found.note, options);
      const upkeep = featureOf(volume, 'upkeep');
      return {
        repair: await upkeep.repair(task),
        advice: singleCopyWarnings(rest, upkeep.settings().redundancy),
      };
    });
    if (drained && outcome.repair.lostFiles.length === 0) {
      for (const [done, { locator }] of drained.leaving.entries()) {
        task.onProgress?.({ step: 'Emptying the member', done, total: drained.leaving.length });
        await found.pool.delete(locator);
      }
    }
    return { pool: after, movedImages: drained?.moved.copied.length ?? 0, ...outcome };
  });
}
