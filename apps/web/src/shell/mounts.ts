import { relayMounts } from '@ffs/stores/browser';
import { useEffect, useState } from 'react';
import { useWorkspace } from './workspace.ts';

const POLL_MS = 3000;

type Mounts = Awaited<ReturnType<typeof relayMounts>>;

/** The mounts on the machine that runs `ffs serve`, kept up to date. Without a daemon there are none. */
export function useMounts(): Mounts {
  const { source } = useWorkspace().session.target;
  const [mounts, setMounts] = useState<Mounts>([]);
  useEffect(() => {
    if (source.kind !== 'relay') return;
    // A daemon that has gone is reported by the volume's own polling.
    const poll = () =>
      document.hidden || relayMounts(source.origin, source).then(setMounts, () => setMounts([]));
    poll();
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, [source]);
  return mounts;
}
