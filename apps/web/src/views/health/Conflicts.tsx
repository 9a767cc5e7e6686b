import { useCallback } from 'react';
import { rename } from '../../files/edits.tsx';
import { FileIcon } from '../../files/FileIcon.tsx';
import { formatBytes, formatMoment } from '../../format.ts';
import { nameOf, parentOf } from '../../paths.ts';
import { useVolume, useWorkspace } from '../../shell/workspace.ts';
import type { Edit } from '../../steps/types.ts';
import { Button } from '../../ui/Button.tsx';
import { useAttempt } from '../../ui/hooks.ts';
import { Name } from '../../ui/Name.tsx';
import { Await, ErrorNote } from '../../ui/states.tsx';
import type { Side } from '../../worker/conflicts.ts';
import { Card, List } from '../layout.tsx';
import { showEntry } from '../show-entry.ts';

const KINDS = { file: 'File', directory: 'Folder', symlink: 'Symbolic link' };

interface SideProps {
  title: string;
  side: Side;
  labels: [view: string, keep: string];
  onKeep?: false | (() => void);
}

function SideView({ title, side: { entry, excerpt }, labels: [view, keep], onKeep }: SideProps) {
  const { router } = useWorkspace();
  return (
    <figure className="side" aria-label={title}>
      <figcaption>
        <FileIcon entry={entry} />
        <span className="item-text">
          <strong>{title}</strong>
          <small>{`${KINDS[entry.kind]} · ${formatBytes(entry.size)} · ${formatMoment(entry.mtime)}`}</small>
        </span>
      </figcaption>
      {excerpt && <pre>{excerpt}</pre>}
      <div className="buttons">
        <Button onClick={() => showEntry(router, entry)}>{view}</Button>
        {onKeep && <Button onClick={onKeep}>{keep}</Button>}
      </div>
    </figure>
  );
}

function Conflict({ path }: { path: string }) {
  const workspace = useWorkspace();
  const { api, steps, session } = workspace;
  const { writable } = session.facts;
  const loaded = useVolume(useCallback(() => api.conflict(path), [api, path]));
  const { error, attempt } = useAttempt();
  const { original, shown } = loaded.value ?? {};
  const name = nameOf(original ?? path);
  const keep = (which: string, edit: Edit) => () =>
    attempt(() => steps.edit(`Keep ${which} “${name}”`, edit));
  const keepCurrent = keep('the current', { kind: 'remove', paths: [path], shown });
  const keepCopy = (to: string) =>
    keep('the other', { kind: 'move', moves: [{ from: path, to }], onClash: 'replace', shown });
  const discard = () =>
    attempt(() => steps.edit(`Delete “${nameOf(path)}”`, { kind: 'remove', paths: [path], shown }));
  return (
    <li className="conflict stack">
      <div className="item-text">
        <strong>
          <Name>{name}</Name>
        </strong>
        <small>
          In <Name>{parentOf(path)}</Name>
        </small>
      </div>
      <Await loaded={loaded}>
        {(conflict) =>
          conflict && (
            <>
              <div className="sides">
                {conflict.current && (
                  <SideView
                    title="Current"
                    side={conflict.current}
                    labels={['View current', 'Keep current']}
                    onKeep={writable && keepCurrent}
                  />
                )}
                <SideView
                  title="The other version"
                  side={conflict.copy}
                  labels={['View', 'Keep this one']}
                  onKeep={writable && original !== undefined && keepCopy(original)}
                />
              </div>
              {writable && (
                <div className="buttons">
                  <Button onClick={() => rename(workspace, conflict.copy.entry)}>
                    {conflict.current ? 'Keep both, and rename the other' : 'Rename'}
                  </Button>
                  {!conflict.current && <Button onClick={discard}>Discard</Button>}
                </div>
              )}
            </>
          )
        }
      </Await>
      <ErrorNote error={error} />
    </li>
  );
}

export function Conflicts({ paths }: { paths: string[] }) {
  if (paths.length === 0) return null;
  return (
    <Card
      title="Conflicts"
      lead="Two devices changed these at the same time, so both versions were kept. The one that you do not keep stays in the history."
    >
      <List values={paths} atFirst={10}>
        {(path) => <Conflict key={path} path={path} />}
      </List>
    </Card>
  );
}
