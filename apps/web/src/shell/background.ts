import { useEffect, useState } from 'react';
import { preferences } from '../preferences.ts';
import type { Workspace } from './workspace.ts';

const IDLE_CHECK_MS = 5000;
const MIN_POLL_MS = 5000;
const SIGNS_OF_LIFE = ['pointerdown', 'pointermove', 'keydown', 'wheel'] as const;

const isPlaying = () =>
  [...document.querySelectorAll<HTMLMediaElement>('video, audio')].some((media) => !media.paused);

/** Calls `lock` once nothing has happened for the chosen time. Transfers, unsaved changes and playback count. */
export function useIdleLock(workspace: Workspace, lock: (() => void) | undefined): void {
  useEffect(() => {
    if (!lock) return;
    let lastActive = Date.now();
    const check = (active: boolean) => {
      const limit = preferences.get().idleMinutes * 60_000;
      // The wall clock goes on while a laptop sleeps, so the first touch after that locks too.
      if (workspace.busy || isPlaying()) lastActive = Date.now();
      else if (limit > 0 && Date.now() - lastActive >= limit) lock();
      else if (active) lastActive = Date.now();
    };
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    for (const type of SIGNS_OF_LIFE) window.addEventListener(type, () => check(true), options);
    document.addEventListener('visibilitychange', () => check(false), options);
    const timer = setInterval(() => check(false), IDLE_CHECK_MS);
    return () => {
      listening.abort();
      clearInterval(timer);
    };
  }, [workspace, lock]);
}

/** Picks up other devices' changes while the page is in view. Returns why that last failed, if it did. */
export function usePolling(workspace: Workspace): unknown {
  const [error, setError] = useState<unknown>();
  useEffect(() => {
    const { facts, target } = workspace.session;
    if (target.source.kind === 'folder') return;
    let polling = false;
    const poll = async () => {
      if (polling || document.hidden) return;
      polling = true;
      try {
        if (await workspace.api.refresh()) workspace.changed();
        setError(undefined);
      } catch (error) {
        setError(error);
      }
      polling = false;
    };
    const timer = setInterval(poll, Math.max(facts.pollMs, MIN_POLL_MS));
    return () => clearInterval(timer);
  }, [workspace]);
  return error;
}
