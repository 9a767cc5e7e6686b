import { ChevronLeft, ChevronRight, Download, Ellipsis, FileQuestionMark, X } from 'lucide-react';
import { type ReactNode, type TouchEvent, useEffect, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { actionsFor } from '../files/actions.tsx';
import { downloadEntries } from '../files/downloads.ts';
import type { Listing } from '../files/listing.ts';
import { showActions } from '../files/Toolbar.tsx';
import { formatBytes, formatCount, formatDate, formatMedia } from '../format.ts';
import { nameOf } from '../paths.ts';
import { StoreTrouble } from '../shell/StoreTrouble.tsx';
import { useRoute, useWorkspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { focusOnMount, isTyping, useWindowEvent } from '../ui/hooks.ts';
import { lazily } from '../ui/lazily.tsx';
import { pointBelow } from '../ui/Menu.tsx';
import { FittedName, visible } from '../ui/Name.tsx';
import { Empty, Loading } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';

const Viewer = lazily(async () => ({ default: (await import('./Viewer.tsx')).Viewer }));

const SWIPE_PIXELS = 64;
const CONTROLS_PIXELS = 72;

interface PreviewProps {
  path: string;
  listing: Listing;
  onStep(entry: Entry): void;
}

interface FrameProps {
  path: string;
  entry: Entry | undefined;
  /** Whether a missing entry is known to be gone. */
  complete: boolean;
  index: number;
  count: number;
  step(by: number): void;
  className?: string;
  /** More buttons for the header. */
  tools?: ReactNode;
  /** Shown beside the file. */
  children?: ReactNode;
}

/** Whether a sideways drag from here has a use of its own: it seeks, or moves something wide. */
function dragsSideways(target: Element, y: number): boolean {
  if (target instanceof HTMLMediaElement) return y > target.getBoundingClientRect().bottom - CONTROLS_PIXELS;
  const wide = target.closest('.picture, .wide, pre');
  return (wide !== null && wide.scrollWidth > wide.clientWidth) || getSelection()?.isCollapsed === false;
}

/** Swiping across a file steps to its neighbour, unless the visitor has zoomed in. */
function useSwipe(step: (by: number) => void) {
  const start = useRef<{ clientX: number; clientY: number }>(undefined);
  return {
    onTouchStart({ touches, target }: TouchEvent) {
      const free = touches.length === 1 && (visualViewport?.scale ?? 1) <= 1.01;
      start.current = free && !dragsSideways(target as Element, touches[0].clientY) ? touches[0] : undefined;
    },
    onTouchEnd({ changedTouches }: TouchEvent) {
      if (!start.current) return;
      const across = changedTouches[0].clientX - start.current.clientX;
      const down = changedTouches[0].clientY - start.current.clientY;
      if (Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) step(-Math.sign(across));
    },
  };
}

/** One file of a folder or a search. */
export function Preview({ path, listing, onStep }: PreviewProps) {
  const { router } = useWorkspace();
  const files = listing.entries.filter(({ kind }) => kind !== 'directory');
  const index = files.findIndex((entry) => entry.path === path);
  function step(by: number) {
    const next = files[index + by];
    if (!next) return;
    router.replace({ ...router.get(), preview: next.path });
    onStep(next);
  }
  return (
    <PreviewFrame
      {...{ path, index, step }}
      entry={files[index]}
      count={files.length}
      complete={listing.complete}
    />
  );
}

/** Covers the page, but is no modal `<dialog>`: transfers and messages have to show above it. */
export function PreviewFrame({
  path,
  entry,
  complete,
  index,
  count,
  step,
  className = '',
  tools,
  children,
}: FrameProps) {
  const workspace = useWorkspace();
  const route = useRoute();
  const close = () => workspace.router.leave({ ...route, preview: undefined });
  useWindowEvent('keydown', (event) => {
    if (isTyping(event) || event.altKey || event.metaKey || event.ctrlKey) return;
    const target = event.target as Element;
    if (event.key === 'Escape') return close();
    const action = entry && actionsFor(workspace, [entry]).find(({ key }) => key === event.key);
    if (action) return action.run();
    const player = document.querySelector<HTMLMediaElement>('.preview :is(video, audio)');
    if (player && event.key === ' ' && target.matches('body, .preview'))
      player[player.paused ? 'play' : 'pause']();
    // In a player the arrows seek, and in something wide they scroll.
    if (target === player || target.scrollWidth > target.clientWidth) return;
    if (event.key === 'ArrowLeft') step(-1);
    if (event.key === 'ArrowRight') step(1);
  });
  // The player or text that had the focus goes away with a step.
  useEffect(() => {
    if (document.activeElement === document.body) document.querySelector<HTMLElement>('.preview')?.focus();
  }, [path]);
  useEffect(() => () => document.querySelector<HTMLElement>('[role=grid]')?.focus(), []);
  const swipe = useSwipe(step);

  // After a reload the layer is made together with this preview.
  const [layer, setLayer] = useState<HTMLElement | null>(null);
  useLayoutEffect(() => setLayer(document.getElementById('preview-layer')), []);
  if (!layer) return null;

  return createPortal(
    <div
      ref={focusOnMount}
      className={`preview ${className}`}
      role="dialog"
      aria-label={visible(nameOf(path))}
      tabIndex={-1}
    >
      <header>
        <IconButton icon={X} label="Close the preview" onClick={close} />
        <div className="preview-title">
          <h2>
            <FittedName>{nameOf(path)}</FittedName>
          </h2>
          {entry && (
            <small>
              {formatCount(index + 1)} of {formatCount(count)} · {formatBytes(entry.size)} ·{' '}
              {entry.media ? formatMedia(entry.media, entry.mtime) : formatDate(entry.mtime)}
            </small>
          )}
        </div>
        <IconButton
          icon={ChevronLeft}
          label="Previous"
          data-repeats
          aria-disabled={index <= 0}
          onClick={() => step(-1)}
        />
        <IconButton
          icon={ChevronRight}
          label="Next"
          data-repeats
          aria-disabled={index >= count - 1}
          onClick={() => step(1)}
        />
        {tools}
        {entry && (
          <>
            <Button
              icon={Download}
              tone="primary"
              className="compact"
              onClick={() => downloadEntries(workspace, [entry])}
            >
              Download
            </Button>
            <IconButton
              icon={Ellipsis}
              label="More actions"
              onClick={(event) => showActions(workspace, [entry], pointBelow(event.currentTarget))}
            />
          </>
        )}
      </header>
      <div className="banners">
        <StoreTrouble />
      </div>
      <div className="preview-body" {...swipe}>
        {entry && <Viewer key={`${entry.path} ${entry.mtime} ${entry.size}`} entry={entry} />}
        {!entry &&
          (complete ? <Empty icon={FileQuestionMark} title="This file is no longer here" /> : <Loading />)}
        {children}
      </div>
    </div>,
    layer,
  );
}
