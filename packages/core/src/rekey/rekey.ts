import type { Keys } from '../api/volume.ts';
import { ignore, inParallel } from '../async.ts';
import type { Environment } from '../commits/environment.ts';
import { formatOf } from '../commits/format.ts';
import { markRetired } from '../commits/mark.ts';
import { Seen } from '../commits/seen.ts';
import { formatRecoveryKey } from '../crypto/passwords.ts';
import type { Engine } from '../engine/engine.ts';
import { storeSettings } from '../engine/settings.ts';
import { Writer } from '../engine/writer.ts';
import { FfsError } from '../errors.ts';
import { Keyring } from '../images/keyring.ts';
import { destroy } from '../keys/destroy.ts';
import { markAsFormat2 } from '../keys/fence.ts';
import { isCopyOfPool, readNote, writeNote } from '../keys/notes.ts';
import { catchUp, isPoolChanging } from '../keys/pool-change.ts';
import { addSlots, PasswordKey, requireNoOtherVolume, restoreSlots, slotsByPassword } from '../keys/slots.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { updateShareImages } from '../shares/publish.ts';
import { check } from '../upkeep/check.ts';
import { deleteEarlierAttempts, hasImages, withLatestAttempt } from './attempts.ts';
import { inherit } from './succession.ts';
import { undoRekey } from './undo.ts';

type Task = NonNullable<Parameters<Keys['rekey']>[1]>;

const withMaster = (environment: Environment, master: Uint8Array): Environment => ({
  ...environment,
  keyring: new Keyring(master, environment.keyring.salt),
  isSuperseded: undefined,
  wasUnlocked: false,
});

const slotsOf = (environment: Environment) => [...slotsByPassword(environment).values()].flat();

/** Other devices may write to the old volume until they find its slots gone. */
const MOST_LATE_COPIES = 5;

/** An interrupted rekey may go on long after its copy was made, and images may have been lost meanwhile. */
async function requireWholeCopy(engine: Engine, { signal }: Task): Promise<void> {
  const { lostFiles, problems } = await check(engine, { signal });
  if (lostFiles.length + problems.length === 0) return;
  throw new FfsError(
    'damaged',
    'The copy under the new keys is not whole, so the old volume is not deleted. Use the new password to see why.',
    { next: 'check' },
  );
}

/** Deletes the volume that this one has replaced, once it has all of that one's commits. */
async function retire(engine: Engine, predecessor: Uint8Array, task: Task): Promise<void> {
  const { catalog, trees } = engine;
  const old = withMaster(engine.environment, predecessor);
  await requireWholeCopy(engine, task);
  // By now the listing also shows whatever was committed to the old volume before it showed the rekey.
  await catalog.untilListed();
  for (let round = 0; ; round++) {
    await inParallel(slotsOf(old), 4, ({ image }) => catalog.delete(image));
    await catalog.refreshUntilStable();
    catalog.requireWhole('the old volume cannot be deleted everywhere');
    // While a slot that the last listing missed is there, other devices go on committing.
    if (slotsOf(old).length > 0 && round < MOST_LATE_COPIES) continue;
    const seen = new Seen(trees, engine.state.seen);
    const commits = catalog.own(old.keyring).filter(({ kind }) => kind === 'commit');
    if ((await Promise.all(commits.map(({ dot }) => seen.has(dot)))).every(Boolean)) break;
    if (round >= MOST_LATE_COPIES) {
      throw new FfsError('EBUSY', 'Another device keeps writing to the old volume. Stop it first.', {
        next: 'finish-rekey',
      });
    }
    const source = await Writer.open(
      { ...old, warn: ignore, local: undefined },
      { readOnly: true },
      updateShareImages,
    );
    await engine.runJob({}, (target) => inherit(source, target, task)).finally(() => source.close());
    await engine.refresh();
  }
  await markRetired(old.local, old.keyring.volumeId);
  await destroy(old, task);
  const { settings } = engine.state;
  await deleteEarlierAttempts(engine.environment, settings.rekeyAttempts ?? []);
  await storeSettings(engine, (stored) => ({ ...stored, predecessor: undefined, rekeyAttempts: undefined }));
}

/** An undo commits and then looks for slots, and this is called after adding them, so one sees the other. */
async function requireNotUndone(source: Engine, successor: Environment): Promise<void> {
  await source.refresh();
  if (source.state.settings.rekeyNonce) return;
  await destroy(successor);
  throw new FfsError('EBUSY', 'The rekey has been undone from another device. The old keys still hold.');
}

/** It takes the rekey back, since the change of the pool could otherwise not be finished. */
async function requireSteadyPool(source: Engine): Promise<void> {
  source.catalog.requireWhole('its keys cannot be changed everywhere');
  if (!(await isPoolChanging(source))) return;
  await undoRekey(source);
  throw new FfsError(
    'EBUSY',
    "A change of this volume's pool is unfinished, so its keys stay as they are. Wait for that change, or make " +
      'it again if it was interrupted.',
  );
}

async function finish(engine: Engine, predecessor: Uint8Array, task: Task): Promise<Uint8Array> {
  const { master } = engine.environment.keyring;
  task.onRecoveryKey?.(formatRecoveryKey(master));
  await retire(engine, predecessor, task);
  return master;
}

/**
 * Gives the new master key. That follows from the new password and a nonce in the old volume, so a second run
 * finds the half-made copy, while the old keys alone do not.
 */
export async function rekey(source: Engine, password: string, task: Task): Promise<Uint8Array> {
  const { environment } = source;
  const { platform, catalog, keyring } = environment;
  await source.commit();
  await source.refresh();
  const { predecessor } = source.state.settings;
  const key = await PasswordKey.derive(platform, password, keyring.salt);
  const opensThis = key.slotsIn(catalog).some(({ label }) => keyring.owns(label));
  if (predecessor && opensThis) return finish(source, predecessor, task);
  if (predecessor) await retire(source, predecessor, task);

  const { settings } = source.state;
  const rekeyNonce = settings.rekeyNonce ?? platform.randomBytes(KEY_BYTES);
  const successor = withMaster(environment, key.key('rekey', rekeyNonce));
  await requireNoOtherVolume(environment, password, key, [keyring, successor.keyring]);
  const rekeyAttempts = withLatestAttempt(settings.rekeyAttempts ?? [], successor.keyring);
  // Once a copy has been begun, any change of the pool has seen the rekey.
  const isResumed = settings.rekeyNonce && settings.rekeyAttempts?.some((one) => hasImages(catalog, one));
  if (!isResumed) await requireSteadyPool(source);
  if (rekeyAttempts) await storeSettings(source, (stored) => ({ ...stored, rekeyNonce, rekeyAttempts }));
  if (!isResumed) {
    await catchUp(source);
    await requireSteadyPool(source);
  }
  const isBegun = catalog.own(successor.keyring).some(({ kind }) => kind === 'commit');
  const target = await (isBegun
    ? Writer.open(successor, {}, updateShareImages)
    : Writer.start(successor, {}, updateShareImages, formatOf(source.state), settings));
  try {
    const [slots] = slotsByPassword(successor).values();
    if (slots) await restoreSlots(successor, slots, settings.redundancy.parity);
    else {
      await inherit(source, target, task);
      // A member without the note would pass for the whole volume.
      await catalog.refreshUntilStable();
      catalog.requireWhole('its keys cannot be changed everywhere');
      const note = isCopyOfPool(environment) ? undefined : await readNote(environment);
      if (note) await writeNote(successor, note);
      await addSlots(successor, key, settings.redundancy.parity, slotsOf(environment));
      if (formatOf(target.state) === 2) await markAsFormat2(successor);
      await requireNotUndone(source, successor);
    }
    return await finish(target, keyring.master, task);
  } finally {
    await target.close();
  }
}
