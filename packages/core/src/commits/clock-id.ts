import { ignore } from '../async.ts';
import { toHex } from '../bytes.ts';
import type { Environment } from './environment.ts';

const NAME = 'clock';
const ID_BYTES = 8;

/**
 * Names the clock that `catalog.now` reads, since only two readings of one clock measure a time that has passed.
 * It is empty for a host's own clock, and for a machine that keeps no state.
 */
export async function clockIdOf({ catalog, local, platform }: Environment, { create = true } = {}) {
  if (!local || catalog.store.traits.hasClock) return '';
  const known = await local.get(NAME);
  if (known) return toHex(known);
  const id = platform.randomBytes(ID_BYTES);
  // If it cannot be kept, the next process has another name, which only makes it wait longer.
  if (create) await local.set(NAME, id).catch(ignore);
  return toHex(id);
}
