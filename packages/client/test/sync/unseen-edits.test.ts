import fs from 'node:fs';
import { mountTable } from '@ffs/machine';
import koffi from 'koffi';
import { expect, test, vi } from 'vitest';
import { systemCalls } from '../../src/node/files/system-calls.ts';
import { nodeFiles } from '../../src/node/index.ts';
import { inStep, type Laptop } from './laptops.ts';

vi.mock('@ffs/machine', async (original) => {
  const machine = await original<typeof import('@ffs/machine')>();
  return { ...machine, mountTable: vi.fn(machine.mountTable) };
});

const texts = (laptop: Laptop) => Object.values(laptop.files()).sort();

/** As for a file of another owner. */
function refuseLeases(): void {
  vi.spyOn(systemCalls() as { leaseToRead(descriptor: number): void }, 'leaseToRead').mockImplementation(
    () => {
      throw Object.assign(new Error('permission denied'), { code: 'EACCES' });
    },
  );
}

test.each(['replaced', 'deleted'])(
  'where writers are unknown, a write to a %s file comes back',
  async (how) => {
    const { a, b } = await inStep({ 'd/log': 'old', idle: 'idle' });
    refuseLeases();
    const writer = fs.openSync(b.at('d/log'), 'a');
    a.write({ 'd/log': 'from a', idle: 'new' });
    if (how === 'deleted') a.remove('d');
    for (const laptop of [a, b, b]) await laptop.sync();
    fs.writeSync(writer, ', and more');
    fs.closeSync(writer);
    expect((await b.sync()).conflicts).toEqual([expect.stringMatching(/^d\/log \(conflict birch/)]);
    await a.sync();
    expect(texts(a)).toEqual([...(how === 'deleted' ? [] : ['from a']), 'new', 'old, and more']);

    expect(fs.readdirSync(b.at('.ffs-sync/held'))).toHaveLength(2);
    vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 8 * 24 * 3600_000);
    expect((await b.sync()).changes).toEqual([]);
    expect(fs.readdirSync(b.at('.ffs-sync/held'))).toEqual([]);
  },
);

test('a write is kept from a program that opens the file just as it is replaced', async () => {
  const { a, b } = await inStep({ log: 'old' });
  a.write({ log: 'from a' });
  await a.sync();
  let writer = -1;
  const { renameSync } = fs;
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (from === b.at('log')) writer = fs.openSync(from, 'a');
    renameSync(from, to);
  });
  await b.sync();
  fs.writeSync(writer, ', and more');
  fs.closeSync(writer);
  await b.sync();
  expect(texts(b)).toEqual(['from a', 'old, and more']);
});

test('a second write through a memory map is stored', async () => {
  // It needs a disk, and /tmp may be memory.
  vi.stubEnv('TMPDIR', '/var/tmp');
  const { a, b } = await inStep({ db: '00' });
  const libc = koffi.load(null);
  const descriptor = fs.openSync(a.at('db'), 'r+');
  const [READ_WRITE, SHARED] = [3, 1];
  const mmap = libc.func('void *mmap(void *, size_t, int, int, int, long)');
  const map = mmap(null, 2, READ_WRITE, SHARED, descriptor, 0);
  const fill = (text: string) => libc.func('void *memcpy(void *, const char *, size_t)')(map, text, 2);
  fill('11');
  await a.sync();
  fill('22');
  libc.func('int munmap(void *, size_t)')(map, 2);
  fs.closeSync(descriptor);
  for (const laptop of [a, b]) await laptop.sync();
  expect(b.files()).toEqual({ db: '22' });
});

test.each([
  ['notes.txt', { only: ['notes.txt'] }, 1e12],
  ['notes.txt', { exclude: ['*', '!notes.txt'] }, 2e12],
  ['.git/HEAD', { only: ['.git/HEAD'] }, 1e12],
])('a conflict copy of %s is synced under %j', async (path, rules, time) => {
  const { a, b } = await inStep({ [path]: 'old' });
  a.write({ [path]: 'from a' });
  b.write({ [path]: 'from b' }, new Date(time));
  await a.sync(rules);
  expect((await b.sync(rules)).conflicts).toHaveLength(1);
  await a.sync(rules);
  for (const laptop of [a, b]) expect(texts(laptop)).toEqual(['from a', 'from b']);
});

test('what is excluded by its path stays behind when another device renames its folder', async () => {
  const { a, b } = await inStep({ 'old/file': 'file', 'old/sub/more': 'more' });
  const rules = { exclude: ['/old/sub/secret'] };
  b.write({ 'old/sub/secret': 'secret' });
  a.rename('old', 'new');
  await a.sync();
  expect(await b.sync(rules)).toMatchObject({ bytes: 0, failures: [] });
  await b.sync(rules);
  await a.sync();
  expect(a.files()).toEqual({ 'new/file': 'file', 'new/sub/more': 'more' });
  expect(b.files()).toEqual({ ...a.files(), 'old/sub/secret': 'secret' });
});

test('a folder that is bound from the same disk is left out, so its absence deletes nothing', async () => {
  const { a, b } = await inStep({ 'bound/file': 'file' });
  vi.mocked(mountTable).mockResolvedValue([{ source: '/dev/sda', path: b.at('bound'), type: 'ext4' }]);
  b.remove('bound/file');
  expect(await b.sync()).toMatchObject({ changes: [], notices: ['mount-point bound'] });
  vi.mocked(mountTable).mockRejectedValueOnce({ code: 'ENOENT' });
  await expect(b.sync()).rejects.toThrow('mounting /proc');
  await a.sync();
  expect(a.files()).toEqual({ 'bound/file': 'file' });
});

test("only git's own lock files are left out of a folder whose name ends in .git", async () => {
  const kept = { 'site.git/yarn.lock': 'kept', 'site.git/app/Cargo.lock': 'kept' };
  const locks = ['site.git/.git/any.lock', 'bare.git/HEAD.lock', 'bare.git/refs/heads/main.lock'];
  const { b } = await inStep({ ...kept, ...Object.fromEntries(locks.map((path) => [path, ''])) });
  expect(
    Object.keys(b.files())
      .filter((path) => path.endsWith('.lock'))
      .sort(),
  ).toEqual(Object.keys(kept).sort());
});

test('a pattern with .. is warned of, unless it is a local path into the folder', async () => {
  const { a } = await inStep({ file: 'file' });
  a.write({ secret: 'secret' });
  const { notices, changes } = await a.sync({ exclude: ['../ash/other', `${a.folder}/../ash/secret`] });
  expect([notices, changes]).toEqual([['pattern-matches-nothing ../ash/other'], []]);
});

test('a name that the disk lists but cannot find is a failure, and deletes nothing', async () => {
  const { a } = await inStep({ file: 'file', other: 'other' });
  a.remove('file');
  const { list } = nodeFiles;
  vi.spyOn(nodeFiles, 'list').mockImplementation(async (folder) => [
    ...(await list(folder)),
    { name: 'file', isFolder: false },
  ]);
  expect(await a.sync()).toMatchObject({
    changes: [],
    failures: [expect.stringContaining('cannot open it')],
  });
});
