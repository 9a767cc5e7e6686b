import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { imagesIn, MIB, seededBytes, writeTree } from '../support/index.ts';
import { errnoOf, MountLab, shell } from './support.ts';

const lab = new MountLab();
let store: string;

beforeAll(async () => {
  store = await lab.store();
  const machine = lab.machine();
  await machine.ok(['put', store, writeTree(lab.folder(), { 'docs/note': 'first', other: 'other' }), '/']);
  await machine.ok(['snapshot', 'create', store, 'monday']);
  await machine.ok(['restore', store, '/docs', '--at', 'monday', '--to', '/copy']);
});
afterAll(() => lab.remove());

test('.snapshots is unlisted and read-only, and holds snapshots and versions', async () => {
  const mount = await lab.mount(store);
  const at = (path: string) => join(mount.path, path);
  await shell(mount.path, 'printf later 1<> docs/note');
  expect(fs.readdirSync(mount.path)).toEqual(['copy', 'docs', 'other']);
  expect(fs.readdirSync(at('.snapshots'))).toEqual(
    expect.arrayContaining(['monday', expect.stringMatching(/^\d{4}-.*Z$/)]),
  );
  expect(fs.readFileSync(at('.snapshots/monday/docs/note'), 'utf8')).toBe('first');
  const changes = [
    () => fs.writeFileSync(at('.snapshots/monday/docs/note'), ''),
    () => fs.chmodSync(at('.snapshots/monday/other'), 0o600),
    () => fs.unlinkSync(at('.snapshots/monday/other')),
    () => fs.renameSync(at('other'), at('.snapshots/monday/moved')),
    () => fs.renameSync(at('.snapshots/monday/other'), at('moved')),
    () => fs.rmdirSync(at('.snapshots')),
  ];
  expect(changes.map(errnoOf)).toEqual(changes.map(() => 'EROFS'));
  expect(errnoOf(() => fs.statSync(at('.snapshots/tuesday')))).toBe('ENOENT');

  // All three have one id in the volume, and must still be three files.
  const notes = ['docs/note', 'copy/note', '.snapshots/monday/docs/note'].map(at);
  expect(notes.map((path) => fs.readFileSync(path, 'utf8'))).toEqual(['later', 'first', 'first']);
  expect(new Set(notes.map((path) => fs.statSync(path).ino)).size).toBe(3);
  await mount.unmount();
});

test('--at mounts the past, read-only', async () => {
  const mount = await lab.mount(store, { flags: ['--at', 'monday'] });
  expect(await shell(mount.path, 'ls; cat docs/note')).toBe('docs\nother\nfirst');
  expect(errnoOf(() => fs.mkdirSync(join(mount.path, 'new')))).toBe('EROFS');
  await mount.unmount();
});

test('a share link mounts with no password, read-only', async () => {
  const { link } = await lab.machine().json<{ link: string }>(['share', 'create', store, '/copy']);
  const mount = await lab.mount(link, { machine: lab.machine({ FFS_PASSWORD: undefined }) });
  expect(await shell(mount.path, 'grep -r "" .')).toMatch(/^\.\/(copy\/)?note:first$/);
  await expect(shell(mount.path, 'touch new')).rejects.toThrow('Read-only file system');
  await mount.unmount();
});

test('a damaged file gives EIO and is named, and the others still read', async () => {
  const damaged = await lab.store();
  await lab.machine().ok(['put', damaged, writeTree(lab.folder(), { small: 'fine' }), '/']);
  await lab.machine().ok(['put', damaged, writeTree(lab.folder(), { large: seededBytes(1, 8 * MIB) }), '/']);
  const [image] = imagesIn(damaged);
  fs.writeFileSync(image.path, fs.readFileSync(image.path).fill(0, 2 * MIB, 2 * MIB + 100));
  const mount = await lab.mount(damaged);
  expect(errnoOf(() => fs.readFileSync(join(mount.path, 'large')))).toBe('EIO');
  expect(fs.readFileSync(join(mount.path, 'small'), 'utf8')).toBe('fine');
  await mount.unmount();
  expect(mount.output()).toContain('/large');
});

test('a file that another device has just lengthened is read whole, and appended to at its end', async () => {
  const store = await lab.store();
  const machine = lab.machine();
  const put = (input: string) => machine.ok(['put', store, '-', '/log'], { input: Buffer.from(input) });
  await put('one\n');
  const mounted = await lab.mount(store);
  await put('ONE\ntwo\n');
  // Reading keeps the old size fresh in the kernel until the mount has the new version.
  const script =
    'while seen=$(cat log); [ "$seen" = one ]; do sleep 0.05; done; echo three >> log; echo "$seen"';
  expect(await shell(mounted.path, script)).toBe('ONE\ntwo');
  await mounted.unmount();
  expect((await machine.ok(['cat', store, '/log'])).stdout).toBe('ONE\ntwo\nthree\n');
});
