import { FfsError } from '@ffs/core';
import { expect, test, vi } from 'vitest';
import { fileAt, prepare } from './support.ts';

test('files and folders of one name that are dropped together are all kept', async () => {
  const { stored, upload } = await prepare();
  const folder = (content: string) => [{ path: 'd' }, fileAt('d/x', content)];
  await upload({ uploads: [fileAt('a', '1'), fileAt('a', '2'), ...folder('3'), ...folder('4')] });
  expect(await stored()).toEqual({ '/a': '1', '/a (2)': '2', '/d/x': '3', '/d (2)/x': '4' });
});

test('another try stores what is missing, once, even if its name has been taken since', async () => {
  const { volume, steps, stored, upload, write } = await prepare();
  const writeFile = volume.writeFile.bind(volume);
  vi.spyOn(volume, 'writeFile')
    .mockImplementationOnce(writeFile)
    .mockRejectedValueOnce(new FfsError('restricted', 'Refused.'));
  const uploading = upload({
    uploads: [fileAt('d/first', '1'), fileAt('d/second', '2'), fileAt('third', '3')],
  });
  await expect.poll(() => steps.ledger.retries.problem?.message).toBe('Refused.');
  await write({ '/d/second': 'other', '/third': 'other' });
  steps.ledger.retries.wake();
  expect((await uploading).state).toBe('stored');
  expect(await stored()).toEqual({
    '/d/first': '1',
    '/d/second': 'other',
    '/d/second (2)': '2',
    '/third': 'other',
    '/third (2)': '3',
  });
  expect(steps.ledger.retries.problem).toBeUndefined();
});

test.each([
  ['replace', 'new'],
  ['skip', 'old'],
] as const)('"%s" holds only for the names that were asked about', async (onClash, asked) => {
  const { stored, upload } = await prepare({ '/asked': 'old', '/later': 'old' });
  await upload({ uploads: [fileAt('asked', 'new'), fileAt('later', 'new')], taken: ['asked'], onClash });
  expect(await stored()).toEqual({ '/asked': asked, '/later': 'old', '/later (2)': 'new' });
});

test('an upload that skips everything does not count as stored, and one that skips a part says so', async () => {
  const { upload } = await prepare({ '/a': 'old' });
  const skipping = { taken: ['a'], onClash: 'skip' as const };
  expect(await upload({ uploads: [fileAt('a', 'new')], ...skipping })).toMatchObject({
    state: 'cancelled',
    remark: 'Skipped 1 file that was there already.',
  });
  expect(await upload({ uploads: [fileAt('a', 'new'), fileAt('b', 'new')], ...skipping })).toMatchObject({
    state: 'stored',
    remark: 'Uploaded 1 file, and skipped 1 file that was there already.',
  });
});

test('what an upload replaces stays in the history, though no version held it', async () => {
  const { volume, stored, upload, write } = await prepare();
  await write({ '/a': 'old' });
  await upload({ uploads: [fileAt('a', 'new')], taken: ['a'], onClash: 'replace' });
  const [, before] = (await volume.history?.log()) ?? [];
  await volume.history?.restore(before.name, '/a');
  expect(await stored()).toEqual({ '/a': 'old' });
});

test('undoing the deletion of a folder and of a file in it brings back just the folder', async () => {
  const files = { '/d/a': 'kept', '/d/b': 'kept' };
  const { stored, edit, undo } = await prepare(files);
  await edit({ kind: 'remove', paths: ['/d/a', '/d'] });
  await undo();
  expect(await stored()).toEqual(files);
});

test('undoing the deletion of 1,500 files is one upload and one version', async () => {
  const files = Object.fromEntries(Array.from({ length: 1500 }, (_, i) => [`/d/${i}`, `${i}`]));
  const { store, volume, stored, edit, undo } = await prepare(files);
  await edit({ kind: 'remove', paths: Object.keys(files) });
  const [puts, versions] = [store.counts.puts, (await volume.history?.log())?.length ?? 0];
  await undo();
  expect([store.counts.puts, (await volume.history?.log())?.length]).toEqual([puts + 1, versions + 1]);
  expect(await stored()).toEqual(files);
});

test('every kind of step is undone, the newest first', async () => {
  const { volume, stored, edit, upload, undo } = await prepare({ '/a': 'a', '/d/b': 'b', '/e/a/x': 'x' });
  const moment = (await volume.history?.keepPresent('')) as string;
  const move = (from: string, to: string) =>
    edit({ kind: 'move', moves: [{ from, to }], onClash: 'replace' });
  const before = [];
  for (const step of [
    () => edit({ kind: 'mkdir', path: '/new' }),
    () => move('/a', '/e/a'),
    () => upload({ uploads: [fileAt('d/b', 'B'), fileAt('d/f/c', 'c')], taken: ['d'], onClash: 'replace' }),
    () => move('/d', '/new/d'),
    () => edit({ kind: 'restore', moment, items: [{ path: '/d/b' }, { path: '/e' }] }),
    () => edit({ kind: 'remove', paths: ['/new'] }),
    () => edit({ kind: 'restore', moment, items: [{ path: '/' }] }),
  ]) {
    before.unshift(await stored());
    await step();
    expect(await stored()).not.toEqual(before[0]);
  }
  for (const files of before) {
    expect((await undo())?.remark).toBeUndefined();
    expect(await stored()).toEqual(files);
  }
  expect(await undo()).toBeUndefined();
});

test('a step that changes a file and then replaces its folder is undone whole', async () => {
  const files = { '/d/x': 'x', '/d/f/x': 'inner', '/e/f/y': 'y' };
  const { edit, undo, stored } = await prepare(files);
  const moves = [
    { from: '/d/f/x', to: '/d/x' },
    { from: '/e/f', to: '/d/f' },
  ];
  await edit({ kind: 'move', moves, onClash: 'replace' });
  expect(await stored()).toEqual({ '/d/x': 'inner', '/d/f/y': 'y', '/e/': '' });
  await undo();
  expect(await stored()).toEqual(files);
});

test.each([
  ['/d', '/d'],
  ['/d', '/copy'],
  ['/', '/'],
])('undoing the restore of %s to %s leaves what another device has added there', async (path, target) => {
  const { volume, edit, undo, open, stored } = await prepare({ '/d/e/a': 'a' });
  await volume.history?.createSnapshot('then');
  await edit({ kind: 'remove', paths: ['/d'] });
  const restore = () => edit({ kind: 'restore', moment: 'then', items: [{ path, target }] });
  await restore();
  await undo();
  expect(await stored()).toEqual({});

  await restore();
  const [other, folder] = [await open(), target === '/' ? '/d' : target];
  await other.writeFile(`${folder}/e/theirs`, new TextEncoder().encode('theirs'));
  await other.commit();
  await volume.refresh();
  expect((await undo())?.remark).toContain('changed meanwhile');
  expect(await stored()).toEqual({ [`${folder}/e/a`]: 'a', [`${folder}/e/theirs`]: 'theirs' });
});

test('an undo leaves an edit that kept the size and time', async () => {
  const { volume, upload, undo, open, stored } = await prepare();
  await upload({ uploads: [fileAt('vault', 'mine')] });
  const other = await open();
  await other.writeFile('/vault', new TextEncoder().encode('THEM'), {
    mtime: (await other.stat('/vault'))?.mtime,
  });
  await other.commit();
  await volume.refresh();
  expect((await undo())?.remark).toContain('changed meanwhile');
  expect(await stored()).toEqual({ '/vault': 'THEM' });
});

test('an undo fails, and changes nothing, if another device has just freed what it would bring back', async () => {
  const { upload, undo, open, stored } = await prepare({ '/a': 'old'.repeat(100_000) });
  await upload({ uploads: [fileAt('a', 'new')], taken: ['a'], onClash: 'replace' });
  const other = await open();
  await other.upkeep?.configure({ retention: { hours: 0, days: 0, months: 0 } });
  await other.upkeep?.collect({ graceMs: 0 });
  await expect(undo()).rejects.toMatchObject({ code: 'ENOENT' });
  await expect.poll(stored).toEqual({ '/a': 'new' });
});

test('a step is cancelled only after the one that builds on it', async () => {
  const { store, steps, stored, settled } = await prepare({ '/a': 'a' });
  const failing = vi.spyOn(store, 'put').mockRejectedValue(new FfsError('restricted', 'No answer.'));
  await steps.edit('first', 'Rename a', { kind: 'move', moves: [{ from: '/a', to: '/b' }] });
  await steps.edit('second', 'Rename b', { kind: 'move', moves: [{ from: '/b', to: '/c' }] });
  await expect(steps.cancel('first')).rejects.toThrow('Cancel that first: Rename b');
  for (const id of ['second', 'first']) await steps.cancel(id);
  failing.mockRestore();
  steps.ledger.retries.wake();
  expect([(await settled('first')).state, await stored()]).toEqual(['cancelled', { '/a': 'a' }]);
});

test('undoing the upload of many folders is one version', async () => {
  const { volume, upload, undo, stored } = await prepare();
  await upload({ uploads: ['a', 'b', 'c'].map((name) => fileAt(`top/${name}/file`, name)) });
  const before = (await volume.history?.log())?.length ?? 0;
  await undo();
  expect([await stored(), (await volume.history?.log())?.length]).toEqual([{}, before + 1]);
});

test('moves that meet a taken name are refused all together', async () => {
  const files = { '/a': 'a', '/b': 'b', '/c': 'c', '/d/b': 'other' };
  const { stored, edit, settled } = await prepare(files);
  const moves = ['a', 'b', 'c'].map((name) => ({ from: `/${name}`, to: `/d/${name}` }));
  await expect(edit({ kind: 'move', moves })).rejects.toMatchObject({ code: 'EEXIST' });
  expect((await settled()).state).toBe('failed');
  expect(await stored()).toEqual(files);
});

test('a move replaces only the names that were asked about', async () => {
  const { stored, edit } = await prepare({ '/a': 'a', '/b': 'b', '/d/a': 'later', '/d/b': 'asked' });
  const moves = ['a', 'b'].map((name) => ({ from: `/${name}`, to: `/d/${name}` }));
  await edit({ kind: 'move', moves, onClash: 'replace', taken: ['b'] });
  expect(await stored()).toEqual({ '/d/a': 'later', '/d/a (2)': 'a', '/d/b': 'b' });
});

test('a move never replaces a folder that holds something which is yet to be moved', async () => {
  const files = { '/p/x/y': 'other', '/x/y': 'selected' };
  const { stored, edit } = await prepare(files);
  const moves = [
    { from: '/p/x', to: '/x' },
    { from: '/x/y', to: '/y' },
  ];
  await expect(edit({ kind: 'move', moves, onClash: 'replace' })).rejects.toMatchObject({ code: 'EEXIST' });
  expect(await stored()).toEqual(files);
});

test('a copy of a name that is as long as may be gets a shorter one', async () => {
  const name = `${'é'.repeat(125)}.text`;
  const { stored, upload } = await prepare({ [`/${name}`]: 'old' });
  await upload({ uploads: [fileAt(name, 'new')] });
  expect(await stored()).toEqual({ [`/${name}`]: 'old', [`/${'é'.repeat(123)} (2).text`]: 'new' });
});

test.each(['this tab', 'another device'])('an undo follows a folder that %s has renamed', async (who) => {
  const { volume, open, stored, edit, undo } = await prepare({ '/top/d/a': 'a' });
  const deletion = await edit({ kind: 'remove', paths: ['/top/d/a'] });
  if (who === 'this tab') await edit({ kind: 'move', moves: [{ from: '/top', to: '/renamed' }] });
  else {
    const other = await open();
    await other.rename('/top', '/renamed');
    await other.commit();
    await volume.refresh();
  }
  await edit({ kind: 'mkdir', path: '/top' });
  await undo(deletion.id);
  expect(await stored()).toEqual({ '/renamed/d/a': 'a', '/top/': '' });
});

test('an undo leaves alone what has changed since, and says so', async () => {
  const { stored, upload, undo, write } = await prepare();
  await upload({ uploads: [fileAt('d/a', 'a'), fileAt('d/b', 'b')] });
  await write({ '/d/a': 'edited' });
  expect((await undo())?.remark).toContain('2 items');
  expect(await stored()).toEqual({ '/d/a': 'edited' });
});

/** A file whose reading waits for `release`. */
function slowFile(path: string) {
  const upload = fileAt(path, 'slow');
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const arrayBuffer = vi.fn(() => released.then(() => upload.file.arrayBuffer()));
  upload.file.slice = () => Object.assign(new Blob(), { arrayBuffer });
  return { upload, release, reached: () => expect.poll(() => arrayBuffer).toHaveBeenCalled() };
}

test('an upload follows its folder, though that is renamed in the middle of a file', async () => {
  const { stored, edit, upload } = await prepare({ '/d/old': 'old' });
  const slow = slowFile('e/b');
  const uploading = upload({ folder: '/d', uploads: [fileAt('e/a', 'a'), slow.upload, fileAt('c', 'c')] });
  await slow.reached();
  await edit({ kind: 'move', moves: [{ from: '/d', to: '/renamed' }] });
  await edit({ kind: 'mkdir', path: '/d' });
  slow.release();
  await uploading;
  expect(await stored()).toEqual({
    '/d/': '',
    '/renamed/old': 'old',
    '/renamed/e/a': 'a',
    '/renamed/e/b': 'slow',
    '/renamed/c': 'c',
  });
});

test('an upload that is cancelled half way is taken out of the store again', async () => {
  const files = { '/d/a': 'old' };
  const { volume, steps, stored, upload } = await prepare(files);
  const slow = slowFile('d/e/c');
  const uploads = [fileAt('d/a', 'new'), fileAt('d/b', 'b'), slow.upload];
  const uploading = upload({ uploads, taken: ['d'], onClash: 'replace' });
  await slow.reached();
  await volume.commit();
  expect(await stored()).toMatchObject({ '/d/a': 'new', '/d/b': 'b' });
  await steps.cancel(steps.ledger.steps[0].id);
  slow.release();
  expect((await uploading).state).toBe('cancelled');
  expect(await stored()).toEqual(files);
});

test('an upload is not reversed from under one that is writing the same files again', async () => {
  const { store, steps, stored, upload } = await prepare();
  const away = vi.spyOn(store, 'put').mockRejectedValue(new FfsError('restricted', 'No answer.'));
  const [file, slow] = [fileAt('a', 'a'), slowFile('b')];
  const both = Promise.all([
    upload({ uploads: [file] }),
    upload({ uploads: [file, slow.upload], taken: ['a'], onClash: 'replace' }),
  ]);
  await slow.reached();
  const [{ id }] = steps.ledger.steps;
  await expect(steps.cancel(id)).rejects.toThrow('A later change builds on this one');
  await expect(steps.undo('undo', id)).rejects.toThrow('A later change builds on this one');
  away.mockRestore();
  slow.release();
  steps.ledger.retries.wake();
  expect(await both).toMatchObject([{ state: 'stored', can: { undo: true } }, { state: 'stored' }]);
  expect(await stored()).toEqual({ '/a': 'a', '/b': 'slow' });
});

test('a step that is cancelled after a commit whose answer was lost is not done', async () => {
  const { store, steps, stored, settled } = await prepare({ '/a': 'a' });
  const put = store.put.bind(store);
  const losing = vi.spyOn(store, 'put').mockImplementation(async (...request) => {
    await put(...request);
    throw new FfsError('restricted', 'No answer.');
  });
  await steps.edit('deletion', 'Delete a', { kind: 'remove', paths: ['/a'] });
  await expect.poll(() => steps.ledger.retries.problem).toBeDefined();
  expect(await stored()).toEqual({});
  await steps.cancel('deletion');
  expect(steps.ledger.steps).toMatchObject([{ state: 'pending', phase: 'cancelling' }]);
  losing.mockRestore();
  steps.ledger.retries.wake();
  expect((await settled()).state).toBe('cancelled');
  expect(await stored()).toEqual({ '/a': 'a' });
});

test('a call that is cancelled too late to be stopped is taken back', async () => {
  const { steps, open, settled } = await prepare({ '/a': 'a' });
  const taking = steps.snapshot('id', 'Take s', 's');
  await steps.cancel('id');
  await expect(taking).rejects.toMatchObject({ code: 'cancelled' });
  expect((await settled()).state).toBe('cancelled');
  expect((await (await open()).history?.log())?.map(({ name }) => name)).not.toContain('s');
});

test('a deleted file is restored into its folder, wherever that has gone', async () => {
  const { volume, edit, stored } = await prepare({ '/old/in/a': 'a', '/old/b': 'b' });
  await edit({ kind: 'remove', paths: ['/old/in/a'] });
  await edit({ kind: 'remove', paths: ['/old/in'] });
  await edit({ kind: 'move', moves: [{ from: '/old', to: '/new' }] });
  await edit({ kind: 'mkdir', path: '/old' });
  const deleted = async () => (await volume.history?.deleted()) ?? [];
  const items = (await deleted()).filter(({ path }) => path === '/old/in/a');
  expect((await edit({ kind: 'restore', items, followsFolders: true })).remark).toContain('/new/in');
  expect(await stored()).toEqual({ '/new/in/a': 'a', '/new/b': 'b', '/old/': '' });
  expect((await deleted()).map(({ path }) => path)).not.toContain('/old/in/a');
});

test('a step whose data was freed before its commit says so', async () => {
  const { volume, upload } = await prepare();
  const lost = new FfsError('damaged', '/a is lost.', { reason: 'writes-lost' });
  vi.spyOn(volume, 'commit').mockImplementationOnce(async () => {
    vi.spyOn(volume, 'activity').mockReturnValue({ ...volume.activity(), lostFiles: ['/a'] });
    throw lost;
  });
  expect(await upload({ uploads: [fileAt('a', '1')] })).toMatchObject({
    state: 'failed',
    error: expect.stringMatching(/1 file cannot be read.*: \/a/),
  });
});
