import { describe, expect, it } from 'vitest';
import { createVolume, type ListOptions, type LongTask } from '../src/index.ts';
import { HOUR, MINUTE } from '../src/time.ts';
import { DyingStore } from './support/dying-store.ts';
import { MemoryJournal, MemoryLocalState, testPlatform } from './support/index.ts';
import { filesOfKind } from './support/internals.ts';
import { Random } from './support/random.ts';
import { type Native, namesIn, PASSWORD, text, treeOf, volumeIn } from './support/volumes.ts';

const random = new Random('rekey');

async function filledVolume() {
  const test = await volumeIn(new DyingStore({ imageBytes: 4096 }));
  for (const name of ['first', 'second']) await test.volume.writeFile(`/${name}`, random.bytes(3000));
  await test.volume.commit();
  return { ...test, expected: await treeOf(test.volume) };
}

/** The copy is whole and its password opens it, but nothing of the old volume is deleted. */
async function copiedUnder(password: string) {
  const test = await filledVolume();
  expect(await test.store.lasts({ deletesLeft: 0 }, () => test.volume.keys.rekey(password))).toBe(false);
  return { ...test, copy: await test.open({ password }) };
}

function corruptNextData(store: DyingStore): void {
  const put = store.put.bind(store);
  store.put = (label, png, options) => {
    if (label.startsWith('02')) return put(label, png, options);
    store.put = put;
    return put(label, png.with(1000, ~png[1000]), options);
  };
}

const strangersOf = async (volume: Native) => (await volume.images()).filter(({ role }) => role === 'other');

describe('rekey', () => {
  it.each([PASSWORD, 'another password'])(
    'renews the keys, with the history, after a kill at any write (%s)',
    async (password) => {
      for (let writes = 0, isDone = false; !isDone; writes++) {
        const { store, volume, open, openShare } = await volumeIn(new DyingStore({ imageBytes: 4096 }));
        for (const name of ['first', 'second']) await volume.writeFile(`/${name}`, random.bytes(3000));
        await volume.link('/first', '/linked');
        await volume.history.createSnapshot('then');
        const then = await treeOf(volume);
        await volume.remove('/second');
        const { token } = await volume.shares.create('/');
        const [now, oldLabels] = [await treeOf(volume), [...store.files.values()].map(({ label }) => label)];

        isDone = await store.lasts({ writesLeft: writes }, () => volume.keys.rekey(password));
        const survivor = await open({ password }).catch(() => open());
        expect(await treeOf(survivor)).toEqual(now);
        if (!isDone) await survivor.keys.rekey(password);

        const renewed = await open({ password });
        expect([await treeOf(renewed), await treeOf(await renewed.history.at('then'))]).toEqual([now, then]);
        expect((await renewed.check({ readData: true })).ok).toBe(true);
        expect(
          (await renewed.images()).filter(({ role, label }) => role === 'other' || oldLabels.includes(label)),
        ).toEqual([]);
        await expect(open({ password: volume.keys.recoveryKey() })).rejects.toMatchObject({
          code: 'no-volume',
        });
        await expect(openShare(token)).rejects.toMatchObject({ code: 'no-volume' });
      }
    },
  );

  it('deletes what attempts with other passwords had copied', async () => {
    const { store, open, expected } = await filledVolume();
    for (const password of ['one', 'two', 'one']) {
      const volume = await open();
      expect(await store.lasts({ writesLeft: 2 }, () => volume.keys.rekey(password))).toBe(false);
    }
    const volume = await open();
    expect((await strangersOf(volume)).length).toBeGreaterThan(1);
    expect(await store.lasts({ deletesLeft: 2 }, () => volume.keys.rekey('three'))).toBe(false);
    await (await open({ password: 'three' })).keys.rekey('three');
    const renewed = await open({ password: 'three' });
    expect([await treeOf(renewed), await strangersOf(renewed)]).toEqual([expected, []]);
  });

  it('goes on from its copy although another device changed the settings meanwhile', async () => {
    const { store, volume, open, expected } = await filledVolume();
    const other = await open();
    expect(await store.lasts({ deletesLeft: 0 }, () => volume.keys.rekey('one'))).toBe(false);
    store.skewMs = HOUR;
    await other.upkeep.configure({ compression: false });
    await (await open()).keys.rekey('one');
    const renewed = await open({ password: 'one' });
    expect([await treeOf(renewed), await strangersOf(renewed)]).toEqual([expected, []]);
  });

  it('spares an earlier copy that a password opens, and says so', async () => {
    const { open, copy, warnings } = await copiedUnder('one');
    await copy.writeFile('/later', text('only in the copy'));
    await copy.commit();
    await (await open()).keys.rekey('two');
    expect(await treeOf(await open({ password: 'one' }))).toEqual(await treeOf(copy));
    expect(warnings).toContainEqual(expect.stringContaining('Another rekey'));
  });

  it('says so too if a later copy is left, which the old password opens', async () => {
    const { store, open, copy, warnings } = await copiedUnder('one');
    const old = await open();
    expect(await store.lasts({ deletesLeft: 0 }, () => old.keys.rekey(PASSWORD))).toBe(false);
    await copy.keys.rekey('one');
    expect(warnings).toContainEqual(expect.stringContaining('Another rekey'));
  });

  it('warns whoever opens the copy before it has all that other devices have stored', async () => {
    const { copy, open, warnings } = await copiedUnder(PASSWORD);
    expect(warnings).toEqual([expect.stringContaining('may hold a change that this one lacks')]);
    await copy.keys.rekey(PASSWORD);
    warnings.length = 0;
    await open();
    expect(warnings).toEqual([]);
  });

  it('lowers no retention of the copy for a later change to the settings of the old volume', async () => {
    const { copy, open } = await copiedUnder('one');
    await copy.upkeep.configure({ retention: { days: 900 } });
    await (await open()).upkeep.configure({ compression: false });
    await copy.keys.rekey('one');
    const settings = (await open({ password: 'one' })).upkeep.settings();
    expect(settings).toMatchObject({ compression: false, retention: { days: 900 } });
  });

  it('keeps the old volume if what another device stored meanwhile is corrupted on its way', async () => {
    const { store, volume, open } = await copiedUnder('one');
    const other = await open();
    for (const name of ['/late', '/later']) await other.writeFile(name, random.bytes(3000));
    await other.commit();
    const expected = await treeOf(other);
    corruptNextData(store);
    for (let run = 0; run < 2; run++)
      await expect((await open({ password: 'one' })).keys.rekey('one')).rejects.toThrow(/not whole/);
    const old = await open({ password: volume.keys.recoveryKey(), acceptRollback: true });
    expect(await treeOf(old)).toEqual(expected);
  });

  it('keeps the old volume while the copy lacks a file', async () => {
    const test = await copiedUnder('one');
    const [{ locator }] = filesOfKind({ ...test, volume: test.copy }, 'data');
    test.store.files.delete(locator);
    await expect((await test.open()).keys.rekey('one')).rejects.toMatchObject({ code: 'damaged' });
    expect(await treeOf(await test.open())).toEqual(test.expected);
  });

  it('keeps the old volume if an image of the copy has been corrupted since', async () => {
    const test = await copiedUnder('one');
    filesOfKind({ ...test, volume: test.copy }, 'data')[0].bytes[1000] ^= 1;
    for (const password of [PASSWORD, 'one'])
      await expect((await test.open({ password })).keys.rekey('one')).rejects.toThrow(/not whole/);
    expect(await treeOf(await test.open())).toEqual(test.expected);
  });

  it('lets no password open a copy that was corrupted on its way, so that it can be undone', async () => {
    const { store, volume, open, expected } = await filledVolume();
    await volume.writeFile('/large', random.bytes(20_000));
    await volume.commit();
    const put = store.put.bind(store);
    let harmed = 0;
    store.put = (label, png, options) =>
      put(label, !label.startsWith('02') && ++harmed === 2 ? png.with(1000, ~png[1000]) : png, options);
    await expect(volume.keys.rekey(PASSWORD)).rejects.toThrow(/not whole/);
    expect(await (await open()).keys.undoRekey()).toBe(true);
    await (await open()).keys.rekey(PASSWORD);
    expect([...(await treeOf(await open()))]).toEqual(expect.arrayContaining([...expected]));
  });

  it('lets no password be ended until it has finished, since two volumes may then have it', async () => {
    const { copy, volume, open } = await copiedUnder(PASSWORD);
    await copy.keys.addPassword('spare');
    const { id } = (await copy.keys.passwords()).find(({ current }) => current) ?? expect.fail();
    const refusal = { code: 'EBUSY', next: 'finish-rekey' };
    await expect(copy.keys.removePassword(id)).rejects.toMatchObject(refusal);
    for (const { keys } of [copy, volume])
      await expect(keys.changePassword('two')).rejects.toMatchObject(refusal);
    await copy.keys.rekey(PASSWORD);
    await (await open()).keys.changePassword('two');
    await expect(open()).rejects.toMatchObject({ code: 'no-volume' });
  });

  it('merges an old volume that comes back from a backup, and keeps the later work', async () => {
    const { store, open, copy, volume } = await copiedUnder('one');
    const backup = filesOfKind({ store, volume }, 'slot', 'commit', 'data');
    await copy.keys.rekey('one');
    const renewed = await open({ password: 'one' });
    await renewed.writeFile('/new', text('x'));
    await renewed.upkeep.configure({ compression: false });
    for (const file of backup) store.files.set(file.locator, file);
    const old = await open();
    await old.writeFile('/old', text('x'));
    await old.keys.rekey('one');
    const merged = await open({ password: 'one' });
    expect(await namesIn(merged)).toEqual(['first', 'new', 'old', 'second']);
    expect(merged.upkeep.settings().compression).toBe(false);
  });

  it('is remembered by every machine that has seen it, should the old images come back', async () => {
    const { store, open, expected } = await filledVolume();
    const [rekeyer, witness] = [new MemoryLocalState(), new MemoryLocalState()];
    const backup = [...store.files];
    await (await open({ local: rekeyer })).keys.rekey(PASSWORD);
    await open({ local: witness });
    store.files.clear();
    for (const [name, file] of backup) store.files.set(name, file);
    for (const local of [rekeyer, witness]) {
      await expect(open({ local })).rejects.toMatchObject({ code: 'rolled-back', next: 'accept-rollback' });
      await open({ local, acceptRollback: true });
      expect(await treeOf(await open({ local }))).toEqual(expected);
    }
  });

  it('hides no rollback before it from a machine that saw the lost change', async () => {
    const { store, open, expected } = await filledVolume();
    const [writer, witness] = [new MemoryLocalState(), new MemoryLocalState()];
    await open({ local: witness });
    const backup = [...store.files];
    const laptop = await open({ local: writer });
    await laptop.mkdir('/lost');
    await laptop.commit();
    store.files.clear();
    for (const [name, file] of backup) store.files.set(name, file);
    for (let round = 0; round < 2; round++) {
      await (await open()).keys.rekey(PASSWORD);
      for (const salvage of [true, false])
        await expect(open({ local: writer, salvage })).rejects.toMatchObject({ code: 'rolled-back' });
    }
    await open({ local: writer, acceptRollback: true });
    for (const local of [writer, witness]) expect(await treeOf(await open({ local }))).toEqual(expected);
  });

  it('hides no rollback to before an earlier rekey from a machine that saw that', async () => {
    const { store, open, expected } = await filledVolume();
    const [local, backup] = [new MemoryLocalState(), [...store.files]];
    await (await open()).keys.rekey(PASSWORD);
    const laptop = await open({ local });
    await laptop.mkdir('/lost');
    await laptop.commit();
    store.files.clear();
    for (const file of backup) store.files.set(...file);
    await (await open()).keys.rekey(PASSWORD);
    for (const salvage of [true, false])
      await expect(open({ local, salvage })).rejects.toMatchObject({ code: 'rolled-back' });
    await open({ local, acceptRollback: true });
    expect(await treeOf(await open({ local }))).toEqual(expected);
  });

  it('hides no rollback to before it from a machine that wrote to its copy while it was unfinished', async () => {
    const { store, volume, open, expected } = await filledVolume();
    const [local, backup] = [new MemoryLocalState(), [...store.files]];
    await open({ local });
    expect(await store.lasts({ deletesLeft: 0 }, () => volume.keys.rekey(PASSWORD))).toBe(false);
    const laptop = await open({ local });
    await laptop.mkdir('/lost');
    await laptop.commit();
    const [other, password] = [new MemoryLocalState(), volume.keys.recoveryKey()];
    await open({ local: other });
    expect(await treeOf(await open({ local: other, password }))).toEqual(expected);
    store.files.clear();
    for (const file of backup) store.files.set(...file);
    await expect(open({ local })).rejects.toMatchObject({ code: 'rolled-back' });
    await open({ local, acceptRollback: true });
    expect(await treeOf(await open({ local }))).toEqual(expected);
  });

  it.each(['is rekeyed again', 'shows the rekey begun'])(
    'hides no loss of its unfinished copy from a machine that wrote to it, if the backup %s',
    async (backupState) => {
      const { store, volume, open, expected } = await filledVolume();
      const local = new MemoryLocalState();
      await open({ local });
      if (backupState === 'shows the rekey begun')
        expect(await store.lasts({ writesLeft: 2 }, () => volume.keys.rekey(PASSWORD))).toBe(false);
      const [backup, resumed] = [[...store.files], await open()];
      expect(await store.lasts({ deletesLeft: 0 }, () => resumed.keys.rekey(PASSWORD))).toBe(false);
      const laptop = await open({ local });
      expect(laptop.id).not.toBe(volume.id);
      await laptop.mkdir('/lost');
      await laptop.commit();
      store.files.clear();
      for (const file of backup) store.files.set(...file);
      if (backupState === 'is rekeyed again') await (await open()).keys.rekey(PASSWORD);
      await expect(open({ local })).rejects.toMatchObject({ code: 'rolled-back' });
      await open({ local, acceptRollback: true });
      expect(await treeOf(await open({ local }))).toEqual(expected);
    },
  );

  it('is no rollback to a machine that knows a second volume, and first met this one damaged', async () => {
    const { store, open } = await filledVolume();
    const local = new MemoryLocalState();
    await createVolume(store, 'a second volume', { platform: testPlatform, local });
    await (await open()).keys.rekey(PASSWORD);
    const [volume, before] = [await open(), [...store.files]];
    await volume.mkdir('/new');
    await volume.commit();
    const [newest] = [...store.files.values()].slice(-1);
    for (const file of before) store.files.set(...file);
    store.files.set(newest.locator, { ...newest, bytes: newest.bytes.slice(0, 60) });
    expect((await open({ local })).behind).toBe('damaged');
    store.files.set(newest.locator, newest);
    expect(await namesIn(await open({ local }))).toContain('new');
  });

  it('leaves a share revoked, should a rollback to before both be accepted', async () => {
    const { store, open, openShare } = await filledVolume();
    const local = new MemoryLocalState();
    const volume = await open({ local });
    const { id, token } = await volume.shares.create('/', { follow: true });
    const backup = [...store.files];
    await volume.shares.revoke(id);
    await volume.keys.rekey(PASSWORD);
    store.files.clear();
    for (const file of backup) store.files.set(...file);
    const older = await open({ local, acceptRollback: true });
    await older.mkdir('/secret');
    await older.commit();
    await expect(openShare(token).then(namesIn)).rejects.toMatchObject({ code: 'no-volume' });
  });

  it('keeps the old volume while the store withholds a change that this machine made to it', async () => {
    const { store, open } = await copiedUnder('one');
    const [local, before] = [new MemoryLocalState(), [...store.files]];
    const old = await open({ local });
    await old.mkdir('/late');
    await old.commit();
    const after = [...store.files];
    store.files.clear();
    for (const file of before) store.files.set(...file);
    const finish = async () => (await open({ password: 'one', local })).keys.rekey('one');
    await expect(finish()).rejects.toMatchObject({ code: 'rolled-back' });
    for (const file of after) store.files.set(...file);
    await finish();
    expect(await namesIn(await open({ password: 'one', local }))).toContain('late');
  });

  it('has a journal wait until it has finished, if a commit to the old volume has taken its data', async () => {
    const { open, copy } = await copiedUnder('one');
    const journal = new MemoryJournal();
    const mount = await open({ journal });
    await mount.writeFile('/synced', random.bytes(9000));
    await mount.sync();
    await mount.commit();
    const [left, expected] = [journal.copy(), await treeOf(mount)];
    await expect(copy.recover(left)).rejects.toMatchObject({ code: 'EBUSY', next: 'finish-rekey' });
    await copy.keys.rekey('one');
    await (await open({ password: 'one' })).recover(left);
    expect(await treeOf(await open({ password: 'one' }))).toEqual(expected);
  });

  it('lets the old volume gain no password or share, and the copy forget nothing, until it has finished', async () => {
    const { copy, open } = await copiedUnder('one');
    const old = await open();
    for (const job of [
      () => old.keys.addPassword('spare'),
      () => old.shares.create('/'),
      () => copy.history.forget('/first'),
    ])
      await expect(job()).rejects.toMatchObject({ code: 'EBUSY', next: 'finish-rekey' });
  });

  it('can be undone after a kill at any write, until the new password opens the copy', async () => {
    for (let writes = 1; ; writes++) {
      const { store, volume, open, expected } = await filledVolume();
      await store.lasts({ writesLeft: writes }, () => volume.keys.rekey('one'));
      const [old, busy] = [await open(), await open()];
      await busy.mkdir('/meanwhile');
      if (await open({ password: 'one' }).catch(() => undefined)) {
        await expect(old.keys.undoRekey()).rejects.toMatchObject({ code: 'EBUSY', next: 'finish-rekey' });
        return expect(writes).toBeGreaterThan(2);
      }
      expect(await old.keys.undoRekey()).toBe(true);
      await busy.commit();
      const after = await open();
      expect((await after.keys.planRekey()).unfinished).toBeUndefined();
      expect(await treeOf(after)).toEqual(expected.set('/meanwhile', 'folder'));
      expect([await strangersOf(after), await after.keys.undoRekey()]).toEqual([[], false]);
    }
  });

  it('stops, and keeps the old volume, if it is undone while it runs', async () => {
    for (let writes = 2, isLate = false; !isLate; writes++) {
      const { store, volume, open, expected } = await filledVolume();
      const put = store.put.bind(store);
      let count = 0;
      store.put = async (...args) => {
        if (++count === writes) isLate = !(await (await open()).keys.undoRekey().catch(() => false));
        return put(...args);
      };
      const isDone = await store.lasts({}, () => volume.keys.rekey('one'));
      expect(isDone).toBe(isLate);
      expect(await treeOf(await open(isDone ? { password: 'one' } : {}))).toEqual(expected);
    }
  });

  it('finishes its deletion although a commit has since reached the old volume', async () => {
    const { store, volume, open } = await filledVolume();
    await volume.mkdir('/folder/within', { parents: true });
    await volume.commit();
    const [other, expected] = [await open(), await treeOf(volume)];
    await other.mkdir('/never acknowledged');
    const put = store.put.bind(store);
    store.put = async (...upload) => {
      store.put = put;
      // The rekey dies with the old images gone, and the other device before it can take its commit back.
      const onProgress: LongTask['onProgress'] = ({ step, done, total }) => {
        if (step === 'Deleting old images' && done === total) store.writesLeft = 0;
      };
      expect(await store.lasts({}, () => volume.keys.rekey('one', { onProgress }))).toBe(false);
      store.deletesLeft = 0;
      return put(...upload);
    };
    await expect(other.commit()).rejects.toMatchObject({ code: 'no-volume' });
    store.deletesLeft = Infinity;
    await (await open({ password: 'one' })).keys.rekey('one');
    const renewed = await open({ password: 'one' });
    expect([await treeOf(renewed), await strangersOf(renewed)]).toEqual([expected, []]);
  });

  it('finishes although a writer finds the old keys gone after another has built on its commit', async () => {
    const { store, open, copy, volume } = await copiedUnder('one');
    const slow = await open();
    await slow.mkdir('/slow/within', { parents: true });
    const put = store.put.bind(store);
    store.put = async (...upload) => {
      store.put = put;
      const image = await put(...upload);
      const quick = await open();
      await quick.mkdir('/quick');
      await quick.commit();
      for (const { locator } of filesOfKind({ store, volume }, 'slot')) store.files.delete(locator);
      return image;
    };
    await expect(slow.commit()).rejects.toMatchObject({ code: 'no-volume' });
    await copy.keys.rekey('one');
    expect(await namesIn(await open({ password: 'one' }))).toEqual(['first', 'quick', 'second', 'slow']);
  });

  it('finishes although a writer that had built on a failed commit stores its own and dies', async () => {
    const { store, open, copy, volume } = await copiedUnder('one');
    const slow = await open();
    await slow.mkdir('/slow/within', { parents: true });
    const put = store.put.bind(store);
    let onItsWay: typeof store.files | undefined;
    store.put = async (...upload) => {
      store.put = put;
      const image = await put(...upload);
      const [quick, before] = [await open(), new Set(store.files.keys())];
      await quick.mkdir('/quick');
      await quick.commit();
      onItsWay = new Map([...store.files].filter(([name]) => !before.has(name)));
      const slots = filesOfKind({ store, volume }, 'slot').map(({ locator }) => locator);
      for (const name of [...onItsWay.keys(), ...slots]) store.files.delete(name);
      return image;
    };
    await expect(slow.commit()).rejects.toMatchObject({ code: 'no-volume' });
    for (const file of onItsWay ?? []) store.files.set(...file);
    await copy.keys.rekey('one');
    const renewed = await open({ password: 'one' });
    expect([await namesIn(renewed), await strangersOf(renewed)]).toEqual([
      ['first', 'quick', 'second', 'slow'],
      [],
    ]);
  });

  it('is refused while an upgraded store lacks its index, which holds the later changes', async () => {
    const { store, volume, open } = await volumeIn(new DyingStore(), undefined, 1);
    await volume.upkeep.upgrade();
    for (const [name, { label }] of store.files) if (label.startsWith('02')) store.files.delete(name);
    const before = [...store.files.keys()];
    await expect((await open()).keys.rekey('one')).rejects.toThrow(/from after an upgrade.*ffs-index/);
    expect([...store.files.keys()]).toEqual(before);
  });

  it('leaves a backup that holds both volumes opening as the new one, in whatever order it was copied', async () => {
    const { store, open, volume } = await filledVolume();
    const old = [...store.files.values()];
    store.skewMs = HOUR;
    const { recoveryKey } = await volume.keys.rekey(PASSWORD);
    for (const file of old) store.files.set(file.locator, { ...file, time: store.now() + HOUR });
    expect((await open()).keys.recoveryKey()).toBe(recoveryKey);
  });
});

describe('a rekey on a host that lists uploads out of order', () => {
  const LAG_MS = 10 * MINUTE;

  class LaggingStore extends DyingStore {
    /** When each of the late images is first listed. */
    readonly late = new Map<string, number>();

    override async *list(options?: ListOptions) {
      for await (const page of super.list(options))
        yield { ...page, images: page.images.filter(({ name }) => (this.late.get(name) ?? 0) <= page.time) };
    }
  }

  /** Another device has just stored a file, and moved one, in a commit that is not listed yet. */
  async function withLateCommit() {
    const store = new LaggingStore({ imageBytes: 4096, listingLagMs: LAG_MS });
    const platform = {
      ...testPlatform,
      now: () => store.now(),
      async sleep(ms: number) {
        store.skewMs += ms;
      },
    };
    const test = await volumeIn(store, undefined, undefined, platform);
    await test.volume.writeFile('/first', random.bytes(3000));
    const { token } = await test.volume.shares.create('/');
    const other = await test.open();
    const before = new Set(store.files.keys());
    for (const name of ['/late', '/later']) await other.writeFile(name, random.bytes(4500));
    await other.rename('/first', '/moved');
    await other.history.createSnapshot('late');
    const expected = await treeOf(other);
    for (const { name } of filesOfKind(test, 'commit'))
      if (!before.has(name)) store.late.set(name, store.now() + LAG_MS);
    const renewed = (password = 'one') => test.open({ password, platform });
    return { ...test, token, expected, renewed };
  }

  it('ends the old secrets at once, and leaves the images to a collection after the lag', async () => {
    const { store, volume, open, openShare, token, expected, renewed, warnings } = await withLateCommit();
    const { oldVolumeKeptUntil = 0 } = await volume.keys.rekey('one');
    expect(Math.round((oldVolumeKeptUntil - store.now()) / MINUTE)).toBe(10);
    for (const opening of [open, () => open({ password: volume.keys.recoveryKey() }), () => openShare(token)])
      await expect(opening()).rejects.toMatchObject({ code: 'no-volume' });
    const early = await renewed();
    await early.upkeep.collect();
    expect([await namesIn(early), (await early.status()).next]).toEqual([['first'], 'collect']);

    store.skewMs += LAG_MS;
    await (await renewed()).upkeep.collect();
    expect(warnings).toContainEqual(expect.stringContaining('before the last rekey is still in the store'));
    const after = await renewed();
    expect([await treeOf(after), await treeOf(await after.history.at('late'))]).toEqual([expected, expected]);
    expect([await strangersOf(after), (await after.status()).next]).toEqual([[], undefined]);
  });

  it('keeps the old images if the late commit is corrupted as it is copied', async () => {
    const { store, volume, open, expected, renewed } = await withLateCommit();
    await volume.keys.rekey('one');
    store.skewMs += LAG_MS;
    corruptNextData(store);
    for (let run = 0; run < 2; run++) await (await renewed()).upkeep.collect();
    const old = await open({ password: volume.keys.recoveryKey(), acceptRollback: true });
    expect(await treeOf(old)).toEqual(expected);
  });

  it('is followed by another only once the lag has passed', async () => {
    const { volume, expected, renewed } = await withLateCommit();
    const first = await volume.keys.rekey('one');
    const second = await (await renewed()).keys.rekey('one');
    expect(second.recoveryKey).not.toBe(first.recoveryKey);
    expect(await treeOf(await renewed())).toEqual(expected);
  });

  it('deletes the old volume itself if the copy has outlasted the lag', async () => {
    const { store, volume, expected, renewed } = await withLateCommit();
    const onRecoveryKey = () => (store.skewMs += LAG_MS);
    expect((await volume.keys.rekey('one', { onRecoveryKey })).oldVolumeKeptUntil).toBeUndefined();
    const after = await renewed();
    expect([await treeOf(after), await strangersOf(after)]).toEqual([expected, []]);
  });

  it('loses nothing if the later collection is killed at any write', async () => {
    for (let writesLeft = 0, isDone = false; !isDone; writesLeft++) {
      const { store, volume, expected, renewed } = await withLateCommit();
      await volume.keys.rekey('one');
      store.skewMs += LAG_MS;
      isDone = await store.lasts({ writesLeft }, async () => (await renewed()).upkeep.collect());
      await (await renewed()).upkeep.collect();
      const after = await renewed();
      expect([await treeOf(after), (await after.status()).next]).toEqual([expected, undefined]);
      expect((await after.check()).ok).toBe(true);
    }
  });
});
