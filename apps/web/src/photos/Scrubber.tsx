import { type KeyboardEvent, type PointerEvent, useState } from 'react';
import type { Layout } from './layout.ts';
import { formatMonth } from './library.ts';

/** A year's label is left out if it would be closer than this to the one above. */
const LABEL_PIXELS = 22;
const MONTHS_BY_KEY: Record<string, number | undefined> = {
  ...{ ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1 },
  ...{ PageUp: -12, PageDown: 12, Home: -Infinity, End: Infinity },
};

interface ScrubberProps {
  layout: Layout;
  /** Of the window onto the timeline. */
  top: number;
  height: number;
  onScroll(top: number): void;
}

/** A scroll bar that shows the years, and names the month under the pointer. */
export function Scrubber({ layout, top, height, onScroll }: ScrubberProps) {
  const [pointer, setPointer] = useState<number>();
  const { sections } = layout;
  const range = layout.height - height;
  const current = layout.sectionAt(top + 1);
  const at = (y: number) => ({ top: `${Math.min(1, y / range) * 100}%` });

  let lastLabel = -Infinity;
  const years = sections.filter(({ month, top }, i) => {
    const y = Math.min(1, top / range) * height;
    const isShown = month.slice(0, 4) !== sections[i - 1]?.month.slice(0, 4) && y - lastLabel >= LABEL_PIXELS;
    if (isShown) lastLabel = y;
    return isShown;
  });

  function point(event: PointerEvent<HTMLElement>) {
    const rail = event.currentTarget;
    if (event.type === 'pointerdown') rail.setPointerCapture(event.pointerId);
    const box = rail.getBoundingClientRect();
    const y = Math.min(Math.max((event.clientY - box.top) / box.height, 0), 1) * range;
    setPointer(y);
    if (rail.hasPointerCapture(event.pointerId)) onScroll(y);
  }
  function onKeyDown(event: KeyboardEvent) {
    const by = MONTHS_BY_KEY[event.key];
    if (by === undefined) return;
    event.preventDefault();
    setPointer(undefined);
    onScroll(sections[Math.min(Math.max(sections.indexOf(current) + by, 0), sections.length - 1)].top);
  }

  return (
    <div
      role="slider"
      className={`scrubber ${pointer === undefined ? '' : 'pointed'}`}
      tabIndex={0}
      aria-label="Date"
      aria-orientation="vertical"
      aria-valuemin={0}
      aria-valuemax={sections.length - 1}
      aria-valuenow={sections.length - 1 - sections.indexOf(current)}
      aria-valuetext={formatMonth(current.month)}
      onPointerDown={point}
      onPointerMove={point}
      onPointerLeave={() => setPointer(undefined)}
      onKeyDown={onKeyDown}
    >
      {years.map(({ month, top }) => (
        <small key={month} style={at(top)}>
          {month.slice(0, 4)}
        </small>
      ))}
      <span className="scrubber-thumb" style={at(top)} />
      <strong style={at(pointer ?? top)}>{formatMonth(layout.sectionAt(pointer ?? top + 1).month)}</strong>
    </div>
  );
}
