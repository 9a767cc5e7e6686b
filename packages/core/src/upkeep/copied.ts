import type { LongTask } from '../api/volume.ts';
import { Seen } from '../commits/seen.ts';
import type { Engine } from '../engine/engine.ts';
import { FfsError } from '../errors.ts';
import { parseLabel } from '../images/label.ts';
import { check } from './check.ts';

/** Of the labels of images that only a copy holds, those that the store has lost, and not deleted. */
export async function lostAmong(engine: Engine, labels: string[], task: LongTask): Promise<string[]> {
  const { badImages, lostFiles, problems } = await check(engine, task);
  await engine.refresh();
  const needed = new Set(badImages.map(({ id }) => id));
  const seen = new Seen(engine.trees, engine.state.seen);
  const lost: string[] = [];
  for (const text of labels) {
    const label = parseLabel(text);
    const image = label && engine.environment.keyring.recognise(label);
    if (image && (needed.has(image.id) || (image.kind === 'commit' && !(await seen.has(image.dot)))))
      lost.push(text);
  }
  // What a fold or a repack has replaced may be all that is left of the blocks.
  if (lost.length === 0 && lostFiles.length + problems.length > 0) {
    const message = `${engine.catalog.store.address} has lost data that the older images of its copy may hold, so nothing was deleted there.`;
    throw new FfsError('damaged', message, { next: 'check' });
  }
  return lost;
}
