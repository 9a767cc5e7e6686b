import { useCallback, useEffect, useState } from 'react';
import { isForgotten } from '../session/pairings.ts';
import { type Session, Vault } from '../session/session.ts';
import type { Target } from '../session/target.ts';
import { Shell } from '../shell/Shell.tsx';
import { canStream } from '../streams/addresses.ts';
import { useWindowEvent } from '../ui/hooks.ts';
import { CreatePage } from './CreatePage.tsx';
import { RecoveryKeyPage, ResetPage } from './setup.tsx';
import { type Occasion, UnlockPage } from './UnlockPage.tsx';
import { isKeyUnsaved, setKeyUnsaved } from './unsaved-key.ts';

type Stage =
  | { name: 'create'; again?: boolean }
  | { name: 'unlock'; occasion?: Occasion }
  | { name: 'recovery-key' | 'reminder' | 'reset' | 'open'; session: Session };

/** Takes one store from locked to open, and back. */
export function Entrance({ target: first, onLeave }: { target: Target; onLeave(): void }) {
  const [vault, setVault] = useState(() => new Vault(first));
  const { target } = vault;
  useWindowEvent('storage', (event) => isForgotten(event, vault.target) && location.reload());
  const [stage, setStage] = useState<Stage>(target.fresh ? { name: 'create' } : { name: 'unlock' });
  useEffect(() => () => vault.close(), [vault]);
  // The service worker gets ready while the password is typed.
  useEffect(() => void canStream(), []);
  const lock = useCallback(
    (occasion: Occasion) => {
      setVault(new Vault(vault.target));
      setStage({ name: 'unlock', occasion });
    },
    [vault],
  );
  useEffect(() => vault.ending.subscribe(() => lock(vault.ending.get() ?? 'asked')), [vault, lock]);

  function opened(session: Session) {
    const { byRecoveryKey, writable } = session.facts;
    if (isKeyUnsaved(first) && session.facts.has.keys) {
      setKeyUnsaved(session, true);
      setKeyUnsaved(first, false);
    }
    if (byRecoveryKey) setKeyUnsaved(session, false);
    if (isKeyUnsaved(session)) setStage({ name: 'reminder', session });
    else setStage({ name: byRecoveryKey && writable ? 'reset' : 'open', session });
  }

  function created(session: Session) {
    setKeyUnsaved(session, true);
    setKeyUnsaved(first, false);
    setStage({ name: 'recovery-key', session });
  }

  function keySaved(session: Session) {
    setKeyUnsaved(session, false);
    setStage({ name: 'open', session });
  }

  switch (stage.name) {
    case 'create':
      return (
        <CreatePage
          vault={vault}
          target={target}
          onUnlock={(occasion) => setStage({ name: 'unlock', occasion })}
          onCreated={created}
          again={stage.again}
        />
      );
    case 'unlock':
      return (
        <UnlockPage
          vault={vault}
          target={target}
          occasion={stage.occasion}
          onOpened={opened}
          onLeave={onLeave}
          onMakeAgain={isKeyUnsaved(first) ? () => setStage({ name: 'create', again: true }) : undefined}
        />
      );
    case 'recovery-key':
    case 'reminder':
      return (
        <RecoveryKeyPage
          session={stage.session}
          again={stage.name === 'reminder'}
          onDone={() => keySaved(stage.session)}
        />
      );
    case 'reset':
      return <ResetPage session={stage.session} onDone={() => setStage({ ...stage, name: 'open' })} />;
    case 'open':
      return <Shell session={stage.session} onLock={lock} />;
  }
}
