import { Info, Pause, Play } from 'lucide-react';
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { PreviewFrame } from '../preview/Preview.tsx';
import { useWorkspace } from '../shell/workspace.ts';
import { IconButton } from '../ui/Button.tsx';
import { isTyping, useLoad, useWindowEvent } from '../ui/hooks.ts';
import { stayAwake } from './awake.ts';
import { Details } from './Details.tsx';
import type { Library } from './library.ts';
import { Thumbnail } from './Thumbnail.tsx';

const SLIDE_MS = 4000;
const TICK_MS = 250;

/** Calls `next` whenever a picture has been on show for its time, or a video has ended. */
function useSlideshow(isPlaying: boolean, path: string, next: () => void): void {
  const newest = useRef(next);
  useEffect(() => {
    newest.current = next;
  });
  useEffect(() => {
    if (!isPlaying) return;
    const ended = new AbortController();
    stayAwake(ended.signal);
    return () => ended.abort();
  }, [isPlaying]);
  useEffect(() => {
    if (!isPlaying || !path) return;
    let shown = 0;
    const timer = setInterval(() => {
      const video = document.querySelector<HTMLVideoElement>('.preview video');
      if (
        document.hidden ||
        document.querySelector('.preview :is(.loading, .zoomed), dialog[open]') ||
        video?.paused === false
      )
        return;
      shown += TICK_MS;
      if (shown < SLIDE_MS && !video?.ended) return;
      clearInterval(timer);
      newest.current();
    }, TICK_MS);
    return () => clearInterval(timer);
  }, [isPlaying, path]);
}

interface ViewerProps {
  path: string;
  library: Library;
  isPlaying: boolean;
  onPlay(isPlaying: boolean): void;
  onStep(index: number): void;
}

export function PhotoViewer({ path, library, isPlaying, onPlay, onStep }: ViewerProps) {
  const { api, router, report } = useWorkspace();
  const [hasDetails, setHasDetails] = useState(false);
  const [found, setFound] = useState<Awaited<ReturnType<typeof find>>>();
  /** Runs ahead of what is shown, so that quick presses all count. */
  const wanted = useRef<number>(undefined);
  const isStepping = useRef(false);
  const find = useCallback(async () => {
    const entry = await api.stat({ path });
    return { path, entry, index: entry && (await library.indexOf(entry)) };
  }, [api, library, path]);
  const { value, error } = useLoad(find);
  // What is shown stays while the volume changes, or a video would start again.
  if (value && value !== found) setFound(value);
  useLayoutEffect(() => {
    if (!isStepping.current && value?.path === router.get().preview)
      wanted.current = value?.index ?? wanted.current;
    if (error) report(error);
  }, [value, error, report, router]);
  const { entry, index = wanted.current ?? 0 } = found?.path === path ? found : {};
  const isGone = found?.path === path && !entry;

  async function step(by: number) {
    if (wanted.current === undefined) return;
    // The next photo has taken the number of one that is gone.
    const to = wanted.current + by - Number(isGone && by > 0);
    if (to < 0 || to >= library.count) return onPlay(false);
    wanted.current = to;
    isStepping.current = true;
    const [next] = (await library.paths(to).catch(report)) ?? [];
    if (wanted.current !== to) return;
    isStepping.current = false;
    if (!next || router.get().preview === undefined) return;
    router.replace({ ...router.get(), preview: next });
    onStep(to);
  }
  useSlideshow(isPlaying, path, () => step(1));
  useEffect(() => () => onPlay(false), [onPlay]);
  useWindowEvent('keydown', (event) => {
    if (isTyping(event) || event.altKey || event.metaKey || event.ctrlKey) return;
    if (event.key === 'i') setHasDetails(!hasDetails);
    if (event.key === 's') onPlay(!isPlaying);
    if (event.key === 'z') document.querySelector<HTMLElement>('.preview .zoom')?.click();
  });

  const tools = (
    <>
      <IconButton
        icon={isPlaying ? Pause : Play}
        label={isPlaying ? 'Stop the slideshow' : 'Slideshow'}
        onClick={() => onPlay(!isPlaying)}
      />
      <IconButton
        icon={Info}
        label="Details"
        aria-pressed={hasDetails}
        onClick={() => setHasDetails(!hasDetails)}
      />
    </>
  );
  return (
    <PreviewFrame
      {...{ path, entry, index, step, tools }}
      complete={isGone}
      count={library.count}
      className={`photo-viewer ${isPlaying ? 'slideshow' : ''}`}
    >
      <div className="stand-in">
        <Thumbnail key={path} path={path} />
      </div>
      {hasDetails && (entry ? <Details entry={entry} /> : <div className="photo-details" />)}
    </PreviewFrame>
  );
}
