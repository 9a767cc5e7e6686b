import { afterEach, expect, test, vi } from 'vitest';
import { volumePath } from '../src/frame/command.ts';
import { readPatterns } from '../src/transfer/patterns.ts';
import { warnOfPowerShell } from '../src/transfer/powershell.ts';
import { inputFrom } from '../src/transfer/source.ts';

vi.mock('@ffs/core/disk', async (original) => ({ ...(await original<object>()), onWindows: true }));
afterEach(() => vi.unstubAllEnvs());

const [CMD, POWERSHELL] = ['.COM;.EXE;.CMD', '.COM;.EXE;.CMD;.CPL'];

test('put takes no pipe from PowerShell, but a command there, and a pipe from cmd', async () => {
  vi.stubEnv('PATHEXT', POWERSHELL);
  for (const tar of [false, true]) await expect(inputFrom('-', { tar })).rejects.toThrow('--from-command');
  expect(await inputFrom('-', { fromCommand: 'pg_dump shop' })).toHaveProperty('stream');
  expect(await inputFrom(import.meta.filename, { tar: true })).toHaveProperty('stream');
  vi.stubEnv('PATHEXT', CMD);
  expect(await inputFrom('-', {})).toHaveProperty('stream');
});

test.each([
  [POWERSHELL, 1],
  [CMD, 0],
])('with %s, output that is redirected gets %i warnings', (extensions, count) => {
  vi.stubEnv('PATHEXT', extensions);
  const warn = vi.fn();
  warnOfPowerShell({ warn });
  expect(warn).toHaveBeenCalledTimes(count);
});

test('a pattern in which the shell has left a quote is refused, since it would spare nothing', async () => {
  for (const pattern of ['.\\My Work"', 'My Work" --dry-run', "'*.o'"])
    await expect(readPatterns([pattern])).rejects.toThrow('quote');
  expect(await readPatterns(['My Work\\', "Ann's", "'90s"])).toEqual(['My Work/', "Ann's", "'90s"]);
});

test('a volume path that Git Bash has rewritten is refused, with the way out', () => {
  for (const path of ['C:/Program Files/Git/docs', 'D:/'])
    expect(() => volumePath(path)).toThrow(/starts with "\/".*MSYS_NO_PATHCONV=1/);
  expect(volumePath('//docs')).toBe('/docs');
});

test('a pattern with a drive in its middle is refused, since it would spare nothing', async () => {
  await expect(readPatterns(['文档C:/msys64/私人'])).rejects.toThrow('MSYS_NO_PATHCONV=1');
  expect(await readPatterns(['C:/a', '!C:/a/b', '\\\\?\\C:\\a', '//?/C:/a'])).toHaveLength(4);
});
