import type { Stat } from '../api/files.ts';
import type { Deleted } from '../api/volume.ts';
import type { BTrees } from '../blocks/btree.ts';
import { retentionOf, type State } from '../commits/state.ts';
import { sameDot } from '../dot.ts';
import type { StateReader } from '../engine/engine.ts';
import { throwIfCancelled } from '../errors.ts';
import { splitPath } from '../paths.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { differences } from './differences.ts';
import { pastStates } from './past-states.ts';
import { keptUntil } from './retention.ts';

const parentOf = (path: string) => path.slice(0, path.lastIndexOf('/'));

/** What one step removed and did not put elsewhere, less folders whose whole contents it did put elsewhere. */
async function removedBetween(trees: BTrees, before: Tree, after: Tree, signal: AbortSignal | undefined) {
  const removed: { path: string; stat: Stat }[] = [];
  const arrived = new Set<string>();
  for await (const difference of differences(trees, before, after, [])) {
    throwIfCancelled(signal);
    if (difference.after) arrived.add(difference.after.id);
    else if (difference.before) removed.push({ path: difference.path, stat: difference.before });
  }
  // A folder is listed before its contents, so in reverse each is judged after them.
  const losesSomething = new Map<string, boolean>();
  const gone: typeof removed = [];
  for (const item of removed.reverse()) {
    const isGone = !arrived.has(item.stat.id) && losesSomething.get(item.path) !== false;
    const parent = parentOf(item.path);
    losesSomething.set(parent, isGone || losesSomething.get(parent) === true);
    if (isGone) gone.push(item);
  }
  return gone.reverse();
}

/** `onHidden` is told of what is not listed because a later file has, or had, its path. */
export async function findDeleted(
  engine: StateReader,
  present: State,
  signal?: AbortSignal,
  onHidden?: (hidden: Deleted) => void,
): Promise<Deleted[]> {
  const { trees, catalog } = engine;
  const states = await pastStates(engine);
  const expiry = keptUntil(states, retentionOf(present.settings), catalog.now());
  const entryIn = async (tree: Tree, path: string) =>
    (await new WorkingTree(trees, tree).find(splitPath(path)))?.entry;
  const snapshots = states.filter(({ state }) => state.kind === 'snapshot');
  const isInSnapshot = async (tree: Tree, path: string) => {
    const last = await entryIn(tree, path);
    for (const snapshot of snapshots)
      if (sameDot((await entryIn(snapshot.tree, path))?.dot, last?.dot)) return true;
    return false;
  };

  const found = new Map<string, Deleted>();
  let later: { tree: Tree; time: number } = { tree: present, time: catalog.now() };
  for (const { tree, state } of states) {
    const gone = await removedBetween(trees, tree, later.tree, signal);
    const paths = new Set(gone.map(({ path }) => path));
    for (const { path, stat } of gone) {
      // A folder stands for its contents, unless another folder has taken its name.
      const parent = parentOf(path);
      if (paths.has(parent) && (await entryIn(present, parent))?.kind !== 'directory') continue;
      if (found.has(path) || (await entryIn(present, path))) {
        onHidden?.({ path, stat, moment: state.name, deletedAt: later.time });
        continue;
      }
      const until = (await isInSnapshot(tree, path)) ? undefined : expiry.get(state.name);
      found.set(path, {
        path,
        stat,
        moment: state.name,
        deletedAt: later.time,
        keptUntil: until === Infinity ? undefined : until,
      });
    }
    later = { tree, time: state.time };
  }
  return [...found.values()];
}
