// The volume that a rekey has replaced may stay in the store for a while, with no password.
import type { OpenOptions } from '../api/options.ts';
import { ignore } from '../async.ts';
import type { Environment } from '../commits/environment.ts';
import { hasPassword } from '../commits/rekey-attempts.ts';
import { keptUntilOf } from '../commits/state.ts';
import type { Engine, StateReader } from '../engine/engine.ts';
import { Writer } from '../engine/writer.ts';
import { FfsError, ignoring, partNotLoaded } from '../errors.ts';
import { deliversAny } from '../images/lag.ts';
import type { DeleteOldVolume } from '../upkeep/upkeep.ts';

export const OLD_VOLUME_KEPT =
  'The volume from before the last rekey is still in the store, and may hold a change that this one lacks.';

export function isOldVolumeDue({ state, catalog }: StateReader): boolean {
  return catalog.now() >= (keptUntilOf(state.settings) ?? Infinity);
}

export function oldVolumeDeleter(engine: Engine): DeleteOldVolume {
  return async (when, task = {}) => {
    if (when === 'if due' ? !isOldVolumeDue(engine) : !keptUntilOf(engine.state.settings)) return;
    const { deleteKeptVolume } = await import('../rekey/old-volume.ts').catch(partNotLoaded);
    await deleteKeptVolume(engine, task, { waits: when !== 'now' });
  };
}

/** Keeps the old recovery key from showing an outdated volume, unless that is asked for. */
export async function requireNotReplaced(environment: Environment, { acceptRollback }: OpenOptions) {
  const { catalog, keyring } = environment;
  const own = catalog.own(keyring);
  const hasOthers = catalog.all().filter(({ label }) => label).length > own.length;
  const slots = own.filter(({ kind }) => kind === 'slot');
  if (acceptRollback || !hasOthers || (await deliversAny(catalog, slots))) return;
  const quiet = { ...environment, warn: ignore, local: undefined };
  const remains = await Writer.open(quiet, { readOnly: true }, async () => {}).catch(ignoring('damaged'));
  await remains?.close();
  if (!remains?.state.settings.rekeyAttempts?.some((attempt) => hasPassword(catalog, attempt))) return;
  throw new FfsError('no-volume', 'A rekey has replaced this recovery key. Use the new password or key.', {
    reason: 'wrong-password',
  });
}
