import { CalendarDays, CircleCheck, Download, ImagePlus, Images, Play } from 'lucide-react';
import { type DragEvent, useCallback, useRef, useState } from 'react';
import { downloadEntries } from '../files/downloads.ts';
import { topName } from '../files/opening.ts';
import { droppedUploads } from '../files/uploads.tsx';
import { formatCount } from '../format.ts';
import { useRoute, useVolume, useWorkspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { FittedName } from '../ui/Name.tsx';
import { Await, Empty } from '../ui/states.tsx';
import { addPhotos, pickPhotos } from './add.ts';
import { formatMonth, Library } from './library.ts';
import { PhotoViewer } from './PhotoViewer.tsx';
import { SelectionBar } from './SelectionBar.tsx';
import { usePhotoSelection } from './selection.ts';
import { Timeline, type TimelineHandle } from './Timeline.tsx';

function AddButton({ className }: { className?: string }) {
  const workspace = useWorkspace();
  return (
    <Button icon={ImagePlus} tone="primary" className={className} onClick={() => pickPhotos(workspace)}>
      Add photos
    </Button>
  );
}

function NeedsUpgrade() {
  const { router } = useWorkspace();
  return (
    <Empty icon={Images} title="Photos needs an upgrade">
      <p>
        This volume is format 1, which keeps no dates of photos. After the upgrade, <code>ffs thumbs</code>{' '}
        dates the ones that it has.
      </p>
      <Button onClick={() => router.go({ view: 'settings', path: '/' })}>Open Settings</Button>
    </Empty>
  );
}

function NoPhotos() {
  const { writable } = useWorkspace().session.facts;
  return (
    <Empty icon={Images} title="No photos yet">
      <p>
        Pictures and videos from every folder show here by date. If some are missing, <code>ffs thumbs</code>{' '}
        finds them.
      </p>
      {writable && <AddButton />}
    </Empty>
  );
}

/** The system's own list, which is the easiest way to an exact month on a phone. */
function MonthPicker({ library, onPick }: { library: Library; onPick(month: string): void }) {
  return (
    <span className="icon-button month-picker" title="Go to a month">
      <CalendarDays />
      <select
        aria-label="Go to a month"
        onChange={({ target }) => onPick(target.value)}
        onBlur={({ target }) => Object.assign(target, { value: '' })}
      >
        <option value="" hidden />
        {library.months.map(({ month, count }) => (
          <option key={month} value={month}>
            {formatMonth(month)} ({formatCount(count)})
          </option>
        ))}
      </select>
    </span>
  );
}

function Photos({ library }: { library: Library }) {
  const workspace = useWorkspace();
  const { api, router, report, session } = workspace;
  const { preview } = useRoute();
  const selection = usePhotoSelection(library);
  const timeline = useRef<TimelineHandle>(null);
  const [isPlaying, setPlaying] = useState(false);
  const open = (path: string) => router.go({ view: 'photos', path: '/', preview: path });
  async function play() {
    const [first] = await library.paths(timeline.current?.first() ?? 0);
    setPlaying(true);
    open(first);
  }
  const downloadAll = async () => downloadEntries(workspace, await api.entries(['/']));

  const header = selection.paths ? (
    <SelectionBar selection={selection} />
  ) : (
    <div className="toolbar">
      <div className="photos-title">
        <h1 className="title">
          {session.isAlbum ? <FittedName>{topName(workspace)}</FittedName> : 'Photos'}
        </h1>
        <small>
          {formatCount(library.count, 'item')}
          {session.isAlbum && ' · Shared with you'}
        </small>
      </div>
      <MonthPicker library={library} onPick={(month) => timeline.current?.showMonth(month)} />
      <IconButton icon={Play} label="Slideshow" onClick={() => play().catch(report)} />
      <IconButton icon={CircleCheck} label="Select" onClick={selection.start} />
      {session.facts.writable && <AddButton className="compact" />}
      {session.isAlbum && (
        <Button
          icon={Download}
          tone="primary"
          className="compact"
          onClick={() => downloadAll().catch(report)}
        >
          Download all
        </Button>
      )}
    </div>
  );
  return (
    <>
      {library.count === 0 ? <NoPhotos /> : header}
      {library.count > 0 && <Timeline ref={timeline} library={library} selection={selection} onOpen={open} />}
      {preview !== undefined && (
        <PhotoViewer
          path={preview}
          library={library}
          isPlaying={isPlaying}
          onPlay={setPlaying}
          onStep={(index) => timeline.current?.point(index)}
        />
      )}
    </>
  );
}

/** Every picture and video of the volume by date, or a shared folder of them as an album. */
export default function PhotosView() {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const loaded = useVolume(
    useCallback(async () => {
      const isDated = session.isAlbum || (await api.formatVersion()) !== 1;
      return isDated ? new Library(api, await api.months()) : null;
    }, [api, session]),
  );
  function onDrag(event: DragEvent) {
    if (!session.facts.writable || !loaded.value || !event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    if (event.type !== 'drop') return;
    droppedUploads(event.dataTransfer)
      .then((uploads) =>
        addPhotos(
          workspace,
          uploads.flatMap(({ file }) => file ?? []),
        ),
      )
      .catch(workspace.report);
  }
  return (
    <section className="photos" aria-label="Photos" onDragOver={onDrag} onDrop={onDrag}>
      <Await loaded={loaded}>
        {(library) => (library ? <Photos library={library} /> : <NeedsUpgrade />)}
      </Await>
    </section>
  );
}
