import type { Moment, PastState } from '../api/volume.ts';
import { type NamedRoot, ROOT_PREFIXES } from '../commits/named-roots.ts';
import { compareDots } from '../dot.ts';
import type { StateReader } from '../engine/engine.ts';
import { FfsError } from '../errors.ts';
import { totalsOf } from '../tree/directory.ts';

export interface Past {
  key: string;
  tree: NamedRoot;
  state: PastState;
}

/** Every snapshot and version, newest first. */
export async function pastStates(roots: StateReader['roots']): Promise<Past[]> {
  const all: Past[] = [];
  for (const kind of ['snapshot', 'version'] as const) {
    for (const [key, versions] of await roots.withPrefix(ROOT_PREFIXES[kind])) {
      // By time first, since forgetting a path gives a snapshot a new dot.
      const oldestFirst = versions.toSorted((a, b) => a.time - b.time || compareDots(a.dot, b.dot));
      for (const [i, tree] of oldestFirst.entries()) {
        const { time, message, root } = tree;
        // Two devices may have given different snapshots one name.
        const given = key.slice(ROOT_PREFIXES[kind].length) + (i > 0 ? ` (${i + 1})` : '');
        const name = kind === 'snapshot' ? given : new Date(time).toISOString();
        all.push({
          key,
          tree,
          state: { name, kind, time, message, files: totalsOf(root[0]).files, bytes: root[0].size },
        });
      }
    }
  }
  return all.sort((a, b) => b.state.time - a.state.time);
}

export function findPast(states: Past[], moment: Moment): Past {
  const isTime = moment instanceof Date;
  if (isTime && Number.isNaN(moment.getTime())) throw new FfsError('usage', 'That is not a valid time.');
  const found = states.find(({ state }) => (isTime ? state.time <= +moment : state.name === moment));
  if (found) return found;
  const what = isTime ? `from ${moment.toISOString()} or earlier` : `named "${moment}"`;
  throw new FfsError('ENOENT', `There is no snapshot or version ${what}.`, { next: 'list-history' });
}
