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
import { parentOf } from '../paths.ts';
import type { Workspace } from '../shell/workspace.ts';
import { lazily } from '../ui/lazily.tsx';
import type { Action } from '../ui/Menu.tsx';
import { restore } from '../views/history/restore.tsx';
import type { Entry } from '../worker/types.ts';
import { downloadEntries } from './downloads.ts';
import { remove, rename } from './edits.tsx';
import MoveDialog from './MoveDialog.tsx';

const ShareDialog = lazily(() => import('../views/ShareDialog.tsx'));
const VersionsDialog = lazily(() => import('../views/VersionsDialog.tsx'));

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
