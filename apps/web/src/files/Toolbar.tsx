import {
  ArrowDown,
  ArrowUp,
  ArrowUpDown,
  CheckCheck,
  Download,
  Ellipsis,
  FileUp,
  FolderPlus,
  FolderUp,
  LayoutGrid,
  List,
  Minus,
  Upload,
  X,
} from 'lucide-react';
import type { MouseEvent } from 'react';
import { formatCount } from '../format.ts';
import { prefer, preferences, type SortKey } from '../preferences.ts';
import { useRoute, useWorkspace, type Workspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { type Action, Menu, type Point, pointBelow } from '../ui/Menu.tsx';
import { useObservable } from '../ui/observable.ts';
import type { Entry } from '../worker/types.ts';
import { actionsFor } from './actions.tsx';
import { downloadEntries } from './downloads.ts';
import { newFolder } from './edits.tsx';
import { SORT_LABELS, sortOn } from './FileGrid.tsx';
import type { Selection } from './selection.ts';
import { pickAndUpload } from './uploads.tsx';

const IN_SELECTION_BAR = ['Download', 'Restore', 'Share', 'Move', 'Delete'];

export function showMenu(workspace: Workspace, label: string, actions: Action[], point: Point): void {
  workspace.show((close) => <Menu label={label} actions={actions} point={point} onClose={close} />);
}

export function showActions(workspace: Workspace, entries: Entry[], point: Point): void {
  const label = entries.length === 1 ? entries[0].name : formatCount(entries.length, 'item');
  showMenu(workspace, label, actionsFor(workspace, entries), point);
}

const menuOpener = (workspace: Workspace, label: string, actions: Action[]) => (event: MouseEvent) =>
  showMenu(workspace, label, actions, pointBelow(event.currentTarget));

export function SelectionBar({ selection }: { selection: Selection }) {
  const workspace = useWorkspace();
  const actions = selection.growing ? [] : actionsFor(workspace, selection.selected);
  const selectAll = { label: 'Select all', icon: CheckCheck, run: () => selection.setAll(true) };
  return (
    <div className="toolbar selection-bar" role="toolbar" aria-label="Selection">
      <IconButton icon={X} label="Clear the selection" onClick={() => selection.setAll(false)} />
      <strong>
        {selection.growing ? 'Selecting…' : `${formatCount(selection.selected.length)} selected`}
      </strong>
      {actions
        .filter(({ label }) => IN_SELECTION_BAR.includes(label))
        .map(({ label, icon, run }) => (
          <Button key={label} icon={icon} tone="quiet" className="compact" onClick={run}>
            {label}
          </Button>
        ))}
      <IconButton
        icon={Ellipsis}
        label="More actions"
        onClick={menuOpener(workspace, 'Selection', [...actions, selectAll])}
      />
    </div>
  );
}

export function Toolbar({
  editable,
  summary,
  empty,
}: {
  editable: boolean;
  summary: string;
  empty: boolean;
}) {
  const workspace = useWorkspace();
  const { path, at, query } = useRoute();
  const { layout, sortBy, descending } = useObservable(preferences);
  const uploads = [
    { label: 'Files', icon: FileUp, run: () => pickAndUpload(workspace, path, false) },
    { label: 'Folder', icon: FolderUp, run: () => pickAndUpload(workspace, path, true) },
  ];
  const sorts = (Object.keys(SORT_LABELS) as SortKey[]).map((key) => ({
    label: SORT_LABELS[key],
    icon: key !== sortBy ? Minus : descending ? ArrowDown : ArrowUp,
    run: () => sortOn(key),
  }));
  const downloadFolder = () =>
    workspace.api
      .stat({ path, at })
      .then((folder) => folder && downloadEntries(workspace, [folder]), workspace.report);
  return (
    <div className="toolbar">
      {editable && (
        <>
          <Button
            icon={Upload}
            tone="primary"
            aria-haspopup="menu"
            onClick={menuOpener(workspace, 'Upload', uploads)}
          >
            Upload
          </Button>
          <Button icon={FolderPlus} className="compact" onClick={() => newFolder(workspace, path)}>
            New folder
          </Button>
        </>
      )}
      {query === undefined && !empty && (
        <Button icon={Download} className={editable ? 'compact' : ''} onClick={downloadFolder}>
          Download all
        </Button>
      )}
      <span className="summary" role="status">
        {summary}
      </span>
      <IconButton
        icon={ArrowUpDown}
        label="Sort"
        aria-haspopup="menu"
        onClick={menuOpener(workspace, 'Sort by', sorts)}
      />
      <div className="segments">
        <IconButton
          icon={List}
          label="List"
          aria-pressed={layout === 'list'}
          onClick={() => prefer({ layout: 'list' })}
        />
        <IconButton
          icon={LayoutGrid}
          label="Gallery"
          aria-pressed={layout === 'gallery'}
          onClick={() => prefer({ layout: 'gallery' })}
        />
      </div>
    </div>
  );
}
