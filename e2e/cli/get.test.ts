import fs from 'node:fs';
import { openVolume } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { openStore } from '@ffs/stores';
import { expect, test } from 'vitest';
import { describeTree, inShell, MIB, seededBytes, sha256, waitFor, writeTree } from '../support/index.ts';
import { newVolume } from './volume.ts';

test('a local file that differs is replaced only with --overwrite', async () => {
  const { box, ffs } = await newVolume();
  const source = writeTree(box.path('in'), { differs: 'stored', same: 'same', 'sub/new': 'new' });
  fs.utimesSync(`${source}/differs`, 1000, 1000);
  await ffs.ok(['put', 'store', 'in', '/in']);
  const target = writeTree(box.path('out'), { differs: 'edited', same: 'same', extra: 'mine' });
  const before = describeTree(target, { attributes: true });

  const plan = await ffs.ok(['get', 'store', '/in', 'out', '--overwrite', '--dry-run']);
  expect(plan.stdout).toMatch(/replaced out\/differs/);
  expect(describeTree(target, { attributes: true })).toEqual(before);

  const refused = await ffs.run(['get', 'store', '/in/', 'out/']);
  expect([refused.status, refused.stderr]).toEqual([
    1,
    expect.stringMatching(/^ffs: out\/differs: .*--overwrite.*\n$/),
  ]);
  expect(describeTree(target)).toMatchObject({ differs: sha256('edited'), 'sub/new': sha256('new') });

  await ffs.ok(['get', 'store', '/in', 'out', '--overwrite']);
  expect(describeTree(target)).toEqual({ ...describeTree(source), extra: sha256('mine') });
  await ffs.ok(['get', 'store', '/in/same', 'out/sub']);
  expect(fs.readFileSync(`${target}/sub/same`, 'utf8')).toBe('same');
});

test('owners that may not be set cost a warning and the set-id bits, but no file', async () => {
  const { box, ffs, store, key } = await newVolume();
  const volume = await openVolume(await openStore(store), { password: key }, { platform: nodePlatform });
  const owner = { uid: 54321, gid: 54321 };
  await volume.mkdir('/folder', owner);
  await volume.writeFile('/folder/program', Buffer.from('text'), { ...owner, mode: 0o6755 });
  await volume.symlink('/folder/link', 'program', owner);
  await volume.commit();
  await volume.close();
  const under = (command: string[]) =>
    process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-chown', '--inh-caps=-all', ...command] : command;
  const { stderr } = await ffs.ok(['get', 'store', '/', 'out', '--keep-owners'], { under });
  expect(stderr.match(/needs root/g)).toHaveLength(1);
  expect(fs.readFileSync(box.path('out/folder/link'), 'utf8')).toBe('text');
  expect(fs.statSync(box.path('out/folder/program')).mode & 0o7777).toBe(0o755);
});

test('nothing is written through a link in the target', async () => {
  const { box, ffs } = await newVolume();
  const source = writeTree(box.path('in'), { 'sub/deep/file': 'stored', top: 'stored', linked: 'stored' });
  await ffs.ok(['put', 'store', 'in', '/']);
  const outside = writeTree(box.path('outside'), { victim: 'untouched', 'deep/': '' });
  const target = box.folder('out');
  fs.symlinkSync(outside, `${target}/sub`);
  fs.symlinkSync(`${outside}/victim`, `${target}/top`);
  fs.linkSync(`${outside}/victim`, `${target}/linked`);
  const before = describeTree(outside, { attributes: true });

  const refused = await ffs.run(['get', 'store', '/', 'out']);
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringMatching(/out\/sub: is not a folder/)]);
  await ffs.ok(['get', 'store', '/', 'out', '--overwrite']);
  expect(describeTree(target)).toEqual(describeTree(source));
  expect(describeTree(outside, { attributes: true })).toEqual(before);
});

test('a killed get leaves no file under its name, and the next goes on from the middle', async () => {
  const { box, ffs } = await newVolume();
  const content = seededBytes('large', 128 * MIB);
  await ffs.ok(['put', 'store', '-', '/large'], { input: content });
  const target = box.folder('out');
  const hasSyncedPart = () => fs.readdirSync(target).some((name) => /^\.ffs-\w+-\w+-\d+\.part$/.test(name));

  // The command runs only in short spells, so that it cannot finish unseen.
  const first = ffs.start(['get', 'store', '/', 'out']);
  await waitFor('a part of the file', async () => {
    first.child.kill('SIGCONT');
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    first.child.kill('SIGSTOP');
    return hasSyncedPart();
  });
  first.child.kill('SIGKILL');
  await first.done;
  expect(fs.readdirSync(target)).toEqual([expect.stringMatching(/^\.ffs-.*\.part$/)]);

  const { bytes } = await ffs.json<{ bytes: number }>(['get', 'store', '/', 'out']);
  expect(bytes).toBeLessThanOrEqual(120 * MIB);
  expect(describeTree(target)).toEqual({ large: sha256(content) });
});

test('a write that fails leaves no part of the file', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.path('in'), { large: seededBytes(1, 3 * MIB), small: 'small' });
  await ffs.ok(['put', 'store', 'in', '/']);
  const limited = await ffs.run(['get', 'store', '/', 'out'], { under: inShell('ulimit -f 1024; "$@"') });
  expect([limited.status, limited.stderr]).toEqual([1, expect.stringMatching(/large: file too large/)]);
  expect(describeTree(box.path('out'))).toEqual({ small: sha256('small') });
});

test('runs of zeros come back as holes', async () => {
  const { box, ffs } = await newVolume();
  const content = Buffer.alloc(32 * MIB);
  content.write('middle', 20 * MIB);
  await ffs.ok(['put', 'store', '-', '/sparse'], { input: content });
  await ffs.ok(['get', 'store', '/sparse', 'sparse']);
  expect(fs.readFileSync(box.path('sparse')).equals(content)).toBe(true);
  expect(fs.statSync(box.path('sparse')).blocks * 512).toBeLessThan(4 * MIB);
});
