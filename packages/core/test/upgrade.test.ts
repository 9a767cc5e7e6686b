import { describe, expect, it } from 'vitest';
import { MIB } from '../src/bytes.ts';
import { FfsError } from '../src/errors.ts';
import type { ImageKind } from '../src/images/keyring.ts';
import { DAY } from '../src/time.ts';
import { DyingStore } from './support/dying-store.ts';
import { HookedStore } from './support/hooked-store.ts';
import { MemoryJournal, MemoryStore, Random } from './support/index.ts';
import { filesOfKind } from './support/internals.ts';
import { type TestVolume, text, textOf, treeOf, volumeIn } from './support/volumes.ts';

const SECOND_PASSWORD = 'the second password';

/** With a data image, a snapshot, a share, a note and a second password. */
async function format1Volume<S extends MemoryStore>(store: S) {
  store.listsIndex = true;
  const test = await volumeIn(store, undefined, 1);
  const { volume } = test;
  await volume.mkdir('/shared');
  await volume.writeFile('/shared/large', new Random(1).bytes(3 * MIB));
  await volume.writeFile('/small', text('first'));
  await volume.history.createSnapshot('before');
  await volume.writeFile('/small', text('second'));
  const { token } = await volume.shares.create('/shared');
  await volume.keys.addPassword(SECOND_PASSWORD);
  await volume.upkeep.writeNote(text('a note'));
  const contents = async () => {
    const opened = await test.open({ password: SECOND_PASSWORD });
    const past = await opened.history.at('before');
    return [await treeOf(opened), await treeOf(past), await treeOf(await test.openShare(token))];
  };
  return { ...test, contents, before: await contents() };
}

async function listsEverything({ store, open }: TestVolume): Promise<boolean> {
  const before = store.counts.fullLists;
  await treeOf(await open());
  return store.counts.fullLists > before;
}

async function changeADayLater({ store, open }: TestVolume): Promise<void> {
  store.skewMs += 2 * DAY;
  const later = await open();
  await later.mkdir('/later');
  await later.remove('/later');
  await later.commit();
}

async function delayedCommit(test: TestVolume) {
  const known = new Map(test.store.files);
  const late = await test.open();
  await late.writeFile('/late', text('from format 1'));
  await late.commit();
  const delayed = [...test.store.files].filter(([name]) => !known.has(name));
  test.store.files.clear();
  for (const file of known) test.store.files.set(...file);
  return delayed;
}

/** Deletes the format 2 images of these kinds, and gives them. */
function takeAway(test: TestVolume, ...kinds: ImageKind[]) {
  const files = filesOfKind(test, ...kinds).filter(({ label }) => !label.startsWith('01'));
  for (const { name } of files) test.store.files.delete(name);
  return files;
}

describe('an upgrade', () => {
  it('keeps everything, and rewrites no data', async () => {
    const test = await format1Volume(new MemoryStore());
    const [data, { bytesUp }] = [filesOfKind(test, 'data'), test.store.counts];
    expect([...test.store.files.values()].every(({ label }) => label.startsWith('01'))).toBe(true);
    expect(await test.volume.upkeep.upgrade()).toBe(true);
    expect(test.volume.formatVersion).toBe(2);
    expect(test.store.counts.bytesUp - bytesUp).toBeLessThan(64 * 1024);
    expect(filesOfKind(test, 'data')).toEqual(data);
    expect(await test.contents()).toEqual(test.before);
    expect(await test.volume.upkeep.upgrade()).toBe(false);
    expect(await test.volume.check({ readData: true })).toMatchObject({ ok: true, weaknesses: [] });
  });

  it('loses nothing when it is killed at any write, and finishes when it is run again', async () => {
    let writesLeft = 0;
    for (let isDone = false; !isDone; writesLeft++) {
      const test = await format1Volume(new DyingStore());
      isDone = await test.store.lasts({ writesLeft }, () => test.volume.upkeep.upgrade());
      expect(await test.contents()).toEqual(test.before);
      await (await test.open()).upkeep.upgrade();
      await changeADayLater(test);
      expect(await listsEverything(test)).toBe(false);
      expect(await test.contents()).toEqual(test.before);
    }
    expect(writesLeft).toBeGreaterThan(8);
  });

  it('merges a format 1 commit that arrives later, and lists everything until that is carried over', async () => {
    const test = await format1Volume(new MemoryStore());
    const delayed = await delayedCommit(test);
    await test.volume.upkeep.upgrade();
    for (const file of delayed) test.store.files.set(...file);

    test.store.skewMs += 2 * DAY;
    expect(await listsEverything(test)).toBe(true);
    await changeADayLater(test);
    expect(await listsEverything(test)).toBe(false);
    expect(await textOf(await test.open(), '/late')).toBe('from format 1');
  });

  it('is followed by a writer that has the volume open, and takes its journal', async () => {
    const test = await format1Volume(new MemoryStore());
    const journal = new MemoryJournal();
    const [dead, open] = [await test.open({ journal }), await test.open()];
    await dead.writeFile('/journaled', text('one'));
    await dead.sync();
    await open.writeFile('/waiting', text('two'));
    await test.volume.upkeep.upgrade();
    await open.refresh();
    expect(open.formatVersion).toBe(2);
    await open.recover(journal);
    const fresh = await test.open();
    expect([await textOf(fresh, '/journaled'), await textOf(fresh, '/waiting')]).toEqual(['one', 'two']);
  });

  it('leaves no old slot of a password that is removed later', async () => {
    const test = await format1Volume(new MemoryStore());
    await test.volume.upkeep.upgrade();
    await changeADayLater(test);
    await (await test.open({ password: SECOND_PASSWORD })).keys.changePassword('a third password');
    await expect(test.open({ password: SECOND_PASSWORD })).rejects.toMatchObject({ code: 'no-volume' });
  });

  it.each(['collect', 'repair'] as const)('leaves no old slot that has come back past a %s', async (job) => {
    const test = await format1Volume(new MemoryStore());
    const slots = filesOfKind(test, 'slot');
    await test.volume.upkeep.upgrade();
    await changeADayLater(test);
    await (await test.open({ password: SECOND_PASSWORD })).keys.changePassword('a third password');
    for (const file of slots) test.store.files.set(file.locator, file);
    await (await test.open()).upkeep[job]();
    const opening = test.open({ password: SECOND_PASSWORD, readOnly: true });
    await expect(opening).rejects.toMatchObject({ code: 'no-volume' });
  });

  it('warns in a copy that has only the old names', async () => {
    const test = await format1Volume(new MemoryStore());
    await test.volume.upkeep.upgrade();
    for (const [name, { label }] of test.store.files)
      if (!label.startsWith('01')) test.store.files.delete(name);
    await test.open();
    expect(test.warnings.join()).toContain('may lack every change since the upgrade');
  });

  it('lets no collection take later data for orphans while the index is away', async () => {
    const { store, volume, open } = await format1Volume(new MemoryStore());
    await volume.upkeep.upgrade();
    await volume.writeFile('/later', new Random(2).bytes(3 * MIB));
    await volume.commit();
    const expected = await treeOf(volume);
    const index = [...store.files].filter(([, { label }]) => label.startsWith('02'));
    for (const [name] of index) store.files.delete(name);
    const refusal = await (await open()).upkeep.collect({ graceMs: 0 }).catch((error) => error);
    for (const [name, file] of index) store.files.set(name, file);
    expect(await treeOf(await open())).toEqual(expected);
    expect(refusal).toMatchObject({ code: 'damaged' });
  });

  it.each<[string, ImageKind[], string]>([
    ['the index', ['slot', 'note', 'share', 'commit'], 'damaged'],
    ['the commits of the index', ['commit'], 'damaged'],
    [
      'the index of an upgrade that was killed at its end',
      ['slot', 'note', 'share', 'commit', 'fence'],
      'EBUSY',
    ],
  ])('lets no collection drop what later small changes use without %s', async (_, away, code) => {
    const test = await format1Volume(new MemoryStore());
    const { store, volume, open } = test;
    const content = new Random(2).bytes(3 * MIB);
    await volume.writeFile('/removed', content);
    await volume.commit();
    await volume.remove('/removed');
    await volume.upkeep.upgrade();
    await volume.writeFile('/deduplicated', content);
    await volume.commit();
    const expected = await treeOf(volume);
    const index = takeAway(test, ...away);
    store.skewMs += 800 * DAY;
    const refusal = await (await open()).upkeep.collect({ graceMs: 0 }).catch((error) => error);
    for (const file of index) store.files.set(file.name, file);
    expect(await treeOf(await open())).toEqual(expected);
    expect(refusal).toMatchObject({ code });
  });

  it('passes no check or repair without its commits, until it is made again', async () => {
    const test = await format1Volume(new MemoryStore());
    await test.volume.upkeep.upgrade();
    takeAway(test, 'commit');
    const volume = await test.open();
    await expect(volume.check()).rejects.toThrow('ffs-index');
    await expect(volume.upkeep.repair()).rejects.toThrow('ffs-index');
    await volume.upkeep.upgrade();
    expect(await volume.check()).toMatchObject({ ok: true, weaknesses: [] });
  });

  it('lets no writer count a format 1 commit as stored whose upload took days', async () => {
    const test = await format1Volume(new HookedStore());
    const sleeper = await test.open();
    await sleeper.writeFile('/late', text('from format 1'));
    test.store.before = async () => {
      test.store.unhook();
      await test.volume.upkeep.upgrade();
      await changeADayLater(test);
    };
    await expect(sleeper.commit()).rejects.toThrow('took over a day');
    await sleeper.commit();
    const volume = await test.open();
    expect(await textOf(volume, '/late')).toBe('from format 1');
    expect(await volume.check()).toMatchObject({ ok: true, weaknesses: [] });
  });

  it('lets a check tell of a format 1 commit that came too late to be seen', async () => {
    const test = await format1Volume(new MemoryStore());
    const delayed = await delayedCommit(test);
    await test.volume.upkeep.upgrade();
    await changeADayLater(test);
    for (const file of delayed) test.store.files.set(...file);
    const volume = await test.open();
    expect(await volume.stat('/late')).toBeUndefined();
    expect(await volume.check()).toMatchObject({ next: 'repair' });
    await volume.upkeep.repair();
    expect(await textOf(await test.open(), '/late')).toBe('from format 1');
    expect((await volume.check()).weaknesses).toEqual([]);
  });

  it('lets no journal undo the format 1 commit that has emptied it, and came too late to be seen', async () => {
    const test = await format1Volume(new MemoryStore());
    const { store, volume, open } = test;
    const [known, journal] = [new Map(store.files), new MemoryJournal()];
    const mount = await open({ journal });
    await mount.writeFile('/late', text('from format 1'));
    await mount.sync();
    await mount.commit();
    const delayed = [...store.files].filter(([name]) => !known.has(name));
    store.files.clear();
    for (const file of known) store.files.set(...file);
    await volume.upkeep.upgrade();
    await volume.upkeep.collect();
    await changeADayLater(test);
    for (const file of delayed) store.files.set(...file);
    await (await open()).recover(journal);
    await volume.upkeep.collect();
    expect(await textOf(await open(), '/late')).toBe('from format 1');
  });

  it('that is rolled back lets nothing of format 2 into format 1, and keeps it for the next upgrade', async () => {
    const { store, volume, open } = await format1Volume(new MemoryStore());
    const backup = new Map(store.files);
    await volume.upkeep.upgrade();
    await volume.writeFile('/caf\udce9', text('waiting'));
    store.files.clear();
    for (const file of backup) store.files.set(...file);
    await expect(volume.commit()).rejects.toMatchObject({ code: 'rolled-back' });
    const accept = () => volume.upkeep.repair({ acceptLoss: true }).then(() => volume.commit());
    await expect(accept()).rejects.toMatchObject({ next: 'upgrade-volume' });
    await (await open()).upkeep.upgrade();
    await accept();
    expect(await textOf(await open(), '/caf\udce9')).toBe('waiting');
  });

  it.each([1, 2])('leaves room to be made in a store that is full after %i images', async (room) => {
    const { store, volume, open } = await format1Volume(new HookedStore());
    store.before = (call) => {
      if (call === 'put' && room-- <= 0) throw new FfsError('full', 'The store is full.');
    };
    await expect(volume.upkeep.upgrade()).rejects.toMatchObject({ code: 'full' });
    store.unhook();
    await (await open()).upkeep.collect({ graceMs: 0 });
    expect(await (await open()).upkeep.upgrade()).toBe(true);
  });

  it('keeps its fence through collection, and a repair replaces a corrupt one', async () => {
    const test = await format1Volume(new MemoryStore());
    await test.volume.upkeep.upgrade();
    await changeADayLater(test);
    await test.volume.upkeep.collect({ graceMs: 0 });
    const [fence] = filesOfKind(test, 'fence');
    fence.bytes.fill(7, 300, 400);
    expect((await test.volume.check({ readData: true })).ok).toBe(false);
    expect((await test.volume.upkeep.repair()).ok).toBe(true);
    expect(filesOfKind(test, 'fence').map(({ label }) => [label.slice(0, 2), label === fence.label])).toEqual(
      [
        ['03', false],
        ['01', false],
      ],
    );
  });
});

it.each([1, 2] as const)('a rekey keeps format %i', async (format) => {
  const test = await volumeIn(new MemoryStore(), undefined, format);
  await test.volume.keys.rekey(SECOND_PASSWORD);
  expect((await test.open({ password: SECOND_PASSWORD })).formatVersion).toBe(format);
  const isFormat1 = [...test.store.files.values()].map(({ label }) => label.startsWith('01'));
  expect(new Set(isFormat1)).toEqual(new Set([format === 1]));
});
