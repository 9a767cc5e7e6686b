// biome-ignore-all lint/a11y/useSemanticElements: rows are placed by hand, which a table does not allow
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active photo
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keyboard
import type { MediaItem } from '@ffs/core';
import { Check, Image, Play } from 'lucide-react';
import { type MouseEvent, useEffect, useState } from 'react';
import { kindOf } from '../files/kinds.ts';
import { useLongPress } from '../files/long-press.ts';
import { formatCount } from '../format.ts';
import { nameOf } from '../paths.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { visible } from '../ui/Name.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { HEADING_HEIGHT, type Layout, type Section } from './layout.ts';
import { formatMonth, type Library } from './library.ts';
import type { PhotoSelection } from './selection.ts';
import { Thumbnail } from './Thumbnail.tsx';

/** A month that is only scrolled past fetches nothing. */
const SETTLE_MS = 80;

interface Handlers {
  selection: PhotoSelection;
  cursor: number | undefined;
  onPoint(index: number): void;
  onOpen(path: string): void;
}

/** It has an icon only while that shows: the SVG of thousands of tiles is slow to be collected as garbage. */
function Tile({
  item,
  index,
  selection,
  cursor,
  onPoint,
  onOpen,
}: Handlers & { item: MediaItem; index: number }) {
  const name = nameOf(item.path);
  const isSelected = selection.paths?.has(item.path) ?? false;
  const longPress = useLongPress(() => selection.toggle(index));
  function onClick({ shiftKey, ctrlKey, metaKey, target }: MouseEvent) {
    onPoint(index);
    if (shiftKey) selection.extend(index);
    else if (selection.paths || ctrlKey || metaKey || (target as Element).closest('.tick'))
      selection.toggle(index);
    else onOpen(item.path);
  }
  function onContextMenu(event: MouseEvent) {
    event.preventDefault();
    longPress.fire();
  }
  return (
    <div
      id={`photo-${index}`}
      role="gridcell"
      className={`photo ${index === cursor ? 'cursor' : ''}`}
      aria-label={visible(name)}
      aria-selected={isSelected}
      {...longPress.handlers}
      onClick={onClick}
      onContextMenu={onContextMenu}
    >
      <Thumbnail path={item.path} fallback={<Image />} />
      {kindOf({ kind: 'file', name }) === 'video' && <Play className="plays" />}
      <span className="tick">{isSelected && <Check />}</span>
    </div>
  );
}

interface MonthProps extends Handlers {
  library: Library;
  layout: Layout;
  section: Section;
  /** Those that are on the screen, or nearly. */
  rows: number[];
}

export function Month({ library, layout, section, rows, ...handlers }: MonthProps) {
  const workspace = useWorkspace();
  const { month, count, first, top, height } = section;
  const [{ items, error }, setLoaded] = useState<{ items?: MediaItem[]; error?: unknown }>({});
  useEffect(() => {
    let isWanted = true;
    const load = () =>
      library.month(month).then(
        (items) => isWanted && setLoaded({ items }),
        (error) => isWanted && setLoaded({ error }),
      );
    const timer = setTimeout(load, SETTLE_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [library, month]);

  const { columns, side } = layout;
  const { selection } = handlers;
  const name = formatMonth(month);
  const isSelected = Boolean(selection.paths && items?.every(({ path }) => selection.paths?.has(path)));
  const tilesIn = (row: number) => Math.min(columns, count - row * columns);
  const tile = (at: number) =>
    items?.[at] ? (
      <Tile key={items[at].path} item={items[at]} index={first + at} {...handlers} />
    ) : (
      <div key={at} role="gridcell" className="photo" aria-label="Loading" />
    );
  return (
    <div role="rowgroup" className="month" style={{ top, height }}>
      <div role="row" className="month-heading">
        <div role="columnheader">
          <h2>{name}</h2>
          <small>{formatCount(count)}</small>
          <button
            type="button"
            className="tick"
            tabIndex={-1}
            aria-label={`Select ${name}`}
            aria-pressed={isSelected}
            onClick={() => selection.toggle(first, first + count - 1)}
          >
            {isSelected && <Check />}
          </button>
          <ErrorNote error={error} action={<Button onClick={() => workspace.changed()}>Try again</Button>} />
        </div>
      </div>
      {rows.map((row) => (
        <div
          key={row}
          role="row"
          className="photo-row"
          style={{ top: HEADING_HEIGHT + row * side, width: tilesIn(row) * side, height: side }}
        >
          {Array.from({ length: tilesIn(row) }, (_, i) => tile(row * columns + i))}
        </div>
      ))}
    </div>
  );
}
