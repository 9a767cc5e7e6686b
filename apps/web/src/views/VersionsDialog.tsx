import { Clock, Download, Eye, Trash2 } from 'lucide-react';
import { useCallback } from 'react';
import { downloadEntries } from '../files/downloads.ts';
import { formatBytes, formatMessage, formatMoment } from '../format.ts';
import { useVolume, useWorkspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Name } from '../ui/Name.tsx';
import { Await } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { restore } from './history/restore.tsx';
import { Item, List } from './layout.tsx';
import { showEntry } from './show-entry.ts';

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

  function view(entry: Entry) {
    onClose();
    showEntry(router, entry);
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
              {({ name: moment, kind, time, message, device, entry }) => (
                <Item
                  key={moment}
                  icon={entry ? Clock : Trash2}
                  title={formatMoment(time)}
                  detail={
                    <Name>
                      {[
                        entry ? formatBytes(entry.size) : 'Deleted',
                        entry && entry.path !== path && `As ${entry.path}`,
                        kind === 'snapshot' ? moment : formatMessage(message),
                        device,
                      ]
                        .filter(Boolean)
                        .join(' · ')}
                    </Name>
                  }
                >
                  {entry && <IconButton icon={Eye} label="View" onClick={() => view(entry)} />}
                  {entry && <IconButton icon={Download} label="Download" onClick={() => save(entry)} />}
                  {entry && session.facts.writable && (
                    <Button onClick={() => restore(workspace, moment, [{ name, path, from: entry.path }])}>
                      Restore
                    </Button>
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
