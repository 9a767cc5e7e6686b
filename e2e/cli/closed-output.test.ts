import { expect, test } from 'vitest';
import { inShell, type Machine, PASSWORD, writeTree } from '../support/index.ts';
import type { RunOptions } from '../support/sandbox.ts';
import { newSandbox, newVolume, pathsIn } from './volume.ts';

/** Runs a command whose readers have gone before it writes anything. */
function runUnheard(ffs: Machine, args: string[], closed: ('stdout' | 'stderr')[], options?: RunOptions) {
  const { child, done } = ffs.start(args, { input: '', ...options });
  for (const name of closed) child[name].destroy();
  return done;
}

const MANY_FILES = Object.fromEntries(
  Array.from({ length: 1000 }, (_, i) => [`${i}`.padEnd(100, '-'), `${i}`]),
);

test('put and get finish when their reader has seen enough, ls ends quietly, and a tar fails', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.path('in'), MANY_FILES);
  const under = inShell('"$@" 2>&1 | head -1');
  await ffs.ok(['put', '-v', 'store', 'in', '/'], { under });
  await ffs.ok(['get', '-v', 'store', '/', 'out'], { under });
  expect(await ffs.json(['get', 'store', '/', 'out'])).toMatchObject({ added: 0, unchanged: 1000 });
  expect(await runUnheard(ffs, ['ls', 'store'], ['stdout'])).toMatchObject({ status: 0, stderr: '' });
  const tar = await runUnheard(ffs, ['get', 'store', '/', '-', '--tar'], ['stdout']);
  expect(tar).toMatchObject({ status: 1, stderr: expect.stringContaining('not whole') });
});

test('output that cannot be written fails the command, but not its change', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.root, { file: 'text' });
  const result = await ffs.run(['put', '-v', 'store', 'file', '/'], { under: inShell('"$@" >/dev/full') });
  expect([result.status, result.stderr]).toEqual([1, 'ffs: no space left on device\n']);
  expect(await pathsIn(ffs)).toEqual(['/file']);
});

test('a file that takes only a part of the last write fails the command', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.root, { file: 'text'.repeat(1000) });
  await ffs.ok(['put', 'store', '-', '/file'], { under: inShell('"$@" <file') });
  const result = await ffs.run(['cat', 'store', '/file'], { under: inShell('ulimit -f 1; "$@" >out') });
  expect([result.status, result.stderr]).toEqual([1, 'ffs: file too large\n']);
});

test('a rekey finishes, and its recovery key goes to standard error', async () => {
  const { ffs } = await newVolume();
  const env = { FFS_NEW_PASSWORD: PASSWORD };
  const { status, stderr } = await runUnheard(ffs, ['rekey', 'store', '--yes'], ['stdout'], { env });
  expect([status, (await ffs.run(['ls', 'store'])).status]).toEqual([0, 3]);
  await ffs.ok(['ls', 'store'], { env: { FFS_PASSWORD: /^ {4}(\S+)$/m.exec(stderr)?.[1] } });
});

test('init shows its recovery key on standard error', async () => {
  const ffs = newSandbox().machine({ FFS_PASSWORD: PASSWORD });
  const { stderr } = await runUnheard(ffs, ['init', 'store'], ['stdout']);
  await ffs.ok(['ls', 'store'], { env: { FFS_PASSWORD: /^ {4}(\S+)$/m.exec(stderr)?.[1] } });
});

test('a passphrase that nobody can see is not set', async () => {
  const { ffs } = await newVolume();
  const args = ['rekey', 'store', '--yes', '--generate-password'];
  expect((await runUnheard(ffs, args, ['stdout', 'stderr'])).status).toBe(1);
  await ffs.ok(['ls', 'store']);
});
