// What becomes of the volume that a rekey has replaced. Its keys go at once. A device that had not yet seen the rekey
// may have stored a commit that the host lists late, so the rest stays until the host's lag has passed.
import type { LongTask } from '../api/volume.ts';
import { ignore, inParallel } from '../async.ts';
import type { Environment } from '../commits/environment.ts';
import { requireFormerMarks } from '../commits/former-marks.ts';
import { markRetired, removeMark } from '../commits/mark.ts';
import { deleteEarlierAttempts, warnOfOtherCopies } from '../commits/rekey-attempts.ts';
import { Seen } from '../commits/seen.ts';
import { type Retirement, retirementOf } from '../commits/state.ts';
import type { Engine } from '../engine/engine.ts';
import { storeSettings } from '../engine/settings.ts';
import { Writer } from '../engine/writer.ts';
import { FfsError, ignoring, throwIfCancelled } from '../errors.ts';
import { Keyring } from '../images/keyring.ts';
import { deliversAny } from '../images/lag.ts';
import { destroy } from '../keys/destroy.ts';
import { updateShareImages } from '../shares/publish.ts';
import { SECOND } from '../time.ts';
import { check } from '../upkeep/check.ts';
import { inherit } from './succession.ts';

/** Other devices may write to the old volume until they find its slots gone. */
const MOST_LATE_COPIES = 5;

export const withMaster = (environment: Environment, master: Uint8Array): Environment => ({
  ...environment,
  keyring: new Keyring(master, environment.keyring.salt),
  isSuperseded: undefined,
  wasUnlocked: false,
});

export const imagesOfKind = ({ catalog, keyring }: Environment, ...kinds: string[]) =>
  catalog.own(keyring).filter(({ kind }) => kinds.includes(kind));

/** An interrupted rekey may go on long after its copy was made, and images may have been lost meanwhile. */
export async function requireWholeCopy(engine: Engine, { signal, onProgress }: LongTask, readData = false) {
  const { lostFiles, problems } = await check(engine, { signal, ...(readData && { readData, onProgress }) });
  if (lostFiles.length + problems.length === 0) return;
  const refusal = 'The copy under the new keys is not whole, so the old volume is not deleted.';
  if (imagesOfKind(engine.environment, 'slot').length === 0)
    throw new FfsError('damaged', `${refusal} Undo the rekey, and begin it again.`);
  throw new FfsError(
    'damaged',
    `${refusal} To read from it, use the old recovery key and accept the rollback. The new password shows what is lost.`,
    { next: 'check' },
  );
}

/** Ends the old volume's passwords and shares, and copies its listed commits that the new one lacks. True if any. */
async function takeOver(engine: Engine, old: Environment, task: LongTask): Promise<boolean> {
  const { catalog, trees } = engine;
  let hasCopied = false;
  for (let round = 0; ; round++) {
    for (const kind of ['slot', 'share'])
      await inParallel(imagesOfKind(old, kind), 4, ({ image }) => catalog.delete(image));
    await catalog.refreshUntilStable();
    catalog.requireWhole('the old volume cannot be deleted everywhere');
    // While a slot that the last listing missed is there, other devices go on committing.
    const hasKeys = imagesOfKind(old, 'slot', 'share').length > 0;
    const seen = new Seen(trees, engine.state.seen);
    const copied = await Promise.all(imagesOfKind(old, 'commit').map(({ dot }) => seen.has(dot)));
    if (!hasKeys && copied.every(Boolean)) return hasCopied;
    if (round >= MOST_LATE_COPIES) {
      throw new FfsError('EBUSY', 'Another device keeps writing to the old volume. Stop it first.', {
        next: 'finish-rekey',
      });
    }
    if (hasKeys) continue;
    const source = await Writer.open(
      { ...old, warn: ignore, local: undefined },
      { readOnly: true },
      updateShareImages,
    );
    await engine.runJob({}, (target) => inherit(source, target, task)).finally(() => source.close());
    hasCopied = true;
    await engine.refresh();
  }
}

async function record(engine: Engine, retirement: Retirement): Promise<void> {
  await engine.runJob({}, (job) => storeSettings(job, (stored) => ({ ...stored, retirement })));
  await engine.refresh();
}

/** Ends the volume that this one has replaced. With `keptUntil`, that is recorded, and the rest left in the store. */
async function end(engine: Engine, master: Uint8Array, task: LongTask, keptUntil?: number): Promise<void> {
  const { catalog } = engine;
  const old = withMaster(engine.environment, master);
  const recorded = retirementOf(engine.state.settings);
  // Slots that a backup has brought back may have let more commits in.
  const hasReturned = recorded?.isDeleting && (await deliversAny(catalog, imagesOfKind(old, 'slot')));
  if (hasReturned) await record(engine, { ...recorded, isDeleting: undefined });
  // A commit that arrives during the deletion has been reported stored to nobody, and may build on what is gone.
  const isDeleting = recorded?.isDeleting && !hasReturned;
  if (!recorded) await requireWholeCopy(engine, task);
  const hasCopied = !isDeleting && (await takeOver(engine, old, task));
  warnOfOtherCopies(engine.environment, engine.state.settings.rekeyAttempts ?? []);
  await markRetired(old.local, old.keyring.volumeId);
  if (!isDeleting && keptUntil !== undefined) {
    await record(engine, { master, keptUntil });
    return catalog.handOver();
  }
  const { settings, seen } = engine.state;
  await requireFormerMarks(engine.environment, settings.formerVolumes, new Seen(engine.trees, seen));
  // Late commits have not been read back, whether this run copied them or an earlier one.
  if (recorded || hasCopied) await requireWholeCopy(engine, task, !isDeleting);
  // In a full store, only the deletion makes room.
  if (!isDeleting) await record(engine, { ...recorded, master, isDeleting: true }).catch(ignoring('full'));
  // This machine still needs its list of revocations, should a rollback to the old volume be accepted.
  await destroy({ ...old, local: undefined }, task);
  await removeMark(old.local, old.keyring.volumeId);
  await deleteEarlierAttempts(engine.environment, engine.state.settings.rekeyAttempts ?? []);
  await storeSettings(engine, (stored) => ({
    ...stored,
    predecessor: undefined,
    retirement: undefined,
    rekeyAttempts: undefined,
  }));
}

/**
 * Deletes the volume that this one has replaced, or keeps it for `deleteKeptVolume`. From `shownAt` on, every device
 * has seen the rekey, and has reported a commit as stored only once that was listed. An earlier commit is listed one
 * lag later at most.
 */
export async function retire(engine: Engine, master: Uint8Array, task: LongTask, shownAt?: number) {
  const { catalog } = engine;
  await catalog.untilListed();
  const allListedAt = (shownAt ?? catalog.now()) + catalog.lagMs;
  await end(engine, master, task, catalog.lagMs > 0 && catalog.now() < allListedAt ? allListedAt : undefined);
}

async function waitUntil({ catalog, environment }: Engine, time: number, { signal }: LongTask) {
  // The clock that gave the time may have been ahead.
  const until = Math.min(time, catalog.now() + catalog.lagMs);
  if (catalog.now() < until)
    environment.warn('Waiting until the host has listed every change from before the last rekey.');
  while (catalog.now() < until) {
    throwIfCancelled(signal);
    await environment.platform.sleep(SECOND);
  }
}

/** Deletes the old volume that a finished rekey has kept. Before its time, it `waits` or takes the caller's word. */
export async function deleteKeptVolume(engine: Engine, task: LongTask, { waits }: { waits: boolean }) {
  await engine.catalog.withAllListed(async () => {
    await engine.refresh();
    engine.requireWritable();
    await engine.runJob({}, async (job) => {
      if (waits) await waitUntil(job, retirementOf(job.state.settings)?.keptUntil ?? 0, task);
      await job.refresh();
      const retirement = retirementOf(job.state.settings);
      if (retirement?.keptUntil !== undefined) await end(job, retirement.master, task);
    });
    await engine.refresh();
  });
}
