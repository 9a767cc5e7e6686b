import { relayMachine, relayMounts } from '@ffs/stores/browser';
import { useCallback, useEffect, useState } from 'react';
import { useWorkspace } from './workspace.ts';

const POLL_MS = 3000;

type Pass = Parameters<typeof relayMounts>[1];

const NO_MOUNTS: Awaited<ReturnType<typeof relayMounts>> = [];
const NOTHING: Awaited<ReturnType<typeof relayMachine>> = { mounts: [], folders: [], leftBytes: 0 };

/** What the daemon answers, kept up to date. Without a daemon it is `none`. */
function useDaemon<T>(ask: (origin: string, pass: Pass) => Promise<T>, none: T): T {
  const { source } = useWorkspace().session.target;
  const [answer, setAnswer] = useState(none);
  useEffect(() => {
    if (source.kind !== 'relay') return;
    // A daemon that has gone is reported by the volume's own polling.
    const poll = () => document.hidden || ask(source.origin, source).then(setAnswer, () => setAnswer(none));
    poll();
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, [source, ask, none]);
  return answer;
}

/** The mounts on the machine that runs `ffs serve`. */
export function useMounts() {
  return useDaemon(relayMounts, NO_MOUNTS);
}

/** How that machine's mounts and synced folders of this volume stand. */
export function useMachine() {
  const { id } = useWorkspace().session.facts;
  const ask = useCallback((origin: string, pass: Pass) => relayMachine(origin, pass, id), [id]);
  return useDaemon(ask, NOTHING);
}
