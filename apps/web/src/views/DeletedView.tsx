import { Eye, Trash2 } from 'lucide-react';
import { useCallback, useState } from 'react';
import { describe } from '../files/edits.tsx';
import { ICONS } from '../files/FileIcon.tsx';
import { kindOf } from '../files/kinds.ts';
import { fold } from '../fold.ts';
import { formatBytes, formatCount, formatDate, formatDay } from '../format.ts';
import { parentOf } from '../paths.ts';
import { useVolume, useWorkspace, type Workspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Field } from '../ui/fields.tsx';
import { Name } from '../ui/Name.tsx';
import { useObservable } from '../ui/observable.ts';
import { Await, Empty } from '../ui/states.tsx';
import type { DeletedEntry } from '../worker/manage.ts';
import { ForGoodDialog } from './ForGoodDialog.tsx';
import { TaskStatus } from './health/TaskStatus.tsx';
import { Card, Item, List, Page } from './layout.tsx';
import { showEntry } from './show-entry.ts';

const FILTER_FROM = 10;

function restore(workspace: Workspace, entries: DeletedEntry[]): void {
  const items = entries.map(({ path, at }) => ({ path, moment: at }));
  workspace.steps
    .edit(`Restore ${describe(entries)}`, {
      kind: 'restore',
      items,
      onClash: 'keep-both',
      followsFolders: true,
    })
    .catch(workspace.report);
}

function deleteForGood(workspace: Workspace, entries: DeletedEntry[]): void {
  workspace.show((close) => <ForGoodDialog entries={entries} onClose={close} />);
}

function DeletedItem({ entry }: { entry: DeletedEntry }) {
  const workspace = useWorkspace();
  const { name, path, size } = entry;
  const { deletedAt, keptUntil } = entry.row;
  const keeper = entry.newestKept
    ? `Kept while in a snapshot or the last ${formatCount(entry.newestKept, 'version')}`
    : 'Kept by a snapshot';
  const facts = [
    formatBytes(size),
    `Deleted ${formatDate(deletedAt)}`,
    keptUntil === undefined ? keeper : `Kept until ${formatDay(keptUntil)}`,
  ];
  return (
    <Item
      icon={ICONS[kindOf(entry)]}
      title={<Name>{name}</Name>}
      detail={
        <>
          In <Name>{parentOf(path)}</Name> · {facts.join(' · ')}
        </>
      }
    >
      <IconButton icon={Eye} label="View" onClick={() => showEntry(workspace.router, entry)} />
      {workspace.session.facts.writable && (
        <>
          <IconButton
            icon={Trash2}
            label="Delete for good"
            onClick={() => deleteForGood(workspace, [entry])}
          />
          <Button onClick={() => restore(workspace, [entry])}>Restore</Button>
        </>
      )}
    </Item>
  );
}

function DeletedList({ all }: { all: DeletedEntry[] }) {
  const workspace = useWorkspace();
  const [filter, setFilter] = useState('');
  const entries = all.filter(({ path }) => fold(path).includes(fold(filter)));
  const bytes = entries.reduce((sum, { size }) => sum + size, 0);
  const which = filter ? 'these' : 'all';
  const forAll = workspace.session.facts.writable && entries.length > 1 && (
    <div className="buttons">
      <Button onClick={() => restore(workspace, entries)}>Restore {which}</Button>
      <Button onClick={() => deleteForGood(workspace, entries)}>Delete {which} for good</Button>
    </div>
  );
  return (
    <Card title={formatCount(entries.length, 'item')} lead={formatBytes(bytes)} action={forAll}>
      {(filter || all.length >= FILTER_FROM) && (
        <Field
          label="Filter by name or folder"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      <List values={entries}>
        {(entry) => <DeletedItem key={`${entry.at} ${entry.path}`} entry={entry} />}
      </List>
    </Card>
  );
}

export function DeletedView() {
  const { api, upkeep } = useWorkspace();
  const { running } = useObservable(upkeep);
  const loaded = useVolume(useCallback((signal) => api.deleted(signal), [api]));
  return (
    <Page title="Deleted files" lead="What you delete stays here for as long as the history keeps it.">
      {running && <TaskStatus about="space" />}
      <Await loaded={loaded}>
        {(all) =>
          all.length > 0 ? <DeletedList all={all} /> : <Empty icon={Trash2} title="No deleted files" />
        }
      </Await>
    </Page>
  );
}
