import { openSession } from '@ffs/client';
import { createVolume, openVolume } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { expect, test, vi } from 'vitest';
import { editing } from '../src/worker/edit.ts';
import { StoreWatch } from '../src/worker/store-watch.ts';
import type { Source } from '../src/worker/types.ts';
import { journalsOf, Line, TabJournal, until } from './fakes.ts';
import { contentsOf } from './support.ts';

const [secret, options] = [{ password: 'password' }, { platform: testPlatform }];
const device = { ...options, openPool: async () => undefined };
const storedIn = async (line: Line) => contentsOf(await openVolume(line, secret, options));
const copyOf = ({ files, counts }: Line, address: string) =>
  Object.assign(new Line(), { address, files: new Map(files), counts: { ...counts } });

async function openTab(line: Line, kind: Source['kind'], left?: TabJournal) {
  const journal = new TabJournal();
  const session = await openSession(device, line, secret, { journal });
  const api = editing(session, { kind } as Source, new StoreWatch(() => {}), journalsOf(journal, left));
  const onOtherStores = vi.fn();
  api.followOtherStores(onOtherStores);
  // It looks for left journals whenever it is told of a store.
  await api.takeChangesOf('none');
  return { api, journal, onOtherStores };
}

/** A store, and the journal of a tab that was closed while a change waited for it. */
async function closedTab(kind: Source['kind']) {
  const line = copyOf(new Line(), 'vault');
  await (await createVolume(line, secret.password, options)).close();
  const { api, journal } = await openTab(line, kind);
  line.state = 'cut';
  await api.edit('id', 'Make new', { kind: 'mkdir', path: '/new' });
  await until(() => !!journal.held && !!journal.record);
  return { line, left: journal.copy() };
}

test('what waits for a store does not go to a copy of it', async () => {
  const { line, left } = await closedTab('paired');
  const [store, backup] = [copyOf(line, 'vault'), copyOf(line, 'backup')];
  expect((await openTab(backup, 'paired', left)).onOtherStores).toHaveBeenLastCalledWith(['vault']);
  await openTab(store, 'paired', left);
  await until(() => !left.held);
  expect([await storedIn(store), await storedIn(backup)]).toEqual([{ '/new/': '' }, {}]);
});

test('a picked folder is known only by its name, so it takes what waits only when the user says so', async () => {
  const { line, left } = await closedTab('writable-folder');
  const folder = copyOf(line, 'vault');
  const { api, onOtherStores } = await openTab(folder, 'writable-folder', left);
  expect(onOtherStores).toHaveBeenLastCalledWith(['vault']);
  await api.takeChangesOf('vault');
  await until(() => !left.held);
  expect([await storedIn(folder), onOtherStores.mock.lastCall]).toEqual([{ '/new/': '' }, [[]]]);
});
