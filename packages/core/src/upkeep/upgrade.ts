import { featuresOf, formatOf, formatOfKeys } from '../commits/format.ts';
import type { Engine } from '../engine/engine.ts';
import { FfsError, hasCode } from '../errors.ts';
import { INDEX_FOLDER } from '../images/names.ts';
import { fenceOff, fencesOf, markAsUpgraded } from '../keys/fence.ts';
import { isCopyOfPool, readNote, writeNote } from '../keys/notes.ts';
import { isPoolChanging } from '../keys/pool-change.ts';
import { withdrawRemovedSlots } from '../keys/removed.ts';
import { restoreSlots, slotsByPassword } from '../keys/slots.ts';
import { updateShareImages } from '../shares/publish.ts';

const UNCHANGED = 'the volume is not upgraded';

export const HALF_UPGRADED =
  'An upgrade to format 2 has not finished here. If this store is a copy, it may lack every change since the ' +
  `upgrade: copy it again, with its folder ${INDEX_FOLDER} and this version of FFS.`;

export function isHalfUpgraded({ state, environment }: Engine): boolean {
  return formatOf(state) === 1 && fencesOf(environment).length > 0;
}

/** It may be the mount point of a disk that is away, whose commits no later opening would list. */
function requireNoEmptyMember({ catalog, environment }: Engine): void {
  const holders = new Set(catalog.own(environment.keyring).map(({ image }) => image.member));
  const empty = catalog.store.traits.members?.find((member) => !holders.has(member));
  if (empty === undefined) return;
  const message = `${empty} shows no image of the volume, so ${UNCHANGED}. Bring its images back if you can.`;
  throw new FfsError('damaged', message, { next: 'repair' });
}

async function requireSteadyVolume(engine: Engine): Promise<void> {
  await engine.catalog.refreshUntilStable();
  await engine.refresh();
  engine.requireWritable();
  engine.catalog.requireWhole(UNCHANGED);
  requireNoEmptyMember(engine);
  const { predecessor, rekeyNonce } = engine.state.settings;
  if (predecessor || rekeyNonce)
    throw new FfsError('EBUSY', `A rekey has not finished, so ${UNCHANGED}.`, { next: 'finish-rekey' });
  if (await isPoolChanging(engine)) {
    throw new FfsError(
      'EBUSY',
      `A change of this volume's pool is unfinished, so ${UNCHANGED}. Wait for it, or make it again if it was interrupted.`,
    );
  }
  if (engine.view.behind)
    throw new FfsError('damaged', `The newest state cannot be read, so ${UNCHANGED}.`, { next: 'check' });
}

async function removeFences({ catalog, environment }: Engine): Promise<void> {
  for (const { image } of fencesOf(environment)) await catalog.delete(image);
}

/** Keeps format 1 programs out. A rekey or a change of the pool that got in first must be able to finish. */
async function shutOutFormat1(engine: Engine): Promise<void> {
  const { catalog, environment } = engine;
  await fenceOff(environment);
  await catalog.untilListed();
  await requireSteadyVolume(engine).catch(async (error) => {
    const givesWay =
      error.next === 'finish-rekey' || (hasCode(error, 'EBUSY') && formatOfKeys(environment) === 1);
    if (givesWay && formatOf(engine.state) === 1) await removeFences(engine);
    throw error;
  });
}

/** The note goes first: a member whose index had a slot and no note would pass for the whole volume. */
async function copyKeysToIndex({ catalog, environment, state }: Engine): Promise<void> {
  const hasOldNote = catalog
    .own(environment.keyring)
    .some(({ kind, format }) => kind === 'note' && format === 1);
  const note = hasOldNote && !isCopyOfPool(environment) ? await readNote(environment) : undefined;
  if (note) await writeNote(environment, note, 2);
  for (const slots of slotsByPassword(environment).values())
    await restoreSlots(environment, slots, state.settings.redundancy.parity, 2);
  await catalog.untilListed();
  catalog.requireWhole(UNCHANGED);
}

async function makeFormat2(engine: Engine): Promise<void> {
  try {
    await shutOutFormat1(engine);
    await copyKeysToIndex(engine);
  } catch (error) {
    // A fence with nothing in the index stops collection, which is how room is made.
    if (hasCode(error, 'full') && formatOfKeys(engine.environment) === 1) await removeFences(engine);
    throw error;
  }
  await engine.change('upgrade', async (draft) =>
    draft.amend({ readFeatures: featuresOf(2), upgradedAt: engine.catalog.now() }),
  );
}

/** An upload that fails may have arrived, and the steps before it stay. */
function mayBeDone(error: unknown): never {
  if (!hasCode(error, 'unreachable', 'restricted', 'full')) throw error;
  const message = `${error.message} The upgrade may be done in part or whole: upgrade again to finish it.`;
  throw new FfsError(error.code, message, { ...error, cause: error });
}

/** One commit makes the volume format 2. Every step before it leaves a whole format 1 volume, and may be repeated. */
export async function upgrade(opened: Engine): Promise<boolean> {
  const { catalog } = opened;
  opened.requireWritable();
  await opened.commit();
  const isDue = await catalog.withAllListed(async () => {
    await opened.refresh();
    return opened.runJob({}, async (engine) => {
      const isDue = formatOf(engine.state) === 1;
      if (isDue) {
        await requireSteadyVolume(engine);
        await makeFormat2(engine).catch(mayBeDone);
      }
      await markAsUpgraded(engine.environment).catch(mayBeDone);
      // A commit only warns when this fails, and a killed run may have ended before it.
      if (!engine.view.behind) await updateShareImages(engine, engine.state);
      await catalog.handOver();
      return isDue;
    });
  });
  await opened.refresh();
  await withdrawRemovedSlots(opened);
  return isDue;
}
