import fs from 'node:fs';
import { expect, test } from 'vitest';
import {
  describeTree,
  inShell,
  MIB,
  onTerminal,
  PASSWORD,
  typist,
  waitFor,
  writeSeededFile,
  writeTree,
} from '../support/index.ts';
import { newSandbox, newVolume, pathsIn } from './volume.ts';

test('a password opens its volume however its file ends and its accents are composed', async () => {
  const box = newSandbox();
  const ffs = box.machine();
  const password = `caf\u00e9 ${PASSWORD}`;
  const files = {
    lf: `${password}\n`,
    bare: password,
    crlf: `${password}\r\n`,
    bom: `\ufeff${password}\n`,
    space: `${password} \n`,
  };
  writeTree(box.root, files);
  await ffs.ok(['init', 'store', '--password-file', 'lf']);
  for (const file of ['bare', 'crlf', 'bom']) {
    await ffs.ok(['ls', 'store', '--password-file', file], { env: { FFS_PASSWORD: 'the file comes first' } });
  }
  await ffs.ok(['ls', 'store'], { env: { FFS_PASSWORD: password.normalize('NFD') } });
  const spaced = await ffs.run(['ls', 'store', '--password-file', 'space']);
  expect([spaced.status, spaced.stderr]).toEqual([3, expect.stringContaining('a space at one end')]);
});

test('a wrong password exits with 3 and changes nothing, and a used one makes no second volume', async () => {
  const box = newSandbox();
  const ffs = box.machine();
  await ffs.init('store');
  writeTree(box.root, { file: 'text' });
  const before = describeTree(box.root, { attributes: true });
  const wrong = await ffs.run(['put', 'store', 'file', '/'], { env: { FFS_PASSWORD: 'wrong' } });
  expect(wrong).toMatchObject({ status: 3, stdout: '' });
  expect(describeTree(box.root, { attributes: true })).toEqual(before);
  // init writes and deletes a test image, which changes the time of the store's folder.
  const contents = describeTree(box.root);
  const again = await ffs.run(['init', 'store'], { env: { FFS_PASSWORD: PASSWORD } });
  expect([again.status, again.stderr]).toEqual([1, expect.stringMatching(/already/)]);
  expect(describeTree(box.root)).toEqual(contents);
});

test('with no terminal nothing is asked', async () => {
  const box = newSandbox();
  const ffs = box.machine();
  // Standard input stays open, so a command that waited for it would never end.
  for (const args of [
    ['init', 'new'],
    ['ls', box.folder('store')],
  ]) {
    const { status, stderr } = await ffs.start(args).done;
    expect([status, stderr]).toEqual([2, expect.stringContaining('--password-file')]);
  }
  expect(fs.existsSync(box.path('new'))).toBe(false);
  const { password } = await ffs.json<{ password: string }>(['init', 'new', '--generate-password']);
  expect(password.split(' ')).toHaveLength(6);
  await ffs.ok(['ls', 'new'], { env: { FFS_PASSWORD: password } });
});

test('on a terminal init asks twice without echo, and offers a passphrase', async () => {
  const ffs = newSandbox().machine();
  const init = ffs.start(['init', 'store'], { under: onTerminal });
  const type = typist(init);
  await type('New password', `${PASSWORD}\r`);
  await type('again:', 'a slip\r');
  await type('New password', '\r');
  expect(init.output()).toMatch(/differ.*New password/s);
  const [, passphrase] = await waitFor('a passphrase', () =>
    /is:\s+(\S.*\S)\s+Write it down/.exec(init.output()),
  );
  init.child.stdin.write(`${passphrase}\r`);
  const { status, stdout } = await init.done;
  expect(status).toBe(0);
  expect(stdout).not.toMatch(/walrus tundra|a slip/);
  const [, recoveryKey] = /Recovery key:\s+(\S.*\S)/.exec(stdout) ?? [];
  await ffs.ok(['mkdir', 'store', '/a'], { env: { FFS_PASSWORD: recoveryKey } });
  expect((await ffs.ok(['ls', 'store'], { env: { FFS_PASSWORD: passphrase } })).stdout).toBe('a\n');
});

test('the terminal is asked while standard input carries the data, and Ctrl-C there changes nothing', async () => {
  const { ffs, key } = await newVolume();
  for (const [path, typed, status] of [
    ['/cancelled', '\x03', 1],
    ['/piped', `${key}\r`, 0],
  ] as const) {
    const put = ffs.start(['put', 'store', '-', path], {
      env: { FFS_PASSWORD: undefined },
      under: (command) => onTerminal(inShell('printf data | "$@"')(command)),
    });
    await typist(put)('Password:', typed);
    expect((await put.done).status).toBe(status);
  }
  expect(await pathsIn(ffs)).toEqual(['/piped']);
  expect((await ffs.ok(['cat', 'store', '/piped'])).stdout).toBe('data');
});

test('progress shows on a terminal only', async () => {
  const { box, ffs } = await newVolume();
  for (const name of ['a', 'b']) writeSeededFile(box.path(name), name, MIB);
  const shown = await ffs.start(['put', 'store', 'a', '/', '--limit-upload', '1M'], { under: onTerminal })
    .done;
  expect(shown.stdout).toMatch(/(Storing|Uploading).*%.*Stored 1 file/s);
  expect((await ffs.ok(['put', 'store', 'b', '/', '--limit-upload', '1M'])).stderr).toBe('');
});
