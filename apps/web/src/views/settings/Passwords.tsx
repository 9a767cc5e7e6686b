import type { PasswordInfo } from '@ffs/core';
import { KeyRound, LifeBuoy, Plus } from 'lucide-react';
import { useCallback } from 'react';
import { formatMoment } from '../../format.ts';
import { NewPasswordFields, readNewPassword } from '../../gate/NewPassword.tsx';
import { RecoveryKey } from '../../gate/RecoveryKey.tsx';
import { useVolume, useWorkspace } from '../../shell/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog, FormDialog } from '../../ui/Dialog.tsx';
import { Await } from '../../ui/states.tsx';
import { tellOfKeptImages } from '../kept.ts';
import { Card, Item, List } from '../layout.tsx';

const OLD_COPIES = (
  <p className="hint">
    Whoever knew the old password and kept a copy of the images can still open them. To shut them out of later
    files, run <code>ffs rekey</code>.
  </p>
);

/** `reset` is a change after unlocking with the recovery key. */
type Setting = 'add' | 'change' | 'reset';

function PasswordDialog({ setting, onClose }: { setting: Setting; onClose(): void }) {
  const adding = setting === 'add';
  const workspace = useWorkspace();
  const { api, session, steps, toast } = workspace;
  async function submit(form: FormData, signal: AbortSignal) {
    const password = await readNewPassword(form, session.facts.public);
    if (adding) await steps.perform('Add a password', () => api.addPassword(password, signal), { signal });
    else await steps.perform('Change the password', () => api.changePassword(password, signal), { signal });
    const text = `The password has been ${adding ? 'added' : 'changed'}.`;
    toast.set({ text });
    if (!adding) tellOfKeptImages(workspace, text).catch(workspace.report);
  }
  const [title, verb] = adding ? ['Add a password', 'Add it'] : ['Change the password', 'Change it'];
  return (
    <FormDialog title={title} verb={verb} onSubmit={submit} onClose={onClose}>
      {setting === 'reset' && (
        <p>
          You unlocked with the recovery key, so the new password replaces all the old ones, other people’s
          too. To keep them, add a password instead.
        </p>
      )}
      <NewPasswordFields account={session.target.label} />
      {adding ? <p className="hint">It will open the whole volume, as the others do.</p> : OLD_COPIES}
    </FormDialog>
  );
}

function PasswordItem({ password, validCount }: { password: PasswordInfo; validCount: number }) {
  const workspace = useWorkspace();
  const { api, steps, session } = workspace;
  const { id, time, current, removed } = password;
  async function remove(_: FormData, signal: AbortSignal) {
    await steps.perform('Remove a password', () => api.removePassword(id), { signal });
    tellOfKeptImages(workspace, 'The password has been removed.').catch(workspace.report);
  }
  const confirm = () =>
    workspace.show((close) => (
      <FormDialog title="Remove this password?" verb="Remove" danger onSubmit={remove} onClose={close}>
        <p>
          The password that was set on {formatMoment(time)} will no longer open the volume.
          {current && ' It is the one that you unlocked with, so make sure that you know another.'}
          {validCount === 2 &&
            !removed &&
            ' If another device removes the other one at the same time, only the recovery key is left.'}
        </p>
        {OLD_COPIES}
      </FormDialog>
    ));
  const remark = removed
    ? 'Removed, but it opens the volume until its images are deleted'
    : `Set ${formatMoment(time)}`;
  return (
    <Item
      icon={KeyRound}
      title={current ? 'The password that you unlocked with' : 'Password'}
      detail={`${remark} · ${id}`}
    >
      {session.facts.writable && (removed || validCount !== 1) && <Button onClick={confirm}>Remove</Button>}
    </Item>
  );
}

export function Passwords() {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const { writable } = session.facts;
  const loaded = useVolume(useCallback(() => api.passwords(), [api]));
  const showKey = async () => {
    const key = await api.recoveryKey();
    workspace.show((close) => (
      <Dialog title="Recovery key" onClose={close}>
        <RecoveryKey recoveryKey={key} account={session.target.label} />
      </Dialog>
    ));
  };
  const ask = (setting: Setting) => () =>
    workspace.show((close) => <PasswordDialog setting={setting} onClose={close} />);
  const isReset = session.facts.byRecoveryKey && loaded.value?.hasHadOwnPassword === false;
  // Once the session's own password has gone, a change would replace none.
  const canChange = isReset || loaded.value?.passwords.some(({ current }) => current);
  const lead = `Each of these opens the whole volume, and so does the recovery key.${writable ? '' : ' To change them, pair this device or use “ffs serve”.'}`;
  return (
    <Card title="Password and recovery" lead={lead}>
      <Await loaded={loaded}>
        {({ passwords }) => {
          const validCount = passwords.filter(({ removed }) => !removed).length;
          if (passwords.length === 0) return <p>No password opens this volume, only its recovery key.</p>;
          return (
            <List values={passwords}>
              {(password) => <PasswordItem key={password.id} password={password} validCount={validCount} />}
            </List>
          );
        }}
      </Await>
      <div className="buttons">
        {writable && (
          <>
            {canChange && (
              <Button icon={KeyRound} onClick={ask(isReset ? 'reset' : 'change')}>
                Change the password
              </Button>
            )}
            <Button icon={Plus} onClick={ask('add')}>
              Add a password
            </Button>
          </>
        )}
        <Button icon={LifeBuoy} onClick={() => showKey().catch(workspace.report)}>
          Show the recovery key
        </Button>
      </div>
    </Card>
  );
}
