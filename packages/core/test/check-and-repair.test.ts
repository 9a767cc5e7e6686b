import { describe, expect, it } from 'vitest';
import { filesOfKind } from './support/internals.ts';
import { MemoryLocalState } from './support/memory-local.ts';
import { Random } from './support/random.ts';
import { namesIn, newVolume, type TestVolume, text, textOf } from './support/volumes.ts';

/** A volume with two commits, which a machine with a mark has open. */
async function seenTwice() {
  const test = await newVolume();
  const local = new MemoryLocalState();
  const volume = await test.open({ local });
  for (const name of ['first', 'second']) {
    await volume.writeFile(`/${name}`, text(name));
    await volume.commit();
  }
  const [newest] = filesOfKind(test, 'commit').slice(-1);
  return { ...test, local, volume, newest };
}

async function expectWayOn({ volume, open }: TestVolume): Promise<void> {
  expect(await volume.upkeep.repair({ acceptLoss: true })).toMatchObject({ ok: true, lostChanges: true });
  await volume.writeFile('/third', text('third'));
  await volume.commit();
  expect(await namesIn(await open())).toEqual(['first', 'third']);
  expect(await volume.check({ readData: true })).toMatchObject({ ok: true, next: undefined });
}

it('names a lost conflict copy, and not the file beside it', async () => {
  const test = await newVolume(undefined, { imageBytes: 4096 });
  const [one, other] = [await test.open(), await test.open()];
  await one.writeFile('/file', new Random('conflict').bytes(2 ** 20));
  await one.commit();
  for (const content of ['small', 'later', 'latest']) {
    await other.writeFile('/file', text(content));
    await other.status();
  }
  await other.commit();
  for (const { locator } of filesOfKind(test, 'data')) test.store.files.delete(locator);
  const volume = await test.open();
  expect(await textOf(volume, '/file')).toBe('latest');
  const [, copy] = await namesIn(volume);
  expect((await volume.check()).lostFiles.filter(({ at }) => !at)).toEqual([{ path: `/${copy}` }]);
});

describe('a newest commit that is cut short', () => {
  it.each(['stayed open', 'opens it again'])(
    'is lost changes, with a way on, for a machine that %s',
    async (how) => {
      const test = await seenTwice();
      const { store, newest, local } = test;
      newest.bytes = newest.bytes.slice(0, 200);
      const volume = how === 'stayed open' ? test.volume : await test.open({ local });
      const lost = { ok: false, lostChanges: true, next: 'accept-loss' };
      const before = [...store.files.keys()];
      expect(await volume.check()).toMatchObject(lost);
      expect(await volume.upkeep.repair()).toMatchObject(lost);
      await expect(volume.upkeep.collect({ graceMs: 0 })).rejects.toMatchObject({ code: 'damaged' });
      expect([...store.files.keys()]).toEqual(before);
      await expectWayOn({ ...test, volume });
    },
  );
});

describe('a newest commit that is deleted under an open volume', () => {
  it.each(['with', 'without'])('is a rollback, with a way on, %s a mark', async (mark) => {
    const test = await seenTwice();
    const volume = mark === 'with' ? test.volume : await test.open();
    test.store.files.delete(test.newest.locator);
    for (const job of [() => volume.check(), () => volume.upkeep.repair(), () => volume.upkeep.collect()])
      await expect(job()).rejects.toMatchObject({ code: 'rolled-back' });
    await expectWayOn({ ...test, volume });
  });
});

describe('a share whose blocks were in a corrupt commit', () => {
  async function damaged() {
    const test = await newVolume();
    const { volume } = test;
    await volume.mkdir('/shared');
    for (let i = 0; i < 40; i++) await volume.writeFile(`/shared/${i}`, text(`${i}`.repeat(99)));
    await volume.writeFile('/shared/file', text('shared '.repeat(3000)));
    await volume.commit();
    const [commit] = filesOfKind(test, 'commit').slice(-1);
    const { token } = await volume.shares.create('/shared');
    const { bytes } = commit;
    commit.bytes = new Uint8Array(bytes.length);
    return {
      test,
      heal: () => Object.assign(commit, { bytes }),
      repair: async () => (await test.open({ salvage: true })).upkeep.repair(),
      read: async () => textOf(await test.openShare(token), '/file'),
    };
  }

  it('keeps its own copies of them through a repair', async () => {
    const { repair, read } = await damaged();
    expect((await repair()).ok).toBe(false);
    expect(await read()).toContain('shared');
  });

  it('gets them again once the commit is back, and until then a check says so', async () => {
    const { test, heal, repair, read } = await damaged();
    for (const { locator } of filesOfKind(test, 'share')) test.store.files.delete(locator);
    await repair();
    heal();
    expect((await (await test.open()).check()).weaknesses).toMatchObject([{ next: 'repair' }]);
    await repair();
    expect(await read()).toContain('shared');
    expect(filesOfKind(test, 'share')).toHaveLength(1);
  });
});

it('names the files of a lost page of the map, and gives them up only when asked', async () => {
  const test = await newVolume(undefined, { imageBytes: 1024 });
  const random = new Random('pages');
  for (let i = 0; i < 300; i++) await test.volume.writeFile(`/${i}`, random.bytes(700));
  await test.volume.shares.create('/0');
  for (const file of filesOfKind(test, 'page', 'share')) file.bytes = file.bytes.slice(0, 99);
  const volume = await test.open({ salvage: true });
  const data = filesOfKind(test, 'data');
  expect(await volume.upkeep.repair()).toMatchObject({ ok: false, next: 'accept-loss' });
  expect(filesOfKind(test, 'data')).toEqual(data);
  await volume.upkeep.repair({ acceptLoss: true });
  expect(await volume.check({ readData: true })).toMatchObject({ ok: true, weaknesses: [] });
});

describe('check', () => {
  it('has a missing key image in its result, and says how much it verified', async () => {
    const test = await newVolume({ redundancy: { data: 8, parity: 1 } });
    expect(await test.volume.check()).toMatchObject({ verified: 'structure', next: 'check-data' });
    test.store.files.delete(filesOfKind(test, 'slot')[1].locator);
    expect(await test.volume.check({ readData: true })).toMatchObject({
      verified: 'data',
      weaknesses: [{ message: expect.stringContaining('key images') }],
      next: 'repair',
    });
    await test.volume.upkeep.repair();
    expect((await test.volume.check()).weaknesses).toEqual([]);
  });

  it('agrees with a repair, wherever a byte was changed', async () => {
    const test = await newVolume({}, { imageBytes: 4096 });
    const { store, volume } = test;
    const random = new Random('flips');
    await volume.writeFile('/large', random.bytes(3000));
    await volume.writeFile('/other', random.bytes(3000));
    await volume.setThumbnail('/large', random.bytes(3000));
    await volume.upkeep.writeNote(text('note'));
    await volume.keys.addPassword('a second password');
    await volume.shares.create('/large');
    await volume.writeFile('/small', text('small'));
    await volume.commit();
    const intact = structuredClone(store.files);
    const password = volume.keys.recoveryKey();
    const outcomes = new Set<boolean>();
    for (const [locator, { bytes }] of intact) {
      for (const share of [0.5, 0.9]) {
        store.files.clear();
        for (const [name, file] of structuredClone(intact)) store.files.set(name, file);
        const { bytes: damaged } = store.files.get(locator) ?? { bytes };
        damaged[Math.floor(bytes.length * share)] ^= 1;
        const opened = await test.open({ password, salvage: true });
        const { ok } = await opened.upkeep.repair();
        outcomes.add(ok);
        expect([locator, (await opened.check({ readData: true })).ok]).toEqual([locator, ok]);
        if (ok) expect(await textOf(opened, '/small')).toBe('small');
        else expect((await opened.upkeep.repair({ acceptLoss: true })).ok).toBe(true);
        expect([locator, (await opened.check({ readData: true })).ok]).toEqual([locator, true]);
      }
    }
    expect(outcomes.size).toBe(2);
  });
});

describe('a check of a subset', () => {
  it('reads each image in exactly one part, and never claims to have verified the data', async () => {
    const test = await newVolume(undefined, { imageBytes: 300_000 });
    await test.volume.writeFile('/file', new Random(1).bytes(6_000_000));
    await test.volume.commit();
    const { bytes } = filesOfKind(test, 'data')[2];
    bytes[bytes.length >> 1] ^= 1;
    const volume = await test.open();
    const { bytesRead } = await volume.check({ readData: true });
    const parts = [];
    for (const part of [1, 2, 3]) parts.push(await volume.check({ subset: { part, of: 3 } }));
    expect(parts.map(({ ok }) => ok).sort()).toEqual([false, true, true]);
    expect(parts.reduce((sum, report) => sum + report.bytesRead, 0)).toBe(bytesRead);
    expect(parts[0]).toMatchObject({ verified: 'structure', subset: { ofBytes: bytesRead } });

    const quarter = await volume.check({ subset: { fraction: 0.25 } });
    expect(quarter.bytesRead).toBeGreaterThanOrEqual(bytesRead / 4);
    expect(quarter.bytesRead).toBeLessThan(bytesRead * 0.75);
    await expect(volume.check({ subset: { part: 4, of: 3 } })).rejects.toMatchObject({ code: 'usage' });
  });

  it('calls a corrupt image recoverable only once the rest of its stripe is verified', async () => {
    const test = await newVolume({ redundancy: { data: 8, parity: 1 } }, { imageBytes: 300_000 });
    await test.volume.writeFile('/file', new Random(1).bytes(1_200_000));
    await test.volume.commit();
    const of = 2 ** 32;
    const images = filesOfKind(test, 'data').slice(0, 2);
    for (const [i, { bytes }] of images.entries()) {
      bytes[bytes.length >> 1] ^= 1;
      const volume = await test.open();
      const { badImages, lostFiles } = await volume.check({ readData: true });
      expect(badImages[0].recoverable).toBe(i === 0);
      const part = Number.parseInt(badImages[0].id.slice(0, 8), 16) + 1;
      expect(await volume.check({ subset: { part, of } })).toMatchObject({ badImages, lostFiles });
    }
  });
});
