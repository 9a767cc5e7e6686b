import { useCallback, useEffect, useState } from 'react';
import { type Session, Vault } from '../session/session.ts';
import type { Target } from '../session/target.ts';
import { Shell } from '../shell/Shell.tsx';
import { canStream } from '../streams/addresses.ts';
import { CreatePage, RecoveryKeyPage, ResetPage } from './setup.tsx';
import { UnlockPage } from './UnlockPage.tsx';

type Stage =
  | { name: 'create' }
  | { name: 'unlock'; locked?: 'asked' | 'idle' }
  | { name: 'recovery-key' | 'reset' | 'open'; session: Session };

/** Takes one store from locked to open, and back. */
export function Entrance({ target, onLeave }: { target: Target; onLeave(): void }) {
  const [vault, setVault] = useState(() => new Vault(target));
  const [stage, setStage] = useState<Stage>(target.fresh ? { name: 'create' } : { name: 'unlock' });
  useEffect(() => () => vault.close(), [vault]);
  // The service worker gets ready while the password is typed.
  useEffect(() => void canStream(), []);
  const lock = useCallback(
    (locked: 'asked' | 'idle') => {
      setVault(new Vault(target));
      setStage({ name: 'unlock', locked });
    },
    [target],
  );

  function opened(session: Session) {
    const { byRecoveryKey, writable } = session.facts;
    setStage({ name: byRecoveryKey && writable ? 'reset' : 'open', session });
  }

  switch (stage.name) {
    case 'create':
      return (
        <CreatePage
          vault={vault}
          target={target}
          onUnlock={() => setStage({ name: 'unlock' })}
          onCreated={(session) => setStage({ name: 'recovery-key', session })}
        />
      );
    case 'unlock':
      return (
        <UnlockPage vault={vault} target={target} locked={stage.locked} onOpened={opened} onLeave={onLeave} />
      );
    case 'recovery-key':
      return <RecoveryKeyPage session={stage.session} onDone={() => setStage({ ...stage, name: 'open' })} />;
    case 'reset':
      return <ResetPage session={stage.session} onDone={() => setStage({ ...stage, name: 'open' })} />;
    case 'open':
      return <Shell session={stage.session} onLock={lock} />;
  }
}
