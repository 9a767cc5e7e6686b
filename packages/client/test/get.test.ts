import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FfsError } from '@ffs/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { get, Tally } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';
import { volumeAndFolder } from './local-disk.ts';

const modeOf = (path: string) => fs.statSync(path).mode & 0o7777;

/** The real disk, as one that ignores case would show it: a name leads to the entry that matches it. */
function ignoringCase(): typeof nodeFiles {
  const find = (path: string): string => {
    if (!fs.existsSync(dirname(path))) return path;
    const wanted = basename(path).toLowerCase();
    const match = fs.readdirSync(dirname(path)).find((name) => name.toLowerCase() === wanted);
    return match ? join(dirname(path), match) : path;
  };
  return {
    ...nodeFiles,
    stat: (path, options) => nodeFiles.stat(find(path), options),
    open: (path) => nodeFiles.open(find(path)),
    write: (path, file) => nodeFiles.write(find(path), file),
  };
}

test.each([0o700, 0o500])('a folder of mode %i keeps it, unless it is to be overwritten', async (mode) => {
  const { volume, at } = await volumeAndFolder();
  await volume.mkdir('/folder', { mode: 0o755 });
  await volume.writeFile('/folder/a', Buffer.from('text'));
  fs.mkdirSync(at('folder'), mode);
  await get(volume, '/', nodeFiles, at(), new Tally());
  expect([modeOf(at('folder')), fs.readdirSync(at('folder'))]).toEqual([mode, ['a']]);
  const onChange = vi.fn();
  await get(volume, '/', nodeFiles, at(), new Tally({ onChange }), { overwrite: true });
  expect(modeOf(at('folder'))).toBe(0o755);
  expect(onChange).toHaveBeenCalledWith('updated', `${at('folder')}/`);
});

test('the folders of an interrupted get have their modes after the next', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.mkdir('/top', { mode: 0o750 });
  await volume.mkdir('/top/sub', { mode: 0o755 });
  await volume.writeFile('/top/sub/a', Buffer.from('text'));
  const failing = { ...nodeFiles, write: () => Promise.reject(new Error('interrupted')) };
  await expect(get(volume, '/top', failing, at('out'), new Tally())).rejects.toThrow('interrupted');
  await get(volume, '/top', nodeFiles, at('out'), new Tally());
  expect([modeOf(at('out')), modeOf(at('out/sub'))]).toEqual([0o750, 0o755]);
});

test.each([
  ['tells case apart', nodeFiles, [], ['DOCS', 'NOTE', 'Note', 'docs', 'note']],
  ['ignores case', ignoringCase(), ['Note', 'docs', 'note'], ['DOCS', 'NOTE']],
])('similar names on a disk that %s give the same result every time', async (_, disk, refused, names) => {
  const { volume, at } = await volumeAndFolder();
  for (const name of ['NOTE', 'Note', 'note'])
    await volume.writeFile(`/${name}`, Buffer.from(name), { mtime: 0 });
  for (const name of ['DOCS', 'docs']) await volume.mkdir(`/${name}`);
  for (const overwrite of [false, false, true]) {
    const failed: string[] = [];
    const tally = new Tally({ onFailure: (_error, path) => failed.push(basename(path)) });
    await get(volume, '/', disk, at(), tally, { overwrite });
    expect([failed, fs.readdirSync(at()).sort()]).toEqual([refused, names]);
    expect(fs.readFileSync(at('NOTE'), 'utf8')).toBe('NOTE');
  }
});

test('nothing is deleted once damage is met, since a local file may be the only copy', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/renamed', Buffer.from('text'));
  fs.writeFileSync(at('old name'), 'text');
  vi.spyOn(volume, 'read').mockImplementationOnce(() => {
    throw new FfsError('damaged', 'An image is missing.');
  });
  const onNotice = vi.fn();
  const mirror = () =>
    get(volume, '/', nodeFiles, at(), new Tally({ onNotice, onFailure() {} }), { delete: true });
  await mirror();
  expect([fs.readdirSync(at()), onNotice.mock.calls]).toEqual([['old name'], [['nothing-deleted', at()]]]);
  await mirror();
  expect(fs.readdirSync(at())).toEqual(['renamed']);
});

test('a time that the disk refuses costs a warning, not the file', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/a', Buffer.from('text'));
  const refusing = vi.spyOn(fs, 'futimesSync').mockImplementation(() => {
    throw Object.assign(new Error('not permitted'), { code: 'EPERM', syscall: 'futime' });
  });
  onTestFinished(() => refusing.mockRestore());
  const onNotice = vi.fn();
  await get(volume, '/a', nodeFiles, at(), new Tally({ onNotice }));
  expect([fs.readFileSync(at('a'), 'utf8'), onNotice.mock.calls]).toEqual([
    'text',
    [['time-not-kept', at('a')]],
  ]);
});
