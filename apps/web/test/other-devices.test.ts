import { createVolume, FfsError, openVolume, type Volume } from '@ffs/core';
import { type MemoryStore, Random, testPlatform } from '@ffs/core/testing';
import { expect, test, vi } from 'vitest';
import { managing } from '../src/worker/manage.ts';
import { partOf } from '../src/worker/parts.ts';
import { Line } from './fakes.ts';
import { contentsOf, prepare } from './support.ts';

const upkeepOf = (volume: Volume) => partOf(volume, 'upkeep');
const LONG = { hours: 1000, days: 1000, months: 1000 };
const NONE = { hours: 0, days: 0, months: 0 };
const PARITY = { data: 2, parity: 1 };

const refuseUploads = (store: MemoryStore) =>
  vi.spyOn(store, 'put').mockRejectedValue(new FfsError('restricted', 'No answer.'));

/** What `work` uploads is not listed until the result is called. */
async function lagging({ files }: MemoryStore, work: () => Promise<unknown>) {
  const known = new Map(files);
  await work();
  const late = [...files].filter(([name]) => !known.has(name));
  files.clear();
  for (const file of known) files.set(...file);
  return () => {
    for (const file of late) files.set(...file);
  };
}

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
  await upkeepOf(await open()).configure({ retention: LONG });
  if (state === 'failed') refuseUploads(store);
  const change = () => upkeepOf(volume).configure({ redundancy: PARITY });
  await steps.perform('id', 'Change the redundancy', change).catch(() => {});
  expect((await settled()).state).toBe(state);
  vi.restoreAllMocks();
  steps.ledger.retries.wake();
  await volume.commit();
  expect(upkeepOf(await open()).settings()).toMatchObject({
    retention: LONG,
    redundancy: { parity: Number(state === 'stored') },
  });
});

test.each([0, 1])('settings saved at the same time keep the most, if save %i is the later', async (later) => {
  const { store, open } = await prepare();
  const devices = [await open(), await open()];
  for (let i = 0; i < 9; i++) {
    await devices[later].mkdir(`/${i}`);
    await partOf(devices[later], 'history').keepPresent('Moves its clock on');
  }
  const retention = { ...LONG, last: 5 };
  const arrive = await lagging(store, () => upkeepOf(devices[0]).configure({ retention }));
  await upkeepOf(devices[1]).configure({ redundancy: PARITY, retention: { days: 1, last: 2, years: 3 } });
  arrive();
  const reader = upkeepOf(await open());
  expect(reader.settings()).toMatchObject({ retention: { ...retention, years: 3 }, redundancy: PARITY });

  // A device that has changes waiting does not undo what is lowered knowingly.
  await devices[0].refresh();
  await devices[0].mkdir('/waiting');
  const lowered = { retention: NONE, redundancy: { data: 1, parity: 0 } };
  await reader.configure(lowered);
  await devices[0].commit();
  expect(upkeepOf(await open()).settings()).toMatchObject(lowered);
});

test.each(['before', 'after'])('a save that fails keeps a retention that is listed just %s', async (when) => {
  const { store, volume, open } = await prepare();
  const other = await open();
  const arrive = await lagging(store, () => upkeepOf(other).configure({ retention: LONG }));
  refuseUploads(store);
  const saving = upkeepOf(volume).configure({ redundancy: PARITY });
  if (when === 'before') {
    await volume.commit();
    const listed = volume.refresh();
    await Promise.all([listed.then(arrive), volume.refresh()]);
  }
  await expect(saving).rejects.toThrow('No answer.');
  arrive();
  vi.restoreAllMocks();
  await volume.commit();
  expect(upkeepOf(await open()).settings()).toMatchObject({ retention: LONG, redundancy: { parity: 0 } });
});

test('two saves that fail together are both taken back', async () => {
  const { store, volume, open } = await prepare();
  const before = upkeepOf(volume).settings();
  refuseUploads(store);
  const saves = [{ retention: NONE }, { redundancy: PARITY }].map((one) => upkeepOf(volume).configure(one));
  expect(await Promise.allSettled(saves)).toMatchObject([{ status: 'rejected' }, { status: 'rejected' }]);
  vi.restoreAllMocks();
  await volume.commit();
  expect(upkeepOf(await open()).settings()).toEqual(before);
});

test('a change to one count of retention keeps the others that another device has set', async () => {
  const { volume, open } = await prepare();
  await upkeepOf(await open()).configure({ retention: LONG });
  await upkeepOf(volume).configure({ retention: { hours: 48 } });
  expect(upkeepOf(await open()).settings().retention).toEqual({ ...LONG, hours: 48 });
});

test('freeing space drops only the versions that it has listed', async () => {
  const { store, volume, steps, edit, open } = await prepare({ '/a': 'a' });
  await edit({ kind: 'mkdir', path: '/folder' });
  store.skewMs = 25 * 3600_000;
  await volume.refresh();
  await edit({ kind: 'remove', paths: ['/a'] });
  const listed = await managing(volume, store).expiredVersions();
  expect(listed).not.toEqual([]);
  await upkeepOf(await open()).configure({ retention: NONE });
  const report = await steps.collect({ onlyVersions: listed.map(({ name }) => name) });
  expect(report?.droppedVersions).toEqual(listed);
  expect(await partOf(volume, 'history').deleted()).toMatchObject([{ path: '/a' }]);
});

test('going on without what is lost gives up no file that was not listed', async () => {
  const { store, volume, open, write } = await prepare();
  await volume.writeFile('/big', new Random('big').bytes(3 << 20));
  await volume.commit();
  await write({ '/last': 'last' });
  await volume.commit();
  const images = [...store.files.values()];
  const [data] = images.toSorted((a, b) => b.bytes.length - a.bytes.length);
  data.bytes[1 << 20] ^= 1;
  for (const newest of images.slice(-1)) newest.bytes = newest.bytes.slice(0, 200);
  const { check, repair } = managing(await open(), store);
  const task = [() => {}, new AbortController().signal] as const;
  const shown = await check(false, ...task);
  expect(shown).toMatchObject({ lostFiles: [], next: 'accept-loss' });
  expect(await repair({ ...shown, lostFiles: [{ path: '/big', at: 'a version' }] }, ...task)).toMatchObject({
    lostFiles: [{ path: '/big' }],
    next: 'accept-loss',
  });
  expect(await (await open()).stat('/big')).toMatchObject({ size: 3 << 20 });
  expect(await repair({ ...shown, lostFiles: [{ path: '/big' }] }, ...task)).toMatchObject({
    ok: true,
  });
  expect(await (await open()).stat('/big')).toBeUndefined();
});

test.each(['move', 'restore'])('a %s replaces nothing that is merged as it begins', async (kind) => {
  const { volume, open, edit, stored, settled } = await prepare({ '/a': 'mine', '/b': 'old' });
  await edit({ kind: 'remove', paths: ['/b'] });
  const [{ moment }] = await partOf(volume, 'history').deleted();
  const other = await open();
  const stat = volume.stat.bind(volume);
  let looks = 0;
  // Reads go on during a merge, and changes wait for its end.
  vi.spyOn(volume, 'stat').mockImplementation(async (path) => {
    const found = await stat(path);
    if (path !== '/b' || looks++ > 0) return found;
    await other.writeFile('/b', Buffer.from('theirs'));
    await other.commit();
    await volume.refresh();
    return found;
  });
  const step = edit(
    kind === 'move'
      ? { kind, moves: [{ from: '/a', to: '/b' }] }
      : { kind: 'restore', moment, items: [{ path: '/b' }] },
  );
  await expect(step).rejects.toMatchObject({ code: 'EEXIST' });
  expect((await settled()).state).toBe('failed');
  expect(await stored()).toEqual({ '/a': 'mine', '/b': 'theirs' });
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
