import type { PastState } from '@ffs/core';
import { ArchiveRestore, Eye, History } from 'lucide-react';
import { useCallback } from 'react';
import { formatCount, formatState } from '../../format.ts';
import { nameOf } from '../../paths.ts';
import { useVolume, useWorkspace } from '../../shell/workspace.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { useAttempt } from '../../ui/hooks.ts';
import { Name, visible } from '../../ui/Name.tsx';
import { Await, ErrorNote } from '../../ui/states.tsx';
import type { Change } from '../../worker/past.ts';
import type { Entry } from '../../worker/types.ts';
import { List } from '../layout.tsx';
import { showEntry } from '../show-entry.ts';

function ChangeRow({
  change,
  path,
  before,
  after,
  time,
  onClose,
}: Change & { time: number; onClose(): void }) {
  const { router, steps, session } = useWorkspace();
  const { error, attempt } = useAttempt();
  const name = nameOf(path);
  const show = (entry: Entry) => () => {
    onClose();
    showEntry(router, entry);
  };
  const restore = () =>
    steps.edit(`Restore “${name}”`, {
      kind: 'restore',
      moment: before?.at,
      time,
      items: [{ path }],
      shown: [path],
      // A removed file's name may have gone to a folder.
      onClash: change === 'changed' ? 'replace' : 'keep-both',
    });
  return (
    <li className="change">
      <span className={`badge ${change}`}>{change}</span>{' '}
      <span className="change-name">
        <span className="unseen">{path.slice(0, -name.length)}</span>
        <Name>{name}</Name>
      </span>
      <span className="item-actions">
        {before && (
          <IconButton icon={History} label={`Open ${visible(name)} as it was`} onClick={show(before)} />
        )}
        {after && <IconButton icon={Eye} label={`Open ${visible(name)}`} onClick={show(after)} />}
        {before && session.facts.writable && (
          <IconButton
            icon={ArchiveRestore}
            label={`Restore ${visible(name)}`}
            onClick={() => attempt(restore)}
          />
        )}
      </span>
      <ErrorNote error={error} />
    </li>
  );
}

function tally(changes: Change[]): string {
  return (['changed', 'removed', 'added'] as const)
    .map((kind) => [changes.filter(({ change }) => change === kind).length, kind] as const)
    .flatMap(([count, kind]) => (count > 0 ? `${formatCount(count)} ${kind}` : []))
    .join(', ');
}

export function ChangesDialog({ state, onClose }: { state: PastState; onClose(): void }) {
  const { api } = useWorkspace();
  const loaded = useVolume(useCallback((signal) => api.changesSince(state.name, signal), [api, state]));
  return (
    <Dialog title="Changes since then" onClose={onClose}>
      <Await loaded={loaded}>
        {(folders) => (
          <>
            <p className="lead">
              Since <Name>{formatState(state.name)}</Name>:{' '}
              {tally(folders.flatMap(({ changes }) => changes)) || 'nothing has changed'}.
            </p>
            <List values={folders} className="stack" atFirst={20}>
              {({ folder, changes }) => (
                <li key={folder} className="changed-folder">
                  <h3>
                    <Name>{folder}</Name> <small>{tally(changes)}</small>
                  </h3>
                  <List values={changes} atFirst={10}>
                    {(change) => (
                      <ChangeRow
                        key={`${change.change} ${change.path}`}
                        {...change}
                        time={state.time}
                        onClose={onClose}
                      />
                    )}
                  </List>
                </li>
              )}
            </List>
          </>
        )}
      </Await>
    </Dialog>
  );
}
