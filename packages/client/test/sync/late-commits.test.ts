import { FfsError } from '@ffs/core';
import { Random } from '@ffs/core/testing';
import { expect, test, vi } from 'vitest';
import type { Session } from '../../src/index.ts';
import { FolderSync } from '../../src/node/index.ts';
import { inStep, type Laptop, TOP } from './laptops.ts';

const FILE = Buffer.from(new Random(1).bytes(20_000)).toString('latin1');

/** Syncs from the state that a session last saw, and closes it. */
async function syncIn(session: Session, { folder }: Laptop) {
  const sync = await FolderSync.open(folder, TOP, { exclude: [], only: [] });
  try {
    return await sync.run(session, { confirm: async () => {} });
  } finally {
    await sync.close();
    await session.close();
  }
}

/** The first laptop sleeps in the middle of a sync, while the second removes `old` and frees its data. */
async function asleep({ hasListed = false, meanwhile = {}, file = FILE } = {}) {
  const all = await inStep({ 'old/file': file });
  const session = await all.a.open();
  // As a watch has, which keeps listings in memory.
  if (hasListed) await session.volume.stat(`${TOP}/old/file`);
  all.b.write(meanwhile);
  await all.b.sync();
  await all.b.inVolume(async ({ history, upkeep }) => {
    await history?.forget(`${TOP}/old`);
    for (const _ of [1, 2]) await upkeep?.collect({ graceMs: 0 });
  });
  return { ...all, session, wake: () => syncIn(session, all.a) };
}

const lostIn = (laptop: Laptop) =>
  laptop.inVolume(async (volume) => (await volume.check()).lostFiles.filter(({ at }) => !at));

test('every file whose data was freed meanwhile is stored again, however few the volume names', async () => {
  const { a, session, wake } = await asleep();
  a.write({ one: FILE, two: FILE });
  a.rename('old/file', 'three');
  const activity = session.volume.activity.bind(session.volume);
  vi.spyOn(session.volume, 'activity').mockImplementation(() => ({
    ...activity(),
    lostFiles: activity().lostFiles?.slice(0, 1),
  }));
  expect((await wake()).failed).toBe(0);
  expect(await lostIn(a)).toEqual([]);
  expect(a.files()).toMatchObject({ one: FILE, two: FILE, three: FILE });
});

test.each([false, true])(
  'a renamed folder whose listing was freed is reported, and stored again once the loss is accepted (listed: %s)',
  async (hasListed) => {
    const { a, wake } = await asleep({ hasListed });
    a.rename('old', 'new');
    expect((await wake()).failed).toBe(1);
    await a.inVolume(async ({ upkeep }) => upkeep?.repair({ acceptLoss: true }));
    expect((await a.sync()).failures).toEqual([]);
    expect(await lostIn(a)).toEqual([]);
    expect(a.files()).toEqual({ 'new/file': FILE });
  },
);

test('a freed file is stored again if only its folder was renamed and added to', async () => {
  const { a, wake } = await asleep({ hasListed: true });
  a.rename('old', 'new');
  a.write({ 'new/other': 'other' });
  expect((await wake()).failed).toBe(0);
  expect(await lostIn(a)).toEqual([]);
  expect(a.files()).toEqual({ 'new/file': FILE, 'new/other': 'other' });
});

test('a freed file is stored again if its folder was renamed to a name that the other device has used too', async () => {
  const { a, wake } = await asleep({ hasListed: true, meanwhile: { 'new/theirs': 'theirs' } });
  a.rename('old', 'new');
  a.write({ 'new/other': 'other' });
  expect((await wake()).failed).toBe(0);
  expect(await lostIn(a)).toEqual([]);
  expect(a.files()).toEqual({ 'new/file': FILE, 'new/other': 'other', 'new/theirs': 'theirs' });
});

test('a renamed folder keeps its files if its listing was freed and the other device has used its name', async () => {
  const { a, b } = await inStep({ 'old/file': FILE });
  const session = await a.open();
  await session.volume.stat(`${TOP}/old/file`);
  b.write({ 'old/added': 'added', 'new/theirs': 'theirs' });
  await b.sync();
  await b.inVolume(async ({ upkeep }) => {
    await upkeep?.configure({ retention: { hours: 0, days: 0, months: 0, weeks: 0, years: 0, last: 0 } });
    for (const _ of [1, 2]) await upkeep?.collect({ graceMs: 0 });
  });
  a.rename('old', 'new');
  expect((await syncIn(session, a)).failed).toBe(0);
  await b.sync();
  for (const laptop of [a, b])
    expect(Object.keys(laptop.files()).sort()).toEqual(['new/file', 'new/theirs', 'old/added']);
  expect(b.files()['new/file']).toBe(FILE);
});

test('a large file whose list of chunks was freed is stored again', async () => {
  const large = Buffer.from(new Random(2).bytes(1_600_000)).toString('latin1');
  const { a, wake } = await asleep({ hasListed: true, file: large });
  a.rename('old/file', 'moved');
  expect((await wake()).failed).toBe(0);
  expect([await lostIn(a), a.files().moved === large]).toEqual([[], true]);
});

test.each([false, true])(
  "a file that another program's late commit has left without data is stored again from the folder (collected since: %s)",
  async (collects) => {
    const { a, b, session } = await asleep({ hasListed: true });
    await session.volume.rename(`${TOP}/old/file`, `${TOP}/moved`);
    await expect(session.volume.commit()).rejects.toMatchObject({ reason: 'writes-lost' });
    await session.close();
    if (collects) await b.inVolume(async ({ upkeep }) => upkeep?.collect());
    expect((await a.sync()).failures).toEqual([]);
    expect([await lostIn(a), a.files().moved]).toEqual([[], FILE]);
  },
);

test('a file stays in the folder while the volume has a folder that cannot be read', async () => {
  const { a, session } = await asleep();
  await session.volume.rename(`${TOP}/old`, `${TOP}/new`);
  await expect(session.volume.commit()).rejects.toMatchObject({ reason: 'writes-lost' });
  await session.close();
  expect((await a.sync()).failed).toBe(1);
  expect([await lostIn(a), a.files()]).toEqual([[{ path: `${TOP}/new` }], { 'old/file': FILE }]);
});

test('a file that a repair has given up is stored again, and one that was removed is not', async () => {
  const { a, b, session } = await asleep({ hasListed: true, meanwhile: { removed: 'removed' } });
  await session.volume.setAttributes(`${TOP}/old/file`, { mode: 0o600 });
  await expect(session.volume.commit()).rejects.toMatchObject({ reason: 'writes-lost' });
  await session.close();
  await b.inVolume((volume) => volume.remove(`${TOP}/removed`));
  await b.inVolume(async ({ upkeep }) => upkeep?.repair({ acceptLoss: true }));
  for (const laptop of [b, a]) {
    expect(await laptop.sync()).toMatchObject({ failures: [], notices: [] });
    expect(laptop.files()).toEqual({ 'old/file': FILE });
  }
  expect(await lostIn(a)).toEqual([]);
});

test('an edit that uses freed data and loses its name stays in the folder, and is stored again', async () => {
  const { a, b, wake } = await asleep({ hasListed: true, meanwhile: { notes: 'theirs' } });
  a.write({ notes: FILE }, new Date('2020-01-01'));
  await wake();
  await b.sync();
  for (const laptop of [a, b]) {
    const texts = Object.values(laptop.files()).map((text) => (text === FILE ? 'ours' : text));
    expect(texts.sort()).toEqual(['ours', 'theirs']);
  }
});

test.each([
  ['the line breaks', new FfsError('unreachable', 'Cut.')],
  ['a sign-in expires', new FfsError('restricted', 'Cut.')],
  ['a disk fails', Object.assign(new Error('Cut.'), { code: 'EIO', syscall: 'scandir' })],
])('a sync fails if %s between its commit and the search for what that lacks', async (_, failure) => {
  const { a, store, wake } = await asleep();
  a.write({ copy: FILE });
  const list = store.list.bind(store);
  // The first listing is the commit's own.
  vi.spyOn(store, 'list')
    .mockImplementationOnce(list)
    .mockImplementation(() => {
      throw failure;
    });
  await expect(wake()).rejects.toThrow('Cut.');
  vi.restoreAllMocks();
  await a.sync();
  expect(await lostIn(a)).toEqual([]);
  expect(a.files()).toEqual({ copy: FILE });
});
