import { namedRootsCodec } from '../commits/named-roots.ts';
import type { Replica } from '../commits/replica.ts';
import type { Pin } from '../commits/state.ts';
import { decode } from '../encoding/codec.ts';
import { FfsError, throwIfCancelled } from '../errors.ts';
import { RangeSet } from '../segments/ranges.ts';
import { Unmapped } from '../segments/segment-reader.ts';
import { type Visitor, Walker } from '../tree/walker.ts';

/** Visits every block that the state's roots, and these pins, reach. */
export async function walkRoots({ state, trees }: Replica, pins: Pin[], visitor: Visitor): Promise<void> {
  const walker = new Walker(trees, visitor);
  await walker.btree(state.seen.tree, 'The record of past writers');
  for (const pin of [state, ...pins]) {
    await walker.tree(pin);
    await walker.btree(pin.roots, 'The history', async ({ value }) => {
      for (const named of decode(namedRootsCodec, value)) await walker.tree(named);
    });
  }
}

export async function liveBlocks(
  replica: Replica,
  pins: Pin[],
  signal: AbortSignal | undefined,
): Promise<RangeSet> {
  const live = new RangeSet();
  await walkRoots(replica, pins, {
    block(ref) {
      throwIfCancelled(signal);
      live.add(ref);
    },
    unreadable(cause, path) {
      // What is below a missing node may yet be wanted, if the image turns up.
      if (cause instanceof Unmapped) return;
      const message = `${path} cannot be read, so nothing is collected. Run "ffs check" and "ffs repair" first.`;
      throw new FfsError('damaged', message, { cause, path });
    },
  });
  return live;
}
