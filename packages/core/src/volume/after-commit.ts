import type { JobEngine } from '../engine/engine.ts';
import type { AfterCommit, Writer } from '../engine/writer.ts';
import { ignoring } from '../errors.ts';
import { deleteRemovedSlots } from '../keys/removed.ts';
import { lostRevocations, rememberRevocations, restoreRevocations } from '../keys/revocation-mark.ts';
import { deleteRevokedImages, updateShareImages } from '../shares/publish.ts';

/** Damage is for reads and checks to report. */
function orWarn<T>({ environment }: JobEngine, failure: string, task: Promise<T>): Promise<T | undefined> {
  return task
    .catch(ignoring('damaged'))
    .catch((error) => void environment.warn(`${failure}: ${error.message}`));
}

/** Whether it put any back, for the next commit to store. */
async function syncRevocations(engine: JobEngine): Promise<boolean> {
  const lost = await lostRevocations(engine);
  if (lost.length > 0) await engine.prepare(async (draft) => restoreRevocations(draft, lost));
  await rememberRevocations(engine);
  return lost.length > 0;
}

/** No step's failure may keep the later ones from running. */
async function enforceRemovals(engine: JobEngine): Promise<boolean> {
  const hasRestored = await orWarn(
    engine,
    "Could not use this machine's record of revocations",
    syncRevocations(engine),
  );
  const failure = 'A removed password still opens the volume, because its key images could not be deleted';
  await orWarn(engine, failure, deleteRemovedSlots(engine));
  return hasRestored ?? false;
}

export const afterCommit: AfterCommit = async (engine, state) => {
  if (!engine.view.behind) await enforceRemovals(engine);
  await updateShareImages(engine, state);
};

/** Deletes the images of removed passwords and revoked shares, which a copy or another device has brought back. */
export async function deleteReturnedImages(writer: Writer): Promise<void> {
  if (writer.replica.readOnly || writer.view.behind) return;
  const hasRestored = await enforceRemovals(writer);
  await orWarn(
    writer,
    'Could not delete the images of a revoked share',
    deleteRevokedImages(writer, writer.state),
  );
  if (hasRestored)
    await orWarn(writer, 'Could not store a revocation again', writer.commit({ version: 'none' }));
}
