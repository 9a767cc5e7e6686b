// A rekey and a change of the pool each move only the images that they know of, so they must not overlap. Each
// commits a record of itself, waits until that is listed, and then looks for the other's. So one sees the other.
import { ignore } from '../async.ts';
import { formatOf } from '../commits/format.ts';
import { POOL_CHANGE_KEY } from '../commits/named-roots.ts';
import type { Engine, StateReader } from '../engine/engine.ts';
import { FfsError, ignoring } from '../errors.ts';
import { newEntry } from '../files/attributes.ts';
import { fencesOf } from './fence.ts';

export async function isPoolChanging({ roots }: StateReader): Promise<boolean> {
  return (await roots.get(POOL_CHANGE_KEY)).length > 0;
}

/** Merges all that was listed before this machine's last upload. It lists twice, since a listing may skip an image. */
export async function catchUp(engine: Engine): Promise<void> {
  await engine.catalog.untilListed();
  await engine.refresh();
  await engine.refresh();
}

/** The record may be on a member that is away. But a rekey also gives every member an image of its new volume. */
function requireNoHiddenRekey({ catalog, environment }: StateReader): void {
  const { keyring } = environment;
  if (catalog.all().some(({ label }) => label?.salt === keyring.salt && !keyring.owns(label)))
    catalog.requireWhole('FFS cannot tell whether the images of another volume in it are from a rekey');
}

function requireNoRekey({ state }: StateReader): void {
  if (!state.settings.rekeyNonce && !state.settings.predecessor) return;
  throw new FfsError('EBUSY', 'A rekey of this volume is unfinished, so its pool stays as it is.', {
    next: 'finish-rekey',
  });
}

/** An upgrade would not copy a new note into the index, and a member without one there passes for the whole volume. */
function requireNoUpgrade({ environment }: StateReader): void {
  if (fencesOf(environment).length === 0) return;
  throw new FfsError('EBUSY', 'An upgrade of this volume is unfinished, so its pool stays as it is.', {
    next: 'upgrade-volume',
  });
}

function record(engine: Engine): Promise<void> {
  return engine.change('change the pool', async ({ roots, dot, catalog, environment }) => {
    // The first release expects a folder in every named root that is not a share.
    const root = [newEntry(environment.platform, 'directory', dot, {})];
    roots.set(POOL_CHANGE_KEY, [{ dot, time: Math.floor(catalog.now()), message: '', root }]);
  });
}

/** False if an interrupted change had left its record. */
export async function beginPoolChange(engine: Engine): Promise<boolean> {
  await engine.refresh();
  requireNoRekey(engine);
  const isNew = !(await isPoolChanging(engine));
  // A store that takes no commit takes no rekey either, and may need a new member all the more.
  if (isNew) await engine.runJob({}, record).catch(ignoring('full', 'restricted', 'EROFS'));
  try {
    await catchUp(engine);
    requireNoRekey(engine);
    requireNoHiddenRekey(engine);
    if (isNew && formatOf(engine.state) === 1)
      await engine.catalog.withAllListed(async () => requireNoUpgrade(engine));
  } catch (error) {
    if (isNew) await endPoolChange(engine).catch(ignore);
    throw error;
  }
  return isNew;
}

export async function endPoolChange(engine: Engine): Promise<void> {
  await catchUp(engine);
  if (!(await isPoolChanging(engine))) return;
  await engine.runJob({}, (job) =>
    job.change('change the pool', async ({ roots }) => roots.set(POOL_CHANGE_KEY, [])),
  );
}
