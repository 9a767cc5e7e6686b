import { useCallback } from 'react';
import { type Preferences, prefer, preferences } from '../preferences.ts';
import ShortcutsDialog from '../shell/ShortcutsDialog.tsx';
import { useVolume, useWorkspace } from '../shell/workspace.ts';
import { Button } from '../ui/Button.tsx';
import { useObservable } from '../ui/observable.ts';
import { Card, Page } from './layout.tsx';
import { DeviceName } from './settings/DeviceName.tsx';
import { Keeping } from './settings/Keeping.tsx';
import { Pairing } from './settings/Pairing.tsx';
import { Passwords } from './settings/Passwords.tsx';
import { Upgrade } from './settings/Upgrade.tsx';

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

export function SettingsView() {
  const workspace = useWorkspace();
  const { facts, hasPassword } = workspace.session;
  const { theme, idleMinutes } = useObservable(preferences);
  const { api } = workspace;
  const { value: formatVersion } = useVolume(useCallback(() => api.formatVersion(), [api]));
  return (
    <Page title="Settings">
      {facts.has.keys && <Passwords />}
      <Pairing />
      {facts.has.upkeep && formatVersion === 1 && <Upgrade />}
      {facts.has.upkeep && formatVersion && <Keeping formatVersion={formatVersion} />}
      <Card title="This browser">
        {facts.writable && formatVersion === 2 && <DeviceName />}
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
