import { ignore } from '../async.ts';
import { walkRoots } from '../commits/walk-roots.ts';
import type { Engine, StateReader } from '../engine/engine.ts';
import { FfsError, throwIfCancelled } from '../errors.ts';
import { isWithin } from '../paths.ts';
import { RangeSet } from '../segments/ranges.ts';
import { Unmapped } from '../segments/segment-reader.ts';
import { Walker } from '../tree/walker.ts';

/** The blocks that a writer's present reaches, less those that only the `forgotten` paths do. */
export async function presentBlocks(engine: Engine, forgotten: string[]): Promise<RangeSet> {
  const found = new RangeSet();
  await new Walker(engine.trees, {
    block: (ref) => found.add(ref),
    skips: (path) => forgotten.some((top) => isWithin(path, top)),
    unreadable: ignore,
  }).tree(await engine.snapshot());
  return found;
}

/** The blocks that the state reaches, and those that its pins reach besides. */
export async function liveBlocks({ state, trees }: StateReader, signal: AbortSignal | undefined) {
  const [live, pinned] = [new RangeSet(), new RangeSet()];
  let found = live;
  let isInPresent = true;
  const refuse = (cause: FfsError, path: string) => {
    const message = `${path} cannot be read, so nothing is collected.`;
    throw new FfsError('damaged', message, { cause, path, next: 'repair' });
  };
  const refuseUnlessFreed = (cause: FfsError, path: string) =>
    void (cause instanceof Unmapped || refuse(cause, path));
  const walker = new Walker(trees, {
    block(ref) {
      throwIfCancelled(signal);
      found.add(ref);
    },
    // What is below an unreadable node may yet be wanted: an image may turn up, or a device store a freed node again.
    unreadable: (cause, path) => (isInPresent ? refuse : refuseUnlessFreed)(cause, path),
    unreadableTimeline: refuseUnlessFreed,
  });
  await walker.tree(state);
  isInPresent = false;
  await walkRoots(walker, state);
  found = pinned;
  for (const pin of state.pins) await walkRoots(walker, pin);
  return { live, pinned };
}
