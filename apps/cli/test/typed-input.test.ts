import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inspectSource } from '@ffs/client';
import { nodeFiles } from '@ffs/client/node';
import { MemoryStore } from '@ffs/core/testing';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { generatePassphrase, readNewPassword } from '../src/frame/new-password.ts';
import { Output } from '../src/frame/output.ts';
import { givenPassword, mainPassword } from '../src/frame/password.ts';
import { readPaths, readPatterns } from '../src/transfer/patterns.ts';

const folder = mkdtempSync(join(tmpdir(), 'ffs-test-'));
afterAll(() => rmSync(folder, { recursive: true }));

function fileOf(content: string | Uint8Array): string {
  writeFileSync(join(folder, 'file'), content);
  return join(folder, 'file');
}

const passwordIn = (content: string | Uint8Array) => mainPassword({ passwordFile: fileOf(content) });

describe('a password file', () => {
  test.each([
    ['pä ss\n', 'pä ss'],
    ['\ufeffpä ss\r\n', 'pä ss'],
    ['pä ss\r', 'pä ss'],
    ['pä ss\n\n', 'pä ss\n'],
    [' pä ss \n', ' pä ss '],
    ['\ufeff\ufeffpä ss', '\ufeffpä ss'],
    [Buffer.from('\ufeffpä ss\r\n', 'utf16le'), 'pä ss'],
    [Buffer.from('\ufeffpä ss\r\n', 'utf16le').swap16(), 'pä ss'],
  ])('%j holds %j', async (content, password) => {
    expect(await givenPassword(passwordIn(content))).toBe(password);
  });

  test.each([
    ['\n', /is empty/],
    [Buffer.from('pä ss', 'latin1'), /not UTF-8/],
    [Buffer.from('pass', 'utf16le'), /not UTF-8/],
  ])('%j is refused', async (content, message) => {
    await expect(givenPassword(passwordIn(content))).rejects.toMatchObject({
      code: 'usage',
      message: expect.stringMatching(message),
    });
  });

  test('is not read for ever', async () => {
    await expect(givenPassword(mainPassword({ passwordFile: '/dev/zero' }))).rejects.toThrow(/larger than/);
  });
});

describe('a new password for a public store', () => {
  const store = new MemoryStore();
  Object.assign(store.traits, { public: true });
  const out = new Output({});
  const warn = vi.spyOn(out, 'warn').mockReturnValue();

  test.each(['hunter2', 'Password123!', 'qwertyuiopasdfgh', 'a'.repeat(5000)])(
    'number %# needs --force',
    async (password) => {
      await expect(readNewPassword(passwordIn(password), { store, out })).rejects.toThrow(/easy to guess/);
      expect(await readNewPassword(passwordIn(password), { store, out, force: true })).toBe(password);
    },
  );

  test('must be one that can be typed', async () => {
    const source = passwordIn(`${await generatePassphrase()}\n\n`);
    await expect(readNewPassword(source, { store, out })).rejects.toThrow(/line break/);
  });

  test('may be a generated one', async () => {
    warn.mockClear();
    const passphrase = await generatePassphrase();
    expect(await readNewPassword(passwordIn(passphrase), { store, out })).toBe(passphrase);
    expect(warn).not.toHaveBeenCalled();
  });
});

describe('exclude patterns', () => {
  const PATHS = [
    'a.log',
    'A.LOG',
    'sub/a.log',
    'build/',
    'sub/build/',
    'sub/build',
    'cafe\u0301',
    '#draft#',
    '...',
  ];
  const excluded = async (patterns: string[], files: string[] = []) =>
    PATHS.filter(
      (await inspectSource(nodeFiles, folder, { exclude: await readPatterns(patterns, files) })).excludes,
    );

  test.each([
    [['*.log'], ['a.log', 'sub/a.log']],
    [['*.log', '!sub/a.log'], ['a.log']],
    [['build/'], ['build/', 'sub/build/']],
    [['/build'], ['build/']],
    [['./build'], ['build/']],
    [[join(folder, 'sub/a.log')], ['sub/a.log']],
    [['caf\u00e9'], ['cafe\u0301']],
    [['#*#'], ['#draft#']],
  ])('%j leave out %j', async (patterns, paths) => {
    expect(await excluded(patterns)).toEqual(paths);
  });

  test.each([
    '#draft#\n/a.log\n/build\n',
    '\ufeff/a.log\r\n\r\n/build',
    '/a.log\r/build\r',
    '  /a.log \t\n\t/build\u00a0\n',
    Buffer.from('\ufeff/a.log\r\n/build\r\n', 'utf16le'),
  ])('are read from the file %j', async (content) => {
    expect(await excluded([], [fileOf(content)])).toEqual(['a.log', 'build/']);
  });
});

describe('a list of paths', () => {
  test.each([
    'a.txt\nb ä',
    '\ufeffa.txt\r\n \r\nb ä\r\n',
    'a.txt\rb ä\r',
    'a.txt\0b ä\0',
    Buffer.from('\ufeffa.txt\r\nb ä\r\n', 'utf16le'),
  ])('is read from %j', async (content) => {
    expect(await readPaths(fileOf(content))).toEqual(['a.txt', 'b ä']);
  });

  test('in UTF-16 without a mark is refused, since its dots would stand for everything', async () => {
    await expect(readPaths(fileOf(Buffer.from('a.txt\n', 'utf16le')))).rejects.toThrow('Save it as UTF-8');
  });
});
