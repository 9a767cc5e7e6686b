// biome-ignore-all lint/a11y/useSemanticElements: rows are placed by hand, which a table does not allow
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active row
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keyboard

import { Ellipsis } from 'lucide-react';
import type { CSSProperties, MouseEvent } from 'react';
import { formatBytes, formatDate, formatMoment } from '../format.ts';
import { parentOf } from '../paths.ts';
import { IconButton } from '../ui/Button.tsx';
import { type Point, pointBelow } from '../ui/Menu.tsx';
import { FittedName, Name, visible } from '../ui/Name.tsx';
import type { Entry } from '../worker/types.ts';
import type { Dragging } from './dragging.ts';
import { FileIcon } from './FileIcon.tsx';
import { useLongPress } from './long-press.ts';
import type { Selection } from './selection.ts';
import { SharedMark } from './shared-items.tsx';

export interface RowHandlers {
  onOpen(entry: Entry): void;
  onMenu(entries: Entry[], point: Point): void;
  dragging: Dragging;
}

interface FileRowProps extends RowHandlers {
  entry: Entry;
  index: number;
  selection: Selection;
  showFolder: boolean;
  style: CSSProperties;
}

const isTouch = () => matchMedia('(pointer: coarse)').matches;

export function FileRow({
  entry,
  index,
  selection,
  showFolder,
  style,
  onOpen,
  onMenu,
  dragging,
}: FileRowProps) {
  const selected = selection.has(entry);
  const targets = selected ? selection.selected : [entry];
  const name = visible(entry.name);

  const longPress = useLongPress(() => selection.pick(index, 'toggle'));

  /** A mouse selects, and opens by the name or a double click. A finger opens, unless a selection is under way. */
  function onClick(event: MouseEvent) {
    const target = event.target as Element;
    if (target.closest('button') || event.detail > 1) return;
    if (event.shiftKey) selection.pick(index, 'extend');
    else if (event.ctrlKey || event.metaKey || target.closest('.cell-check')) selection.pick(index, 'toggle');
    else if (isTouch() && selection.selected.length > 0) selection.pick(index, 'toggle');
    else if (isTouch() || target.closest('.opens')) onOpen(entry);
    else selection.pick(index, 'only');
  }

  function onDoubleClick(event: MouseEvent) {
    // After a click on a folder's name, the second click lands on a row of that folder, which is not selected.
    if (selected && !isTouch() && !(event.target as Element).closest('.cell-check, button')) onOpen(entry);
  }

  function onContextMenu(event: MouseEvent) {
    event.preventDefault();
    if (isTouch()) return longPress.fire();
    if (!selected) selection.pick(index, 'only');
    onMenu(targets, { x: event.clientX, y: event.clientY });
  }

  return (
    <div
      id={`entry-${index}`}
      role="row"
      className={`row ${index === selection.cursor ? 'cursor' : ''}`}
      style={style}
      aria-label={name}
      aria-rowindex={index + 2}
      aria-selected={selected}
      {...longPress.handlers}
      onClick={onClick}
      onDoubleClick={onDoubleClick}
      onContextMenu={onContextMenu}
      // The focus stays on the grid, whose rows come and go.
      onFocus={(event) => event.currentTarget.closest<HTMLElement>('[role=grid]')?.focus()}
      {...(!isTouch() && dragging.source(targets))}
      {...(entry.kind === 'directory' && dragging.target(entry.path))}
    >
      <div role="gridcell" className="cell-check">
        <input type="checkbox" tabIndex={-1} aria-label={`Select ${name}`} checked={selected} readOnly />
      </div>
      <div role="gridcell" className="cell-name">
        <span className="opens" title={name}>
          <FileIcon entry={entry} />
          <FittedName>{entry.name}</FittedName>
          <SharedMark path={entry.path} at={entry.at} />
        </span>
      </div>
      <div role="gridcell" className="cell-mtime" title={formatMoment(entry.mtime)}>
        {showFolder ? <Name>{parentOf(entry.path)}</Name> : formatDate(entry.mtime)}
      </div>
      <div role="gridcell" className="cell-size">
        {entry.kind === 'file' || (entry.kind === 'directory' && entry.size > 0)
          ? formatBytes(entry.size)
          : ''}
      </div>
      <div role="gridcell" className="cell-more">
        <IconButton
          icon={Ellipsis}
          label={`Actions for ${name}`}
          tabIndex={-1}
          onClick={(event) => onMenu(targets, pointBelow(event.currentTarget))}
        />
      </div>
    </div>
  );
}
