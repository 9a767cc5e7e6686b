import { createVolume, FfsError, openVolume, type Volume } from '@ffs/core';
import { MemoryStore, Random, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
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
      if (!plan) return expect.unreachable();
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

/** `data` is the image of `/big`, with one bit flipped. */
async function withCorruptFile() {
  const { store, volume, open } = await prepare();
  await volume.writeFile('/big', new Random('big').bytes(1 << 20));
  await volume.commit();
  const [data] = [...store.files.values()].toSorted((a, b) => b.bytes.length - a.bytes.length);
  data.bytes[1 << 19] ^= 1;
  return { store, volume, open, data };
}

test('giving up a lost file spares a commit that has not fully arrived', async () => {
  const { store, volume, open } = await withCorruptFile();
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

test('giving up a lost file spares a commit that begins to arrive during the repair', async () => {
  const { store, volume, open, data } = await withCorruptFile();
  const tab = await open();
  const { repair } = managing(tab, store);
  const shown = await repair(undefined, () => {}, signal);
  await volume.refresh();
  const before = new Map(store.files);
  await save(volume, '/theirs');
  const late = [...store.files].filter(([name]) => !before.has(name));
  const [[, commit]] = late.slice(-1);
  const whole = commit.bytes;
  commit.bytes = whole.slice(0, 200);
  store.files.clear();
  for (const file of before) store.files.set(...file);
  const get = store.get.bind(store);
  vi.spyOn(store, 'get').mockImplementation(async (locator, range) => {
    if (locator === data.locator && late.length > 0) {
      for (const file of late.splice(0)) store.files.set(...file);
      // The tab's look for changes.
      await tab.refresh();
    }
    return get(locator, range);
  });
  await repair(shown, () => {}, signal);
  expect(late).toEqual([]);
  commit.bytes = whole;
  expect(await (await open()).stat('/theirs')).toMatchObject({ size: 6 });
});

test('giving up a lost file spares a password that was not listed, until it is', async () => {
  const { store, volume, open } = await withCorruptFile();
  const { repair } = managing(await open(), store);
  const shown = await repair(undefined, () => {}, signal);
  const before = new Set(store.files.keys());
  await partOf(volume, 'keys').addPassword('second');
  const slots = [...store.files.values()].filter(({ locator }) => !before.has(locator));
  for (const slot of slots) slot.bytes = slot.bytes.slice(0, 200);
  const left = () => slots.filter(({ locator }) => store.files.has(locator)).length;
  const more = await repair(shown, () => {}, signal);
  expect(left()).toBe(2);
  expect(more).toMatchObject({ problems: [expect.stringContaining('password')], next: 'accept-loss' });
  expect(await (await open()).stat('/big')).toBeDefined();
  expect(await repair(more, () => {}, signal)).toMatchObject({ ok: true });
  expect(left()).toBe(0);
});

test.each(['slow', 'failed'])('a final deletion does not go ahead of a %s look for changes', async (look) => {
  const store = new MemoryStore();
  Object.assign(store.traits, { local: true });
  const volume = await createVolume(store, 'password', { ...options, format: 'classic' });
  await volume.mkdir('/d');
  await volume.commit();
  const shown = await managing(volume, store).stamps(['/d']);
  await save(await openVolume(store, { password: 'password' }, options), '/d/new');
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const get = store.get.bind(store);
  vi.spyOn(store, 'get').mockImplementationOnce(async (locator, range) => {
    if (look === 'failed') throw new FfsError('unreachable', 'No answer.');
    await vi.advanceTimersByTimeAsync(5000);
    return get(locator, range);
  });
  await expect(
    new Steps(volume).edit('id', 'Delete d', { kind: 'remove', paths: ['/d'], shown }),
  ).rejects.toThrow(look === 'slow' ? 'have changed' : 'No answer');
  await volume.refresh();
  expect(await contentsOf(volume)).toEqual({ '/d/new': 'theirs' });
});

test('only damage lets a restore go without a plan', async () => {
  const { store, volume } = await prepare({ '/a': 'old' });
  const history = partOf(volume, 'history');
  await history.createSnapshot('then');
  const planWith = (code: 'damaged' | 'unreachable') => {
    vi.spyOn(history, 'diff').mockImplementation(() => {
      throw new FfsError(code, 'It cannot be read.');
    });
    return managing(volume, store).restorePlan('then', [{ path: '/' }], signal);
  };
  await expect(planWith('unreachable')).rejects.toMatchObject({ code: 'unreachable' });
  expect(await planWith('damaged')).toBeUndefined();
});
