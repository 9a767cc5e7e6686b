import type { History, PastState } from '../api/volume.ts';
import { sameDot } from '../dot.ts';
import type { Engine } from '../engine/engine.ts';
import { refusal } from '../errors.ts';
import { graft } from '../files/names.ts';
import { Workspace } from '../files/workspace.ts';
import { pathOf, splitPath } from '../paths.ts';
import type { Entry } from '../tree/entry.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import { differences } from './differences.ts';
import { findPast, pastStates } from './past-states.ts';
import { soundCopies } from './sound-copies.ts';

interface Restoration {
  state: PastState;
  source: WorkingTree;
  entry: Entry;
  target: string[];
  copies: Awaited<ReturnType<typeof soundCopies>>;
}

/** No version holds the present after a mount was killed, after a merge, or once the last has been thinned. */
async function keepAsVersion(engine: Engine, targets: string[][]): Promise<void> {
  const present = await engine.snapshot();
  const [newest] = await pastStates(engine);
  for (const names of targets) {
    for await (const { change } of differences(engine.trees, newest.tree, present, names)) {
      if (change !== 'removed') return engine.keepVersion('before a restore');
    }
  }
}

/** Call before the past is read. The result is for after that is placed, since a collection may have freed it by then. */
export function watchForCollection(engine: Engine): (present: Workspace) => void {
  const known = engine.state.collection?.dot;
  return (present) => {
    present.usesOlderBlocks ||= !sameDot(known, engine.state.collection?.dot);
  };
}

export async function restoreAll(
  engine: Engine,
  items: Parameters<History['restoreAll']>[0],
  overwrite: boolean,
): Promise<PastState[]> {
  const notePlaced = watchForCollection(engine);
  const states = await pastStates(engine);
  const all: Restoration[] = [];
  for (const { moment, path, target = path } of items) {
    const { tree, state } = findPast(states, moment, engine.catalog.now());
    const source = new WorkingTree(engine.trees, tree);
    const shown = await source.find(splitPath(path));
    if (!shown) throw refusal('ENOENT', path, `it did not exist in ${state.name}.`, 'list-history');
    const copies =
      overwrite && path === target
        ? await soundCopies(engine.trees, tree, await engine.snapshot(), splitPath(path))
        : [];
    all.push({ state, source, entry: shown.entry, target: splitPath(target), copies });
  }
  if (all.length === 0) return [];
  engine.requireWritable();
  if (overwrite)
    await keepAsVersion(
      engine,
      all.map(({ target }) => target),
    );

  // A folder comes before what goes into it, which it would otherwise replace.
  const outermostFirst = all.toSorted((a, b) => a.target.length - b.target.length);
  const place = async (workspace: Workspace) => {
    for (const { source, entry, target, copies } of outermostFirst) {
      if (!overwrite && (await workspace.tree.find(target))) throw refusal('EEXIST', pathOf(target));
      await graft(workspace, target, source, entry);
      for (const copy of copies) await graft(workspace, copy.target, source, copy.entry);
    }
  };
  const names = new Set(all.map(({ state }) => state.name));
  const origin = names.size === 1 ? all[0].state.name : `${names.size} states`;
  await engine.change(`restore from ${origin}`, async (draft) => {
    // Tried on a copy first, so that one which is refused leaves none of the others behind.
    if (all.length > 1) await place(new Workspace(draft.context, draft.state));
    await place(draft.workspace);
    notePlaced(draft.workspace);
  });
  return all.map(({ state }) => state);
}
