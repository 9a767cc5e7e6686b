import type { PastState } from '@ffs/core';
import { ArchiveRestore, Camera, Clock, Ellipsis, FileDiff, History, Trash2 } from 'lucide-react';
import { useCallback } from 'react';
import { NameDialog } from '../files/edits.tsx';
import { showMenu } from '../files/Toolbar.tsx';
import { formatBytes, formatCount, formatMessage, formatMoment } from '../format.ts';
import { useVolume, useWorkspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { FormDialog } from '../ui/Dialog.tsx';
import { type Action, pointBelow } from '../ui/Menu.tsx';
import { Name } from '../ui/Name.tsx';
import { Await, Empty } from '../ui/states.tsx';
import { ChangesDialog } from './history/ChangesDialog.tsx';
import { restore } from './history/restore.tsx';
import { Card, Item, List, Page } from './layout.tsx';

function StateItem({ state }: { state: PastState }) {
  const workspace = useWorkspace();
  const { api, router, session } = workspace;
  const { name, kind, time, message, device, files, bytes } = state;
  const snapshot = kind === 'snapshot';
  const confirmDelete = () =>
    workspace.show((close) => (
      <FormDialog
        title="Delete this snapshot?"
        verb="Delete"
        danger
        onSubmit={() =>
          workspace.steps.perform(`Delete the snapshot “${name}”`, () => api.deleteSnapshot(name, time))
        }
        onClose={close}
      >
        <p>
          Files that only “<Name>{name}</Name>” still holds will be gone for good.
        </p>
      </FormDialog>
    ));
  const actions: Action[] = [
    {
      label: 'Changes since then',
      icon: FileDiff,
      run: () => workspace.show((close) => <ChangesDialog state={state} onClose={close} />),
    },
  ];
  if (session.facts.writable) {
    actions.push({
      label: 'Restore everything',
      icon: ArchiveRestore,
      run: () => restore(workspace, name, [{ name: '', path: '/' }]),
    });
    if (snapshot) actions.push({ label: 'Delete', icon: Trash2, danger: true, run: confirmDelete });
  }
  return (
    <Item
      icon={snapshot ? Camera : Clock}
      title={<Name>{snapshot ? name : formatMessage(message)}</Name>}
      detail={
        <Name>
          {[formatMoment(time), formatCount(files, 'file'), formatBytes(bytes), device]
            .filter(Boolean)
            .join(' · ')}
        </Name>
      }
    >
      <Button onClick={() => router.go({ view: 'files', path: '/', at: name })}>Browse</Button>
      <IconButton
        icon={Ellipsis}
        label="More actions"
        onClick={(event) =>
          showMenu(workspace, snapshot ? name : formatMoment(time), actions, pointBelow(event.currentTarget))
        }
      />
    </Item>
  );
}

export function HistoryView() {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const loaded = useVolume(useCallback(() => api.log(), [api]));
  const create = (name: string, signal: AbortSignal) =>
    workspace.steps.snapshot(`Take the snapshot “${name}”`, name, signal);
  const ask = () =>
    workspace.show((close) => (
      <NameDialog title="New snapshot" verb="Create" onName={create} onClose={close} />
    ));
  const group = (title: string, lead: string, states: PastState[]) =>
    states.length > 0 && (
      <Card title={title} lead={lead}>
        <List values={states}>{(state) => <StateItem key={state.name} state={state} />}</List>
      </Card>
    );
  return (
    <Page
      title="History"
      lead="Open the volume as it was, and bring back a file or everything."
      action={
        session.facts.writable && (
          <Button icon={Camera} tone="primary" onClick={ask}>
            New snapshot
          </Button>
        )
      }
    >
      <Await loaded={loaded}>
        {(states) => (
          <>
            {group(
              'Snapshots',
              'Kept until you delete them.',
              states.filter(({ kind }) => kind === 'snapshot'),
            )}
            {group(
              'Versions',
              'Made at each change, and thinned out as they age.',
              states.filter(({ kind }) => kind === 'version'),
            )}
            {states.length === 0 && <Empty icon={History} title="No history yet" />}
          </>
        )}
      </Await>
    </Page>
  );
}
