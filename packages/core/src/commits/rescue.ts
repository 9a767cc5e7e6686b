import { addressOf, type Ref } from '../blocks/ref.ts';
import { copyOf } from '../bytes.ts';
import { sameDot } from '../dot.ts';
import { ignoring } from '../errors.ts';
import { Repacker } from '../segments/parcel.ts';
import { Walker } from '../tree/walker.ts';
import type { Replica } from './replica.ts';
import { walkRoots } from './walk-roots.ts';

export const STREAM_OF_ROLE = { node: 'metadata', data: 'data', thumbnail: 'thumbnails' } as const;

/**
 * When copies that were written apart come together, one may have collected blocks that the other uses and still
 * holds. The merge retires their images, so these blocks are copied for the next commit. True if there were any.
 */
export async function rescueCollected(replica: Replica): Promise<boolean> {
  const { view, state, reader, trees, outbox } = replica;
  if (view.heads.every((head) => sameDot(head.state.collection?.dot, state.collection?.dot))) return false;
  const kept = [[...outbox.batch.entries], state.map];
  const repacker = new Repacker(outbox);
  const copied = new Set<string>();
  const rescue = async (ref: Ref, role: keyof typeof STREAM_OF_ROLE) => {
    if (copied.has(addressOf(ref)) || reader.isPending(ref)) return;
    if ((await reader.places(ref, kept)).length > 0 || !(await reader.isAvailable(ref))) return;
    repacker.add(ref, copyOf(await trees.blocks.readSealed(ref)), STREAM_OF_ROLE[role]);
    copied.add(addressOf(ref));
    await outbox.drain();
  };
  const block = (ref: Ref, role: keyof typeof STREAM_OF_ROLE) => rescue(ref, role).catch(ignoring('damaged'));
  // If both have collected, the head with the later collection may be the one that holds them.
  await replica.withMapsOf(view.heads, () => walkRoots(new Walker(trees, { block, unreadable() {} }), state));
  repacker.finish(1);
  return copied.size > 0;
}
