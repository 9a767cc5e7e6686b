import { Music } from 'lucide-react';
import { useCallback, useState } from 'react';
import { useWorkspace } from '../shell/workspace.ts';
import { Pacer } from '../streams/pacer.ts';
import { blobAddress, previewAddress } from '../streams/read.ts';
import { useLoad } from '../ui/hooks.ts';
import { visible } from '../ui/Name.tsx';
import { Await, Empty, Failure } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { NoPreview } from './NoPreview.tsx';
import { Picture } from './Picture.tsx';

/** A player that is only taken off the page keeps its picture-in-picture window, and what it has buffered. */
function shutDown(media: HTMLMediaElement): void {
  if (document.pictureInPictureElement === media) document.exitPictureInPicture().catch(() => {});
  media.removeAttribute('src');
  media.load();
}

/** For a browser that has no decoder of its own. */
function DecodedHeic({ entry }: { entry: Entry }) {
  const { api } = useWorkspace();
  const address = useLoad(
    useCallback(
      async (signal) => {
        const jpeg = await api.heicAsJpeg(entry);
        return jpeg ? blobAddress(jpeg, signal) : null;
      },
      [api, entry],
    ),
  );
  return (
    <Await loaded={address}>
      {(url) =>
        url ? (
          <Picture url={url} name={visible(entry.name)} />
        ) : (
          <NoPreview entry={entry}>This picture is damaged, or too large to show.</NoPreview>
        )
      }
    </Await>
  );
}

/** Pictures, video, sound and PDF: whatever the browser itself shows, given an address. */
export function MediaViewer({ entry, type }: { entry: Entry; type: string }) {
  const { api } = useWorkspace();
  const [first] = useState(entry);
  const [failure, setFailure] = useState<unknown>();
  const [unplayable, setUnplayable] = useState(false);
  const [pacer] = useState(() => new Pacer());
  const [played] = useState({ seconds: 0 });
  // Each try gets a new address, or the browser would repeat its failure.
  const [tries, setTries] = useState(0);
  const address = useLoad(
    useCallback(
      (signal) => previewAddress(api, first, type, signal, { onError: setFailure, pacer }),
      [api, first, type, pacer, tries],
    ),
  );
  const ref = useCallback(
    (media: HTMLMediaElement | null) => {
      if (!media) return undefined;
      const unwatch = pacer.watch(media);
      if (played.seconds > 0) media.currentTime = played.seconds;
      return () => {
        played.seconds = media.currentTime;
        unwatch?.();
        shutDown(media);
      };
    },
    [pacer, played],
  );
  function retry() {
    setTries(tries + 1);
    setFailure(undefined);
    setUnplayable(false);
  }

  const name = visible(entry.name);
  const onError = () => setUnplayable(true);
  const player = { ref, controls: true, autoPlay: true, 'aria-label': name, onError };
  if (failure) return <Failure error={failure} onRetry={retry} />;
  if (unplayable && type === 'image/heic' && __SERVICE_WORKER__) return <DecodedHeic entry={first} />;
  if (unplayable) return <NoPreview entry={entry}>This browser cannot read this format.</NoPreview>;
  return (
    <Await loaded={address}>
      {(url) => {
        if (type.startsWith('image/')) return <Picture url={url} name={name} onError={onError} />;
        if (type.startsWith('video/')) return <video src={url} playsInline {...player} />;
        if (type === 'application/pdf') return <iframe src={url} title={name} />;
        return (
          <Empty icon={Music} title={name}>
            <audio src={url} {...player} />
          </Empty>
        );
      }}
    </Await>
  );
}
