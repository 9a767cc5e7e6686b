import { ChevronLeft, ChevronRight, Download, Ellipsis, FileQuestionMark, X } from 'lucide-react';
import { type TouchEvent, useEffect, useRef } from 'react';
import { createPortal } from 'react-dom';
import { downloadEntries } from '../files/actions.tsx';
import type { Listing } from '../files/listing.ts';
import { showActions } from '../files/Toolbar.tsx';
import { formatBytes, formatCount, formatDate } from '../format.ts';
import { nameOf } from '../paths.ts';
import { useRoute, useWorkspace } from '../shell/workspace.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { focusOnMount, isTyping, useWindowEvent } from '../ui/hooks.ts';
import { pointBelow } from '../ui/Menu.tsx';
import { Name, visible } from '../ui/Name.tsx';
import { Empty, Loading } from '../ui/states.tsx';
import type { Entry } from '../worker/types.ts';
import { Viewer } from './Viewer.tsx';

const SWIPE_PIXELS = 64;

interface PreviewProps {
  path: string;
  listing: Listing;
  onStep(entry: Entry): void;
}

/** Swiping across a picture steps to its neighbour, unless the visitor has zoomed in. */
function useSwipe(step: (by: number) => void) {
  const start = useRef<{ clientX: number; clientY: number }>(undefined);
  return {
    onTouchStart({ touches, target }: TouchEvent) {
      const free = touches.length === 1 && (visualViewport?.scale ?? 1) <= 1.01;
      start.current = free && (target as Element).closest('.picture') ? touches[0] : undefined;
    },
    onTouchEnd({ changedTouches }: TouchEvent) {
      if (!start.current) return;
      const across = changedTouches[0].clientX - start.current.clientX;
      const down = changedTouches[0].clientY - start.current.clientY;
      if (Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) step(-Math.sign(across));
    },
  };
}

/** Covers the page, but is no modal `<dialog>`: transfers and messages have to show above it. */
export default function Preview({ path, listing, onStep }: PreviewProps) {
  const workspace = useWorkspace();
  const { router } = workspace;
  const route = useRoute();
  const files = listing.entries.filter(({ kind }) => kind !== 'directory');
  const index = files.findIndex((entry) => entry.path === path);
  const entry: Entry | undefined = files[index];

  const close = () => router.leave({ ...route, preview: undefined });
  function step(by: number) {
    const next = files[index + by];
    if (!next) return;
    router.replace({ ...route, preview: next.path });
    onStep(next);
  }
  useWindowEvent('keydown', (event) => {
    if (isTyping(event) || event.altKey || event.metaKey) return;
    if (event.key === 'Escape') return close();
    // In a player the arrows seek.
    if (event.target instanceof HTMLMediaElement) return;
    if (event.key === 'ArrowLeft') step(-1);
    if (event.key === 'ArrowRight') step(1);
  });
  useEffect(() => () => document.querySelector<HTMLElement>('[role=grid]')?.focus(), []);
  const swipe = useSwipe(step);

  return createPortal(
    <div
      ref={focusOnMount}
      className="preview"
      role="dialog"
      aria-label={visible(nameOf(path))}
      tabIndex={-1}
    >
      <header>
        <IconButton icon={X} label="Close the preview" onClick={close} />
        <div className="preview-title">
          <h2>
            <Name>{nameOf(path)}</Name>
          </h2>
          {entry && (
            <small>
              {formatCount(index + 1)} of {formatCount(files.length)} · {formatBytes(entry.size)} ·{' '}
              {formatDate(entry.mtime)}
            </small>
          )}
        </div>
        <IconButton icon={ChevronLeft} label="Previous" aria-disabled={index <= 0} onClick={() => step(-1)} />
        <IconButton
          icon={ChevronRight}
          label="Next"
          aria-disabled={index >= files.length - 1}
          onClick={() => step(1)}
        />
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
      <div className="preview-body" {...swipe}>
        {entry && <Viewer key={`${entry.path} ${entry.mtime} ${entry.size}`} entry={entry} />}
        {!entry &&
          (listing.complete ? (
            <Empty icon={FileQuestionMark} title="This file is no longer here" />
          ) : (
            <Loading />
          ))}
      </div>
    </div>,
    document.getElementById('preview-layer') as HTMLElement,
  );
}
