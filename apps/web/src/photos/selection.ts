import { useState } from 'react';
import { useWorkspace } from '../shell/workspace.ts';
import type { Library } from './library.ts';

export type PhotoSelection = ReturnType<typeof usePhotoSelection>;

/** Photos are remembered by path, so a selection survives scrolling and new photos. */
export function usePhotoSelection(library: Library) {
  const { report } = useWorkspace();
  const [paths, setPaths] = useState<ReadonlySet<string>>();
  const [anchor, setAnchor] = useState<number>();
  const [loading, setLoading] = useState(0);

  /** Selects a run, or with `toggle` deselects it if it is all selected. */
  async function change(from: number, to: number, toggle: boolean) {
    setLoading((count) => count + 1);
    setPaths((old) => old ?? new Set());
    const run = (await library.paths(Math.min(from, to), Math.max(from, to)).catch(report)) ?? [];
    setLoading((count) => count - 1);
    setPaths((old) => {
      if (!old) return old;
      const [next, deselects] = [new Set(old), toggle && run.every((path) => old.has(path))];
      for (const path of run) next[deselects ? 'delete' : 'add'](path);
      return next.size > 0 ? next : undefined;
    });
  }

  return {
    /** Set, though perhaps empty, while a tap selects and does not open. */
    paths,
    isLoading: loading > 0,
    toggle(from: number, to = from) {
      setAnchor(from);
      change(from, to, true);
    },
    extend(to: number, from = to) {
      setAnchor(anchor ?? from);
      change(anchor ?? from, to, false);
    },
    all: () => change(0, library.count - 1, false),
    start: () => setPaths(new Set()),
    clear() {
      setPaths(undefined);
      setAnchor(undefined);
    },
  };
}
