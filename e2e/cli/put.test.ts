import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import {
  boundByModes,
  describeTree,
  imagesIn,
  inShell,
  MIB,
  seededBytes,
  sha256,
  storedBytes,
  waitFor,
  writeTree,
} from '../support/index.ts';
import { type Entry, newVolume, pathsIn } from './volume.ts';

test('a tree comes back with its times, modes, links and empty folders, and is not sent twice', async () => {
  const { box, ffs, store, key } = await newVolume();
  const source = writeTree(box.path('in'), {
    empty: '',
    'void/': '',
    'bin/run': '#!/bin/sh\n',
    'locked/inner.txt': 'inner',
    'a/b/c/large': seededBytes(1, 5 * MIB + 1),
    '...': 'dots',
    '-rf': 'dash',
    ['長'.repeat(85)]: '255 bytes',
    'caf\u00e9': 'composed',
    'cafe\u0301': 'decomposed',
    '\ufeff\ufffd': 'odd but valid',
  });
  fs.symlinkSync('bin/run', `${source}/link`);
  fs.symlinkSync('/nowhere', `${source}/dangling`);
  fs.linkSync(`${source}/a/b/c/large`, `${source}/twin`);
  fs.chmodSync(`${source}/bin/run`, 0o4750);
  fs.chmodSync(`${source}/locked`, 0o500);
  for (const [name, time] of Object.entries({ empty: 0, void: -86_400_500, '...': 2_208_988_800_123 })) {
    fs.utimesSync(`${source}/${name}`, new Date(time), new Date(time));
  }

  await ffs.ok(['put', 'store', 'in/', '/backup/in/']);
  await box.machine({ FFS_PASSWORD: key }).ok(['get', 'store', '/backup/in', 'out'], { under: boundByModes });
  expect(describeTree(box.path('out'), { attributes: true })).toEqual(
    describeTree(source, { attributes: true }),
  );
  expect(fs.statSync(box.path('out/twin')).ino).toBe(fs.statSync(box.path('out/a/b/c/large')).ino);

  const before = describeTree(store);
  for (const same of ['in', 'out']) {
    expect(await ffs.json(['put', 'store', same, '/backup/in', '--delete'])).toMatchObject({
      unchanged: 13,
      uploadedBytes: 0,
    });
  }
  expect(describeTree(store)).toEqual(before);
});

test('hard links follow the source when they are edited and when they are broken', async () => {
  const { box, ffs } = await newVolume();
  const source = writeTree(box.path('in'), { a: 'one' });
  fs.linkSync(`${source}/a`, `${source}/b`);
  const stored = async () => {
    await ffs.ok(['put', 'store', 'in', '/']);
    const links = (await ffs.json<Entry[]>(['ls', 'store'])).map((entry) => entry.links);
    return { links, text: (await ffs.ok(['cat', 'store', '/a', '/b'])).stdout };
  };
  await ffs.ok(['put', 'store', 'in', '/']);
  fs.writeFileSync(`${source}/a`, 'edited');
  expect(await stored()).toEqual({ links: [2, 2], text: 'editededited' });
  fs.rmSync(`${source}/a`);
  fs.writeFileSync(`${source}/a`, 'own');
  expect(await stored()).toEqual({ links: [1, 1], text: 'ownedited' });
});

test('a file lands inside a folder, under a new name, or comes from standard input', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.root, { 'note.txt': 'note' });
  const input = seededBytes('stdin', MIB);
  for (const target of ['/', '/new/', '/deep/er/renamed']) await ffs.ok(['put', 'store', 'note.txt', target]);
  await ffs.ok(['put', 'store', '-', '/new/piped'], { input });
  expect(await pathsIn(ffs)).toEqual([
    '/deep',
    '/deep/er',
    '/deep/er/renamed',
    '/new',
    '/new/note.txt',
    '/new/piped',
    '/note.txt',
  ]);
  const fromFolder = await ffs.run(['put', 'store', '-', '/new/piped'], { under: inShell('"$@" < .') });
  expect(fromFolder).toMatchObject({ stderr: expect.stringContaining('Standard input is a folder') });
  expect(sha256((await ffs.ok(['cat', 'store', '/new/piped'])).bytes)).toBe(sha256(input));
  expect(await ffs.run(['put', 'store', '-', '/new'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/needs a file name/),
  });
  expect((await ffs.run(['put', 'store', box.folder('dir'), '/note.txt'])).stderr).toMatch(/not a folder/);
});

test('only --delete removes, never what is excluded, and not for an empty source', async () => {
  const { box, ffs, store } = await newVolume();
  const source = writeTree(box.path('in'), { keep: '1', gone: '2', 'app.log': '3', 'was-folder/x': '4' });
  await ffs.ok(['put', 'store', 'in', '/']);
  for (const name of ['gone', 'app.log', 'was-folder']) fs.rmSync(`${source}/${name}`, { recursive: true });
  writeTree(source, { 'was-folder': 'now a file', 'cache/big': '5', 'new.log': '6' });
  writeTree(box.root, { patterns: '\ufeff# made on Windows\r\n\r\ncache/\r\n' });
  const put = ['put', 'store', 'in', '/', '--exclude', '*.log', '--exclude-from', 'patterns'];

  const before = describeTree(store);
  const adding = await ffs.run(put);
  expect([adding.status, adding.stderr]).toEqual([
    1,
    expect.stringMatching(/was-folder: is a folder.*--delete/),
  ]);
  expect((await ffs.ok([...put, '--delete', '--dry-run'])).stdout).toMatch(
    /^replaced \/was-folder\ndeleted +\/gone\nWould/,
  );
  expect((await ffs.run(['put', 'store', box.folder('unmounted'), '/', '--delete'])).status).toBe(2);
  expect(describeTree(store)).toEqual(before);

  expect(await ffs.ok([...put, '--delete', '--quiet', '--gc'])).toMatchObject({ stdout: '', stderr: '' });
  expect(await pathsIn(ffs)).toEqual(['/app.log', '/keep', '/was-folder']);
});

test('an edit that kept size and time is found, with or without --checksum', async () => {
  const { box, ffs } = await newVolume();
  const write = (text: string) => fs.utimesSync(`${writeTree(box.path('in'), { a: text })}/a`, 1000, 1000);
  write('old');
  await ffs.ok(['put', 'store', 'in', '/']);
  write('new');
  expect(await ffs.json(['put', 'store', 'in', '/', '--checksum'])).toMatchObject({ replaced: 1 });
  write('end');
  expect(await ffs.json(['put', 'store', 'in', '/'])).toMatchObject({ replaced: 1 });
  expect((await ffs.ok(['cat', 'store', '/a'])).stdout).toBe('end');
});

test('what cannot be stored is named, and the rest is stored', async () => {
  const { box, ffs } = await newVolume();
  const source = writeTree(box.path('in'), { good: 'good', secret: 'secret', 'shut/inner': 'inner' });
  await ffs.ok(['put', 'store', 'in/shut', '/shut']);
  fs.symlinkSync('loop', `${source}/loop`);
  fs.symlinkSync('.', `${source}/up`);
  for (const name of ['secret', 'shut']) fs.chmodSync(`${source}/${name}`, 0);

  const put = ['put', 'store', 'in', '/', '--delete', '--json'];
  const { status, stdout, stderr } = await ffs.run(put, { under: boundByModes });
  const failures = ['secret', 'shut'].map((name) => ({
    path: `${source}/${name}`,
    code: 'EACCES',
    message: `${source}/${name}: permission denied`,
  }));
  expect([status, JSON.parse(stdout).failures]).toEqual([1, failures]);
  expect(stderr).toBe(failures.map(({ message }) => `ffs: ${message}\n`).join(''));
  expect(await pathsIn(ffs)).toEqual(['/good', '/loop', '/shut', '/shut/inner', '/up']);
});

test('a store inside the source is not copied into itself', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.root, { file: 'text' });
  expect((await ffs.ok(['put', 'store', '.', '/', '--exclude', 'home-*'])).stderr).toMatch(
    /the store itself/,
  );
  expect(await pathsIn(ffs)).toEqual(['/file']);
});

test('a Ctrl-C that also ends the program before the pipe leaves the stored file alone', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.root, { dump: 'whole' });
  await ffs.ok(['put', 'store', 'dump', '/dump']);
  const { child, done } = ffs.start(['put', 'store', '-', '/dump']);
  // More than a pipe holds, so that the command is reading once this is written.
  await new Promise((written) => child.stdin.write(Buffer.alloc(MIB), written));
  await sleep(200);
  child.kill('SIGSTOP');
  child.kill('SIGINT');
  await new Promise((closed) => child.stdin.destroy().once('close', closed));
  child.kill('SIGCONT');
  expect((await done).status).toBe(130);
  expect((await ffs.ok(['cat', 'store', '/dump'])).bytes).toHaveLength(5);
});

test('after SIGINT half way, a second put sends little more than the rest', async () => {
  const { box, ffs, store, key } = await newVolume();
  const content = seededBytes('large', 96 * MIB);
  // Through a pipe, the first run cannot get past the half, however late the signal comes.
  const first = ffs.start(['put', 'store', '-', '/large']);
  await new Promise((written) => first.child.stdin.write(content.subarray(0, 48 * MIB), written));
  await waitFor('an image of data', () => imagesIn(store)[0].size > MIB);
  first.child.kill('SIGINT');
  expect(await first.done).toMatchObject({ status: 130, stderr: expect.stringMatching(/Interrupted/) });
  expect(await pathsIn(ffs)).toEqual([]);

  writeTree(box.root, { large: content });
  const second = await box
    .machine({ FFS_PASSWORD: key })
    .json<{ uploadedBytes: number }>(['put', 'store', 'large', '/large']);
  expect(second.uploadedBytes).toBeGreaterThan(47 * MIB);
  expect(second.uploadedBytes).toBeLessThan(54 * MIB);
  expect(storedBytes(store)).toBeLessThan(104 * MIB);
  expect(sha256((await ffs.ok(['cat', 'store', '/large'])).bytes)).toBe(sha256(content));
});
