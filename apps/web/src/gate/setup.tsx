import { useCallback } from 'react';
import type { Session } from '../session/session.ts';
import { Button } from '../ui/Button.tsx';
import { useAttempt, useLoad } from '../ui/hooks.ts';
import { Await, ErrorNote, Note } from '../ui/states.tsx';
import { GatePage } from './GatePage.tsx';
import { NewPasswordFields, readNewPassword } from './NewPassword.tsx';
import { RecoveryKey } from './RecoveryKey.tsx';

interface SessionPageProps {
  session: Session;
  onDone(): void;
}

export function RecoveryKeyPage({ session, again, onDone }: SessionPageProps & { again: boolean }) {
  const key = useLoad(useCallback(() => session.api.recoveryKey(), [session]));
  return (
    <GatePage title="Save your recovery key" onSubmit={onDone}>
      {again && <Note tone="warning">The page was left before you said that this key is saved.</Note>}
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
