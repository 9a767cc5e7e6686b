import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { get, inspectSource, put, Tally, walk } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';
import { volumeAndFolder } from './local-disk.ts';

function writeKeepingTime(path: string, bytes: Uint8Array | string): void {
  fs.writeFileSync(path, bytes);
  fs.utimesSync(path, 1000, 1000);
}

test.each([5, 70_000, 900_000])('a file of %i bytes is stored again only if a byte changed', async (size) => {
  const { at, putLocal, stored } = await volumeAndFolder();
  const bytes = randomBytes(size).fill(0, Math.min(size, 200_000));
  writeKeepingTime(at('a'), bytes);
  await putLocal();
  writeKeepingTime(at('a'), bytes);
  expect(await putLocal()).toMatchObject({ unchanged: 1, replaced: 0 });
  for (const place of [0, size - 1]) {
    bytes[place] ^= 1;
    writeKeepingTime(at('a'), bytes);
    expect(await putLocal()).toMatchObject({ replaced: 1, notices: [] });
    expect((await stored('/a')).equals(bytes)).toBe(true);
  }
});

test('another file of the same size and time is stored, and fetched over the first', async () => {
  const { volume, at, putLocal, stored } = await volumeAndFolder();
  for (const release of ['1', '2']) {
    fs.mkdirSync(at(release));
    writeKeepingTime(at(`${release}/a`), `release ${release}`);
  }
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => later.mockRestore());
  await putLocal('1');
  await volume.setAttributes('/a', { birthtime: fs.statSync(at('2/a')).birthtimeMs - 1000 });
  expect(await putLocal('2')).toMatchObject({ replaced: 1 });
  expect(String(await stored('/a'))).toBe('release 2');
  await get(volume, '/', nodeFiles, at('1'), new Tally({}), { overwrite: true });
  expect(fs.readFileSync(at('1/a'), 'utf8')).toBe('release 2');
});

test('a copy that a clock dated in the future vouches for nothing', async () => {
  const { at, putLocal } = await volumeAndFolder();
  writeKeepingTime(at('a'), 'old');
  const ahead = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 3_600_000);
  await putLocal().finally(() => ahead.mockRestore());
  writeKeepingTime(at('a'), 'new');
  expect(await putLocal()).toMatchObject({ replaced: 1 });
});

test('a change during the read that keeps size and time gives a warning, and the next put mends it', async () => {
  const { volume, at, putLocal, stored } = await volumeAndFolder();
  writeKeepingTime(at('a'), 'old');
  const before = fs.statSync(at('a')).ctimeMs;
  const writeFile = volume.writeFile.bind(volume);
  vi.spyOn(volume, 'writeFile').mockImplementationOnce(async (...args) => {
    while (fs.statSync(at('a')).ctimeMs === before) writeKeepingTime(at('a'), 'new');
    await writeFile(...args);
    // A long read ends well after the change.
    const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
    await volume.setAttributes('/a', {}).finally(() => now.mockRestore());
  });
  expect(await putLocal()).toMatchObject({ notices: ['changed-while-read'] });
  expect(await putLocal()).toMatchObject({ replaced: 1, notices: [] });
  expect(String(await stored('/a'))).toBe('new');
});

test.each([
  ['link', 'in', ['/sub', '/sub/secret']],
  ['link', 'link', ['/sub', '/sub/secret']],
  ['in', 'link', ['/sub', '/sub/secret']],
  ['in', 'deep-link', ['/secret', '/sub']],
  ['in', 'elsewhere', ['/secret', '/sub', '/sub/secret']],
])('put of %s, excluding the full path of %s/secret', async (source, spelling, expected) => {
  const { volume, at, putLocal } = await volumeAndFolder();
  for (const folder of ['in/sub', 'elsewhere']) fs.mkdirSync(at(folder), { recursive: true });
  for (const file of ['in/secret', 'in/sub/secret']) fs.writeFileSync(at(file), '');
  fs.symlinkSync('in', at('link'));
  fs.symlinkSync('in/sub', at('deep-link'));
  await putLocal(source, [at(`${spelling}/secret`)]);
  const paths: string[] = [];
  for await (const { path } of walk(volume, '/', (error) => expect.unreachable(error.message)))
    paths.push(path);
  expect(paths).toEqual(expected);
});

test.each([
  ['a', 0o600],
  ['b', 0o600],
  ['a', 0o644],
])('hard link %s, replaced by a copy with mode %i, becomes a file of its own', async (name, mode) => {
  const { volume, at, putLocal } = await volumeAndFolder();
  writeKeepingTime(at('a'), 'text');
  fs.chmodSync(at('a'), 0o644);
  fs.linkSync(at('a'), at('b'));
  await putLocal();
  fs.rmSync(at(name));
  writeKeepingTime(at(name), 'text');
  fs.chmodSync(at(name), mode);
  expect(await putLocal()).toMatchObject({ notices: [] });
  expect(await volume.stat(`/${name}`)).toMatchObject({ links: 1, mode });
  expect(await volume.stat(name === 'a' ? '/b' : '/a')).toMatchObject({ links: 1, mode: 0o644 });
  expect(await putLocal()).toMatchObject({ unchanged: 2 });
});

test('replacing an edit that was made in the volume gives a warning, and replacing an own version none', async () => {
  const { volume, at, putLocal, stored } = await volumeAndFolder();
  fs.writeFileSync(at('a'), 'first');
  await putLocal();
  fs.writeFileSync(at('a'), 'second');
  expect(await putLocal()).toMatchObject({ replaced: 1, notices: [] });

  const handle = await volume.open('/a');
  await handle.write(0, Buffer.from('S'));
  await handle.close();
  await volume.commit();
  expect(await putLocal()).toMatchObject({ replaced: 1, notices: ['replaced-later-edit'] });
  await volume.writeFile('/a', Buffer.from('from elsewhere'), { mtime: 0, birthtime: 0 });
  expect(await putLocal()).toMatchObject({ replaced: 1, notices: ['replaced-later-edit'] });
  await volume.writeFile('/a', Buffer.from('second'));
  expect(await putLocal()).toMatchObject({ replaced: 1, notices: [] });
  expect(String(await stored('/a'))).toBe('second');
});

test('a file that goes just before it is opened is a warning', async () => {
  const { at, putLocal } = await volumeAndFolder();
  for (const name of ['a', 'b']) fs.writeFileSync(at(name), name);
  const { open } = nodeFiles;
  const opening = vi.spyOn(nodeFiles, 'open').mockImplementationOnce((path) => {
    fs.rmSync(path);
    return open(path);
  });
  onTestFinished(() => opening.mockRestore());
  expect(await putLocal()).toMatchObject({ added: 1, notices: ['vanished'] });
});

test.each([
  [true, 'failure'],
  [false, 'vanished'],
])(
  'names that a disk lists but cannot find are failures if it keeps listing them: %s',
  async (keeps, word) => {
    const { volume, at } = await volumeAndFolder();
    fs.writeFileSync(at('a'), 'a');
    // As a share or a FAT disk does that is mounted with the wrong character set.
    const { list } = nodeFiles;
    const mangled = [false, true].map((isFolder) => ({ name: `caf? ${isFolder}`, isFolder }));
    const listing = vi.spyOn(nodeFiles, 'list');
    onTestFinished(() => listing.mockRestore());
    listing[keeps ? 'mockImplementation' : 'mockImplementationOnce'](async (folder) => [
      ...(await list(folder)),
      ...mangled,
    ]);
    const said: string[] = [];
    const tally = new Tally({
      onNotice: (notice) => said.push(notice),
      onFailure: () => said.push('failure'),
    });
    await put(volume, await inspectSource(nodeFiles, at()), '/', tally);
    expect([tally.counts.added, said]).toEqual([1, [word, word]]);
  },
);

test('another filesystem is stored as an empty folder, and nothing below it is deleted', async () => {
  const { volume } = await volumeAndFolder();
  await volume.mkdir('/pts/earlier', { parents: true });
  const source = await inspectSource(nodeFiles, '/dev', { oneFileSystem: true, exclude: ['/*', '!/pts'] });
  expect(fs.readdirSync('/dev/pts')).toContain('ptmx');
  await put(volume, source, '/', new Tally(), { delete: true });
  const paths: string[] = [];
  for await (const { path } of walk(volume, '/', (error) => expect.unreachable(error.message)))
    paths.push(path);
  expect(paths).toEqual(['/pts', '/pts/earlier']);
});

test.each([[['disk/sub']], [['.', 'disk']]])(
  'the list %j leads into another filesystem, but no further',
  async (only) => {
    const { volume, at } = await volumeAndFolder();
    for (const folder of ['disk/sub/deep', 'disk/sub/mount', 'mount']) {
      fs.mkdirSync(at(folder), { recursive: true });
      fs.writeFileSync(at(`${folder}/a`), 'a');
    }
    const disk: typeof nodeFiles = {
      ...nodeFiles,
      async stat(path, options) {
        const stat = await nodeFiles.stat(path, options);
        return stat && { ...stat, filesystem: /.*\/(disk|mount)\b/.exec(path)?.[0] ?? 'top' };
      },
    };
    await put(volume, await inspectSource(disk, at(), { oneFileSystem: true, only }), '/', new Tally());
    const files: string[] = [];
    for await (const { path, stat } of walk(volume, '/', (error) => expect.unreachable(error.message)))
      if (stat.kind === 'file') files.push(path);
    expect(files).toEqual(['/disk/sub/deep/a']);
  },
);

test.each([
  [
    ['.', 'link/a', 'disk/films'],
    ['disk/films', 'link'],
    ['/disk', '/link', '/real', '/real/a'],
  ],
  [['link/', 'real/'], ['link'], ['/link', '/real', '/real/a']],
  [
    ['link/a', 'real', 'real/b'],
    ['link', 'real/b'],
    ['/real', '/real/a'],
  ],
])('of the list %j, what is not stored is a failure: %j', async (only, missing, stored) => {
  const { volume, at } = await volumeAndFolder();
  for (const folder of ['disk', 'real']) fs.mkdirSync(at(folder));
  fs.writeFileSync(at('real/a'), 'a');
  fs.symlinkSync('real', at('link'));
  const [failed, paths]: string[][] = [[], []];
  const tally = new Tally({ onFailure: (_, path) => failed.push(path) });
  await put(volume, await inspectSource(nodeFiles, at(), { only }), '/', tally);
  for await (const { path } of walk(volume, '/', (error) => expect.unreachable(error.message)))
    paths.push(path);
  expect([failed.sort(), paths]).toEqual([missing.map((path) => at(path)), stored]);
});

test('a listed path that is missing is not deleted, though its folder is listed too', async () => {
  const { volume, at } = await volumeAndFolder();
  fs.mkdirSync(at('disk'));
  for (const path of ['/disk/films', '/disk/old']) await volume.mkdir(path, { parents: true });
  const source = await inspectSource(nodeFiles, at(), { only: ['.', 'disk/films'] });
  await put(volume, source, '/', new Tally({ onFailure() {} }), { delete: true });
  expect([(await volume.stat('/disk/films'))?.kind, await volume.stat('/disk/old')]).toEqual([
    'directory',
    undefined,
  ]);
});

test('a source that is the store itself is refused, not passed over', async () => {
  const { volume, at } = await volumeAndFolder();
  const source = await inspectSource(nodeFiles, at());
  const putting = put(volume, source, '/', new Tally(), { ownFolders: [source.stat.id] });
  await expect(putting).rejects.toThrow(/the store itself/);
});

test.each<[string, (at: (path: string) => string) => void, string[]]>([
  ['a folder in the source', (at) => fs.renameSync(at('in/disk'), at('away')), []],
  ['the source', (at) => fs.renameSync(at('in'), at('away')), ['in/disk/b', 'in/disk/sub']],
  ['a disk in the source', (at) => fs.renameSync(at('in/disk'), at('away')), ['in/disk/b', 'in/disk/sub']],
])('when %s goes during the put, these fail: $2', async (what, takeAway, expected) => {
  const { volume, at } = await volumeAndFolder();
  fs.mkdirSync(at('in/disk/sub'), { recursive: true });
  for (const name of ['a', 'b']) fs.writeFileSync(at(`in/disk/${name}`), name);
  const disk: typeof nodeFiles = {
    ...nodeFiles,
    async stat(path, options) {
      if (path === at('in/disk/b') && !fs.existsSync(at('away'))) takeAway(at);
      const stat = await nodeFiles.stat(path, options);
      return stat && what.includes('disk') && path.includes('/disk')
        ? { ...stat, filesystem: 'other' }
        : stat;
    },
  };
  const failed: string[] = [];
  const tally = new Tally({ onFailure: (_error, path) => failed.push(path) });
  await put(volume, await inspectSource(disk, at('in')), '/', tally);
  expect(failed.filter((path) => path !== at('in/disk/a'))).toEqual(expected.map(at));
});

test.each(['in', 'in/a'])('a source %s that goes while the volume is opened is a failure', async (path) => {
  const { volume, at } = await volumeAndFolder();
  fs.mkdirSync(at('in'));
  fs.writeFileSync(at('in/a'), 'text');
  const source = await inspectSource(nodeFiles, at(path));
  fs.renameSync(at('in'), at('away'));
  await expect(put(volume, source, '/', new Tally())).rejects.toMatchObject({ code: 'ENOENT' });
});

test.each(['written over', 'made anew with the same inode number'])(
  'a file that is %s between two of its names is not taken for the first',
  async (how) => {
    const { volume, at, stored } = await volumeAndFolder();
    fs.writeFileSync(at('a'), 'first');
    fs.linkSync(at('a'), at('b'));
    const { ctimeMs } = fs.statSync(at('a'));
    const disk: typeof nodeFiles = {
      ...nodeFiles,
      async stat(path, options) {
        if (path === at('b')) {
          if (how !== 'written over') {
            for (const name of ['a', 'b']) fs.rmSync(at(name));
            fs.writeFileSync(at('c'), '');
            fs.linkSync(at('c'), at('b'));
          }
          do fs.writeFileSync(path, 'later');
          while (fs.statSync(path).ctimeMs === ctimeMs);
        }
        const stat = await nodeFiles.stat(path, options);
        return stat?.kind === 'file' ? { ...stat, id: 'reused' } : stat;
      },
    };
    await put(volume, await inspectSource(disk, at()), '/', new Tally());
    expect([String(await stored('/a')), String(await stored('/b'))]).toEqual(['first', 'later']);
  },
);

test('a folder stays if the file that is to replace it cannot be read', async () => {
  const { volume, at } = await volumeAndFolder();
  await volume.mkdir('/a/only', { parents: true });
  fs.writeFileSync(at('a'), 'text');
  const disk: typeof nodeFiles = {
    ...nodeFiles,
    open: async (path) =>
      Object.assign(await nodeFiles.open(path), {
        content() {
          throw Object.assign(new Error('i/o error'), { code: 'EIO', syscall: 'read' });
        },
      }),
  };
  const tally = new Tally({ onFailure() {} });
  await put(volume, await inspectSource(disk, at()), '/', tally, { delete: true });
  expect([tally.counts.failed, (await volume.stat('/a/only'))?.kind]).toEqual([1, 'directory']);
});
