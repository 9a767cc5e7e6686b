import { ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { parentOf } from '../paths.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { FormDialog } from '../ui/Dialog.tsx';
import { Name } from '../ui/Name.tsx';
import { ErrorNote, Loading } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { Breadcrumbs } from './Breadcrumbs.tsx';
import { describe, move } from './edits.tsx';
import { FileIcon } from './FileIcon.tsx';
import { useListing } from './listing.ts';

export default function MoveDialog({ entries, onClose }: { entries: Entry[]; onClose(): void }) {
  const workspace = useWorkspace();
  const [path, setPath] = useState(parentOf(entries[0].path));
  const listing = useListing({ path });
  const moving = new Set(entries.map((entry) => entry.path));
  const folders = listing.entries.filter((entry) => entry.kind === 'directory' && !moving.has(entry.path));
  return (
    <FormDialog
      title={<Name>{`Move ${describe(entries)}`}</Name>}
      verb="Move here"
      disabled={listing.error !== undefined || entries.every((entry) => parentOf(entry.path) === path)}
      onSubmit={(_, signal) => move(workspace, entries, path, signal)}
      onClose={onClose}
    >
      <Breadcrumbs label="Destination" path={path} onOpen={setPath} />
      <div className="folder-picker">
        {folders.map((folder) => (
          <button key={folder.path} type="button" onClick={() => setPath(folder.path)}>
            <FileIcon entry={folder} />
            <Name>{folder.name}</Name>
            <ChevronRight />
          </button>
        ))}
        {!listing.complete && <Loading />}
        {listing.complete && !listing.error && folders.length === 0 && (
          <p className="loading">No folders in here</p>
        )}
      </div>
      <ErrorNote error={listing.error} />
    </FormDialog>
  );
}
