import {
  ArchiveRestore,
  Download,
  FolderInput,
  FolderOpen,
  Grid3x3,
  History,
  Link,
  Pencil,
  Trash2,
} from 'lucide-react';
import { lazy } from 'react';
import { nameOf, parentOf } from '../paths.ts';
import type { Workspace } from '../shell/workspace.ts';
import { download, type Download as Wanted } from '../streams/download.ts';
import { fileContent } from '../streams/read.ts';
import type { Action } from '../ui/Menu.tsx';
import type { Entry } from '../worker/types.ts';
import { remove, rename, restore } from './edits.tsx';

const MoveDialog = lazy(() => import('./MoveDialog.tsx'));
const ShareDialog = lazy(() => import('../views/ShareDialog.tsx'));
const VersionsDialog = lazy(() => import('../views/VersionsDialog.tsx'));

function enqueue(workspace: Workspace, wanted: Wanted): void {
  workspace.transfers.add({
    kind: 'download',
    name: wanted.name,
    run: (signal, onProgress) => download(workspace.api, wanted, { signal, onProgress }),
  });
}

/** One file comes as it is, and anything else as a ZIP. */
export function downloadEntries(workspace: Workspace, entries: Entry[]): void {
  const [first] = entries;
  const size = entries.reduce((sum, entry) => sum + entry.size, 0);
  const alone = entries.length === 1;
  const zip = { kind: 'zip', paths: entries.map(({ path }) => path), at: first.at } as const;
  const zipName = `${nameOf(alone ? first.path : parentOf(first.path)) || 'Files'}.zip`;
  if (alone && first.kind === 'file')
    enqueue(workspace, { content: fileContent(first), name: first.name, size });
  else enqueue(workspace, { content: zip, name: zipName, size });
}

/** All that can be done with these entries, in this volume, by this visitor. */
export function actionsFor(workspace: Workspace, entries: Entry[]): Action[] {
  const { router, session } = workspace;
  const { writable, has, format } = session.facts;
  const [first] = entries;
  const { at, path } = first;
  const one = entries.length === 1;
  const editable = writable && at === undefined;
  const actions: (Action | false)[] = [
    { label: 'Download', icon: Download, run: () => downloadEntries(workspace, entries) },
    writable &&
      at !== undefined && {
        label: 'Restore',
        icon: ArchiveRestore,
        run: () => restore(workspace, at, entries),
      },
    editable &&
      one &&
      has.shares &&
      first.kind !== 'symlink' && {
        label: 'Share',
        icon: Link,
        run: () => workspace.show((close) => <ShareDialog entry={first} onClose={close} />),
      },
    editable && one && { label: 'Rename', icon: Pencil, key: 'F2', run: () => rename(workspace, first) },
    editable && {
      label: 'Move',
      icon: FolderInput,
      run: () => workspace.show((close) => <MoveDialog entries={entries} onClose={close} />),
    },
    one &&
      has.history && {
        label: 'Versions',
        icon: History,
        run: () => workspace.show((close) => <VersionsDialog entry={first} onClose={close} />),
      },
    one &&
      router.get().query !== undefined && {
        label: 'Show in folder',
        icon: FolderOpen,
        run: () => router.go({ view: 'files', path: parentOf(path), at }),
      },
    one &&
      first.kind === 'file' &&
      format !== 'share' && {
        label: 'Show its images',
        icon: Grid3x3,
        run: () => router.go({ view: 'images', path, at }),
      },
    editable && {
      label: 'Delete',
      icon: Trash2,
      key: 'Delete',
      danger: true,
      run: () => remove(workspace, entries),
    },
  ];
  return actions.filter((action) => action !== false);
}
