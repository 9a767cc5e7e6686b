import { useCallback, useLayoutEffect, useRef, useState } from 'react';
import { useKeptScroll } from './kept-scroll.ts';

/** Measures the grid that has `attach` as its `ref`, keeps its scrolling, and focuses it unless a field is in use. */
export function useGrid(place: string, initialSize: { width: number; height: number }) {
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState(initialSize);
  const keepScroll = useKeptScroll(place);
  const attach = useCallback(
    (grid: HTMLDivElement | null) => {
      element.current = grid;
      return keepScroll(grid);
    },
    [keepScroll],
  );
  useLayoutEffect(() => {
    const grid = element.current as HTMLDivElement;
    const resize = () => setSize({ width: grid.clientWidth, height: grid.clientHeight });
    const observer = new ResizeObserver(resize);
    resize();
    observer.observe(grid);
    if (!document.activeElement?.matches('input:not([type=checkbox])')) grid.focus();
    return () => observer.disconnect();
  }, []);
  return { element, attach, size };
}
