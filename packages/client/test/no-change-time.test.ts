// FAT and exFAT keep no ctime. VeraCrypt and tag editors keep a file's size and mtime.

import fs from 'node:fs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { nodeFiles } from '../src/node/files/node-files.ts';
import { FolderSync, scanSyncedFolder } from '../src/node/index.ts';
import { volumeAndFolder } from './local-disk.ts';
import { laptops, TOP } from './sync/laptops.ts';

const KEPT = new Date('2020-01-01');

async function agreedOn(files: Record<string, string>) {
  const { a, b } = await laptops();
  a.write(files, KEPT);
  await a.sync();
  await b.sync();
  return { a, b };
}

const asOnWindows = () => Date.parse('2009-04-22T19:24:48Z');

function giveCtimes(ctimeOf: (stat: fs.Stats) => number): void {
  Object.defineProperty(fs.Stats.prototype, 'ctimeMs', {
    get() {
      return ctimeOf(this);
    },
    set() {},
    configurable: true,
  });
}

beforeEach(() => giveCtimes(asOnWindows));
afterEach(() => void Reflect.deleteProperty(fs.Stats.prototype, 'ctimeMs'));

describe.each([
  ['Windows', asOnWindows],
  ['Linux and macOS', (stat: fs.Stats) => stat.mtimeMs],
])('on %s', (_, ctimeOf) => {
  beforeEach(() => giveCtimes(ctimeOf));

  test('put stores an edit that keeps size and time', async () => {
    const { at, putLocal, stored } = await volumeAndFolder();
    for (const text of ['one', 'two']) {
      fs.writeFileSync(at('safe'), text);
      fs.utimesSync(at('safe'), KEPT, KEPT);
      await putLocal();
      expect(`${await stored('/safe')}`).toBe(text);
    }
    expect(await putLocal()).toMatchObject({ unchanged: 1 });
  });

  test('a scan does not take the folder for stored', async () => {
    const { a } = await agreedOn({ safe: 'one' });
    a.write({ safe: 'two' }, KEPT);
    expect(await scanSyncedFolder(a.folder)).toMatchObject({ waiting: [], mayHideEdits: true });
  });

  test.each([
    ['does nothing', ['two']],
    ['edits it', ['theirs', 'two']],
    ['removes it', ['two']],
  ])('so does sync, while another device %s', async (other, texts) => {
    const { a, b } = await agreedOn({ safe: 'one' });
    a.write({ safe: 'two' }, KEPT);
    if (other === 'edits it') b.write({ safe: 'theirs' }, new Date('2021-01-01'));
    if (other === 'removes it') b.remove('safe');
    for (const laptop of [b, a, b]) expect((await laptop.sync()).failures).toEqual([]);
    for (const laptop of [a, b]) expect(Object.values(laptop.files()).sort()).toEqual(texts);
    expect((await a.sync()).changes).toEqual([]);
  });
});

test('a file that was not edited follows the volume', async () => {
  const { a, b } = await agreedOn({ edited: 'one', removed: 'two', renamed: 'three' });
  b.write({ edited: 'theirs' }, KEPT);
  b.remove('removed');
  b.rename('renamed', 'moved');
  for (const laptop of [b, a]) expect(await laptop.sync()).toMatchObject({ failures: [], notices: [] });
  expect(a.files()).toEqual({ edited: 'theirs', moved: 'three' });
});

test.each([
  ['edited', ['theirs', 'two']],
  ['removed', ['two']],
])('an edit made during a sync outlasts it, where another device has %s the file', async (other, texts) => {
  const { a, b } = await agreedOn({ 'old/safe': 'one', 'old/other': '' });
  if (other === 'edited') b.write({ 'old/safe': 'theirs' }, new Date('2021-01-01'));
  else b.remove('old/safe');
  b.rename('old', 'new');
  await b.sync();
  const onChange = vi.fn().mockImplementationOnce(() => a.write({ 'new/safe': 'two' }, KEPT));
  await a.sync({ onChange });
  await b.sync();
  for (const laptop of [a, b]) expect(Object.values(laptop.files()).sort()).toEqual(['', ...texts]);
});

test('a file that another program keeps to itself is reported', async () => {
  const { a } = await agreedOn({ safe: 'one' });
  a.write({ safe: 'two' }, KEPT);
  vi.spyOn(nodeFiles, 'open').mockRejectedValue(
    Object.assign(new Error('locked'), { code: 'EBUSY', syscall: 'open' }),
  );
  expect(await a.sync()).toMatchObject({ failed: 1 });
});

test('a watch reads the files again, though not at each pass', async () => {
  const { a } = await agreedOn({ safe: 'one' });
  const [sync, session] = [await FolderSync.open(a.folder, TOP, { exclude: [], only: [] }), await a.open()];
  const replaced = async () => (await sync.run(session, { confirm: async () => {} })).volume.replaced;
  await replaced();
  a.write({ safe: 'two' }, KEPT);
  expect(await replaced()).toBe(0);
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + 3600_000);
  expect(await replaced()).toBe(1);
  await session.close();
  await sync.close();
});

test('a conflict copy is dated by its last edit', async () => {
  const { a, b } = await agreedOn({ safe: 'one' });
  a.write({ safe: 'ours' }, new Date('2021-01-01'));
  b.write({ safe: 'theirs' }, new Date('2022-01-01'));
  await b.sync();
  expect((await a.sync()).conflicts).toEqual([expect.stringContaining('2021-01-01')]);
});
