import { hasCode } from '@ffs/core';
import { useEffect, useEffectEvent, useRef } from 'react';
import type { Session, Vault } from '../session/session.ts';
import type { Target } from '../session/target.ts';
import { useAttempt } from '../ui/hooks.ts';
import { ErrorNote } from '../ui/states.tsx';
import { GatePage } from './GatePage.tsx';
import { NewPasswordFields, readNewPassword } from './NewPassword.tsx';
import { StoreChip, Submit } from './parts.tsx';
import { setKeyUnsaved } from './unsaved-key.ts';

/** Each look lists the store, and hosts limit that. */
const WATCH_MS = 15_000;
/** Tabs take turns, so that the second finds the volume of the first. */
const CREATING = 'ffs-creating';

interface CreatePageProps {
  vault: Vault;
  target: Target;
  /** The store holds what an earlier try of this browser left, and so looks taken. */
  again?: boolean;
  onCreated(session: Session): void;
  /** `taken` if a volume has been made elsewhere meanwhile. */
  onUnlock(why?: 'taken'): void;
}

export function CreatePage({ vault, target, again, onCreated, onUnlock }: CreatePageProps) {
  const { busy, error, attempt } = useAttempt();
  /** The password of a try that was cut short. It may have left a whole volume, or images that nothing opens. */
  const tried = useRef<string>(undefined);
  async function create(form: FormData) {
    const password = await readNewPassword(form, target.fresh?.public ?? true);
    await navigator.locks.request(CREATING, async () => {
      if (!again && tried.current !== password && !(await target.fresh?.isEmpty())) return onUnlock('taken');
      tried.current = password;
      setKeyUnsaved(target, true);
      const openIfMade = (error: unknown) =>
        hasCode(error, 'EEXIST') ? vault.open({ password }) : Promise.reject(error);
      onCreated(await vault.create(password).catch(openIfMade));
    });
  }

  const onTaken = useEffectEvent(() => busy || again || tried.current || onUnlock('taken'));
  useEffect(() => {
    // A store that does not answer is reported when the form is sent.
    const look = () =>
      target.fresh?.isEmpty().then(
        (empty) => empty || onTaken(),
        () => {},
      );
    const timer = setInterval(() => document.hidden || look(), WATCH_MS);
    window.addEventListener('focus', look);
    return () => {
      clearInterval(timer);
      window.removeEventListener('focus', look);
    };
  }, [target]);

  return (
    <GatePage title="Choose a password" onSubmit={(form) => attempt(() => create(form))}>
      <p className="lead">This store has no volume yet. The password will encrypt all that you put in it.</p>
      <StoreChip target={target} />
      <NewPasswordFields account={target.label} />
      <ErrorNote error={error} />
      <Submit vault={vault} busy={busy}>
        Create the volume
      </Submit>
      <p className="asides">
        <button type="button" className="link" onClick={() => onUnlock()}>
          I already have a volume here
        </button>
      </p>
    </GatePage>
  );
}
