import type { Moment, PastState } from '../api/volume.ts';
import { CLOCK_SLACK_MS } from '../commits/dating.ts';
import { type NamedRoot, ROOT_PREFIXES } from '../commits/named-roots.ts';
import { compareDots } from '../dot.ts';
import type { StateReader } from '../engine/engine.ts';
import { FfsError } from '../errors.ts';
import { MINUTE } from '../time.ts';
import { totalsOf } from '../tree/directory.ts';

export interface Past {
  key: string;
  tree: NamedRoot;
  state: PastState;
  /** When it was made. The state shows this too, unless it was given a date of its own. */
  madeAt: number;
  /** Whether its date has yet to come. */
  isFuture: boolean;
}

export const hasOwnDate = ({ tree }: Past) => tree.ownDate !== undefined;

/** Every snapshot and version, the last made first. */
export async function pastStates({ roots, catalog }: StateReader): Promise<Past[]> {
  const all: Past[] = [];
  for (const kind of ['snapshot', 'version'] as const) {
    for (const [key, versions] of await roots.withPrefix(ROOT_PREFIXES[kind])) {
      // By time first, since forgetting a path gives a snapshot a new dot.
      const oldestFirst = versions.toSorted((a, b) => a.time - b.time || compareDots(a.dot, b.dot));
      for (const [i, tree] of oldestFirst.entries()) {
        const { date: time = tree.time, message, root, ownDate = time, device } = tree;
        // Two devices may have given different snapshots one name.
        const given = key.slice(ROOT_PREFIXES[kind].length) + (i > 0 ? ` (${i + 1})` : '');
        const name = kind === 'snapshot' ? given : new Date(ownDate).toISOString();
        all.push({
          key,
          tree,
          madeAt: time,
          isFuture: time > catalog.now() + CLOCK_SLACK_MS,
          state: { name, kind, time, message, device, files: totalsOf(root[0]).files, bytes: root[0].size },
        });
      }
    }
  }
  all.sort((a, b) => b.tree.time - a.tree.time);
  // One from a clock that ran ahead was in truth made no later than the state after it.
  let ceiling: number | undefined;
  for (const past of all) {
    if (!past.isFuture) ceiling = past.madeAt;
    else if (ceiling !== undefined) past.madeAt = --ceiling;
    past.state.time = past.tree.ownDate ?? past.madeAt;
  }
  return all;
}

/** The state with the latest date up to `time`, or a later state that a wrong clock has dated otherwise. */
function clockedStateAt(states: Past[], time: number, now: number): Past | undefined {
  const latest = states.reduce(
    (last, { state }) => (state.time <= time ? Math.max(last, state.time) : last),
    -Infinity,
  );
  let index = states.findIndex(({ state }) => state.time === latest);
  if (index < 0) index = states.length;
  const hasNowPassed = time >= now - MINUTE && latest <= now + CLOCK_SLACK_MS;
  const isBefore = ({ state, isFuture }: Past) =>
    state.time < latest || (isFuture && hasNowPassed && state.time > now);
  let last = index;
  while (last > 0 && isBefore(states[last - 1])) last--;
  // If the dates go on from `latest` afterwards, those in between came from a clock that ran behind.
  const resumes =
    last > 0 && last < index && states[last - 1].state.time - latest < latest - states[last].state.time;
  return states[resumes ? index : last];
}

/** Dates that users gave are exact, in whatever order they came. */
function stateAt(states: Past[], time: number, now: number): Past | undefined {
  let found = clockedStateAt(
    states.filter((past) => !hasOwnDate(past)),
    time,
    now,
  );
  for (const past of states.filter(hasOwnDate)) {
    if (past.state.time <= time && past.state.time > (found?.state.time ?? -Infinity)) found = past;
  }
  return found;
}

export function findPast(states: Past[], moment: Moment, now: number): Past {
  const isTime = moment instanceof Date;
  if (isTime && Number.isNaN(moment.getTime())) throw new FfsError('usage', 'That is not a valid time.');
  const found = isTime ? stateAt(states, +moment, now) : states.find(({ state }) => state.name === moment);
  if (found) return found;
  const what = isTime ? `from ${moment.toISOString()} or earlier` : `named "${moment}"`;
  throw new FfsError('ENOENT', `There is no snapshot or version ${what}.`, { next: 'list-history' });
}
