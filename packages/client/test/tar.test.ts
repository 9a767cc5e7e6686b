import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { FfsError } from '@ffs/core';
import { expect, test, vi } from 'vitest';
import { getTar, putTar, Tally } from '../src/index.ts';
import { accessListFromText, accessListToText } from '../src/transfer/tar/access-lists.ts';
import type { Member } from '../src/transfer/tar/format.ts';
import { END_OF_TAR, startOfMember } from '../src/transfer/tar/write.ts';
import { volumeAndFolder } from './local-disk.ts';

async function* inPieces(bytes: Uint8Array) {
  for (let at = 0; at < bytes.length; at += 100) yield bytes.subarray(at, at + 100);
}

async function* tarOf(...members: Partial<Member>[]) {
  const numbers = { mode: 0o644, uid: 0, gid: 0, mtime: 0, size: 0, major: 0, minor: 0 };
  for (const member of members)
    yield* startOfMember({ path: '', type: 'file', target: '', extended: new Map(), ...numbers, ...member });
  yield END_OF_TAR;
}

test('a tar that is cut short, compressed or followed by other bytes is refused', async () => {
  const { volume } = await volumeAndFolder();
  await volume.writeFile('/file', new Uint8Array(600).fill(1), { mtime: 0 });
  const tar = await buffer(getTar(volume, '/file', new Tally()));
  const bad = [0, 100, 512, 1000, 1536].map((length) => tar.subarray(0, length));
  for (const input of [...bad, Buffer.alloc(2048, 0x8b), Buffer.concat([tar, Buffer.alloc(512, 'a')])])
    await expect(putTar(volume, inPieces(input), '/to', new Tally())).rejects.toThrow('not a whole tar');
  await putTar(volume, inPieces(Buffer.concat([tar, tar])), '/to', new Tally());
  expect(await volume.stat('/to/file')).toMatchObject({ size: 600, mtime: 0 });
});

test('no member lands outside the target', async () => {
  const { volume, at, stored } = await volumeAndFolder();
  fs.mkdirSync(at('sub'));
  for (const name of ['file', 'other']) fs.writeFileSync(at(name), 'text');
  const tar = execFileSync('tar', ['-cP', '../file', at('other')], { cwd: at('sub') });
  const failed: string[] = [];
  await putTar(volume, inPieces(tar), '/to', new Tally({ onFailure: (_error, path) => failed.push(path) }));
  expect([failed, await volume.stat('/file')]).toEqual([['../file'], undefined]);
  expect(String(await stored(`/to${at('other')}`))).toBe('text');
});

test('an access list is read from text if it gives numbers', () => {
  const list = accessListFromText('user::rw-,group::r--,other::---,user:ann:r-x:1000,mask::r-x');
  expect(Buffer.from(list ?? []).toString('hex', 0, 20)).toBe('0200000001000600ffffffff02000500e8030000');
  expect(list && accessListToText(list)).toBe(
    'user::rw-\nuser:1000:r-x\ngroup::r--\nmask::r-x\nother::---\n',
  );
  expect(accessListFromText('user:ann:r-x')).toBeUndefined();
});

test.each([{ exclude: ['a'] }, { excludeLargerThan: 3 }])(
  'a hard link to a member that %j leaves out does not get older contents',
  async (options) => {
    const { volume, at } = await volumeAndFolder();
    await volume.writeFile('/a', Buffer.from('old'));
    fs.writeFileSync(at('a'), 'newer');
    fs.linkSync(at('a'), at('b'));
    const tar = execFileSync('tar', ['-c', 'a', 'b'], { cwd: at() });
    await expect(putTar(volume, inPieces(tar), '/', new Tally(), options)).rejects.toThrow('not stored');
    expect(await volume.stat('/b')).toBeUndefined();
  },
);

test.each(['damaged', 'unreachable'] as const)(
  'a tar that lacks a folder which is %s does not pass for whole',
  async (code) => {
    const { volume } = await volumeAndFolder();
    await volume.mkdir('/folder');
    const list = volume.list.bind(volume);
    vi.spyOn(volume, 'list').mockImplementation((path) => {
      if (path === '/folder') throw new FfsError(code, 'An image cannot be read.');
      return list(path);
    });
    const pieces: Uint8Array[] = [];
    try {
      for await (const piece of getTar(volume, '/', new Tally({ onFailure() {} }))) pieces.push(piece);
    } catch (error) {
      expect(error).toMatchObject({ code: 'unreachable' });
    }
    const input = Buffer.concat(pieces);
    const { status, stdout } = spawnSync('tar', ['-t'], { input, encoding: 'utf8' });
    expect([status, stdout]).toEqual([2, 'folder/\n']);
    await expect(putTar(volume, inPieces(input), '/to', new Tally())).rejects.toThrow('not a whole tar');
  },
);

test.each<[string, Partial<Member>]>([
  ['an empty target', { type: 'symlink' }],
  ['too long a target', { type: 'symlink', target: 'a'.repeat(5000) }],
  ['no valid owner', { type: 'pipe', uid: -1 }],
  ['no valid time', { type: 'directory', mtime: Number.NaN }],
  ['contents and no valid time', { type: 'file', mtime: Number.NaN }],
])('a member with %s costs nothing that is stored', async (_, fault) => {
  const { volume, stored } = await volumeAndFolder();
  await volume.mkdir('/folder');
  for (const path of ['/file', '/folder/only']) await volume.writeFile(path, Buffer.from('text'));
  const tar = tarOf({ ...fault, path: 'file' }, { ...fault, path: 'folder' });
  const failures: string[] = [];
  const tally = new Tally({ onFailure: ({ message }) => failures.push(message.split(':')[0]) });
  await putTar(volume, tar, '/', tally, { delete: true });
  expect(failures).toEqual(['/file', '/folder']);
  for (const path of ['/file', '/folder/only']) expect(String(await stored(path))).toBe('text');
});

test('a hard link may replace the folder that holds its file, and be given twice', async () => {
  const { volume, stored } = await volumeAndFolder();
  await volume.mkdir('/a');
  await volume.writeFile('/a/file', Buffer.from('text'));
  const again = { type: 'link', path: 'b', target: 'a' } as const;
  const tar = tarOf({ type: 'link', path: 'a', target: 'a/file' }, again, again);
  await putTar(volume, tar, '/', new Tally(), { delete: true });
  expect([String(await stored('/b')), (await volume.stat('/a'))?.links]).toEqual(['text', 2]);
});

test.each([
  ['LIBARCHIVE.xattr.user.a:=dg', true],
  ['LIBARCHIVE.xattr.user.a:=dg,SCHILY.xattr.user.a:=v', false],
  ['SCHILY.acl.ace:=owner@', true],
  ['RHT.security.selinux:=label', true],
])('the records %s give a warning: %s', async (records, warns) => {
  const { volume, at } = await volumeAndFolder();
  fs.writeFileSync(at('a'), '');
  const tar = execFileSync('tar', ['-c', '--format=pax', `--pax-option=${records}`, 'a'], { cwd: at() });
  const onNotice = vi.fn();
  await putTar(volume, inPieces(tar), '/', new Tally({ onNotice }));
  expect(onNotice.mock.calls).toEqual(warns ? [['attributes-not-kept', '/a']] : []);
});
