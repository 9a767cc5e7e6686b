import { KeyRound, LifeBuoy } from 'lucide-react';
import { NewPasswordFields, readNewPassword } from '../gate/NewPassword.tsx';
import { RecoveryKey } from '../gate/RecoveryKey.tsx';
import { type Preferences, prefer, preferences } from '../preferences.ts';
import { ShortcutsDialog } from '../shell/ShortcutsDialog.tsx';
import { useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog, FormDialog } from '../ui/Dialog.tsx';
import { useObservable } from '../ui/observable.ts';
import { Card, Page } from './layout.tsx';

const THEMES: Record<Preferences['theme'], string> = {
  system: 'As the system',
  light: 'Light',
  dark: 'Dark',
};
const IDLE_TIMES = [
  [1, 'After 1 minute'],
  [5, 'After 5 minutes'],
  [15, 'After 15 minutes'],
  [60, 'After 1 hour'],
  [0, 'Never'],
] as const;

function PasswordDialog({ onClose }: { onClose(): void }) {
  const workspace = useWorkspace();
  const { api, session, toast } = workspace;
  async function change(form: FormData, signal: AbortSignal) {
    const password = await readNewPassword(form, session.facts.public);
    await workspace.steps.perform('Change the password', () => api.changePassword(password), { signal });
    toast.set({ text: 'The password has been changed.' });
  }
  return (
    <FormDialog title="Change the password" verb="Change it" onSubmit={change} onClose={onClose}>
      <NewPasswordFields account={session.target.label} />
      <p className="hint">
        Whoever knew the old password and kept a copy of the images can still open them. To shut them out of
        later files, run <code>ffs rekey</code>.
      </p>
    </FormDialog>
  );
}

function Keys() {
  const workspace = useWorkspace();
  const { api, session } = workspace;
  const showKey = async () => {
    const key = await api.recoveryKey();
    workspace.show((close) => (
      <Dialog title="Recovery key" onClose={close}>
        <RecoveryKey recoveryKey={key} account={session.target.label} />
      </Dialog>
    ));
  };
  const lead = session.facts.writable
    ? undefined
    : 'To change the password, open this store through “ffs serve”.';
  return (
    <Card title="Password and recovery" lead={lead}>
      <div className="buttons">
        {session.facts.writable && (
          <Button
            icon={KeyRound}
            onClick={() => workspace.show((close) => <PasswordDialog onClose={close} />)}
          >
            Change the password
          </Button>
        )}
        <Button icon={LifeBuoy} onClick={() => showKey().catch(workspace.report)}>
          Show the recovery key
        </Button>
      </div>
    </Card>
  );
}

export function SettingsView() {
  const workspace = useWorkspace();
  const { facts, hasPassword } = workspace.session;
  const { theme, idleMinutes } = useObservable(preferences);
  return (
    <Page title="Settings">
      {facts.has.keys && <Keys />}
      <Card title="This browser">
        {hasPassword && (
          <label className="setting">
            Lock when idle
            <select
              value={idleMinutes}
              onChange={({ target }) => prefer({ idleMinutes: Number(target.value) })}
            >
              {IDLE_TIMES.map(([minutes, label]) => (
                <option key={minutes} value={minutes}>
                  {label}
                </option>
              ))}
            </select>
          </label>
        )}
        <label className="setting">
          Appearance
          <select
            value={theme}
            onChange={({ target }) => prefer({ theme: target.value as Preferences['theme'] })}
          >
            {Object.entries(THEMES).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
        <div className="setting for-keyboards">
          Keyboard
          <Button onClick={() => workspace.show((close) => <ShortcutsDialog onClose={close} />)}>
            Show the shortcuts
          </Button>
        </div>
      </Card>
    </Page>
  );
}
