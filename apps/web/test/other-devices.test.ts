import { createVolume, FfsError, openVolume, type Volume } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { expect, test, vi } from 'vitest';
import { partOf } from '../src/worker/parts.ts';
import { Line } from './fakes.ts';
import { contentsOf, prepare } from './support.ts';

test.each(['step', 'commit'])('what a %s deletes stays though a mount replaces its version', async (by) => {
  const { volume, open, edit, undo, stored } = await prepare();
  const mount = await open();
  // Both of the mount's commits fall in one minute, and no device's clock is past the last commit's time.
  const now = vi.spyOn(testPlatform, 'now').mockReturnValue(Date.now() + 1000);
  async function save(path: string) {
    await mount.refresh();
    await mount.writeFile(path, Buffer.from(path));
    await mount.commit({ version: 'minute' });
    await volume.refresh();
  }
  await save('/a');
  if (by === 'step') await edit({ kind: 'remove', paths: ['/a'] });
  else await volume.remove('/a').then(() => volume.commit());
  await save('/b');
  now.mockRestore();
  const history = partOf(volume, 'history');
  const rows = await history.deleted();
  expect(rows.map(({ path }) => path)).toEqual(['/a']);
  expect(await contentsOf(await history.at(rows[0].moment))).toEqual({ '/a': '/a' });
  await undo();
  expect(Object.keys(await stored())).toEqual(by === 'step' ? ['/a', '/b'] : ['/b']);
});

test.each(['stored', 'failed'])('a change of redundancy that is %s keeps a new retention', async (state) => {
  const { store, volume, steps, open, settled } = await prepare();
  const retention = { hours: 1000, days: 1000, months: 1000 };
  const settingsOf = (device: Volume) => partOf(device, 'upkeep').settings();
  await partOf(await open(), 'upkeep').configure({ retention });
  if (state === 'failed') vi.spyOn(store, 'put').mockRejectedValue(new FfsError('restricted', 'No answer.'));
  const change = () => partOf(volume, 'upkeep').configure({ redundancy: { data: 2, parity: 1 } });
  await steps.perform('id', 'Change the redundancy', change).catch(() => {});
  expect((await settled()).state).toBe(state);
  vi.restoreAllMocks();
  steps.ledger.retries.wake();
  await volume.commit();
  expect(settingsOf(await open())).toMatchObject({
    retention,
    redundancy: { parity: Number(state === 'stored') },
  });
});

test('an upgrade that gets no answer says that it may be done', async () => {
  const [line, options] = [new Line(), { platform: testPlatform }];
  const volume = await createVolume(line, 'password', { ...options, formatVersion: 1 });
  line.state = 'deaf';
  await expect(partOf(volume, 'upkeep').upgrade()).rejects.toMatchObject({
    code: 'restricted',
    message: 'No answer. The upgrade may be done in part or whole: upgrade again to finish it.',
  });
  line.state = 'good';
  await partOf(volume, 'upkeep').upgrade();
  expect((await openVolume(line, { password: 'password' }, options)).formatVersion).toBe(2);
});
