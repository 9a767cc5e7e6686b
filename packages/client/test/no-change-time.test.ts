// On Windows, FAT and exFAT give every file the same ctime. VeraCrypt and tag editors keep a file's size and mtime.

import fs from 'node:fs';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { volumeAndFolder } from './local-disk.ts';
import { laptops } from './sync/laptops.ts';

const KEPT = new Date('2020-01-01');

beforeEach(() => {
  const ctimeMs = { get: () => Date.parse('2009-04-22T19:24:48Z'), set() {}, configurable: true };
  Object.defineProperty(fs.Stats.prototype, 'ctimeMs', ctimeMs);
});
afterEach(() => void Reflect.deleteProperty(fs.Stats.prototype, 'ctimeMs'));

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

test.each([
  ['does nothing', ['two']],
  ['edits it', ['theirs', 'two']],
  ['removes it', ['two']],
])('so does sync, while another device %s', async (other, texts) => {
  const { a, b } = await laptops();
  a.write({ safe: 'one' }, KEPT);
  await a.sync();
  await b.sync();
  a.write({ safe: 'two' }, KEPT);
  if (other === 'edits it') b.write({ safe: 'theirs' }, new Date('2021-01-01'));
  if (other === 'removes it') b.remove('safe');
  for (const laptop of [b, a, b]) expect((await laptop.sync()).failures).toEqual([]);
  for (const laptop of [a, b]) expect(Object.values(laptop.files()).sort()).toEqual(texts);
  expect((await a.sync()).changes).toEqual([]);
});

test('a file that was not edited follows the volume', async () => {
  const { a, b } = await laptops();
  a.write({ edited: 'one', removed: 'two', renamed: 'three' }, KEPT);
  await a.sync();
  await b.sync();
  b.write({ edited: 'theirs' }, KEPT);
  b.remove('removed');
  b.rename('renamed', 'moved');
  for (const laptop of [b, a]) expect(await laptop.sync()).toMatchObject({ failures: [], notices: [] });
  expect(a.files()).toEqual({ edited: 'theirs', moved: 'three' });
});
