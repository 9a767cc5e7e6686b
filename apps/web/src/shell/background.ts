import { hasCode } from '@ffs/core';
import { useEffect, useState } from 'react';
import type { Workspace } from './workspace.ts';

const MIN_POLL_MS = 5000;

/** Shows other devices' changes, and closes a share that has been revoked. */
export async function lookForChanges(workspace: Workspace): Promise<void> {
  try {
    if (await workspace.api.refresh()) workspace.changed();
  } catch (error) {
    if (hasCode(error, 'no-volume') && error.reason === 'share-gone') workspace.session.ending.set('revoked');
    throw error;
  } finally {
    await workspace.checkHalt();
  }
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
        await lookForChanges(workspace);
        setError(undefined);
      } catch (error) {
        setError(error);
      }
      polling = false;
    };
    const timer = setInterval(poll, Math.max(facts.pollMs, MIN_POLL_MS));
    document.addEventListener('visibilitychange', poll);
    return () => {
      clearInterval(timer);
      document.removeEventListener('visibilitychange', poll);
    };
  }, [workspace]);
  return error;
}
