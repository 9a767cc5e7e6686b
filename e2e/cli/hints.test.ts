import { expect, test } from 'vitest';
import { PASSWORD, writeTree } from '../support/index.ts';
import { newSandbox, newVolume } from './volume.ts';

test('the error for a wrong password names what is odd about its file', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.root, { blank: `${PASSWORD}\r\n\r\n`, pasted: 'two\u00a0words', clean: `${PASSWORD}\n` });
  const errorOf = async (file: string) => (await ffs.run(['ls', 'store', '--password-file', file])).stderr;
  expect(await errorOf('blank')).toMatch(/^ffs: .* The password file blank has a blank line/);
  expect(await errorOf('pasted')).toMatch(/has a tab or a special space/);
  expect(await errorOf('clean')).not.toMatch(/password file/);
});

test('a new password with a space at its end gets a warning', async () => {
  const { stderr } = await newSandbox()
    .machine({ FFS_PASSWORD: `${PASSWORD} ` })
    .ok(['init', 'store']);
  expect(stderr).toMatch(/a space at one end/);
});

test('reading a removed file points to the state that has it', async () => {
  const { ffs } = await newVolume();
  await ffs.ok(['put', 'store', '-', '/folder/note'], { input: 'kept' });
  await ffs.ok(['rm', '-r', 'store', '/folder']);
  for (const [command, ...rest] of [['cat'], ['get', 'out'], ['ls']]) {
    const args = [command, 'store', '/folder/note', ...rest];
    const { status, stderr } = await ffs.run(args);
    expect([status, stderr]).toEqual([1, expect.stringContaining('ffs restore')]);
    await ffs.ok([...args, '--at', /--at (\S+)/.exec(stderr)?.[1] ?? '']);
  }
  expect((await ffs.run(['cat', 'store', '/never'])).stderr).not.toMatch(/history/);
});
