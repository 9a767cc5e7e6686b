import { useEffect } from 'react';
import { preferences } from '../preferences.ts';
import { isReadingInTab } from '../preview/page-tab.ts';
import type { Workspace } from './workspace.ts';

const CHECK_MS = 5000;
const SIGNS_OF_LIFE = ['pointerdown', 'pointermove', 'keydown', 'wheel', 'scroll'] as const;
/** A frame keeps its events to itself, so a document on show counts as being read, for this long. */
const READING_MS = 60 * 60_000;

const isPlaying = () =>
  document.querySelector('.slideshow') !== null ||
  [...document.querySelectorAll<HTMLMediaElement>('video, audio')].some((media) => !media.paused);

const showsDocument = () =>
  isReadingInTab() || (!document.hidden && document.querySelector('.preview iframe') !== null);

/** Calls `lock` once nothing has happened for the chosen time. Transfers, unsaved changes, playback and reading count. */
export function useIdleLock(workspace: Workspace, lock: (() => void) | undefined): void {
  useEffect(() => {
    if (!lock) return;
    let lastTouched = Date.now();
    let lastActive = lastTouched;
    const check = (touched: boolean) => {
      const [now, limit] = [Date.now(), preferences.get().idleMinutes * 60_000];
      if (workspace.busy || isPlaying()) lastActive = now;
      else if (showsDocument()) lastActive = Math.max(lastActive, Math.min(now, lastTouched + READING_MS));
      // The wall clock goes on while a laptop sleeps, so the first touch after that locks too.
      if (limit > 0 && now - lastActive >= limit) lock();
      else if (touched) [lastTouched, lastActive] = [now, now];
    };
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const type of SIGNS_OF_LIFE) window.addEventListener(type, () => check(true), options);
    document.addEventListener('visibilitychange', () => check(false), options);
    const timer = setInterval(() => check(false), CHECK_MS);
    return () => {
      listening.abort();
      clearInterval(timer);
    };
  }, [workspace, lock]);
}
