import { deleteAttempt, hasPassword } from '../commits/rekey-attempts.ts';
import { keptUntilOf } from '../commits/state.ts';
import type { Engine } from '../engine/engine.ts';
import { storeSettings } from '../engine/settings.ts';
import { FfsError } from '../errors.ts';

const tooLate = () =>
  new FfsError(
    'EBUSY',
    'The rekey has finished its copy, which may have been written to since, so it cannot be undone.',
    { next: 'finish-rekey' },
  );

/** Ends a rekey that has not finished its copy, and deletes what it has copied. False if there is none. */
export async function undoRekey(engine: Engine): Promise<boolean> {
  const { catalog } = engine;
  await engine.refresh();
  const { predecessor, rekeyNonce, rekeyAttempts = [] } = engine.state.settings;
  if (keptUntilOf(engine.state.settings)) return false;
  const isFinished = () => rekeyAttempts.some((attempt) => hasPassword(catalog, attempt));
  if (predecessor || isFinished()) throw tooLate();
  if (!rekeyNonce && rekeyAttempts.length === 0) return false;
  // First, so that a rekey which is still running stops before it deletes this volume.
  await storeSettings(engine, (stored) => ({
    ...stored,
    rekeyNonce: undefined,
    undoneNonce: rekeyNonce ?? stored.undoneNonce,
  }));
  await catalog.untilListed();
  await catalog.refreshUntilStable();
  if (isFinished()) {
    await storeSettings(engine, (stored) => ({ ...stored, rekeyNonce, undoneNonce: undefined }));
    throw tooLate();
  }
  for (const attempt of rekeyAttempts) await deleteAttempt(catalog, attempt);
  await storeSettings(engine, (stored) =>
    stored.rekeyNonce ? stored : { ...stored, rekeyAttempts: undefined },
  );
  return true;
}
