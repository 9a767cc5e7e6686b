import { FfsError } from '@ffs/core';
import { Download, Link, type LucideIcon, Send, Trash2, X } from 'lucide-react';
import { downloadEntries } from '../files/downloads.ts';
import { remove } from '../files/edits.tsx';
import { formatCount } from '../format.ts';
import { isWithin, parentOf } from '../paths.ts';
import { useWorkspace, type Workspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { isTyping, useAttempt, useWindowEvent } from '../ui/hooks.ts';
import ShareDialog from '../views/ShareDialog.tsx';
import type { Entry } from '../worker/types.ts';
import { SendDialog } from './SendDialog.tsx';
import type { PhotoSelection } from './selection.ts';

type Act = (workspace: Workspace, entries: Entry[]) => void;

function commonFolder(paths: string[]): string {
  let folder = parentOf(paths[0]);
  while (folder !== '/' && !paths.every((path) => isWithin(path, folder))) folder = parentOf(folder);
  return folder;
}

const share: Act = (workspace, entries) => {
  const only = entries.length > 1 ? entries.map(({ path }) => path) : undefined;
  const entry = only ? { name: formatCount(only.length, 'photo'), path: commonFolder(only) } : entries[0];
  workspace.show((close) => <ShareDialog entry={entry} only={only} onClose={close} />);
};

const send: Act = (workspace, entries) =>
  workspace.show((close) => <SendDialog entries={entries} onClose={close} />);

export function SelectionBar({ selection }: { selection: PhotoSelection }) {
  const workspace = useWorkspace();
  const { writable, has } = workspace.session.facts;
  const { busy, attempt } = useAttempt();
  const count = selection.paths?.size ?? 0;
  const isLoading = busy || selection.isLoading;
  const isReady = count > 0 && !isLoading;
  const run = (act: Act) =>
    attempt(async () => {
      const entries = await workspace.api.entries([...(selection.paths ?? [])]).catch(workspace.report);
      if (!entries) return;
      const gone = count - entries.length;
      if (gone > 0 || act === remove || act === downloadEntries) selection.clear();
      if (gone === 0) return act(workspace, entries);
      const message = `Nothing was done: another device has moved or deleted ${formatCount(gone)} of these. Select them again.`;
      workspace.report(new FfsError('ENOENT', message));
    });
  useWindowEvent('keydown', (event) => {
    const isCovered = isTyping(event) || workspace.router.get().preview !== undefined;
    if (event.key === 'Delete' && writable && isReady && !isCovered) run(remove);
  });
  const actions: [string, LucideIcon, Act, boolean][] = [
    ['Download', Download, downloadEntries, true],
    ['Share', Link, share, writable && has.shares],
    ['Send', Send, send, 'canShare' in navigator],
    ['Delete', Trash2, remove, writable],
  ];
  return (
    <div className="toolbar selection-bar" role="toolbar" aria-label="Selection">
      <IconButton icon={X} label="Clear the selection" onClick={selection.clear} />
      <strong role="status">{isLoading ? 'Selecting…' : `${formatCount(count)} selected`}</strong>
      {actions.map(
        ([label, icon, act, offered]) =>
          offered && (
            <Button
              key={label}
              icon={icon}
              tone="quiet"
              className="compact"
              disabled={count === 0}
              onClick={() => isReady && run(act)}
            >
              {label}
            </Button>
          ),
      )}
    </div>
  );
}
