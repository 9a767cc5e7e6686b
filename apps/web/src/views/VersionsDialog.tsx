import { Clock, Download, Eye, Trash2 } from 'lucide-react';
import { useCallback } from 'react';
import { downloadEntries } from '../files/downloads.ts';
import { restore } from '../files/edits.tsx';
import { formatBytes, formatMoment } from '../format.ts';
import { parentOf } from '../paths.ts';
import { useVolume, useWorkspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Name } from '../ui/Name.tsx';
import { Await } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { Item, List } from './layout.tsx';

export default function VersionsDialog({
  entry: { path, name },
  onClose,
}: {
  entry: Entry;
  onClose(): void;
}) {
  const workspace = useWorkspace();
  const { api, router, session } = workspace;
  const loaded = useVolume(useCallback(() => api.versionsOf(path), [api, path]));

  function view({ kind, at }: Entry) {
    onClose();
    router.go(
      kind === 'directory'
        ? { view: 'files', path, at }
        : { view: 'files', path: parentOf(path), at, preview: path },
    );
  }
  function save(entry: Entry) {
    onClose();
    downloadEntries(workspace, [entry]);
  }

  return (
    <Dialog title={<Name>{`Versions of “${name}”`}</Name>} onClose={onClose}>
      <Await loaded={loaded}>
        {(states) =>
          states.length === 0 ? (
            <p>No version of it has been kept yet.</p>
          ) : (
            <List values={states}>
              {({ name: moment, kind, time, message, entry }) => (
                <Item
                  key={moment}
                  icon={entry ? Clock : Trash2}
                  title={formatMoment(time)}
                  detail={
                    <Name>{`${entry ? formatBytes(entry.size) : 'Deleted'} · ${kind === 'snapshot' ? moment : message}`}</Name>
                  }
                >
                  {entry && <IconButton icon={Eye} label="View" onClick={() => view(entry)} />}
                  {entry && <IconButton icon={Download} label="Download" onClick={() => save(entry)} />}
                  {entry && session.facts.writable && (
                    <Button onClick={() => restore(workspace, moment, [entry])}>Restore</Button>
                  )}
                </Item>
              )}
            </List>
          )
        }
      </Await>
    </Dialog>
  );
}
