import type { Difference, History } from '@ffs/core';
import { parentOf } from '../paths.ts';
import { toEntry } from './browse.ts';
import type { Entry } from './types.ts';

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

async function* changesAt(history: History, at: string, top: string, signal: AbortSignal) {
  for await (const { path, change, before, after } of history.diff(at, undefined, top)) {
    signal.throwIfAborted();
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

/** The files that a restore of these paths would take away, set back and bring back. An empty folder counts as one. */
export async function restorePlan(
  history: History,
  at: string,
  items: { path: string; from?: string }[],
  signal: AbortSignal,
) {
  const plan = { added: new Set<string>(), changed: new Set<string>(), removed: new Set<string>() };
  for (const { path: top, from = top } of items) {
    // Under another name there is nothing to compare it with.
    if (from !== top) {
      plan.changed.add(top);
      continue;
    }
    for await (const { change, path } of changesAt(history, at, top, signal)) {
      plan[change].delete(parentOf(path));
      plan[change].add(path);
    }
  }
  return { goes: [...plan.added], reverts: [...plan.changed], returns: [...plan.removed] };
}
