import { homedir } from 'node:os';
import { expect, test, vi } from 'vitest';
import {
  onceReleased,
  onceReleasedSync,
  userFolder,
  windowsNameFlaw,
  windowsPath,
} from '../src/platform/disk.ts';

test('Windows forbids some characters, endings and the names of devices', () => {
  const forbidden = [...'<>:"\\|?*\n\udcff'].map((character) => `a${character}b`);
  forbidden.push('a.', 'a ', 'nul', 'Con.tar.gz', 'AUX .txt', 'com1', 'LPT³', 'conin$');
  expect(forbidden.filter((name) => !windowsNameFlaw(name))).toEqual([]);
  expect(['.git', ' a', 'a.b', 'console', 'com10', 'a.nul', 'é 日本 😀'].filter(windowsNameFlaw)).toEqual([]);
});

test('a path of Windows gets slashes, and loses the prefix of a long one', () => {
  const paths = ['C:\\a\\b\\', '..\\a', '\\\\pc\\share\\a', '\\\\?\\C:\\a', '\\\\?\\UNC\\pc\\share'];
  expect(paths.map(windowsPath)).toEqual(['C:/a/b/', '../a', '//pc/share/a', 'C:/a', '//pc/share']);
});

test('settings are in AppData on Windows, unless the XDG variables say otherwise', () => {
  const env = { APPDATA: '/roaming', HOME: '/me', XDG_CACHE_HOME: '/cache', XDG_STATE_HOME: 'relative' };
  const folders = (isWindows: boolean) =>
    (['config', 'state', 'cache'] as const).map((kind) => userFolder(kind, env, isWindows));
  expect(folders(true)).toEqual(['/roaming/ffs', `${homedir()}/AppData/Local/ffs`, '/cache/ffs']);
  expect(folders(false)).toEqual(['/me/.config/ffs', '/me/.local/state/ffs', '/cache/ffs']);
});

test.each([onceReleased, onceReleasedSync])(
  'a rename waits for a file that is held, and for nothing else',
  async (retry) => {
    const tries = async (code: string, mayBeHeld: boolean) => {
      const rename = vi.fn().mockImplementationOnce(() => {
        throw Object.assign(new Error(code), { code, syscall: 'rename' });
      });
      await (async () => retry(rename, mayBeHeld))().catch(() => {});
      return rename.mock.calls.length;
    };
    expect([await tries('EPERM', true), await tries('ENOENT', true), await tries('EPERM', false)]).toEqual([
      2, 1, 1,
    ]);
  },
);
