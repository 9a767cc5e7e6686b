import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { FfsError, type Volume } from '@ffs/core';
import { Random } from '@ffs/core/testing';
import { syncStateOf } from '@ffs/machine';
import { describe, expect, test, vi } from 'vitest';
import { addMembers } from '../../src/index.ts';
import { FolderSync, scanSyncedFolder, watchFolder } from '../../src/node/index.ts';
import { filesIn, inStep, type Laptop, laptops, TOP } from './laptops.ts';

const SIX = Object.fromEntries([1, 2, 3, 4, 5, 6].map((number) => [`d/${number}`, `text ${number}`]));
const [EARLY, LATE] = [new Date('2020-01-01'), new Date('2021-01-01')];
const noise = (seed: number, length: number) =>
  Buffer.from(new Random(seed).bytes(length)).toString('latin1');
const put = (path: string, content: string) => (volume: Volume) =>
  volume.writeFile(`${TOP}/${path}`, Buffer.from(content));
const yes = async () => {};

async function expectBoth(a: Laptop, b: Laptop, files: Record<string, string>): Promise<void> {
  for (const laptop of [a, b, a]) expect(await laptop.sync()).toMatchObject({ failures: [], notices: [] });
  expect([a.files(), b.files()]).toEqual([files, files]);
  for (const laptop of [a, b]) expect((await laptop.sync()).changes).toEqual([]);
}

/** Runs `act` once, just before a call of `node:fs` whose first path passes the test. */
function before(
  call: 'renameSync' | 'linkSync' | 'openSync',
  fits: (path: string) => boolean,
  act: () => void,
): void {
  const real = fs[call] as (...values: unknown[]) => never;
  const spy = vi.spyOn(fs, call).mockImplementation((...values: unknown[]) => {
    if (fits(String(values[0]))) {
      spy.mockRestore();
      act();
    }
    return real(...values);
  });
}

describe.each([1, 2] as const)('in format %i', (format) => {
  test('additions, edits, deletions, links, modes and changes of kind go both ways', async () => {
    const { a, b } = await inStep(
      { edited: 'old', gone: 'x', file: 'f', 'folder/in': 'i', tool: 't', ...SIX },
      format,
    );
    a.write({ 'edited.tmp': 'new' });
    a.rename('edited.tmp', 'edited');
    a.remove('file');
    a.write({ 'file/in': 'now a folder' });
    fs.symlinkSync('../outside', a.at('link'));
    fs.chmodSync(a.at('tool'), 0o4751);
    b.remove('gone');
    b.remove('folder');
    b.write({ folder: 'now a file', é: 'composed', 'e\u0301': 'decomposed', É: 'capital' }, EARLY);
    fs.mkdirSync(b.at('empty'));
    await expectBoth(a, b, {
      ...{
        edited: 'new',
        'file/in': 'now a folder',
        folder: 'now a file',
        link: '-> ../outside',
        empty: '/',
        tool: 't',
      },
      ...{ é: 'composed', 'e\u0301': 'decomposed', É: 'capital', ...SIX },
    });
    expect(fs.statSync(b.at('tool')).mode & 0o7777).toBe(0o751);
    expect(fs.statSync(a.at('folder')).mtime).toEqual(EARLY);
  });

  test.each(['first', 'second'])(
    'two edits both stay, and the later keeps the name if it is synced %s',
    async (order) => {
      const { a, b } = await inStep({ 'notes.txt': 'old' }, format);
      a.write({ 'notes.txt': 'late' }, LATE);
      b.write({ 'notes.txt': 'early' }, EARLY);
      await (order === 'first' ? a : b).sync();
      const { conflicts } = await (order === 'first' ? b : a).sync();
      const note = format === 2 ? 'birch \\d{4}-\\d\\d-\\d\\d ' : '';
      expect(conflicts).toEqual([expect.stringMatching(`^notes \\(conflict ${note}[0-9a-f]{8}\\)\\.txt$`)]);
      await expectBoth(a, b, { 'notes.txt': 'late', [conflicts[0]]: 'early' });
      expect((await a.inVolume((volume) => volume.status())).conflicts).toEqual([`${TOP}/${conflicts[0]}`]);
    },
  );

  test('a rekey changes nothing: a deletion and an edit from before it are still carried over', async () => {
    const { a, b } = await inStep({ gone: 'x', edited: 'old', ...SIX }, format);
    a.remove('gone');
    b.write({ edited: 'new' });
    await (await a.open()).volume.keys?.rekey('another');
    a.password = b.password = 'another';
    await expectBoth(a, b, { edited: 'new', ...SIX });
  });

  test('after a rollback no local file is deleted or replaced, whichever command accepted it', async () => {
    const { a, b, store } = await inStep({ edited: 'old', ...SIX }, format);
    const old = new Map(store.files);
    a.write({ edited: 'new', 'new/file': 'only here' }, new Date(Date.now() + 1000));
    await a.sync();
    store.files.clear();
    for (const [name, file] of old) store.files.set(name, file);
    await expect(a.sync()).rejects.toMatchObject({ code: 'rolled-back' });
    await (await a.open({ acceptRollback: true })).close();
    const { notices, conflicts } = await a.sync();
    expect(notices).toEqual(['rolled-back']);
    await expectBoth(a, b, { edited: 'new', [conflicts[0]]: 'old', 'new/file': 'only here', ...SIX });
  });
});

test('an edit beats a delete, but a touch or an equal edit is no edit', async () => {
  const { a, b } = await inStep({
    'dir/edited': 'old',
    'dir/other': 'o',
    same: 'old',
    t1: '1',
    t2: '2',
    t3: '3',
    t4: '4',
    ...SIX,
  });
  for (const path of ['dir', 't3']) a.remove(path);
  a.write({ same: 'new', t1: 'edited' });
  b.remove('t4');
  b.write({ 'dir/edited': 'new', same: 'new', t2: 'edited' });
  for (const path of [b.at('t1'), a.at('t2'), b.at('t3'), a.at('t4')]) fs.utimesSync(path, LATE, LATE);
  await expectBoth(a, b, { 'dir/edited': 'new', same: 'new', t1: 'edited', t2: 'edited', ...SIX });
});

test('an edit that keeps size and time is found', async () => {
  const { a, b } = await laptops();
  a.write({ file: 'one' }, EARLY);
  await expectBoth(a, b, { file: 'one' });
  b.write({ file: 'two' }, EARLY);
  await expectBoth(a, b, { file: 'two' });
});

test('a first sync joins two sides: equal files are not copied, and an old copy gives way without a conflict', async () => {
  const { a, b } = await laptops();
  a.write({ 'in/same': 'same', stale: 'first', differs: 'a', onlyA: 'a' }, EARLY);
  await a.sync();
  a.write({ stale: 'second' });
  await a.sync();
  b.write({ 'in/same': 'same', differs: 'b', onlyB: 'b' });
  b.write({ stale: 'first' }, EARLY);
  const { changes, conflicts } = await b.sync();
  expect(changes.filter((change) => change.endsWith(' in/same'))).toEqual([]);
  await expectBoth(a, b, {
    'in/same': 'same',
    stale: 'second',
    differs: 'b',
    [conflicts[0]]: 'a',
    onlyA: 'a',
    onlyB: 'b',
  });
});

test('one change is one upload, and a run without one writes nothing and lists no folder', async () => {
  const { a, store } = await inStep(SIX);
  const { puts } = store.counts;
  a.write({ 'd/1': 'changed' });
  expect((await a.sync()).changes).toEqual(['volume replaced d/1']);
  const list = vi.spyOn(Object.getPrototypeOf(await a.inVolume(async (volume) => volume)), 'list');
  await a.sync();
  expect([store.counts.puts - puts, list.mock.calls]).toEqual([1, []]);
});

test('a renamed folder or file is moved on the other device, and an edit made there follows it', async () => {
  const { a, b } = await inStep({ ...SIX, single: noise(1, 5000) });
  const inodes = (...paths: string[]) => paths.map((path) => fs.statSync(b.at(path)).ino);
  const old = inodes('d/2', 'single');
  fs.mkdirSync(a.at('new'));
  a.rename('d', 'new/d');
  a.rename('single', 'renamed');
  b.write({ 'd/1': 'edited' });
  expect(await a.sync()).toMatchObject({
    bytes: 0,
    changes: ['volume moved new/d/', 'volume moved renamed'],
  });
  expect((await b.sync()).changes).toEqual([
    'local moved new/d/',
    'local moved renamed',
    'volume replaced new/d/1',
  ]);
  expect(inodes('new/d/2', 'renamed')).toEqual(old);
  expect((await scanSyncedFolder(b.folder))?.waiting).toEqual([]);
});

describe('a file that changes while it is being replaced is kept', () => {
  const moments: [string, Parameters<typeof before>[0], (path: string) => boolean][] = [
    ['during the download', 'openSync', (path) => path.endsWith('.part')],
    ['after the last look', 'renameSync', (path) => path.endsWith('/file')],
    ['while its name is free', 'linkSync', (path) => path.endsWith('.part')],
  ];
  test.each(moments)('%s', async (_, call, fits) => {
    const { a, b } = await inStep({ file: 'old' });
    a.write({ file: 'from a' });
    await a.sync();
    before(call, fits, () => b.write({ file: 'from b, just now' }));
    expect((await b.sync()).failures).toEqual([]);
    await a.sync();
    expect(Object.values(a.files())).toEqual(expect.arrayContaining(['from a', 'from b, just now']));
    expect(b.files()).toEqual(a.files());
  });
});

test('what another device stores while an upload waits for its turn is kept', async () => {
  const { a, b } = await inStep({ file: 'old' });
  a.write({ 'file.jpg': 'from a' });
  const sync = await FolderSync.open(a.folder, TOP, { exclude: [], only: [] });
  const session = await a.open();
  const readPicture = vi
    .fn()
    .mockResolvedValue({})
    .mockImplementationOnce(async () => {
      await b.inVolume(put('file.jpg', 'from b'));
      await session.volume.refresh();
      return {};
    });
  await sync.run(session, { confirm: yes, readPicture }).finally(sync.close);
  expect(Object.values(a.files()).sort()).toEqual(['from a', 'from b', 'old']);
});

describe('it stops and asks', () => {
  test('if the folder is missing, an empty mount point or a restored copy, and going on deletes nothing', async () => {
    const { a, b } = await inStep(SIX);
    const away = `${a.folder}-away`;
    fs.renameSync(a.folder, away);
    const expectQuestion = () => expect(a.sync()).rejects.toEqual({ about: 'other-folder' });
    await expectQuestion();
    fs.mkdirSync(a.folder);
    await expectQuestion();
    expect(fs.readdirSync(a.folder)).toEqual([]);
    fs.cpSync(away, a.folder, { recursive: true });
    a.remove('d/1');
    await expectQuestion();
    await a.sync({ confirm: yes });
    await expectBoth(a, b, SIX);
  });

  test('before most files are deleted, on each side', async () => {
    const { a, b } = await inStep({ ...SIX, kept: 'k' });
    a.remove('d');
    await expect(a.sync()).rejects.toEqual({ about: 'deletion', side: 'volume', deleted: 6, files: 7 });
    await a.sync({ confirm: yes });
    await expect(b.sync()).rejects.toEqual({ about: 'deletion', side: 'local', deleted: 6, files: 7 });
    await b.sync({ startOver: true });
    await expectBoth(a, b, { ...SIX, kept: 'k' });
  });

  test('if it is given another path', async () => {
    const { a } = await inStep(SIX);
    await expect(a.sync({ path: '/typo' })).rejects.toEqual({
      about: 'other-volume',
      path: TOP,
      isSameVolume: true,
    });
  });
});

test('a local file that history lacks is kept in the marker, and is not stored again', async () => {
  const { a, b } = await inStep({ secret: 'forgotten', plain: 'in history', ...SIX });
  await a.inVolume(async (volume) => {
    await volume.remove(`${TOP}/plain`);
    await volume.history?.forget(`${TOP}/secret`);
  });
  expect((await b.sync()).notices).toEqual(['kept-locally secret']);
  expect([b.files(), Object.values(filesIn(b.at('.ffs-sync/replaced')))]).toEqual([SIX, ['forgotten']]);
  expect(await b.inVolume(async ({ history }) => history?.log(`${TOP}/secret`))).toEqual([]);
});

test('it follows the volume into a pool, and stops while a member is away', async () => {
  const { a, b, hosts } = await inStep({ gone: 'x', ...SIX });
  const session = await a.open();
  await addMembers(session, { members: [{ address: '/second' }], name: 'home', openStore: hosts.open });
  await session.close();
  for (const laptop of [a, b]) laptop.device.trustedMembers = async () => ['/second'];
  a.remove('gone');
  await a.sync();
  const away = vi.spyOn(hosts.at('/second'), 'list').mockImplementation(() => {
    throw new FfsError('unreachable', 'The host is down.');
  });
  await expect(b.sync()).rejects.toMatchObject({ code: 'unreachable' });
  expect(b.files().gone).toBe('x');
  away.mockRestore();
  await expectBoth(a, b, SIX);
});

test('what is ignored or not chosen is left alone on both sides, also when the rules change', async () => {
  const { a, b, c } = await inStep({
    'app/main': 'm',
    'app/cache/x': 'x',
    'docs/a/1': '1',
    'docs/b/2': '2',
    ...SIX,
  });
  const exclude = ['cache/', '*.o'];
  b.remove('app/cache');
  b.write({ 'docs/b/built.o': 'o' });
  expect((await b.sync({ exclude })).changes).toEqual([]);
  a.remove('docs/b');
  await a.sync();
  expect((await b.sync({ exclude })).changes).toEqual(['local deleted docs/b/2']);
  expect((await b.sync({ exclude })).changes).toEqual([]);
  expect((await b.sync({ exclude: ['*.o'] })).changes).toEqual([
    'local added app/cache/',
    'local added app/cache/x',
  ]);

  c.write({ mine: 'not chosen' });
  expect((await c.sync({ only: ['./docs/a/', `${TOP}/typo`] })).notices).toEqual(['not-found typo']);
  expect(c.files()).toEqual({ mine: 'not chosen', 'docs/a/1': '1' });
  expect((await a.sync()).changes).toEqual([]);
});

test('a dry run lists what the real one does, and changes nothing', async () => {
  const { a, b, store } = await inStep({ gone: 'x', edited: 'old', ...SIX });
  a.remove('gone');
  a.rename('d', 'e');
  await a.sync();
  b.write({ edited: 'new', 'd/7': '7' });
  const [files, puts] = [b.files(), store.counts.puts];
  const { changes } = await b.sync({ dryRun: true });
  expect([b.files(), store.counts.puts]).toEqual([files, puts]);
  expect(changes).toEqual([
    'local deleted gone',
    'local moved e/',
    'volume added e/7',
    'volume replaced edited',
  ]);
  expect((await b.sync()).changes).toEqual(changes);
});

test('a folder may become a link to a copy of itself', async () => {
  const { a, b } = await inStep({ 'dir/file': 'text', ...SIX });
  a.write({ 'copy/file': 'text' });
  a.remove('dir');
  fs.symlinkSync('copy', a.at('dir'));
  await expectBoth(a, b, { 'copy/file': 'text', dir: '-> copy', ...SIX });
});

test('nothing is written through a link that has taken the place of a folder', async () => {
  const { a, b, root } = await inStep({ 'dir/old': 'old', ...SIX });
  const outside = fs.mkdtempSync(join(root, 'outside'));
  a.write({ 'dir/new': 'new' });
  await a.sync();
  const swap = vi.fn().mockImplementationOnce(() => {
    b.remove('dir');
    fs.symlinkSync(outside, b.at('dir'));
  });
  const { conflicts } = await b.sync({ onCopying: swap });
  expect(fs.readdirSync(outside)).toEqual([]);
  await expectBoth(a, b, { 'dir/new': 'new', [conflicts[0]]: `-> ${outside}`, ...SIX });
});

test('a disk that ignores case and Unicode form gets one of two such names, and deletes neither', async () => {
  const { a, b } = await laptops();
  const fold = (name: string) => name.toLowerCase().normalize('NFD');
  const list = fs.readdirSync;
  const onDisk = (path: unknown): unknown => {
    if (typeof path !== 'string' || !path.startsWith(`${b.folder}/`)) return path;
    const folder = onDisk(dirname(path)) as string;
    const names = fs.existsSync(folder) ? list(folder) : [];
    return join(
      folder,
      names.find((name) => fold(name) === fold(basename(path))) ?? basename(path).normalize('NFD'),
    );
  };
  for (const call of [
    'lstatSync',
    'openSync',
    'mkdirSync',
    'unlinkSync',
    'linkSync',
    'readdirSync',
  ] as const) {
    const real = fs[call] as (...values: unknown[]) => never;
    vi.spyOn(fs, call).mockImplementation((...values: unknown[]) => real(...values.map(onDisk)));
  }
  const files = { Name: 'capital', name: 'small', 'Dir/1': '1', 'dir/2': '2', é: 'accent' };
  a.write(files);
  await a.sync();
  for (const _ of [1, 2])
    expect((await b.sync()).failures).toEqual(Array(2).fill(expect.stringContaining('only in case')));
  expect((await a.sync()).changes).toEqual([]);
  a.rename('name', 'other');
  a.rename('dir', 'folder');
  a.rename('Name', 'NAME');
  await a.sync();
  expect((await b.sync()).failures).toEqual([]);
  expect(b.files()).toEqual({
    NAME: 'capital',
    other: 'small',
    'Dir/1': '1',
    'folder/2': '2',
    'e\u0301': 'accent',
  });
  b.write({ saved: 'anew' });
  b.remove('other');
  b.rename('saved', 'OTHER');
  expect((await b.sync()).changes).toEqual(['volume added OTHER', 'volume deleted other']);
});

test('the conflict copies that the volume makes in a git folder get names that git takes', async () => {
  const [branch, object] = ['.git/refs/heads/main', '.git/objects/ab/cdef'];
  const { a, b } = await inStep({ [branch]: 'old', [object]: 'old', '.git/index.lock': '' });
  const sessions = [await a.open(), await b.open()];
  for (const [index, { volume }] of sessions.entries()) {
    for (const path of [branch, object]) await put(path, `${index}`)(volume);
    await volume.commit();
  }
  const { conflicts } = await b.sync();
  expect(conflicts).toEqual([expect.stringMatching(/^\.git\/refs\/heads\/main-conflict-[a-z]+-[-0-9a-f]+$/)]);
  expect(Object.keys(b.files()).sort()).toEqual([object, branch, conflicts[0]]);
  expect([b.files()[branch], b.files()[conflicts[0]]].sort()).toEqual(['0', '1']);
});

test('a second sync of one folder is refused, and what waits is told with no store and from a sealed state', async () => {
  const { a, root } = await inStep({ 'private-name': 'x', gone: 'y', ...SIX });
  a.write({ 'private-name': 'edited', 'new/file': 'n', 'x (conflict 01234567)': 'c' });
  a.remove('gone');
  const first = await FolderSync.open(a.folder, TOP, { exclude: [], only: [] });
  await expect(a.sync()).rejects.toMatchObject({ code: 'EBUSY' });
  expect(await scanSyncedFolder(a.folder)).toEqual({
    waiting: ['gone', 'new/file', 'private-name', 'x (conflict 01234567)'],
    conflicts: ['x (conflict 01234567)'],
    running: true,
  });
  await first.close();
  await a.sync();
  expect(await scanSyncedFolder(a.folder)).toMatchObject({ waiting: [], running: false });
  expect(Object.values(filesIn(join(root, 'state'))).join()).not.toMatch(/private-name|01234567/);
});

test('the record of a failure names no file that only the volume has', async () => {
  const { a, b, root } = await inStep(SIX);
  b.write({ 'private-name/file': 'x' });
  await b.sync();
  before(
    'openSync',
    (path) => path.endsWith('.part'),
    () => {
      const path = a.at('private-name/file');
      const error = new Error(`ENOSPC: no space left on device, open '${path}'`);
      throw Object.assign(error, { code: 'ENOSPC', errno: -28, syscall: 'open', path });
    },
  );
  const error = await a.sync().catch((error) => error);
  expect(error.message).toContain('private-name');
  const sync = await FolderSync.open(a.folder, TOP, { exclude: [], only: [] }, {});
  await sync.noteFailure(error).finally(() => sync.close());
  const records = Object.values(filesIn(join(root, 'state'))).join();
  expect([records.includes('no space left'), records.includes('private-name')]).toEqual([true, false]);
});

test('a watch carries changes both ways, and waits out a store that is away', async () => {
  const { a, b, store } = await inStep(SIX);
  Object.assign(store.traits, { commitIntervalMs: 0, pollIntervalMs: 0 });
  const stop = new AbortController();
  const [onTrouble, onSynced] = [vi.fn(), vi.fn()];
  const sync = await FolderSync.open(a.folder, TOP, { exclude: [], only: [] });
  const watching = watchFolder(sync, {
    confirm: yes,
    signal: stop.signal,
    open: a.open,
    onSynced,
    onTrouble,
    onUnwatched: onTrouble,
  });
  const soon = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000 });
  const stored = (path: string) => b.inVolume((volume) => text(volume.read(`${TOP}/${path}`)));
  await soon(() => expect(onSynced).toHaveBeenCalled());
  a.write({ 'd/1': 'edited' });
  await soon(async () => expect(await stored('d/1')).toBe('edited'));
  expect(onTrouble).not.toHaveBeenCalled();

  const away = vi.spyOn(store, 'put').mockRejectedValue(new FfsError('unreachable', 'The host is down.'));
  a.write({ 'new/file': 'while away' });
  await soon(() => expect(onTrouble).toHaveBeenCalled());
  away.mockRestore();
  await b.inVolume(put('from-b', 'b'));
  await soon(async () =>
    expect([await stored('new/file'), a.files()['from-b']]).toEqual(['while away', 'b']),
  );
  stop.abort();
  await watching.finally(sync.close);
});

test('every local file that history lacks is kept, however often its path is used', async () => {
  const { a, b } = await inStep(SIX);
  for (const text of ['first', 'second']) {
    b.write({ scan: text });
    await b.sync();
    await a.inVolume(async ({ history }) => history?.forget(`${TOP}/scan`));
    await b.sync();
  }
  expect(Object.values(filesIn(b.at('.ffs-sync/replaced'))).sort()).toEqual(['first', 'second']);
});

test('a backup that is restored over the folder, marker and all, undoes no work of another device', async () => {
  const { a, b, root } = await inStep({ report: 'old', ...SIX });
  execFileSync('cp', ['-a', b.folder, join(root, 'backup')]);
  a.write({ report: 'a week of work' });
  await a.sync();
  await b.sync();
  execFileSync('cp', ['-a', `${root}/backup/.`, b.folder]);
  await expect(b.sync()).rejects.toEqual({ about: 'other-folder' });
  await b.sync({ startOver: true });
  await expectBoth(a, b, { report: 'a week of work', ...SIX });
});

test.each(['replaced', 'deleted'])('a file is not %s while a program has it open to write', async (how) => {
  const { a, b } = await inStep({ log: 'old', read: 'old' });
  const [writer, reader] = [fs.openSync(b.at('log'), 'a'), fs.openSync(b.at('read'), 'r')];
  a.write({ log: 'from a', read: 'new' });
  if (how === 'deleted') a.remove('log');
  await a.sync();
  const { failures } = await b.sync();
  fs.writeSync(writer, ', and more');
  for (const descriptor of [writer, reader]) fs.closeSync(descriptor);
  expect(b.files()).toEqual({ log: 'old, and more', read: 'new' });
  expect(failures).toEqual([expect.stringMatching(/^log: is open/)]);
  await b.sync();
  await a.sync();
  expect(Object.values(a.files())).toContain('old, and more');
});

test('a kill while a file is being replaced leaves the new contents their name', async () => {
  const { a, b } = await inStep({ file: 'old' });
  a.write({ file: 'new' });
  await a.sync();
  const aside = 'file (conflict birch 2026-01-31 1a2b3c4d)';
  b.rename('file', aside);
  await expectBoth(a, b, { file: 'new', [aside]: 'old' });
});

test('a file whose name the volume gives to something that is left out is reported', async () => {
  const { b } = await inStep({ 'build/out': 'o', ...SIX });
  b.remove('build');
  b.write({ build: 'a script' });
  expect((await b.sync({ exclude: ['build/'] })).failures).toEqual([
    expect.stringMatching(/^build: is not stored/),
  ]);
});

test('a private folder that is made for a moved file is private on the other device', async () => {
  const { a, b } = await inStep(SIX);
  fs.mkdirSync(a.at('private'), 0o700);
  a.rename('d/1', 'private/1');
  await a.sync();
  expect((await b.sync()).changes).toEqual(['local moved private/1']);
  expect(fs.statSync(b.at('private')).mode & 0o777).toBe(0o700);
});

test('an edit that is undone after a kill among the downloads stays undone', async () => {
  const { a, b } = await inStep({ file: 'old' });
  a.write({ large: 'takes an hour' });
  await a.sync();
  b.write({ file: 'a mistake' });
  const state = syncStateOf(b.folder);
  let atKill: Buffer | undefined;
  const session = await b.open();
  const stat = session.volume.stat.bind(session.volume);
  vi.spyOn(session.volume, 'stat').mockImplementation(async (path) => {
    if (path === `${TOP}/large`) atKill ??= await state.read();
    return stat(path);
  });
  const sync = await FolderSync.open(b.folder, TOP, { exclude: [], only: [] });
  await sync.run(session, { confirm: yes }).finally(sync.close);
  await session.close();
  await state.write(atKill as Buffer);
  b.write({ file: 'old' });
  await expectBoth(a, b, { file: 'old', large: 'takes an hour' });
});
