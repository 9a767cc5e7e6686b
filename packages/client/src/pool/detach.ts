import { FfsError } from '@ffs/core';
import { withOpened } from '../session/opened.ts';
import type { Session } from '../session/session.ts';
import { upkeepOf } from './record.ts';

/** Makes a copy forget the pool that it was made from. It must hold every image that its newest state needs. */
export async function detachFromPool(
  { found, store, note, volume }: Session,
  confirm: (pool: string) => Promise<void>,
): Promise<void> {
  if (note || store.traits.partOfPool === undefined) {
    const state = note ? `is in the pool ${note.name}` : 'already stands alone';
    throw new FfsError('usage', `${store.address} ${state}. Nothing was changed.`);
  }
  // Opened as it is, the store does not count as a part, which could not be checked.
  const alone = await found.unlockIn(found.follower.store.host);
  const { badImages, lostFiles } = await withOpened(alone, { readOnly: true }, (copy) => copy.check());
  if (volume.behind || badImages.length > 0 || lostFiles.length > 0) {
    const message = `${store.address} lacks images of the volume, so it is no whole copy. Nothing was changed.`;
    throw new FfsError('damaged', message);
  }
  // A member that misses the pool's newest commits looks whole too, so only the user can tell.
  await confirm(store.traits.partOfPool);
  await upkeepOf(volume).writeNote(new TextEncoder().encode('{}'));
  await volume.refresh();
}
