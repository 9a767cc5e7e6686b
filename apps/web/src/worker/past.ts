import { type Difference, FfsError, type History, type Volume } from '@ffs/core';
import { parentOf } from '../paths.ts';
import { toEntry } from './browse.ts';
import { partOf } from './parts.ts';
import type { Entry } from './types.ts';
import { walk } from './walk.ts';

type Kind = Exclude<Difference['change'], 'attributes'>;

export interface Change {
  change: Kind;
  path: string;
  before?: Entry;
  after?: Entry;
}

/** What is rarer, and can be restored, comes first. */
const RANKS: Record<Kind, number> = { changed: 0, removed: 1, added: 2 };
const byRank = (a: Change, b: Change) => RANKS[a.change] - RANKS[b.change];

async function* changesAt(history: History, at: string, top: string, signal?: AbortSignal) {
  for await (const { path, change, before, after } of history.diff(at, undefined, top)) {
    signal?.throwIfAborted();
    if (change === 'attributes') continue;
    yield {
      change,
      path,
      before: before && toEntry(before, { path, at }),
      after: after && toEntry(after, { path }),
    } satisfies Change;
  }
}

/** All that has changed from a past state to the present, by folder. */
export async function changesSince(history: History, at: string, signal: AbortSignal) {
  const folders = new Map<string, Change[]>();
  for await (const change of changesAt(history, at, '/', signal)) {
    const folder = parentOf(change.path);
    if (!folders.has(folder)) folders.set(folder, []);
    folders.get(folder)?.push(change);
  }
  return [...folders]
    .map(([folder, changes]) => ({ folder, changes: changes.sort(byRank) }))
    .sort((a, b) => byRank(a.changes[0], b.changes[0]));
}

/** A snapshot's name can pass to another snapshot, so its time tells which one was shown. */
export async function requireState(history: History, name: string, time: number): Promise<void> {
  const state = (await history.log()).find((state) => state.name === name);
  if (state?.kind !== 'snapshot' || state.time === time) return;
  throw new FfsError(
    'EBUSY',
    `“${name}” is now the name of another snapshot, so nothing was done. Look at the history again.`,
  );
}

/** The files that a restore of these paths would take away, set back and bring back. An empty folder counts as one. */
export async function restorePlan(
  volume: Volume,
  at: string,
  items: { path: string; from?: string }[],
  signal?: AbortSignal,
) {
  const history = partOf(volume, 'history');
  const plan = { added: new Set<string>(), changed: new Set<string>(), removed: new Set<string>() };
  function note(change: Kind, path: string) {
    plan[change].delete(parentOf(path));
    plan[change].add(path);
  }
  for (const { path: top, from = top } of items) {
    if (from === top) {
      for await (const { change, path } of changesAt(history, at, top, signal)) note(change, path);
      continue;
    }
    // The history compares only equal paths, so under another name the whole is said to be set back.
    plan.changed.add(top);
    const then = new Map<string, string>();
    for await (const { path, stat } of walk(await history.at(at), from))
      then.set(top + path.slice(from.length), stat.kind);
    for await (const { path, stat } of walk(volume, top)) {
      signal?.throwIfAborted();
      if (then.get(path) !== stat.kind) note('added', path);
    }
  }
  return { goes: [...plan.added], reverts: [...plan.changed], returns: [...plan.removed] };
}
