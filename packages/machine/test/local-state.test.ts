import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import {
  configDirectory,
  localStateOf,
  readSettings,
  stateDirectory,
  updateSettings,
  writeConfig,
} from '../src/index.ts';

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'ffs-test-'));
  vi.stubEnv('XDG_STATE_HOME', join(folder, 'state'));
  vi.stubEnv('XDG_CONFIG_HOME', join(folder, 'config'));
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

test('each store has its own state, which outlives the object', async () => {
  await Promise.all(
    ['mark', 'upload-1'].map((name) => localStateOf('flickr:1@N01').set(name, Buffer.from(name))),
  );
  const state = localStateOf('flickr:1@N01');
  await state.delete('upload-1');
  expect(await state.names()).toEqual(['mark']);
  expect(await state.get('mark')).toEqual(Buffer.from('mark'));
  expect(await localStateOf('flickr:2@N01').get('mark')).toBeUndefined();
  await expect(state.set('../escape', Buffer.of())).rejects.toMatchObject({ code: 'EINVAL' });
});

test('a relative XDG path is ignored', () => {
  vi.stubEnv('XDG_STATE_HOME', 'here');
  expect(stateDirectory()).toBe(join(homedir(), '.local/state/ffs'));
});

test('settings keep unknown fields, and a broken file is named and left alone', async () => {
  await writeConfig('settings', { later: 1 });
  await updateSettings({ names: { vault: '/vault' } });
  expect(await readSettings()).toEqual({ later: 1, names: { vault: '/vault' } });
  const path = join(configDirectory(), 'settings.json');
  for (const broken of ['{"names": ', '{"names": {"vault": 1}}', '[]']) {
    writeFileSync(path, broken);
    await expect(updateSettings({ proxy: 'http://proxy' })).rejects.toThrow(path);
    expect(readFileSync(path, 'utf8')).toBe(broken);
  }
});
