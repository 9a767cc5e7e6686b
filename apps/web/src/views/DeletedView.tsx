import { Eye, Trash2 } from 'lucide-react';
import { useCallback, useState } from 'react';
import { describe } from '../files/edits.tsx';
import { ICONS } from '../files/FileIcon.tsx';
import { kindOf } from '../files/kinds.ts';
import { fold } from '../fold.ts';
import { formatBytes, formatCount, formatDate, formatDay } from '../format.ts';
import { isWithin, parentOf } from '../paths.ts';
import { useVolume, useWorkspace, type Workspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { FormDialog } from '../ui/Dialog.tsx';
import { Field } from '../ui/fields.tsx';
import { Name } from '../ui/Name.tsx';
import { useObservable } from '../ui/observable.ts';
import { Await, Empty } from '../ui/states.tsx';
import type { DeletedEntry } from '../worker/manage.ts';
import { TaskStatus } from './health/TaskStatus.tsx';
import { collect } from './health/tasks.ts';
import { Card, Item, List, Page } from './layout.tsx';
import { showEntry } from './show-entry.ts';

const FILTER_FROM = 10;

function restore(workspace: Workspace, entries: DeletedEntry[]): void {
  const items = entries.map(({ path, at }) => ({ path, moment: at }));
  workspace.steps
    .edit(`Restore ${describe(entries)}`, { kind: 'restore', items, onClash: 'keep-both' })
    .catch(workspace.report);
}

function ForGoodDialog({ entries, onClose }: { entries: DeletedEntry[]; onClose(): void }) {
  const workspace = useWorkspace();
  const { api, steps, toast } = workspace;
  const { running } = useObservable(workspace.upkeep);
  const paths = entries.map(({ path }) => path);
  async function forget(form: FormData, signal: AbortSignal) {
    const listed = await api.deleted(signal);
    const moments = new Map(listed.map(({ path, at }) => [path, at]));
    if (entries.some(({ path, at }) => moments.get(path) !== at))
      throw new Error('The list has changed meanwhile, so nothing was deleted. Close this and look again.');
    if (form.has('now')) return void collect(workspace, { keepVersions: true, graceMs: 0, forget: paths });
    const others = listed.map(({ path }) => path).filter((path) => !paths.includes(path));
    await steps.perform(`Delete ${describe(entries)} for good`, () => api.forgetDeleted(paths), { signal });
    const [deleted, shares] = await Promise.all([api.deleted(signal), api.shares()]);
    const staying = deleted.filter(({ path }) => !others.includes(path));
    const isShared = shares.some((share) => paths.some((path) => isWithin(share.path, path)));
    let text = `Deleted ${describe(entries)} for good`;
    if (staying.length > 0)
      text = `Not all is gone: ${describe(staying)} is listed, for an earlier file or a part in use`;
    else if (isShared) text = 'Not all is gone: a link to an earlier file of that name is still under Shared';
    toast.set({ text, next: 'free-space' });
    // The wait before space is freed starts only when a collection finds it unused.
    collect(workspace, { keepVersions: true }, true);
  }
  return (
    <FormDialog title="Delete for good?" verb="Delete for good" danger onSubmit={forget} onClose={onClose}>
      <p>
        <Name>{describe(entries)}</Name> will be taken out of every version, snapshot and link. That cannot be
        undone. The space can be freed a week later. Its earlier versions go too, and that includes what an
        upload replaced. A file that it was moved over stays, as does one that an editor saved it over. If
        another device has changes waiting, their versions may bring it back to this list.
      </p>
      <label className="choice">
        <input type="checkbox" name="now" disabled={running !== undefined} />
        <span>
          Free the space at once
          <small>
            This works in a full store too. Whatever another device, tab or mount has not yet stored can be
            lost.
          </small>
        </span>
      </label>
    </FormDialog>
  );
}

function deleteForGood(workspace: Workspace, entries: DeletedEntry[]): void {
  workspace.show((close) => <ForGoodDialog entries={entries} onClose={close} />);
}

function DeletedItem({ entry }: { entry: DeletedEntry }) {
  const workspace = useWorkspace();
  const { name, path, size, deletedAt, keptUntil } = entry;
  const facts = [
    formatBytes(size),
    `Deleted ${formatDate(deletedAt)}`,
    keptUntil === undefined ? 'Kept by a snapshot' : `Kept until ${formatDay(keptUntil)}`,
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
