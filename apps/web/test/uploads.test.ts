import { openAsBlob } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FfsError } from '@ffs/core';
import { expect, onTestFinished, test, vi } from 'vitest';
import { until } from './fakes.ts';
import { fileAt, prepare } from './support.ts';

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
