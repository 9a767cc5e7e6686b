import { useMemo, useState } from 'react';
import type { Entry } from '../worker/types.ts';
import type { Listing } from './listing.ts';

/** `only` selects one entry, `toggle` flips one, `extend` selects a run, and `point` just moves the cursor. */
type Manner = 'only' | 'toggle' | 'extend' | 'point';

export interface Selection {
  selected: Entry[];
  /** Whether more entries will join it as they load. Nothing may be done with it until then. */
  growing: boolean;
  has(entry: Entry): boolean;
  /** The index of the entry that the keyboard is on, or -1. */
  cursor: number;
  pick(index: number, how: Manner): void;
  setAll(selected: boolean): void;
}

interface State {
  place: string;
  paths: ReadonlySet<string>;
  cursor?: { path: string; index: number };
  anchor?: string;
  /** "Select all" came before the last entries did. */
  awaitsAll?: boolean;
}

const NONE: ReadonlySet<string> = new Set();

/** Entries are remembered by path, so a selection survives sorting and reloading. A new `place` clears it. */
export function useSelection({ entries, complete }: Listing, place: string): Selection {
  const [state, setState] = useState<State>({ place, paths: NONE });
  if (state.place !== place) setState({ place, paths: NONE });
  const { anchor, awaitsAll = false } = state;
  const paths = useMemo(
    () => (awaitsAll ? new Set(entries.map(({ path }) => path)) : state.paths),
    [awaitsAll, entries, state.paths],
  );
  if (state.place === place && awaitsAll && complete) setState({ ...state, paths, awaitsAll: false });
  const indexOf = (path: string | undefined) => entries.findIndex((entry) => entry.path === path);

  const selected = useMemo(
    () => (paths.size ? entries.filter(({ path }) => paths.has(path)) : []),
    [entries, paths],
  );
  const cursor = useMemo(() => {
    if (!state.cursor) return -1;
    const { path, index } = state.cursor;
    const found = entries.findIndex((entry) => entry.path === path);
    // When its entry is deleted, the cursor stays where that was.
    return found >= 0 ? found : Math.min(index, entries.length - 1);
  }, [entries, state.cursor]);

  function pathsAfter(index: number, how: Manner): ReadonlySet<string> {
    const { path } = entries[index];
    if (how === 'point') return paths;
    if (how === 'toggle') {
      const next = new Set(paths);
      return next.delete(path) ? next : next.add(path);
    }
    const from = how === 'extend' && indexOf(anchor) >= 0 ? indexOf(anchor) : index;
    return new Set(
      entries.slice(Math.min(from, index), Math.max(from, index) + 1).map((entry) => entry.path),
    );
  }

  return {
    selected,
    growing: awaitsAll,
    cursor,
    has: ({ path }) => paths.has(path),
    pick(index, how) {
      const { path } = entries[index];
      const keepsAnchor = how === 'extend' && anchor !== undefined;
      setState({
        place,
        paths: pathsAfter(index, how),
        cursor: { path, index },
        anchor: keepsAnchor ? anchor : path,
      });
    },
    setAll: (all) => setState({ ...state, paths: NONE, awaitsAll: all }),
  };
}
