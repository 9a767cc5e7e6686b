import type { History } from '../api/volume.ts';
import type { Engine } from '../engine/engine.ts';
import { statOf } from '../files/attributes.ts';
import { pathOf } from '../paths.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import { differences } from './differences.ts';
import { pastStates } from './past-states.ts';
import { namesThrough } from './renames.ts';

/** The states in which a path changed, newest first. */
export async function logOf(engine: Engine, latest: string[], followRenames: boolean) {
  const { trees } = engine;
  const all = await pastStates(engine);
  const [, ...trail] = followRenames
    ? await namesThrough(trees, [await engine.snapshot(), ...all.map(({ tree }) => tree)], latest)
    : [];
  const changes: Awaited<ReturnType<History['log']>> = [];
  for (const [i, { tree, state }] of all.entries()) {
    const [names, previous] = [trail[i] ?? latest, all[i + 1]?.tree];
    const shown = await new WorkingTree(trees, tree).find(names);
    const hasChanged = previous ? !(await differences(trees, previous, tree, names).next()).done : !!shown;
    if (!hasChanged) continue;
    const stat = shown && statOf(shown.entry, !!shown.link);
    changes.push({ ...state, stat, ...(followRenames && { path: pathOf(names) }) });
  }
  return changes;
}
