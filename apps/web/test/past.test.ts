import { createVolume, type Volume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { formatMessage, formatState } from '../src/format.ts';
import { partOf } from '../src/worker/parts.ts';
import { changesSince, restorePlan } from '../src/worker/past.ts';

const { signal } = new AbortController();

/** Since the snapshot: 70 new folders, an edit in the last folder by name, and a file that became a folder. */
async function changedVolume(): Promise<Volume> {
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  const history = volume.history ?? expect.unreachable();
  const write = (path: string, content = '') => volume.writeFile(path, new TextEncoder().encode(content));
  await volume.mkdir('/z');
  for (const path of ['/z/edited', '/z/swapped', '/z/touched']) await write(path);
  await history.createSnapshot('then');
  for (let i = 0; i < 70; i++) {
    await volume.mkdir(`/${i}`);
    await write(`/${i}/new`);
  }
  await write('/z/edited', 'now');
  await volume.setAttributes('/z/touched', { mode: 0o600 });
  await volume.remove('/z/swapped');
  await volume.mkdir('/z/swapped/empty', { parents: true });
  await write('/z/swapped/inside');
  return volume;
}

test('the folders with edits come before those that only gained files', async () => {
  const [first, ...rest] = await changesSince(partOf(await changedVolume(), 'history'), 'then', signal);
  expect(first.changes.map(({ change, path }) => `${change} ${path}`)).toEqual([
    'changed /z/edited',
    'removed /z/swapped',
    'added /z/swapped',
  ]);
  expect(rest.flatMap(({ changes }) => changes)).toHaveLength(142);
});

test('the plan of a restore names files and empty folders, and only those that it touches', async () => {
  expect(await restorePlan(await changedVolume(), 'then', [{ path: '/z' }], signal)).toEqual({
    goes: ['/z/swapped/empty', '/z/swapped/inside'],
    reverts: ['/z/edited'],
    returns: ['/z/swapped'],
  });
});

test('a version is named by its local time, and a snapshot by its name', () => {
  const name = '2026-01-15T10:00:00.000Z';
  const time = new Date(name).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
  expect(formatState(name)).toBe(`the version of ${time}`);
  expect(formatState(`before ${name}`)).toBe(`the snapshot “before ${name}”`);
  expect(formatMessage(`restore from ${name}`)).toBe(`restore from ${time}`);
});
