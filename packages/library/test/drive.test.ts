import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { createDrive, type Drive, openDrive } from '../src/node.ts';

const root = mkdtempSync(join(tmpdir(), 'ffs-test-'));
const at = (name: string) => join(root, name);
const pool = `pool:home?member=${at('home/a')}&member=${at('b')}`;
let drive: Drive;
/** The recovery key, which spares the key derivation. */
let password: string | undefined;

function useMachine(name: string): void {
  vi.stubEnv('XDG_STATE_HOME', at(`${name}/state`));
  vi.stubEnv('XDG_CONFIG_HOME', at(`${name}/config`));
}

const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => 'none',
    ({ code, next }) => (next ? `${code} ${next}` : code),
  );

beforeAll(async () => {
  useMachine('first');
  for (const folder of ['home/a', 'home/notes', 'b']) mkdirSync(at(folder), { recursive: true });
  writeFileSync(at('home/notes/hello.txt'), 'Hello');
  writeFileSync(at('home/notes/draft.tmp'), 'Draft');
  drive = await createDrive(pool, { password: 'walrus tundra pencil orbit mosaic' });
  password = drive.volume.keys?.recoveryKey();
  for (const member of ['home/a', 'b']) cpSync(at(member), at(`old/${member}`), { recursive: true });
});
afterAll(async () => {
  await drive.close();
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

test('put stores a folder but for what is excluded and the store itself', async () => {
  expect(await drive.put(at('home'), '/home', { exclude: ['*.tmp'] })).toMatchObject({
    added: 1,
    bytes: 5,
    notices: [{ notice: 'own-folder', path: at('home/a') }],
  });
  expect(drive.volume.activity().dirty).toBe(false);
});

test('another machine gets it through one member, once it has agreed to the rest', async () => {
  useMachine('second');
  expect(await failureOf(openDrive(at('b'), { password }))).toBe('usage open-pool');
  const joinPool = vi.fn(() => true);
  await (await openDrive(at('b'), { password, joinPool })).close();
  expect(joinPool).toHaveBeenCalledExactlyOnceWith([at('home/a')]);

  const other = await openDrive('home', { password, readOnly: true });
  await other.get('/home', at('out'));
  expect(readdirSync(at('out'), { recursive: true })).toEqual(['notes', 'notes/hello.txt']);
  writeFileSync(at('out/notes/hello.txt'), 'Edited');
  expect(await failureOf(other.get('/home', at('out')))).toBe('EEXIST overwrite');
  expect(readFileSync(at('out/notes/hello.txt'), 'utf8')).toBe('Edited');
  expect(await failureOf(other.put(at('out'), '/out'))).toBe('EROFS');
  await other.close();
});

test('bad input is refused with a code', async () => {
  expect(await failureOf(openDrive(at('b')))).toBe('usage');
  expect(await failureOf(createDrive(at('new'), { password: 'two\nlines' }))).toBe('usage force-password');
  expect(await failureOf(drive.put(at('absent'), '/x'))).toBe('ENOENT');
  expect(await failureOf(drive.get('/absent', at('x')))).toBe('ENOENT');
  expect(await failureOf(drive.put(at('out'), '/x', { signal: AbortSignal.abort() }))).toBe('cancelled');
});

test('a rollback is refused until it is accepted', async () => {
  useMachine('first');
  for (const member of ['home/a', 'b']) {
    rmSync(at(member), { recursive: true });
    cpSync(at(`old/${member}`), at(member), { recursive: true });
  }
  expect(await failureOf(openDrive(pool, { password }))).toBe('rolled-back accept-rollback');
  const older = await openDrive(pool, { password, acceptRollback: true });
  expect(await older.volume.stat('/home')).toBeUndefined();
  await older.close();
});
