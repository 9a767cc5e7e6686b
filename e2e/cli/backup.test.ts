import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { describeTree, inShell, sha256, writeTree } from '../support/index.ts';
import { newVolume, pathsIn } from './volume.ts';

const bash = (cwd: string, script: string) =>
  execFileSync('bash', ['-ec', script], { cwd, encoding: 'latin1' });
const LISTING = `find . -mindepth 1 ! -type s -printf '%p %y %m %n %l %.14T@\\n' | sort; getfattr -d -ehex file`;

/** A folder `in` with one of everything, but for a socket. */
function makeOddTree(root: string): void {
  bash(
    root,
    `mkdir in; cd in; echo text > file; setfattr -n user.bytes -v 0x00ff0a file; ln file twin; mkfifo pipe
     long=$(printf 'd%.0s' {1..120}); mkdir $long; echo deep > $long/$long; ln -s $long/$long link
     echo bytes > $'caf\\xe9'; truncate -s 1T disk; echo x | dd of=disk bs=1G seek=9 conv=notrunc status=none
     find . -exec touch -h -d @1700000000 {} +`,
  );
}

async function addSocket(path: string): Promise<void> {
  const server = createServer().listen(path);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
}

test('a socket, a pipe, an attribute, holes and a name that is not UTF-8 come back, and the name can be typed', async () => {
  const { box, ffs } = await newVolume();
  makeOddTree(box.root);
  await addSocket(box.path('in/socket'));
  expect((await ffs.ok(['put', 'store', 'in', '/in'])).stderr).toBe('');
  expect((await ffs.ok(['get', 'store', '/in', 'out'])).stderr).toBe('');
  expect(bash(box.path('out'), LISTING)).toBe(bash(box.path('in'), LISTING));
  expect(fs.lstatSync(box.path('out/socket')).isSocket()).toBe(true);

  const { stdout } = await ffs.ok(['ls', '-lR', 'store']);
  expect(stdout).toMatch(/^prw.* \/in\/pipe$/m);
  expect(stdout).toContain(' "/in/caf\\udce9"\n');
  const typed = await ffs.ok(['cat', 'store', '"/in/caf\\udce9"'], {
    under: inShell(`"$@" $'/in/caf\\xe9'`),
  });
  expect(typed.stdout).toBe('bytes\nbytes\n');
});

test('in format 1 a socket is only a warning, and all that is left out points to the upgrade', async () => {
  const { box, ffs } = await newVolume('--format-version', '1');
  writeTree(box.path('in'), { pipe: 'a file so far' });
  await addSocket(box.path('in/socket'));
  expect((await ffs.ok(['put', 'store', 'in', '/'])).stderr).toMatch(/^warning: .*socket.*ffs upgrade.*\n$/);
  bash(box.path('in'), `rm pipe; mkfifo pipe; mkdir $'\\xff'; ln -s $'\\xff' link`);
  const { status, stderr } = await ffs.run(['put', 'store', 'in', '/', '--delete']);
  expect([status, stderr.match(/^ffs: .*ffs upgrade/gm)?.length]).toEqual([1, 3]);
  expect(await pathsIn(ffs)).toEqual(['/pipe']);
});

test('a tar from GNU tar goes in, and one that GNU tar unpacks comes out', async () => {
  const { box, ffs } = await newVolume();
  makeOddTree(box.root);
  const expected = bash(box.path('in'), LISTING);
  for (const format of ['--format=gnu', '--format=pax --xattrs'])
    await ffs.ok([
      'put',
      'store',
      '-',
      `/${format.slice(9, 12)}`,
      '--tar',
      '--from-command',
      `tar -cS ${format} -C in .`,
    ]);
  await ffs.ok(['get', 'store', '/', '-', '--tar'], {
    under: inShell('mkdir out; "$@" | tar -xp --xattrs -C out'),
  });
  expect(bash(box.path('out/pax'), LISTING)).toBe(expected);
  expect(bash(box.path('out/gnu'), LISTING)).toBe(expected.slice(0, expected.indexOf('# file')));
  const read =
    'for f in */disk; do stat -c %s $f; dd if=$f iflag=skip_bytes skip=9G bs=2 count=1 status=none; done';
  expect(bash(box.path('out'), read)).toBe(`${2 ** 40}\nx\n`.repeat(2));
});

test('nothing is stored from a command that fails', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.path('in'), { file: 'text' });
  await ffs.ok(['put', 'store', '-', '/dump', '--from-command', 'echo "whole $FFS_PASSWORD"']);
  for (const args of [
    ['/dump', '--from-command', 'echo half; exit 3'],
    ['/new/folder', '--tar', '--from-command', 'tar -c in; exit 3'],
  ]) {
    const failed = await ffs.run(['put', 'store', '-', ...args]);
    expect([failed.status, failed.stderr]).toEqual([1, expect.stringContaining('exited with 3')]);
  }
  expect([await pathsIn(ffs), (await ffs.ok(['cat', 'store', '/dump'])).stdout]).toEqual([
    ['/dump'],
    'whole \n',
  ]);
});

test('put leaves out caches, large files and what a list does not name', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.path('in'), {
    'cache/CACHEDIR.TAG': 'Signature: 8a477f597d28d172789f06886806bc55\n',
    'cache/data': '',
    'fake/CACHEDIR.TAG': 'no signature',
    'fake/data': '',
    exact: 'x'.repeat(1024),
    large: 'x'.repeat(1025),
  });
  await ffs.ok(['put', 'store', 'in', '/', '--exclude-caches', '--exclude-larger-than', '1K']);
  const stored = ['/cache', '/cache/CACHEDIR.TAG', '/exact', '/fake', '/fake/CACHEDIR.TAG', '/fake/data'];
  expect(await pathsIn(ffs)).toEqual(stored);

  fs.rmSync(box.path('in/fake/data'));
  const input = `./fake/\0gone\0`;
  writeTree(box.root, { list: box.path('in/cache/data') });
  const lists = ['--files-from', 'list', '--files-from', '-'];
  const listed = await ffs.run(['put', 'store', 'in', '/', ...lists, '--delete'], { input });
  expect([listed.status, listed.stderr]).toEqual([
    1,
    expect.stringMatching(/^ffs: .*in\/gone: in the list.*\n$/),
  ]);
  expect(await pathsIn(ffs)).toEqual([...stored.slice(0, -1), '/cache/data'].sort());
});

test('get takes what the patterns select, and deletes only among that', async () => {
  const { box, ffs } = await newVolume();
  writeTree(box.path('in'), { 'a/one.jpg': '1', 'a/note': '', 'b/note': '', 'drafts/two.jpg': '' });
  await ffs.ok(['put', 'store', 'in', '/in']);
  const out = writeTree(box.path('out'), {
    'old.jpg': '',
    'mine/old.jpg': '',
    'mine/note': '',
    'drafts/x.jpg': '',
  });
  const get = ['get', 'store', '/in', 'out', '--delete', '--exclude', '/in/drafts'];
  const before = describeTree(out);
  expect((await ffs.run([...get, '--include', '*.png'])).stderr).toMatch(
    /select nothing.*nothing is deleted/,
  );
  expect(await ffs.json([...get, '--include', '*.jpg', '--dry-run'])).toMatchObject({ added: 1, deleted: 2 });
  expect(describeTree(out)).toEqual(before);
  await ffs.ok([...get, '--include', '*.jpg']);
  expect(Object.keys(describeTree(out))).toEqual([
    'a',
    'a/one.jpg',
    'drafts',
    'drafts/x.jpg',
    'mine',
    'mine/note',
  ]);
  expect(describeTree(out)['a/one.jpg']).toBe(sha256('1'));
});

test('get --delete spares the store', async () => {
  const { box, ffs } = await newVolume();
  await ffs.ok(['put', 'store', '-', '/file']);
  writeTree(box.root, { extra: '' });
  await ffs.ok(['get', 'store', '/', '.', '--delete', '--exclude', 'home-*']);
  expect(fs.readdirSync(box.root)).toEqual(['file', 'home-0', 'store']);
  for (const inside of ['store', 'store/ffs-index'])
    expect((await ffs.run(['get', 'store', '/', inside, '--delete'])).stderr).toMatch(/the store itself/);
  expect(await pathsIn(ffs)).toEqual(['/file']);
});
