import { useEffect, useMemo, useState } from 'react';
import { type Preferences, preferences } from '../preferences.ts';
import type { Route } from '../session/route.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { useObservable } from '../ui/observable.ts';
import type { Entry } from '../worker/types.ts';

const TYPING_PAUSE_MS = 200;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

export interface Listing {
  entries: Entry[];
  complete: boolean;
  remark?: string;
  error?: unknown;
}

const PENDING: Listing = { entries: [], complete: false };

/** Folders come first in either direction, and "2" before "10". */
function sortEntries(entries: Entry[], { sortBy, descending }: Pick<Preferences, 'sortBy' | 'descending'>) {
  const rank = (entry: Entry) => Number(entry.kind !== 'directory');
  const order = (a: Entry, b: Entry) =>
    (sortBy === 'name' ? 0 : a[sortBy] - b[sortBy]) || byName(a.name, b.name);
  return entries.toSorted((a, b) => rank(a) - rank(b) || (descending ? order(b, a) : order(a, b)));
}

/** A folder's entries or a search's results, sorted. A first load shows as it arrives; a later one, whole. */
export function useListing({ path, at, query }: Pick<Route, 'path' | 'at' | 'query'>): Listing {
  const { api, revision: revisions } = useWorkspace();
  const revision = useObservable(revisions);
  const { sortBy, descending } = useObservable(preferences);
  const key = JSON.stringify([path, at, query]);
  const [state, setState] = useState<{ key: string; revision: number; listing: Listing }>();

  useEffect(() => {
    const wanted = new AbortController();
    let entries: Entry[] = [];
    const show = (rest: Omit<Listing, 'entries'>) => {
      if (wanted.signal.aborted) return;
      const next = { key, revision, listing: { entries, ...rest } };
      setState((old) => (!rest.complete && old?.key === key && old.revision !== revision ? old : next));
    };
    const onBatch = (batch: Entry[]) => {
      entries = entries.concat(batch);
      show({ complete: false });
    };
    const load = async () => {
      try {
        if (query === undefined) await api.list({ path, at }, onBatch, wanted.signal);
        const remark = query === undefined ? undefined : await api.search(query, at, onBatch, wanted.signal);
        show({ complete: true, remark });
      } catch (error) {
        show({ complete: true, error });
      }
    };
    const timer = setTimeout(load, query === undefined ? 0 : TYPING_PAUSE_MS);
    return () => {
      clearTimeout(timer);
      wanted.abort();
    };
  }, [api, key, path, at, query, revision]);

  const listing = state?.key === key ? state.listing : PENDING;
  const entries = useMemo(
    () => sortEntries(listing.entries, { sortBy, descending }),
    [listing.entries, sortBy, descending],
  );
  return { ...listing, entries };
}
