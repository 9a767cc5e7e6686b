import { useCallback } from 'react';
import type { Session, Vault } from '../session/session.ts';
import type { Target } from '../session/target.ts';
import { Button } from '../ui/Button.tsx';
import { useAttempt, useLoad } from '../ui/hooks.ts';
import { Await, ErrorNote } from '../ui/states.tsx';
import { GatePage } from './GatePage.tsx';
import { NewPasswordFields, readNewPassword } from './NewPassword.tsx';
import { StoreChip, Submit } from './parts.tsx';
import { RecoveryKey } from './RecoveryKey.tsx';

interface CreatePageProps {
  vault: Vault;
  target: Target;
  onCreated(session: Session): void;
  onUnlock(): void;
}

export function CreatePage({ vault, target, onCreated, onUnlock }: CreatePageProps) {
  const { busy, error, attempt } = useAttempt();
  const create = async (form: FormData) =>
    onCreated(await vault.create(await readNewPassword(form, target.fresh?.public ?? true)));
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
        <button type="button" className="link" onClick={onUnlock}>
          I already have a volume here
        </button>
      </p>
    </GatePage>
  );
}

interface SessionPageProps {
  session: Session;
  onDone(): void;
}

export function RecoveryKeyPage({ session, onDone }: SessionPageProps) {
  const key = useLoad(useCallback(() => session.api.recoveryKey(), [session]));
  return (
    <GatePage title="Save your recovery key" onSubmit={onDone}>
      <Await loaded={key}>
        {(text) => <RecoveryKey recoveryKey={text} account={session.target.label} />}
      </Await>
      <Button type="submit" tone="primary">
        I have saved it
      </Button>
    </GatePage>
  );
}

export function ResetPage({ session: { api, facts, target }, onDone }: SessionPageProps) {
  const { busy, error, attempt } = useAttempt();
  async function reset(form: FormData) {
    await api.changePassword(await readNewPassword(form, facts.public));
    onDone();
  }
  return (
    <GatePage title="Set a new password" onSubmit={(form) => attempt(() => reset(form))}>
      <p className="lead">
        The recovery key has opened the volume. A new password replaces all the old ones.
      </p>
      <NewPasswordFields account={target.label} />
      <ErrorNote error={error} />
      <Button type="submit" tone="primary" busy={busy}>
        Set the password
      </Button>
      <Button onClick={onDone}>Not now</Button>
    </GatePage>
  );
}
