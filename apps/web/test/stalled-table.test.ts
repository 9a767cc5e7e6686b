import { openVolume } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { expect, test, vi } from 'vitest';
import { Steps } from '../src/worker/steps/steps.ts';
import { StoreWatch } from '../src/worker/store-watch.ts';
import { until } from './fakes.ts';
import { prepare } from './support.ts';

test.each([
  { meanwhile: {}, state: 'stored', files: { '/d/x': 'x', '/new/': '' } },
  { meanwhile: { '/d/y': 'y' }, state: 'pending', files: { '/d/x': 'x', '/d/y': 'y' } },
])('a table that hung in a folder is sent again only if nobody has written since: $state', async (given) => {
  const { store, volume: other, write, stored } = await prepare({ '/d/x': 'x' }, 'classic');
  Object.assign(store.traits, { local: true });
  const watch = Object.assign(new StoreWatch(() => {}), { repeatsUploads: false });
  const volume = await openVolume(watch.watch(store), { password: 'password' }, { platform: testPlatform });
  const put = store.put.bind(store);
  // The top folder goes first, and then the table.
  const puts = vi
    .spyOn(store, 'put')
    .mockImplementationOnce(put)
    .mockImplementationOnce(() => new Promise(() => {}));
  const steps = new Steps(volume);
  const { retries } = steps.ledger;
  await steps.edit('id', 'Change files', { kind: 'mkdir', path: '/new' });
  const [step] = steps.ledger.steps;
  await until(() => puts.mock.calls.length === 2);
  await write(given.meanwhile as Record<string, string>);
  await other.commit();
  watch.onWait('Waiting.');
  watch.retry();
  await until(() => step.state !== 'pending' || retries.problem !== undefined);
  retries.wake();
  await until(() => step.state !== 'pending' || /Another program/.test(`${retries.problem}`));
  expect(await stored()).toEqual(given.files);
  expect(step.state).toBe(given.state);
});
