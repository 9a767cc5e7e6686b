import type { LongTask } from '../api/volume.ts';
import { inParallel } from '../async.ts';
import type { Environment } from '../commits/environment.ts';
import { removeMark } from '../commits/mark.ts';
import { throwIfCancelled } from '../errors.ts';
import { forgetRevocations } from './revocation-mark.ts';

/** Deletes a volume: its slots first, so that no password opens a part of it, and its commits last. */
export async function destroy(environment: Environment, task: LongTask = {}): Promise<void> {
  const { catalog, keyring, local } = environment;
  await catalog.refreshUntilStable();
  catalog.requireWhole('the volume cannot be deleted everywhere');
  const images = catalog.own(keyring);
  const turnOf = (kind: string) => (kind === 'slot' ? 0 : kind === 'commit' ? 2 : 1);
  let done = 0;
  for (const turn of [0, 1, 2]) {
    const due = images.filter(({ kind }) => turnOf(kind) === turn);
    await inParallel(due, 4, async ({ image }) => {
      throwIfCancelled(task.signal);
      await catalog.delete(image);
      task.onProgress?.({ step: 'Deleting old images', done: ++done, total: images.length });
    });
  }
  await removeMark(local, keyring.volumeId);
  await forgetRevocations(environment);
  await catalog.handOver();
}
