import { FolderOpen, SearchX, Upload } from 'lucide-react';
import { formatCount, formatMoment } from '../format.ts';
import { parentOf } from '../paths.ts';
import { Preview } from '../preview/Preview.tsx';
import { useRoute, useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { isTyping, useWindowEvent } from '../ui/hooks.ts';
import { Name } from '../ui/Name.tsx';
import { Empty, ErrorNote, Failure, Note } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { actionsFor } from './actions.tsx';
import { Breadcrumbs } from './Breadcrumbs.tsx';
import { useDragging } from './dragging.ts';
import { FileGrid } from './FileGrid.tsx';
import { type Listing, useListing } from './listing.ts';
import { goTo, topName } from './opening.ts';
import { useSelection } from './selection.ts';
import { SelectionBar, showActions, Toolbar } from './Toolbar.tsx';
import { pickAndUpload } from './uploads.tsx';

const VERSION_NAME = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

function PastNote({ at, onLeave }: { at: string; onLeave(): void }) {
  return (
    <Note action={<Button onClick={onLeave}>Back to the present</Button>}>
      You are looking at {VERSION_NAME.test(at) ? 'the version of ' : 'the snapshot '}
      <strong>
        <Name>{VERSION_NAME.test(at) ? formatMoment(Date.parse(at)) : at}</Name>
      </strong>
      .
    </Note>
  );
}

function ShareLine() {
  const { format, shared } = useWorkspace().session.facts;
  if (format !== 'share') return null;
  const kind = shared?.follow
    ? ' · shows later changes too'
    : shared?.follow === false && ' · as it was then';
  return <p className="hint share-line">Shared with you{kind}</p>;
}

function NoEntries({ listing, editable }: { listing: Listing; editable: boolean }) {
  const workspace = useWorkspace();
  const { path, query } = useRoute();
  if (listing.error) return <Failure error={listing.error} onRetry={() => workspace.changed()} />;
  if (!listing.complete) return <div className="skeleton" role="status" aria-label="Loading" />;
  if (query !== undefined) {
    return (
      <Empty icon={SearchX} title="No matches">
        <p>No file or folder has that in its name.</p>
      </Empty>
    );
  }
  if (!editable) return <Empty icon={FolderOpen} title="This folder is empty" />;
  return (
    <Empty icon={Upload} title={path === '/' ? 'Add your first files' : 'This folder is empty'}>
      <p>Drop files or folders here. They are encrypted in this browser before they go anywhere.</p>
      <Button onClick={() => pickAndUpload(workspace, path, false)}>Choose files</Button>
    </Empty>
  );
}

export function FilesView() {
  const workspace = useWorkspace();
  const { router } = workspace;
  const route = useRoute();
  const { path, at, query, preview } = route;
  const listing = useListing(route);
  const { entries } = listing;
  const place = JSON.stringify([path, at, query]);
  const selection = useSelection(listing, place);
  const searching = query !== undefined;
  const editable = workspace.session.facts.writable && at === undefined && !searching;
  const dragging = useDragging(editable);

  const openFolder = (folder: string) => router.go({ view: 'files', path: folder, at });
  function open(entry: Entry) {
    const show = () => router.go({ ...route, preview: entry.path });
    if (entry.kind === 'directory') openFolder(entry.path);
    else if (entry.kind === 'file') show();
    // The preview of a link that leads nowhere says so.
    else goTo(workspace, entry).then((found) => found || show(), workspace.report);
  }
  const stillLoading = () =>
    workspace.toast.set({ text: 'The selection is still loading. Try again in a moment.' });
  function runKey(key: string) {
    if (selection.selected.length === 0) return;
    if (selection.growing) return stillLoading();
    actionsFor(workspace, selection.selected)
      .find((action) => action.key === key)
      ?.run();
  }
  useWindowEvent('keydown', (event) => {
    const { key, altKey } = event;
    const command = event.ctrlKey || event.metaKey;
    if (event.defaultPrevented || isTyping(event) || preview !== undefined) return;
    if ((key === 'Backspace' && !command) || (key === 'ArrowUp' && altKey)) openFolder(parentOf(path));
    else if (key.toLowerCase() === 'a' && command) selection.setAll(true);
    else if (key === 'Escape') selection.setAll(false);
    else return;
    event.preventDefault();
  });

  const count = formatCount(entries.length, searching ? 'result' : 'item');
  const summary = listing.complete ? count : searching ? 'Searching…' : 'Loading…';
  return (
    <section className="files" {...dragging.target(path)}>
      <h1 className={searching ? 'title' : 'unseen'}>{searching ? 'Search' : topName(workspace)}</h1>
      {!searching && <Breadcrumbs label="Folders" path={path} onOpen={openFolder} dragging={dragging} />}
      {!searching && <ShareLine />}
      {at !== undefined && <PastNote at={at} onLeave={() => router.go({ view: 'files', path: '/' })} />}
      {selection.selected.length > 0 ? (
        <SelectionBar selection={selection} />
      ) : (
        <Toolbar editable={editable} summary={listing.error ? '' : summary} empty={entries.length === 0} />
      )}
      {listing.remark && <Note>{listing.remark}</Note>}
      {entries.length > 0 && <ErrorNote error={listing.error} />}
      {entries.length === 0 ? (
        <NoEntries listing={listing} editable={editable} />
      ) : (
        <FileGrid
          key={place}
          entries={entries}
          selection={selection}
          showFolders={searching}
          place={place}
          dragging={dragging}
          onOpen={open}
          onKey={runKey}
          onMenu={(targets, point) =>
            selection.growing ? stillLoading() : showActions(workspace, targets, point)
          }
        />
      )}
      {preview !== undefined && (
        <Preview
          path={preview}
          listing={listing}
          onStep={(entry) => selection.pick(entries.indexOf(entry), 'point')}
        />
      )}
    </section>
  );
}
