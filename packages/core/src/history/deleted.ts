import type { Stat } from '../api/files.ts';
import type { Deleted, Difference } from '../api/volume.ts';
import { addTo } from '../collections.ts';
import type { State } from '../commits/state.ts';
import { sameDot } from '../dot.ts';
import type { StateReader } from '../engine/engine.ts';
import { throwIfCancelled } from '../errors.ts';
import { splitPath } from '../paths.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { differences, versionOf } from './differences.ts';
import { pastStates } from './past-states.ts';
import { keptUntil } from './retention.ts';

/** One version of a file, or a folder, at one path. An id alone would also name restored and conflict copies. */
export interface Item {
  path: string;
  stat: Stat;
}

export const keyOf = ({ path, stat }: Item) => `${versionOf(stat)} ${path}`;
export const parentOf = (path: string) => path.slice(0, path.lastIndexOf('/'));

/** A deleted file or folder, with all that led up to it and to nothing else. */
export interface Trace {
  row: Deleted;
  /** What it last was and held, under every name that this had. */
  last: Item[];
  /** The items of `row.earlier`. */
  earlier: Item[];
}

/** What an item became in the end. */
interface Fate {
  trace: Trace;
  isLast: boolean;
  isSameFile: boolean;
}

/** Follows files back through the history, a step at a time. */
class Tracer {
  readonly traces = new Map<string, Trace>();
  /** Undefined for what led to the present, to several rows, or to something that is not listed. */
  readonly #fates = new Map<string, Fate | undefined>();
  /** By version: what later steps have added out of nowhere, as a restore does. */
  readonly #added = new Map<string, Item[]>();
  readonly #listedVersions = new Set<string>();

  /** Follows what the step changed or moved. Gives what it deleted, each folder before its contents. */
  follow(step: Difference[], moment: string): Item[] {
    const arrived = new Map<string, Item[]>();
    const earlierIds = new Set(step.map(({ before }) => before?.id));
    for (const { path, after: stat } of step) {
      if (!stat) continue;
      const item = { path, stat };
      if (!this.#fates.has(keyOf(item))) this.#fates.set(keyOf(item), undefined);
      addTo(arrived, stat.id, item);
      if (!earlierIds.has(stat.id)) addTo(this.#added, versionOf(stat), item);
    }
    const losesSomething = new Map<string, boolean>();
    const gone: Item[] = [];
    // In reverse, a folder is judged after its contents. One that had them all put elsewhere is no loss.
    for (const { path, before: stat, after } of step.toReversed()) {
      if (!stat) continue;
      const item = { path, stat };
      const heirs =
        arrived.get(stat.id) ?? this.#added.get(versionOf(stat)) ?? (after && [{ path, stat: after }]);
      if (heirs) this.#inherit(item, heirs, moment);
      const isGone = !heirs && !this.#fates.has(keyOf(item)) && losesSomething.get(path) !== false;
      losesSomething.set(parentOf(path), isGone || losesSomething.get(parentOf(path)) === true);
      if (isGone) gone.push(item);
    }
    return gone.reverse();
  }

  #inherit(item: Item, heirs: Item[], moment: string): void {
    const key = keyOf(item);
    // A hard link that is made later shares the file's past.
    const links = this.#added.get(versionOf(heirs[0].stat))?.filter(({ stat }) => stat.links > 1) ?? [];
    const [fate, ...others] = [...heirs, ...links].map((heir) => this.#fates.get(keyOf(heir)));
    const isKnown = this.#fates.has(key);
    if (isKnown) others.push(this.#fates.get(key));
    if (!fate || others.some((other) => other?.trace !== fate.trace))
      return void this.#fates.set(key, undefined);
    if (isKnown) return;
    const { stat } = heirs[0];
    const { trace } = fate;
    const version = versionOf(item.stat);
    const isSameFile = fate.isSameFile && stat.id === item.stat.id;
    const isLast = item.stat.kind === 'directory' || (fate.isLast && versionOf(stat) === version);
    this.#give(item, { trace, isLast, isSameFile });
    if (isLast || this.#listedVersions.has(`${version} ${trace.row.path}`)) return;
    this.#listedVersions.add(`${version} ${trace.row.path}`);
    trace.row.earlier.push({ ...item, moment, isSameFile });
  }

  #give(item: Item, fate: Fate): void {
    this.#fates.set(keyOf(item), fate);
    fate.trace[fate.isLast ? 'last' : 'earlier'].push(item);
  }

  /** For what `follow` gave. Without a trace it is not listed. */
  settle(item: Item, trace: Trace | undefined): void {
    if (trace) this.#give(item, { trace, isLast: true, isSameFile: true });
    else this.#fates.set(keyOf(item), undefined);
  }
}

/** By path, newest first. What a later file has, or had, the path of is left out. */
export async function traceDeleted(
  engine: StateReader,
  present: State,
  signal?: AbortSignal,
): Promise<Map<string, Trace>> {
  const { trees, catalog } = engine;
  const states = await pastStates(engine);
  const expiry = keptUntil(states, present, catalog.now());
  const entryIn = async (tree: Tree, path: string) =>
    (await new WorkingTree(trees, tree).find(splitPath(path)))?.entry;
  const snapshots = states.filter(({ state }) => state.kind === 'snapshot');
  const isInSnapshot = async (tree: Tree, path: string) => {
    const last = await entryIn(tree, path);
    for (const snapshot of snapshots)
      if (sameDot((await entryIn(snapshot.tree, path))?.dot, last?.dot)) return true;
    return false;
  };

  const tracer = new Tracer();
  const { traces } = tracer;
  let later: { tree: Tree; time: number } = { tree: present, time: catalog.now() };
  for (const { tree, state } of states) {
    const step: Difference[] = [];
    for await (const difference of differences(trees, tree, later.tree, [], 'exact')) {
      throwIfCancelled(signal);
      step.push(difference);
    }
    const folders = new Map<string, Trace | undefined>();
    for (const item of tracer.follow(step, state.name)) {
      const { path } = item;
      const parent = parentOf(path);
      let trace: Trace | undefined;
      // A folder stands for its contents, unless another folder has taken its name.
      if (folders.has(parent) && (await entryIn(present, parent))?.kind !== 'directory') {
        trace = folders.get(parent);
      } else if (!traces.has(path) && !(await entryIn(present, path))) {
        const until = (await isInSnapshot(tree, path)) ? undefined : expiry.get(state.name);
        const row = {
          ...item,
          moment: state.name,
          deletedAt: later.time,
          keptUntil: until === Infinity ? undefined : until,
          earlier: [],
        };
        trace = { row, last: [], earlier: [] };
        traces.set(path, trace);
      }
      folders.set(path, trace);
      tracer.settle(item, trace);
    }
    later = { tree, time: state.time };
  }
  return traces;
}
