import type { Keys } from '../api/volume.ts';
import { ignore, inParallel } from '../async.ts';
import type { Environment } from '../commits/replica.ts';
import { Seen } from '../commits/seen.ts';
import { formatRecoveryKey } from '../crypto/passwords.ts';
import { FfsError } from '../errors.ts';
import { Keyring } from '../images/keyring.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { type Engine, openEngine, startEngine, storeSettings, withOwnEngine } from '../volume/engine.ts';
import { destroy } from './destroy.ts';
import { readNote, writeNote } from './notes.ts';
import { addSlots, PasswordKey, restoreSlots, slotsByPassword } from './slots.ts';
import { inherit } from './succession.ts';

type Task = NonNullable<Parameters<Keys['rekey']>[1]>;

const withMaster = (environment: Environment, master: Uint8Array): Environment => ({
  ...environment,
  keyring: new Keyring(master, environment.keyring.salt),
});

/** Other devices may write to the old volume until they find its slots gone. */
const MOST_LATE_COPIES = 5;

/** Deletes the volume that this one has replaced, once it has all of that one's commits. */
async function retire(engine: Engine, predecessor: Uint8Array, task: Task): Promise<void> {
  const { replica } = engine;
  const { catalog, trees } = replica;
  const old = withMaster(replica.environment, predecessor);
  await inParallel([...slotsByPassword(old).values()].flat(), 4, ({ image }) => catalog.delete(image));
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
  await storeSettings(engine, { ...replica.state.settings, predecessor: undefined });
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
  const { settings } = replica.state;
  const key = await PasswordKey.derive(platform, password, keyring.salt);
  const opensThis = key.slotsIn(catalog).some(({ label }) => keyring.owns(label));
  if (settings.predecessor && opensThis) return finish(source, settings.predecessor, task);
  if (settings.predecessor) await retire(source, settings.predecessor, task);

  const rekeyNonce = settings.rekeyNonce ?? platform.randomBytes(KEY_BYTES);
  const successor = withMaster(environment, key.key('rekey', rekeyNonce));
  if (key.slotsIn(catalog).some(({ label }) => !keyring.owns(label) && !successor.keyring.owns(label))) {
    throw new FfsError('EEXIST', 'This password already opens another volume in this store. Choose another.');
  }
  if (!settings.rekeyNonce) await storeSettings(source, { ...replica.state.settings, rekeyNonce });
  const isBegun = catalog.own(successor.keyring).some(({ kind }) => kind === 'commit');
  const target = await (isBegun ? openEngine(successor, {}) : startEngine(successor, {}, settings));
  try {
    const [slots] = slotsByPassword(successor).values();

    if (slots) await restoreSlots(successor, slots, settings.redundancy.parity);
    else {
      await inherit(replica, target, task);
      const note = await readNote(environment);
      if (note) await writeNote(successor, note);
      await addSlots(successor, key, settings.redundancy.parity);
    }
    return await finish(target, keyring.master, task);
  } finally {
    await target.replica.close();
  }
}
