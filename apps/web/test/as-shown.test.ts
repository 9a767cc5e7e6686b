import { createVolume, openVolume, type Volume } from '@ffs/core';
import { MemoryStore, Random, testPlatform } from '@ffs/core/testing';
import { expect, test } from 'vitest';
import type { Edit } from '../src/steps/types.ts';
import { managing } from '../src/worker/manage.ts';
import { partOf } from '../src/worker/parts.ts';
import { Steps } from '../src/worker/steps/steps.ts';
import { until } from './fakes.ts';
import { contentsOf, fileAt, prepare } from './support.ts';

const { signal } = new AbortController();
const REFUSED = { code: 'EBUSY' };
const options = { platform: testPlatform };

async function save(volume: Volume, path: string, content = 'theirs') {
  await volume.writeFile(path, Buffer.from(content));
  await volume.commit();
}

test.each(['/d', '/renamed'])(
  'a restore of %s removes only the newer files that it has listed',
  async (path) => {
    const { store, volume, open, edit, stored } = await prepare({ '/d/old': 'old' });
    await partOf(volume, 'history').createSnapshot('then');
    await edit({ kind: 'move', moves: [{ from: '/d', to: path }] });
    await save(volume, `${path}/listed`);
    async function ask(): Promise<Edit> {
      const plan = await managing(volume, store).restorePlan('then', [{ path, from: '/d' }], signal);
      expect(plan.goes).toContain(`${path}/listed`);
      const shown = [...plan.goes, ...plan.reverts];
      return { kind: 'restore', moment: 'then', items: [{ path: '/d', target: path }], shown };
    }
    const confirmed = await ask();
    await save(await open(), `${path}/unlisted`);
    await expect(edit(confirmed)).rejects.toMatchObject(REFUSED);
    expect(Object.keys(await stored())).toHaveLength(3);
    await edit(await ask());
    expect(await stored()).toEqual({ [`${path}/old`]: 'old' });
  },
);

test('a snapshot that has taken the name of the one shown is neither restored nor deleted', async () => {
  const { store, volume, open, edit } = await prepare({ '/a': 'old' });
  const history = partOf(volume, 'history');
  const timeOf = async () => (await history.log()).find(({ name }) => name === 'nightly')?.time ?? 0;
  await history.createSnapshot('nightly');
  const time = await timeOf();
  const other = await open();
  await save(other, '/a');
  await partOf(other, 'history').deleteSnapshot('nightly');
  await partOf(other, 'history').createSnapshot('nightly');
  const restore = edit({ kind: 'restore', moment: 'nightly', time, items: [{ path: '/a' }] });
  await expect(restore).rejects.toMatchObject(REFUSED);
  const { deleteSnapshot } = managing(volume, store);
  await expect(deleteSnapshot('nightly', time)).rejects.toMatchObject(REFUSED);
  await deleteSnapshot('nightly', await timeOf());
  expect(await timeOf()).toBe(0);
});

test('a conflict is not resolved against a version that was not shown', async () => {
  const { store, volume, open, edit, stored } = await prepare({ '/a': 'old' });
  const other = await open();
  await save(other, '/a');
  await save(volume, '/a', 'mine');
  await Promise.all([volume.refresh(), other.refresh()]);
  const from = Object.keys(await stored()).find((path) => path !== '/a') ?? '';
  const ask = async (): Promise<Edit> => {
    const shown = (await managing(volume, store).conflict(from))?.shown;
    return { kind: 'move', moves: [{ from, to: '/a' }], onClash: 'replace', shown };
  };
  const confirmed = await ask();
  await save(other, '/a', 'a third version');
  await volume.refresh();
  await expect(edit(confirmed)).rejects.toMatchObject(REFUSED);
  expect(Object.values(await stored())).toContain('a third version');
  await edit(await ask());
  expect(Object.keys(await stored())).toEqual(['/a']);
});

test.each<Edit>([
  { kind: 'remove', paths: ['/d'] },
  { kind: 'move', moves: [{ from: '/e/d', to: '/d' }], onClash: 'replace', taken: ['d'] },
])('a $kind in a classic volume destroys nothing that came after its question', async (edit) => {
  const store = new MemoryStore();
  const volume = await createVolume(store, 'password', { ...options, format: 'classic' });
  for (const path of ['/d/inner', '/e/d']) await volume.mkdir(path, { parents: true });
  await volume.commit();
  const steps = new Steps(volume);
  const ask = async () => ({ ...edit, shown: await managing(volume, store).stamps(['/d']) });
  const confirmed = await ask();
  await save(await openVolume(store, { password: 'password' }, options), '/d/inner/new');
  await expect(steps.edit('first', 'Change files', confirmed)).rejects.toMatchObject(REFUSED);
  expect(await contentsOf(volume)).toHaveProperty(['/d/inner/new']);
  await steps.edit('second', 'Change files', await ask());
  expect(await contentsOf(volume)).not.toHaveProperty(['/d/inner/new']);
});

test('a session of the recovery key replaces all passwords only until it has had its own', async () => {
  const { store, volume } = await prepare();
  const password = partOf(volume, 'keys').recoveryKey();
  const api = managing(await openVolume(store, { password }, options), store);
  await api.addPassword('second', signal);
  expect(await api.passwords()).toMatchObject({ passwords: [{}, {}], hasHadOwnPassword: false });
  await api.changePassword('third');
  expect(await api.passwords()).toMatchObject({ passwords: [{ current: true }], hasHadOwnPassword: true });
});

test('an upload in a classic volume replaces only the files that were there when it asked', async () => {
  const store = new MemoryStore();
  const volume = await createVolume(store, 'password', { ...options, format: 'classic' });
  await volume.mkdir('/d');
  await save(volume, '/d/a', 'old');
  const shown = await managing(volume, store).stamps(['/d']);
  await save(await openVolume(store, { password: 'password' }, options), '/d/b');
  await volume.refresh();
  const steps = new Steps(volume);
  const uploads = [fileAt('d/a', 'mine'), fileAt('d/b', 'mine')];
  await steps.upload('id', 'Upload d', { folder: '/', uploads, taken: ['d'], onClash: 'replace', shown });
  await until(() => steps.ledger.steps[0].state === 'stored');
  expect(await contentsOf(volume)).toEqual({ '/d/a': 'mine', '/d/b': 'theirs', '/d/b (2)': 'mine' });
});

test('giving up a lost file spares a commit that has not fully arrived', async () => {
  const { store, volume, open } = await prepare();
  await volume.writeFile('/big', new Random('big').bytes(1 << 20));
  await volume.commit();
  const [data] = [...store.files.values()].toSorted((a, b) => b.bytes.length - a.bytes.length);
  data.bytes[1 << 19] ^= 1;
  const { repair } = managing(await open(), store);
  const shown = await repair(undefined, () => {}, signal);
  expect(shown).toMatchObject({ lostFiles: [{ path: '/big' }], lostChanges: false });
  await volume.refresh();
  await save(volume, '/theirs');
  const [commit] = [...store.files.values()].slice(-1);
  const whole = commit.bytes;
  commit.bytes = whole.slice(0, 200);
  expect(await repair(shown, () => {}, signal)).toMatchObject({ lostChanges: true, next: 'accept-loss' });
  commit.bytes = whole;
  expect(await (await open()).stat('/theirs')).toMatchObject({ size: 6 });
});

test('an upload that builds on what an accepted rollback gives up says that it is lost', async () => {
  const { store, volume, steps, settled, stored } = await prepare();
  const backup = new Map(store.files);
  const content = Buffer.from(new Random('twice').bytes(50_000)).toString('hex');
  await save(volume, '/first', content);
  store.files.clear();
  for (const file of backup) store.files.set(...file);
  const uploads = [fileAt('again', content)];
  await steps.upload('id', 'Upload again', { folder: '/', uploads, taken: [], onClash: 'keep-both' });
  await until(() => steps.ledger.retries.problem !== undefined);
  const giveUp = (lostChanges: boolean) =>
    managing(volume, store).repair({ lostFiles: [], lostChanges }, () => {}, signal);
  await expect(giveUp(false)).rejects.toMatchObject({ code: 'rolled-back' });
  await giveUp(true);
  steps.ledger.retries.wake();
  expect((await settled()).error).toContain('/again');
  expect(await stored()).toEqual({});
});
