// biome-ignore-all lint/a11y/useSemanticElements: rows are placed by hand, which a table does not allow
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active row
import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useEffect, useLayoutEffect } from 'react';
import { prefer, preferences, type SortKey } from '../preferences.ts';
import { useGrid } from '../shell/grid.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { type Point, pointBelow } from '../ui/Menu.tsx';
import { useObservable } from '../ui/observable.ts';
import type { Entry } from '../worker/types.ts';
import { FileRow, type RowHandlers } from './FileRow.tsx';
import { useGridKeys } from './grid-keys.ts';
import type { Selection } from './selection.ts';

const NARROW = 640;
const HEADER_HEIGHT = 40;
const CAPTION_HEIGHT = 28;
export const SORT_LABELS: Record<SortKey, string> = { name: 'Name', mtime: 'Modified', size: 'Size' };

export function sortOn(key: SortKey): void {
  const { sortBy, descending } = preferences.get();
  prefer({ sortBy: key, descending: key === sortBy ? !descending : key !== 'name' });
}

function measure(width: number, gallery: boolean) {
  const narrow = width < NARROW;
  if (!gallery) return { columns: 1, lineHeight: narrow ? 60 : 48, header: narrow ? 0 : HEADER_HEIGHT };
  const columns = Math.max(2, Math.floor(width / (narrow ? 116 : 168)));
  return { columns, lineHeight: Math.round(width / columns) + CAPTION_HEIGHT, header: 0 };
}

function Header({ selection, count }: { selection: Selection; count: number }) {
  const { sortBy, descending } = useObservable(preferences);
  const all = selection.selected.length === count;
  const Arrow = descending ? ArrowDown : ArrowUp;
  const direction = descending ? 'descending' : 'ascending';
  return (
    <div role="row" className="grid-header" aria-rowindex={1}>
      <div role="columnheader" className="cell-check">
        <input
          type="checkbox"
          aria-label="Select all"
          checked={all}
          onChange={() => selection.setAll(!all)}
        />
      </div>
      {(Object.keys(SORT_LABELS) as SortKey[]).map((key) => (
        <div
          key={key}
          role="columnheader"
          className={`cell-${key}`}
          aria-sort={key === sortBy ? direction : undefined}
        >
          <button type="button" onClick={() => sortOn(key)}>
            {SORT_LABELS[key]}
            {key === sortBy && <Arrow />}
          </button>
        </div>
      ))}
    </div>
  );
}

interface FileGridProps extends RowHandlers {
  entries: Entry[];
  selection: Selection;
  showFolders: boolean;
  /** Names what is shown, to find where it was scrolled to the last time. */
  place: string;
  onKey(key: string): void;
  onMenu(entries: Entry[], point: Point): void;
}

/** The list and the gallery. Only the rows on screen exist, so a folder's size does not matter. */
export function FileGrid({ entries, selection, showFolders, place, onKey, ...handlers }: FileGridProps) {
  const { layout } = useObservable(preferences);
  const { element: ref, attach, size } = useGrid(place, { width: innerWidth, height: innerHeight });
  const { places } = useWorkspace().session;
  const { columns, lineHeight, header } = measure(size.width, layout === 'gallery');
  const { cursor } = selection;
  const lines = useVirtualizer({
    count: Math.ceil(entries.length / columns),
    getScrollElement: () => ref.current,
    estimateSize: () => lineHeight,
    initialOffset: places.scroll(place),
    overscan: columns > 1 ? 1 : 8,
    scrollMargin: header,
    scrollPaddingStart: header,
  });

  useLayoutEffect(() => {
    if (lineHeight > 0) lines.measure();
  }, [lines, lineHeight]);
  useEffect(() => {
    if (cursor >= 0) lines.scrollToIndex(Math.floor(cursor / columns));
  }, [lines, cursor, columns]);

  function act(key: string) {
    if (key !== 'ContextMenu') return onKey(key);
    const name = ref.current?.querySelector('.cursor .name') ?? ref.current?.querySelector('.row .name');
    if (name && selection.selected.length > 0) handlers.onMenu(selection.selected, pointBelow(name));
  }
  const page = columns * Math.max(1, Math.floor(size.height / lineHeight) - 1);
  useGridKeys({ element: ref, entries, selection, columns, page, open: handlers.onOpen, act });
  const shown = lines
    .getVirtualItems()
    .flatMap((line) => Array.from({ length: columns }, (_, column) => line.index * columns + column))
    .filter((index) => index < entries.length);

  return (
    <div
      ref={attach}
      role="grid"
      className={`grid ${layout} ${size.width < NARROW ? 'narrow' : ''} ${selection.selected.length ? 'selecting' : ''}`}
      tabIndex={0}
      aria-label="Files"
      aria-multiselectable
      aria-rowcount={entries.length + 1}
      aria-activedescendant={shown.includes(cursor) ? `entry-${cursor}` : undefined}
    >
      {header > 0 && <Header selection={selection} count={entries.length} />}
      <div role="rowgroup" style={{ height: lines.getTotalSize() }}>
        {shown.map((index) => (
          <FileRow
            key={entries[index].path}
            entry={entries[index]}
            index={index}
            selection={selection}
            showFolder={showFolders}
            style={{
              top: Math.floor(index / columns) * lineHeight,
              left: `${((index % columns) * 100) / columns}%`,
              width: `${100 / columns}%`,
              height: lineHeight,
            }}
            {...handlers}
          />
        ))}
      </div>
    </div>
  );
}
