import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FfsError } from '@ffs/core';
import { mountTable } from '@ffs/machine';
import { expect, onTestFinished, test, vi } from 'vitest';
import { get, Tally } from '../src/index.ts';
import { partialPathOf } from '../src/node/files/partial-file.ts';
import { nodeFiles } from '../src/node/index.ts';
import { volumeAndFolder } from './local-disk.ts';
import { namesIn, POOL, volumeIn, write } from './pool-fixture.ts';

vi.mock('@ffs/machine', async (original) => {
  const machine = await original<typeof import('@ffs/machine')>();
  return { ...machine, mountTable: vi.fn(machine.mountTable) };
});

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

test.each([false, true])(
  'a new twin does not take the place of a fetched name (delete: %s)',
  async (mirror) => {
    const { volume, at } = await volumeAndFolder();
    const failed: string[] = [];
    const tally = new Tally({ onFailure: (_error, path) => failed.push(basename(path)) });
    for (const [folder, file] of [
      ['docs', 'note'],
      ['DOCS', 'NOTE'],
    ]) {
      await volume.mkdir(`/${folder}`);
      await volume.writeFile(`/${file}`, Buffer.from(`${file} of ${folder}`), {
        mtime: file === 'note' ? 0 : 5000,
      });
      await get(volume, '/', ignoringCase(), at(), tally, { overwrite: true, delete: mirror });
    }
    expect([failed, fs.readdirSync(at()).sort()]).toEqual([
      ['DOCS', 'NOTE'],
      ['docs', 'note'],
    ]);
    expect(fs.readFileSync(at('note'), 'utf8')).toBe('note of docs');
  },
);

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

test('a folder makes way for a file only once that has been read', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/a', Buffer.from('text'));
  fs.mkdirSync(at('a/only'), { recursive: true });
  vi.spyOn(volume, 'read').mockImplementationOnce(() => {
    throw new FfsError('damaged', 'An image is missing.');
  });
  const mirror = async (dryRun = false) => {
    const tally = new Tally({ onFailure() {} });
    await get(volume, '/', nodeFiles, at(), tally, { delete: true, overwrite: true, dryRun });
    return tally.counts;
  };
  expect(await mirror()).toMatchObject({ failed: 1, deleted: 0 });
  expect(await mirror(true)).toMatchObject({ failed: 0, deleted: 1, added: 1 });
  expect(fs.readdirSync(at('a'))).toEqual(['only']);
  await mirror();
  expect(fs.readFileSync(at('a'), 'utf8')).toBe('text');
});

test.each(['another', 'the same'])('nothing is deleted in a mount of %s filesystem', async (which) => {
  const { volume, at } = await volumeAndFolder();
  await volume.mkdir('/stored/sub', { parents: true });
  await volume.writeFile('/stored/file', Buffer.from('text'));
  const kept = ['stored/only', 'stored/sub/only', 'stored/file/only', 'other/only'];
  for (const path of [...kept, 'extra']) fs.mkdirSync(at(path), { recursive: true });
  const mounts = [at('other'), at('stored')];
  const disk: typeof nodeFiles = {
    ...nodeFiles,
    mountPoints: async () => (which === 'the same' ? mounts.map((path) => fs.realpathSync(path)) : []),
    async stat(path, options) {
      const stat = await nodeFiles.stat(path, options);
      const isOther = which === 'another' && mounts.some((mount) => path.startsWith(mount));
      return stat && isOther ? { ...stat, filesystem: 'other' } : stat;
    },
  };
  const spared: string[] = [];
  const tally = new Tally({ onNotice: (_notice, path) => spared.push(path), onFailure() {} });
  await get(volume, '/', disk, at(), tally, { delete: true, overwrite: true });
  expect([...kept, 'extra'].filter((path) => fs.existsSync(at(path)))).toEqual(kept);
  expect([spared.sort(), tally.counts.failed]).toEqual([mounts, 1]);
});

test('nothing is deleted where the table of mounts cannot be read', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/file', Buffer.from('text'));
  fs.mkdirSync(at('bound/only'), { recursive: true });
  vi.mocked(mountTable).mockRejectedValueOnce({ code: 'ENOENT' });
  const tally = new Tally({ onFailure() {} });
  await expect(get(volume, '/', nodeFiles, at(), tally, { delete: true })).rejects.toThrow('mounting /proc');
  expect(fs.readdirSync(at(), { recursive: true })).toEqual(['bound', 'bound/only']);
});

test.each([
  ['mode', 'fchmodSync'],
  ['time', 'futimesSync'],
  ['owner', 'fchownSync'],
] as const)('a disk that silently ignores the %s is told of', async (what, call) => {
  const { volume, at } = await volumeAndFolder();
  const attributes = { ...nodeFiles.ownAttributes(0), mode: 0o750, mtime: Date.UTC(2020, 0) };
  if (what === 'owner') attributes.uid = 4321;
  await volume.mkdir('/folder');
  await volume.writeFile('/folder/file', Buffer.from('text'), attributes);
  await volume.setAttributes('/folder', attributes);
  const ignoring = vi.spyOn(fs, call).mockImplementation(() => {});
  onTestFinished(() => ignoring.mockRestore());
  // The second run finds both, and tries to mend them.
  for (const _ of [1, 2]) {
    const onNotice = vi.fn();
    await get(volume, '/', nodeFiles, at(), new Tally({ onNotice }), { overwrite: true, keepOwners: true });
    expect(onNotice.mock.calls).toEqual(
      ['folder/file', 'folder'].map((path) => [`${what}-not-kept`, at(path)]),
    );
  }
});

test('a file that is excluded by its local path is not deleted', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/a', Buffer.from('text'));
  for (const name of ['mine', 'extra']) fs.writeFileSync(at(name), '');
  await get(volume, '/', nodeFiles, at(), new Tally(), { delete: true, exclude: [at('mine')] });
  expect(fs.readdirSync(at())).toEqual(['a', 'mine']);
});

test('the stored remains of an interrupted get do not take the place of their file', async () => {
  const { volume, at } = await volumeAndFolder();
  const [whole, remains] = [Buffer.alloc(900_000, 'whole'), basename(partialPathOf(at('a')))];
  await volume.writeFile('/a', whole);
  await volume.writeFile(`/${remains}`, Buffer.from('torn'));
  fs.writeFileSync(at(remains), 'older');
  await get(volume, '/', nodeFiles, at(), new Tally(), { overwrite: true });
  expect(fs.readFileSync(at('a')).equals(whole)).toBe(true);
  expect(fs.readFileSync(at(remains), 'utf8')).toBe('torn');
});

test('a file that another get has begun afresh does not take its name', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.writeFile('/a', Buffer.from('text'));
  vi.spyOn(volume, 'read').mockImplementationOnce(async function* () {
    yield Buffer.from('text');
    fs.rmSync(partialPathOf(at('a')));
    fs.writeFileSync(partialPathOf(at('a')), 'te');
  });
  await expect(get(volume, '/a', nodeFiles, at(), new Tally())).rejects.toMatchObject({ code: 'EBUSY' });
  expect(fs.existsSync(at('a'))).toBe(false);
});

test('a part of a pool, which may show an older state, is no ground for deleting', async () => {
  const { hosts, open } = await volumeIn(POOL, { data: 1, parity: 1 });
  const whileAway = async <T>(member: string, work: () => Promise<T>) => {
    const spies = (['list', 'put', 'get'] as const).map((call) =>
      vi.spyOn(hosts.at(member), call).mockImplementation(() => {
        throw new FfsError('unreachable', 'Away.');
      }),
    );
    const result = await work();
    for (const spy of spies) spy.mockRestore();
    return result;
  };
  await whileAway('/a', async () => write(await open(POOL), '/second'));
  const stale = await whileAway('/b', () => open(POOL));
  expect([await namesIn(stale), stale.volume.behind]).toEqual([['first'], undefined]);
  expect(() => stale.requireNewestState('nothing is deleted')).toThrow('cannot reach /b');
  const alone = await open('/a');
  expect(() => alone.requireNewestState('nothing is deleted')).toThrow('only a part');
  const whole = await open(POOL);
  whole.requireNewestState('nothing is deleted');
  expect(await namesIn(whole)).toEqual(['first', 'second']);
});
