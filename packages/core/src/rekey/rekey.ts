import type { Keys } from '../api/volume.ts';
import type { Environment } from '../commits/environment.ts';
import { formatOf } from '../commits/format.ts';
import { hasPassword, withLatestAttempt } from '../commits/rekey-attempts.ts';
import { keptUntilOf, retirementOf } from '../commits/state.ts';
import { formatRecoveryKey } from '../crypto/passwords.ts';
import type { Engine } from '../engine/engine.ts';
import { storeSettings } from '../engine/settings.ts';
import { Writer } from '../engine/writer.ts';
import { FfsError, ignoring } from '../errors.ts';
import { destroy } from '../keys/destroy.ts';
import { markIfEmptied, requireIndex } from '../keys/fence.ts';
import { isCopyOfPool, readNote, writeNote } from '../keys/notes.ts';
import { catchUp, isPoolChanging } from '../keys/pool-change.ts';
import { addSlots, PasswordKey, requireNoOtherVolume, restoreSlots, slotsByPassword } from '../keys/slots.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { updateShareImages } from '../shares/publish.ts';
import { deleteKeptVolume, imagesOfKind, requireWholeCopy, retire, withMaster } from './old-volume.ts';
import { inherit } from './succession.ts';
import { undoRekey } from './undo.ts';

type Task = NonNullable<Parameters<Keys['rekey']>[1]>;

export interface Rekeyed {
  master: Uint8Array;
  oldVolumeKeptUntil: number | undefined;
}

/** An undo commits and then looks for slots, and this is called after adding them, so one sees the other. */
async function requireNotUndone(source: Engine, successor: Environment): Promise<void> {
  await source.catalog.untilListed();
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

/** Without it, a member would pass for the whole volume. It also shows the rekey to those who see only some members. */
async function copyNote({ environment, state }: Engine, successor: Environment): Promise<void> {
  environment.catalog.requireWhole('its keys cannot be changed everywhere');
  const note = isCopyOfPool(environment) ? undefined : await readNote(environment);
  if (note) await writeNote(successor, note, formatOf(state));
}

async function finish(
  engine: Engine,
  predecessor: Uint8Array,
  task: Task,
  shownAt?: number,
): Promise<Rekeyed> {
  const { master } = engine.environment.keyring;
  task.onRecoveryKey?.(formatRecoveryKey(master));
  await retire(engine, predecessor, task, shownAt);
  return { master, oldVolumeKeptUntil: keptUntilOf(engine.state.settings) };
}

/**
 * The new master key follows from the new password and a nonce in the old volume, so a second run
 * finds the half-made copy, while the old keys alone do not.
 */
export async function rekey(source: Engine, password: string, task: Task): Promise<Rekeyed> {
  const { environment } = source;
  const { platform, catalog, keyring } = environment;
  await source.commit();
  await source.refresh();
  const predecessor = keptUntilOf(source.state.settings) ? undefined : source.state.settings.predecessor;
  const key = await PasswordKey.derive(platform, password, keyring.salt);
  const opening = new Set(key.slotsIn(catalog).map(({ image }) => image.locator));
  const ownSlots = imagesOfKind(environment, 'slot').filter(({ image }) => opening.has(image.locator));
  const opensThis = ownSlots.length > 0;
  if (predecessor && !retirementOf(source.state.settings)) {
    await requireWholeCopy(source, task, true);
    // An interrupted run may have left a member without the new password. In a full store, finishing makes room.
    const { parity } = source.state.settings.redundancy;
    if (opensThis) await restoreSlots(environment, ownSlots, parity).catch(ignoring('full'));
  }
  if (predecessor && opensThis) return finish(source, predecessor, task);
  if (predecessor) await retire(source, predecessor, task);
  if (keptUntilOf(source.state.settings)) await deleteKeptVolume(source, task, { waits: true });

  const { settings } = source.state;
  // No upgrade finishes once a rekey has begun.
  if (!settings.rekeyNonce) requireIndex(environment, source.state, 'its keys stay as they are');
  const rekeyNonce = settings.rekeyNonce ?? platform.randomBytes(KEY_BYTES);
  const successor = withMaster(environment, key.key('rekey', rekeyNonce));
  await requireNoOtherVolume(environment, password, key, [keyring, successor.keyring]);
  const rekeyAttempts = withLatestAttempt(settings.rekeyAttempts ?? [], successor.keyring);
  const isBegun = imagesOfKind(successor, 'commit').length > 0;
  // Once a copy has been begun, any change of the pool has seen the rekey.
  const isResumed =
    settings.rekeyNonce && (isBegun || settings.rekeyAttempts?.some((one) => hasPassword(catalog, one)));
  if (!isResumed) await requireSteadyPool(source);
  if (rekeyAttempts) await storeSettings(source, (stored) => ({ ...stored, rekeyNonce, rekeyAttempts }));
  if (!isBegun) await copyNote(source, successor);
  await catchUp(source);
  const shownAt = catalog.now();
  if (!isResumed) await requireSteadyPool(source);
  const target = await (isBegun
    ? Writer.open(successor, {}, updateShareImages)
    : Writer.start(successor, {}, updateShareImages, formatOf(source.state), settings));
  try {
    const [slots] = slotsByPassword(successor).values();
    if (slots) {
      await restoreSlots(successor, slots, settings.redundancy.parity);
      await requireWholeCopy(target, task, true);
    } else {
      await inherit(source, target, task);
      // A device that found the slots listed first would take the volume for empty.
      await catalog.untilListed();
      // Before a password opens it, so that a bad copy can still be undone.
      await requireWholeCopy(target, task, true);
      await catalog.refreshUntilStable();
      // A lost member may have left meanwhile.
      await copyNote(source, successor);
      await markIfEmptied(successor, target.state, await target.reader.pages.expand(target.state.map));
      await addSlots(successor, key, settings.redundancy.parity, imagesOfKind(environment, 'slot'));
      await requireNotUndone(source, successor);
    }
    return await finish(target, keyring.master, task, shownAt);
  } finally {
    await target.close();
  }
}
