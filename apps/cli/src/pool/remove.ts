import { FfsError, type LongTask, type RepairReport, type Store, type Volume } from '@ffs/core';
import { pendingWork } from '@ffs/machine';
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

/**
 * Copies the volume's images off a member, and gives those that may then be deleted there. It adds their
 * labels to `moved`, and skips those that are in it, since a listing may not show the copies yet.
 */
async function drain(
  { pool, unlockIn }: UnlockedPool,
  member: string,
  { rest, moved }: { rest: Store; moved: Set<string> },
  task: LongTask,
) {
  const { images, absentMembers } = await listImages(pool, task.signal);
  if (absentMembers.length > 0) {
    const away = absentMembers.map(quote).join(', ');
    const next = 'Remove a member that is gone for good with --lost.';
    throw new FfsError('unreachable', `${away} cannot be reached, so nothing was moved. ${next}`);
  }
  const known = await withOpened(await unlockIn(pool), { readOnly: true }, (volume) => volume.images());
  const leaving = known.filter((image) => image.member === member && image.role !== 'other');
  const elsewhere = labelsOf(images.filter((image) => image.member !== member));
  const lacking = leaving.filter(({ label }) => !elsewhere.has(label) && !moved.has(label));
  for (const label of (await copyImages(pool, rest, lacking, task)).copied) moved.add(label);
  return leaving;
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
export async function removeMember(
  found: UnlockedPool,
  member: string,
  options: RemoveOptions,
  task: LongTask,
): Promise<Removal> {
  const { name, members } = found.pool.definition;
  const after = { name, members: members.filter(({ address }) => address !== member) };
  if (after.members.length === 0) throw new FfsError('usage', 'The last member of a pool cannot be removed.');
  const [mount] = (await pendingWork(found.unlocked.id, [member])).mounts;
  if (mount) {
    const reason = `${quote(mount.mountPoint)} was mounted before the pool was made, and can write only to this member.`;
    throw new FfsError('EBUSY', `${reason} Unmount it first.`);
  }
  return withPool(after, options, async (rest) => {
    const moved = new Set<string>();
    const moveOff = async () => (options.lost ? [] : drain(found, member, { rest, moved }, task));
    let leaving = await moveOff();
    const acceptRollback = options.acceptRollback || options.force;
    const outcome = await withOpened(await found.unlockIn(rest), { acceptRollback }, async (volume) => {
      if (!options.force) await refuseToLoseData(volume, member, options, task);
      await adopt(rest, volume, found.note, options);
      // A mount learns of the change from the note, so until now it may have written to the member.
      leaving = await moveOff();
      await volume.refresh();
      const upkeep = featureOf(volume, 'upkeep');
      return {
        repair: await upkeep.repair(task),
        advice: singleCopyWarnings(rest, upkeep.settings().redundancy),
      };
    });
    if (outcome.repair.lostFiles.length === 0) {
      for (const [done, { locator }] of leaving.entries()) {
        task.onProgress?.({ step: 'Emptying the member', done, total: leaving.length });
        await found.pool.delete(locator);
      }
    }
    return { pool: after, movedImages: moved.size, ...outcome };
  });
}
