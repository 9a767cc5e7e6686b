import { FfsError } from '@ffs/core';
import { Random } from '@ffs/core/testing';
import { expect, test, vi } from 'vitest';
import { managing } from '../src/worker/manage.ts';
import type { Upload } from '../src/worker/types.ts';
import { until } from './fakes.ts';
import { fileAt, prepare } from './support.ts';

const CONTENT = Buffer.from(new Random('twice').bytes(50_000)).toString('hex');

/** The store has `CONTENT` and refuses uploads, until `rollBack` takes that from it and the user accepts. */
async function heldUp() {
  const prepared = await prepare();
  const { store, volume, steps, write } = prepared;
  const backup = new Map(store.files);
  await write({ '/first': CONTENT });
  await volume.commit();
  const refusing = vi.spyOn(store, 'put').mockRejectedValue(new FfsError('restricted', 'No answer.'));
  const giveUp = (lostChanges: boolean) =>
    managing(volume, store).repair(
      { lostFiles: [], lostChanges, problems: [] },
      () => {},
      new AbortController().signal,
    );
  return {
    ...prepared,
    start: (id: string, ...uploads: Upload[]) =>
      steps.upload(id, 'Upload files', { folder: '/', uploads, taken: [], onClash: 'keep-both' }),
    async rollBack() {
      await until(() => steps.ledger.retries.problem !== undefined);
      refusing.mockRestore();
      store.files.clear();
      for (const file of backup) store.files.set(...file);
      steps.ledger.retries.wake();
      await until(() => steps.ledger.retries.problem?.message.includes('rolled back') === true);
      await expect(giveUp(false)).rejects.toMatchObject({ code: 'rolled-back' });
      await giveUp(true);
      steps.ledger.retries.wake();
    },
  };
}

test('of the steps that wait through a rollback, only those that lose a file say so', async () => {
  const { steps, start, rollBack, settled, stored } = await heldUp();
  await start('lost', fileAt('again', CONTENT));
  await start('half', fileAt('d/again', CONTENT), fileAt('d/new', 'new'));
  await start('whole', fileAt('other', 'other'));
  await until(() => steps.ledger.steps.every(({ phase }) => phase === 'storing'));
  await rollBack();
  expect(await settled('lost')).toMatchObject({
    state: 'failed',
    error: expect.stringMatching(/^1 file .*: \/again$/),
    can: { undo: false },
  });
  expect(await settled('half')).toMatchObject({
    state: 'stored',
    error: expect.stringMatching(/\/d\/again$/),
  });
  expect(await settled('whole')).toMatchObject({ state: 'stored', error: undefined });
  expect(await stored()).toEqual({ '/d/new': 'new', '/other': 'other' });
});

test('an upload whose file is renamed and then lost says so', async () => {
  const { steps, start, rollBack, settled } = await heldUp();
  await start('upload', fileAt('again', CONTENT));
  await until(() => steps.ledger.steps[0].phase === 'storing');
  await steps.edit('move', 'Rename again', { kind: 'move', moves: [{ from: '/again', to: '/renamed' }] });
  await rollBack();
  expect((await settled('upload')).error).toContain('cannot be read');
});

test('an upload that loses one file while it reads the next still says so at its end', async () => {
  const { volume, steps, start, rollBack, settled, stored } = await heldUp();
  const slow = fileAt('slow', 'slow');
  let isHeld = true;
  const slice = slow.file.slice.bind(slow.file);
  const reads = vi.spyOn(slow.file, 'slice').mockImplementation((...range) => {
    const arrayBuffer = () => until(() => !isHeld).then(() => slice(...range).arrayBuffer());
    return Object.assign(slice(...range), { arrayBuffer });
  });
  await start('upload', fileAt('again', CONTENT), slow);
  await until(() => reads.mock.calls.length > 0);
  await steps.edit('folder', 'Change files', { kind: 'mkdir', path: '/d' });
  await rollBack();
  await settled('folder');
  isHeld = false;
  expect((await settled('upload')).error).toContain('/again');
  expect(await volume.stat('/again')).toBeUndefined();
  expect(await stored()).toEqual({ '/d/': '', '/slow': 'slow' });
});
