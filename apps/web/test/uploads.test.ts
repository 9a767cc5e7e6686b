import { openAsBlob } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FfsError } from '@ffs/core';
import { Random } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Steps } from '../src/worker/steps/steps.ts';
import { until } from './fakes.ts';
import { contentsOf, fileAt, prepare } from './support.ts';

test.each([
  ['', 'changes'],
  ['', 'vanishes'],
  ['picked', 'changes'],
  ['picked', 'vanishes'],
])('a file that holds "%s" and %s before it is read replaces nothing', async (content, fate) => {
  const { stored, upload } = await prepare({ '/a': 'old' });
  const folder = await mkdtemp(join(tmpdir(), 'ffs-upload-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  const path = join(folder, 'a');
  await writeFile(path, content);
  const file = new File([await openAsBlob(path)], 'a');
  await (fate === 'changes' ? writeFile(path, 'written since') : rm(path));
  const uploads = [{ path: 'a', file }, fileAt('empty', '')];
  const { error } = await upload({ uploads, taken: ['a'], onClash: 'replace' });
  expect(await stored()).toEqual({ '/a': 'old', '/empty': '' });
  expect(error).toContain('1 file left out: /a');
});

test('an undo in a classic volume never deletes an uploaded file', async () => {
  const { stored, upload, edit, undo } = await prepare({ '/other': 'other' }, 'classic');
  await upload({ uploads: [fileAt('d/only copy', 'mine')] });
  await edit({ kind: 'remove', paths: ['/other'] });
  await undo();
  await edit({ kind: 'mkdir', path: '/new' });
  await undo();
  expect(await stored()).toEqual({ '/d/only copy': 'mine' });
});

test.each(['cancelled', 'failed'])(
  'an upload in a classic volume that is %s leaves what has replaced a file',
  async (state) => {
    const { volume, steps, stored, upload } = await prepare({ '/d/a': 'old', '/d/c': 'old' }, 'classic');
    const id = crypto.randomUUID();
    const write = volume.writeFile.bind(volume);
    vi.spyOn(volume, 'writeFile').mockImplementation(async (path, ...rest) => {
      if (path === '/d/c' && state === 'failed') throw new FfsError('damaged', 'Damaged.');
      if (path === '/d/c') await steps.cancel(id);
      return write(path, ...rest);
    });
    const uploads = ['d/a', 'd/b', 'd/c'].map((path) => fileAt(path, 'new'));
    const step = await upload({ uploads, taken: ['d'], onClash: 'replace' }, id);
    expect(await stored()).toEqual({ '/d/a': 'new', '/d/c': 'old' });
    expect(step).toMatchObject({ state, remark: expect.stringContaining('replaced') });
  },
);

test('an upload in a classic volume is not cancelled from under one that has replaced its file', async () => {
  const { volume, steps, stored, settled } = await prepare({}, 'classic');
  const away = vi.spyOn(volume, 'commit').mockRejectedValue(new FfsError('restricted', 'Refused.'));
  const uploads = [fileAt('a', 'mine')];
  for (const id of ['first', 'second'])
    await steps.upload(id, 'Upload a', { folder: '/', uploads, taken: ['a'], onClash: 'replace' });
  await until(() => steps.ledger.steps[1].phase === 'storing');
  const refusal = await steps.cancel('first').catch((error) => error);
  away.mockRestore();
  steps.ledger.retries.wake();
  expect((await settled('second')).state).toBe('stored');
  expect(await stored()).toEqual({ '/a': 'mine' });
  expect(refusal).toMatchObject({ code: 'EBUSY' });
});

test('a file whose time no date can hold goes into a classic volume with the nearest', async () => {
  const { volume, upload } = await prepare({}, 'classic');
  const uploads = [-9e15, 9e18].map((lastModified, index) => ({
    path: `${index}`,
    file: new File([], 'a', { lastModified }),
  }));
  expect(await upload({ uploads })).toMatchObject({ state: 'stored', error: undefined });
  expect((await volume.stat('/0'))?.mtime).toBe(-8.64e15);
  expect((await volume.stat('/1'))?.mtime).toBe(8.64e15);
});

test.each(['read', 'reload', 'check', 'repair'])(
  'an upload brings back a corrupt file after a %s',
  async (event) => {
    const content = Buffer.from(new Random('corrupt').bytes(20_000)).toString('hex');
    const { store, volume, open, stored } = await prepare({ '/a': content });
    // What the tab has read before the damage is no proof of what the store holds.
    await contentsOf(volume);
    for (const { bytes } of store.files.values()) if (bytes.length > 15_000) bytes.fill(7, 3000, 12_000);
    await expect(stored()).rejects.toMatchObject({ code: 'damaged' });
    if (event === 'check') expect(await volume.check({ readData: true })).toMatchObject({ ok: false });
    if (event === 'repair') expect(await volume.upkeep?.repair()).toMatchObject({ ok: false });
    const steps = new Steps(event === 'reload' ? await open() : volume);
    const uploads = [fileAt('a', content)];
    await steps.upload('again', 'Upload files', { folder: '/', uploads, taken: ['a'], onClash: 'replace' });
    await until(() => steps.ledger.steps[0].state === 'stored');
    expect(await stored()).toEqual({ '/a': content });
  },
);

/** `/a` has gone bad, and is about to be uploaded again from the same disk, so with the same time. */
async function withCorruptFile() {
  const content = Buffer.from(new Random('corrupt').bytes(20_000)).toString('hex');
  const prepared = await prepare({ '/b': 'old' });
  const uploads = [{ path: 'a', file: new File([content], 'a', { lastModified: 1e12 }) }];
  await prepared.upload({ uploads });
  const moment = (await prepared.volume.history?.log())?.[0].name ?? '';
  for (const { bytes } of prepared.store.files.values())
    if (bytes.length > 15_000) bytes.fill(7, 3000, 12_000);
  await expect(prepared.stored()).rejects.toMatchObject({ code: 'damaged' });
  const again = { folder: '/', uploads, taken: ['a'], onClash: 'replace' as const };
  return { ...prepared, content, moment, again };
}

test.each([
  ['/', 'app', 'old'],
  ['/a', 'app', 'new'],
  ['/', 'core', 'old'],
])('a restore of %s by the %s keeps a sound file in place of its corrupt equal', async (path, way, b) => {
  const { volume, upload, edit, write, stored, content, moment, again } = await withCorruptFile();
  await upload(again);
  await write({ '/b': 'new' });
  for (let round = 0; round < 2; round++) {
    if (way === 'core') await volume.history?.restore(moment, path);
    else await edit({ kind: 'restore', moment, items: [{ path }], onClash: 'replace' });
    expect(await stored()).toEqual({ '/a': content, '/b': b });
  }
});

test('the undo of a deletion brings back the file that was uploaded again while the store was away', async () => {
  const { store, steps, settled, undo, stored, content, again } = await withCorruptFile();
  const put = vi.spyOn(store, 'put').mockRejectedValue(new FfsError('restricted', 'No answer.'));
  await steps.edit('folder', 'Change files', { kind: 'mkdir', path: '/c' });
  await until(() => steps.ledger.retries.problem !== undefined);
  await steps.upload('again', 'Upload files', again);
  await until(() => steps.ledger.steps.at(-1)?.phase === 'storing');
  await steps.edit('delete', 'Change files', { kind: 'remove', paths: ['/a'] });
  put.mockRestore();
  steps.ledger.retries.wake();
  await settled('delete');
  expect(await undo()).toMatchObject({ state: 'stored' });
  expect(await stored()).toMatchObject({ '/a': content });
});

test('a sound copy does not displace what is restored into its folder from another time', async () => {
  const { volume, upload, stored, moment, again } = await withCorruptFile();
  await upload({ ...again, uploads: [fileAt('a', 'wanted')] });
  const later = (await volume.history?.log())?.[0].name ?? '';
  await upload(again);
  const items = [
    { moment, path: '/' },
    { moment: later, path: '/a' },
  ];
  await volume.history?.restoreAll(items, { overwrite: true });
  expect(await stored()).toEqual({ '/a': 'wanted', '/b': 'old' });
});
