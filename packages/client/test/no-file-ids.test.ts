// Windows gives the number 0 to every file of a WebDAV or SSHFS drive. Such a drive has no hard links.

import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { get, inspectSource, put, Tally } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';
import { volumeAndFolder } from './local-disk.ts';
import { inStep } from './sync/laptops.ts';

beforeEach(() => {
  Object.defineProperty(fs.Stats.prototype, 'ino', { get: () => 0, set() {}, configurable: true });
  vi.spyOn(fs, 'linkSync').mockImplementation(() => {
    throw Object.assign(new Error('no hard links'), { code: 'ENOTSUP', syscall: 'link' });
  });
});

afterEach(() => {
  Reflect.deleteProperty(fs.Stats.prototype, 'ino');
  vi.restoreAllMocks();
});

function ignoreCaseIn(folder: string): void {
  const { lstatSync, renameSync } = fs;
  const listed = (path: fs.PathLike) => {
    const name = basename(`${path}`);
    if (dirname(`${path}`) !== folder) return path;
    return join(
      folder,
      fs.readdirSync(folder).find((one) => one.toLowerCase() === name.toLowerCase()) ?? name,
    );
  };
  vi.spyOn(fs, 'lstatSync').mockImplementation((path, options) => lstatSync(listed(path), options));
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    const replaced = listed(to);
    renameSync(listed(from), replaced);
    renameSync(replaced, to);
  });
}

test.each(['adds', 'renames to'])(
  'sync spares a file when another device %s its name in capitals',
  async (how) => {
    const { a, b } = await inStep({ notes: 'mine', other: 'theirs' });
    if (how === 'adds') a.write({ NOTES: 'theirs' });
    else a.rename('other', 'NOTES');
    await a.sync();
    b.write({ notes: 'my only copy' });
    ignoreCaseIn(b.folder);
    const { failures } = await b.sync();
    await b.sync();
    await a.sync();
    for (const laptop of [a, b]) expect(laptop.files().notes).toBe('my only copy');
    expect(failures).toEqual([expect.stringContaining('only in case')]);
  },
);

test('sync follows a change of case', async () => {
  const { a, b } = await inStep({ notes: 'text' });
  a.rename('notes', 'NOTES');
  await a.sync();
  ignoreCaseIn(b.folder);
  expect((await b.sync()).changes).toEqual(['local moved NOTES']);
  expect(b.files()).toEqual({ NOTES: 'text' });
});

test('get does not take another file for a hard link that it has made', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/a', Buffer.from('new'));
  await volume.link('/a', '/b');
  for (const name of ['a', 'b']) fs.writeFileSync(at(name), 'old');
  await get(volume, '/', nodeFiles, at(), new Tally({}), { overwrite: true });
  expect(['a', 'b'].map((name) => fs.readFileSync(at(name), 'utf8'))).toEqual(['new', 'new']);
});

test('put and get tell the store from the other folders of its drive', async () => {
  const { volume, at } = await volumeAndFolder();
  for (const name of ['store', 'docs']) {
    fs.mkdirSync(at(name));
    fs.writeFileSync(at(`${name}/file`), name);
  }
  const ownFolders = [(await inspectSource(nodeFiles, at('store'))).stat.id];
  await put(volume, await inspectSource(nodeFiles, at()), '/', new Tally(), { ownFolders });
  expect((await volume.stat('/docs/file'))?.size).toBe(4);
  expect(await volume.stat('/store')).toBeUndefined();
  fs.writeFileSync(at('docs/extra'), '');
  await get(volume, '/', nodeFiles, at(), new Tally(), { overwrite: true, delete: true, ownFolders });
  for (const name of ['store', 'docs']) expect(fs.readdirSync(at(name))).toEqual(['file']);
});
