import { decode } from '../encoding/codec.ts';
import type { Walker } from '../tree/walker.ts';
import { namedRootsCodec } from './named-roots.ts';
import type { Clocks } from './seen.ts';
import type { Pin } from './state.ts';

/** Visits every block that a state's or a pin's roots reach. */
export async function walkRoots(walker: Walker, roots: Pin & { seen?: Clocks }): Promise<void> {
  await walker.btree(roots.seen?.tree, 'The record of past writers');
  await walker.tree(roots);
  await walker.btree(roots.roots, 'The history', async ({ value }) => {
    for (const named of decode(namedRootsCodec, value)) await walker.tree(named);
  });
}
