import type { Keys } from '../api/volume.ts';
import { ignore } from '../async.ts';
import type { NamedRoot } from '../commits/named-roots.ts';
import type { Environment } from '../commits/replica.ts';
import { mergeClocks } from '../commits/seen.ts';
import type { State } from '../commits/state.ts';
import { formatRecoveryKey } from '../crypto/passwords.ts';
import { FfsError } from '../errors.ts';
import { Keyring } from '../images/keyring.ts';
import { KEY_BYTES } from '../platform/parameters.ts';
import { commitChange, type Engine, openEngine, startEngine, storeSettings } from '../volume/engine.ts';
import { storedBytesOf } from '../volume/status.ts';
import { destroy } from './destroy.ts';
import { readNote, writeNote } from './notes.ts';
import { addSlots, PasswordKey, restoreSlots, slotsByPassword } from './slots.ts';
import { Transcriber } from './transcriber.ts';

type Task = NonNullable<Parameters<Keys['rekey']>[1]>;

const withMaster = (environment: Environment, master: Uint8Array): Environment => ({
  ...environment,
  keyring: new Keyring(master, environment.keyring.salt),
});

/** Makes the target's present and history those of the source. Shares are left behind. */
async function copyState(
  source: Engine,
  target: Engine,
  transcriber: Transcriber,
  state: State,
): Promise<void> {
  const { replica } = target;
  const present = await transcriber.tree(state);
  const sourceClocks = { ...state.seen, tree: await transcriber.plainTree(state.seen.tree) };
  const past = new Map<string, NamedRoot[]>();
  for (const [key, versions] of await source.replica.roots.withPrefix('')) {
    if (versions[0].share) continue;
    const copies: NamedRoot[] = [];
    for (const version of versions) copies.push({ ...version, ...(await transcriber.tree(version)) });
    past.set(key, copies);
  }
  await commitChange(target, 'rekey', async () => {
    // The copies keep their dots, so the target must count those as seen, and go on above them.
    const seen = await mergeClocks(replica.trees, replica.state.seen, sourceClocks);
    const clock = Math.max(state.clock, replica.state.clock);
    await replica.become({ ...replica.state, ...present, roots: undefined, clock, seen });
    for (const [key, versions] of past) replica.roots.set(key, versions);
    const settings = {
      ...state.settings,
      rekeyNonce: undefined,
      predecessor: source.replica.environment.keyring.master,
    };
    replica.amend({ time: state.time, settings: { ...settings, dot: replica.dot } });
  });
}

/** Deletes the volume that this one has replaced. */
async function finish(engine: Engine, predecessor: Uint8Array, task: Task): Promise<Uint8Array> {
  const { environment, state } = engine.replica;
  task.onRecoveryKey?.(formatRecoveryKey(environment.keyring.master));
  await destroy(withMaster(environment, predecessor), task);
  await storeSettings(engine, { ...state.settings, predecessor: undefined });
  return environment.keyring.master;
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
  if (replica.view.behind) {
    throw new FfsError(
      'damaged',
      'The newest state cannot be read, and a rekey would leave it behind. Run "ffs check".',
    );
  }
  const { settings } = replica.state;
  const key = await PasswordKey.derive(platform, password, keyring.salt);
  const opensThis = key.slotsIn(catalog).some(({ label }) => keyring.owns(label));
  if (settings.predecessor && opensThis) return finish(source, settings.predecessor, task);
  if (settings.predecessor) await destroy(withMaster(environment, settings.predecessor), task);

  const rekeyNonce = settings.rekeyNonce ?? platform.randomBytes(KEY_BYTES);
  const successor = withMaster(environment, key.key('rekey', rekeyNonce));
  if (key.slotsIn(catalog).some(({ label }) => !keyring.owns(label) && !successor.keyring.owns(label))) {
    throw new FfsError('EEXIST', 'This password already opens another volume in this store. Choose another.');
  }
  if (!settings.rekeyNonce) await storeSettings(source, { ...settings, rekeyNonce });
  const isBegun = catalog.own(successor.keyring).some(({ kind }) => kind === 'commit');
  const target = await (isBegun ? openEngine(successor, {}) : startEngine(successor, {}, settings));
  try {
    const [slots] = slotsByPassword(successor).values();
    // Once the copy has a slot it may have been written to, so it is never overwritten.
    if (slots) await restoreSlots(successor, slots, settings.redundancy.parity);
    else {
      await copyVolume(source, target, task);
      await addSlots(successor, key, settings.redundancy.parity);
    }
    return await finish(target, keyring.master, task);
  } finally {
    await target.replica.close();
  }
}

async function copyVolume(source: Engine, target: Engine, task: Task): Promise<void> {
  const { replica, publisher } = source;
  const total = await storedBytesOf(replica);
  const transcriber = new Transcriber(replica, target.replica, task, total);
  await target.replica.index.prepare(Number.MAX_SAFE_INTEGER / 32);
  try {
    do await copyState(source, target, transcriber, replica.state);
    while (await publisher.refresh());
  } catch (error) {
    await target.publisher.commit({ version: 'none' }).catch(ignore);
    throw error;
  }
  const note = await readNote(replica.environment);
  if (note) await writeNote(target.replica.environment, note);
}
