import type { Keys } from '../api/volume.ts';
import { ignore, inParallel } from '../async.ts';
import type { Environment } from '../commits/replica.ts';
import { Seen } from '../commits/seen.ts';
import { formatRecoveryKey } from '../crypto/passwords.ts';
import { damage, FfsError } from '../errors.ts';
import { Keyring } from '../images/keyring.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { check } from '../upkeep/check.ts';
import { type Engine, openEngine, startEngine, storeSettings, withOwnEngine } from '../volume/engine.ts';
import { deleteEarlierAttempts, withLatestAttempt } from './attempts.ts';
import { destroy } from './destroy.ts';
import { readNote, writeNote } from './notes.ts';
import { addSlots, PasswordKey, requireNoOtherVolume, restoreSlots, slotsByPassword } from './slots.ts';
import { inherit } from './succession.ts';

type Task = NonNullable<Parameters<Keys['rekey']>[1]>;

const withMaster = (environment: Environment, master: Uint8Array): Environment => ({
  ...environment,
  keyring: new Keyring(master, environment.keyring.salt),
});

const slotsOf = (environment: Environment) => [...slotsByPassword(environment).values()].flat();

/** Other devices may write to the old volume until they find its slots gone. */
const MOST_LATE_COPIES = 5;

/** An interrupted rekey may go on long after its copy was made, and images may have been lost meanwhile. */
async function requireWholeCopy(environment: Environment, { signal }: Task): Promise<void> {
  const { lostFiles, problems } = await check({ ...environment, warn: ignore }, { signal });
  if (lostFiles.length + problems.length === 0) return;
  throw damage(
    'The copy under the new keys is not whole, so the old volume is not deleted. Run "ffs check" with the new password.',
  );
}

/** Deletes the volume that this one has replaced, once it has all of that one's commits. */
async function retire(engine: Engine, predecessor: Uint8Array, task: Task): Promise<void> {
  const { replica } = engine;
  const { catalog, trees } = replica;
  const old = withMaster(replica.environment, predecessor);
  await requireWholeCopy(replica.environment, task);
  await inParallel(slotsOf(old), 4, ({ image }) => catalog.delete(image));
  for (let round = 0; ; round++) {
    await catalog.refreshUntilStable();
    const seen = new Seen(trees, replica.state.seen);
    const commits = catalog.own(old.keyring).filter(({ kind }) => kind === 'commit');
    if ((await Promise.all(commits.map(({ dot }) => seen.has(dot)))).every(Boolean)) break;
    if (round === MOST_LATE_COPIES) {
      throw new FfsError(
        'EBUSY',
        'Another device keeps writing to the old volume. Stop it, and run "ffs rekey" again.',
      );
    }
    await withOwnEngine({ ...old, warn: ignore }, { readOnly: true }, (source) =>
      inherit(source.replica, engine, task),
    );
  }
  await destroy(old, task);
  const { settings } = replica.state;
  await deleteEarlierAttempts(replica.environment, settings.rekeyAttempts ?? []);
  await storeSettings(engine, { ...settings, predecessor: undefined, rekeyAttempts: undefined });
}

async function finish(engine: Engine, predecessor: Uint8Array, task: Task): Promise<Uint8Array> {
  const { master } = engine.replica.environment.keyring;
  task.onRecoveryKey?.(formatRecoveryKey(master));
  await retire(engine, predecessor, task);
  return master;
}

/**
 * Gives the new master key. That follows from the new password and a nonce in the old volume, so a second run
 * finds the half-made copy, while the old keys alone do not.
 */
export async function rekey(source: Engine, password: string, task: Task): Promise<Uint8Array> {
  const { replica, publisher } = source;
  const { environment } = replica;
  const { platform, catalog, keyring } = environment;
  await publisher.commit();
  await publisher.refresh();
  const { predecessor } = replica.state.settings;
  const key = await PasswordKey.derive(platform, password, keyring.salt);
  const opensThis = key.slotsIn(catalog).some(({ label }) => keyring.owns(label));
  if (predecessor && opensThis) return finish(source, predecessor, task);
  if (predecessor) await retire(source, predecessor, task);

  const { settings } = replica.state;
  const rekeyNonce = settings.rekeyNonce ?? platform.randomBytes(KEY_BYTES);
  const successor = withMaster(environment, key.key('rekey', rekeyNonce));
  await requireNoOtherVolume(environment, password, key, [keyring, successor.keyring]);
  const rekeyAttempts = withLatestAttempt(settings.rekeyAttempts ?? [], successor.keyring);
  if (rekeyAttempts) await storeSettings(source, { ...settings, rekeyNonce, rekeyAttempts });
  const isBegun = catalog.own(successor.keyring).some(({ kind }) => kind === 'commit');
  const target = await (isBegun ? openEngine(successor, {}) : startEngine(successor, {}, settings));
  try {
    const [slots] = slotsByPassword(successor).values();
    if (slots) await restoreSlots(successor, slots, settings.redundancy.parity);
    else {
      await inherit(replica, target, task);
      const note = await readNote(environment);
      if (note) await writeNote(successor, note);
      await addSlots(successor, key, settings.redundancy.parity, slotsOf(environment));
    }
    return await finish(target, keyring.master, task);
  } finally {
    await target.replica.close();
  }
}
