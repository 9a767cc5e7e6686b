import { X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useWorkspace } from '../shell/workspace.ts';
import { IconButton } from '../ui/Button.tsx';
import { useWindowEvent } from '../ui/hooks.ts';
import { useObservable } from '../ui/observable.ts';
import { Note } from '../ui/states.tsx';
import { markPort, OWN_PORT, otherWaitingPorts } from './other-ports.ts';

/** Under `ffs serve`: tells other ports of the changes that wait at this one, and the visitor of theirs. */
export function WaitingElsewhere() {
  const { session, steps } = useWorkspace();
  const { ids } = session.facts;
  const state = useObservable(steps);
  const [ports, setPorts] = useState(() => otherWaitingPorts(ids));
  useWindowEvent('focus', () => setPorts(otherWaitingPorts(ids)));
  useEffect(() => {
    if (state.isAnyKept !== undefined) markPort(ids, OWN_PORT, state.isAnyKept);
  }, [ids, state]);

  function dismiss(port: string) {
    markPort(ids, port, false);
    setPorts(otherWaitingPorts(ids));
  }
  return ports.map((port) => (
    <Note
      key={port}
      tone="warning"
      action={<IconButton icon={X} label="Do not show this again" onClick={() => dismiss(port)} />}
    >
      <strong>Changes that you made at port {port} are not stored yet.</strong> This browser can reach them
      only there. Run <code>ffs serve STORE --port {port}</code>, open its link and unlock.
    </Note>
  ));
}
