// biome-ignore-all lint/a11y/useSemanticElements: rows are placed by hand, which a table does not allow
import { type Ref, useEffect, useImperativeHandle, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { useGrid } from '../shell/grid.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { isTyping, useWindowEvent } from '../ui/hooks.ts';
import { HEADING_HEIGHT, Layout } from './layout.ts';
import type { Library } from './library.ts';
import { Month } from './Month.tsx';
import { Scrubber } from './Scrubber.tsx';
import type { PhotoSelection } from './selection.ts';

export interface TimelineHandle {
  showMonth(month: string): void;
  /** Puts the keyboard's cursor on a photo, and scrolls to it. */
  point(index: number): void;
  /** The number of the first photo on the screen. */
  first(): number;
}

interface TimelineProps {
  ref: Ref<TimelineHandle>;
  library: Library;
  selection: PhotoSelection;
  onOpen(path: string): void;
}

/** Only the rows on screen exist, and only their months are fetched, so the number of photos does not matter. */
export function Timeline({ ref, library, selection, onOpen }: TimelineProps) {
  const { report, session } = useWorkspace();
  const { element, attach, size } = useGrid('photos', { width: 0, height: 0 });
  const grid = () => element.current as HTMLDivElement;
  const { width, height } = size;
  const [top, setTop] = useState(() => session.places.scroll('photos'));
  const [pointed, setPointed] = useState<number>();
  const layout = useMemo(() => new Layout(library.months, width), [library, width]);
  const cursor = pointed === undefined ? undefined : Math.min(pointed, layout.count - 1);

  // The same place in the same month stays in view when the window turns, or photos arrive above it.
  const shown = useRef<{ layout: Layout; top: number }>(undefined);
  useLayoutEffect(() => {
    const before = shown.current;
    if (!before || before.top === 0) return;
    const old = before.layout.sectionAt(before.top);
    const now = layout.sections.find(({ month }) => month <= old.month);
    if (now) element.current?.scrollTo(0, now.top + ((before.top - old.top) / old.height) * now.height);
  }, [layout]);
  useEffect(() => {
    if (width > 0) shown.current = { layout, top };
  });

  /** The scroll event comes a frame later, and a second key may come before it. */
  function scrollTo(y: number) {
    grid().scrollTo(0, y);
    setTop(grid().scrollTop);
  }
  const first = () => layout.indexAt(top + HEADING_HEIGHT);
  function point(index: number) {
    setPointed(index);
    const y = layout.topOf(index);
    grid().scrollTop = Math.min(Math.max(grid().scrollTop, y + layout.side - height), y - HEADING_HEIGHT);
  }
  useImperativeHandle(ref, () => ({
    point,
    first,
    showMonth: (month) =>
      grid().scrollTo(0, layout.sections.find((each) => each.month === month)?.top ?? top),
  }));

  const isInView = (index: number) =>
    layout.topOf(index) + layout.side > top && layout.topOf(index) < top + height;
  function destination(key: string, from: number): number | undefined {
    const page = Math.max(1, Math.floor(height / layout.side) - 1);
    const rows = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page }[key];
    const index = { ArrowLeft: from - 1, ArrowRight: from + 1, Home: 0, End: Infinity }[key];
    if (rows) return layout.rowsFrom(from, rows);
    return index === undefined ? undefined : Math.min(Math.max(index, 0), layout.count - 1);
  }
  useWindowEvent('keydown', (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    const target = event.target as Element;
    if (grid().closest('[inert]') || isTyping(event) || altKey || event.defaultPrevented) return;
    if (target.closest('.transfers') || (target.matches('button, a') && (key === 'Enter' || key === ' ')))
      return;
    // After scrolling by other means, the keyboard starts from what is on the screen.
    const scrolledAway =
      cursor === undefined || (!event.repeat && grid().scrollTop === top && !isInView(cursor));
    const from = scrolledAway ? first() : cursor;
    const to = scrolledAway && key.startsWith('Arrow') ? from : destination(key, from);
    if (to !== undefined) {
      if (shiftKey) selection.extend(to, from);
    } else if (key === 'Enter') library.paths(from).then(([path]) => path && onOpen(path), report);
    else if (key === ' ') selection.toggle(from);
    else if (key.toLowerCase() === 'a' && (ctrlKey || metaKey)) selection.all();
    else if (key === 'Escape') selection.clear();
    else return;
    event.preventDefault();
    if (to !== undefined || key === ' ') point(to ?? from);
    grid().focus();
  });

  const [from, to] = [top, top + height + layout.side];
  const sections =
    width > 0 ? layout.sections.filter((each) => each.top < to && each.top + each.height > from) : [];
  return (
    <div className="timeline">
      <div
        ref={attach}
        role="grid"
        className={selection.paths ? 'selecting' : undefined}
        tabIndex={0}
        aria-label="Photos"
        aria-multiselectable
        aria-activedescendant={cursor !== undefined && isInView(cursor) ? `photo-${cursor}` : undefined}
        onScroll={({ currentTarget }) => setTop(currentTarget.scrollTop)}
      >
        <div role="presentation" style={{ height: width > 0 ? layout.height : 0 }}>
          {sections.map((section) => (
            <Month
              key={section.month}
              {...{ library, layout, section, selection, cursor, onOpen }}
              rows={layout.rowsBetween(section, from - layout.side, to)}
              onPoint={setPointed}
            />
          ))}
        </div>
      </div>
      {width > 0 && layout.height > height && <Scrubber {...{ layout, top, height }} onScroll={scrollTo} />}
    </div>
  );
}
