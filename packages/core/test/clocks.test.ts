import { describe, expect, it } from 'vitest';
import { Catalog } from '../src/images/catalog.ts';
import type { Store } from '../src/index.ts';
import { openVolume } from '../src/index.ts';
import { DAY, HOUR, MINUTE } from '../src/time.ts';
import { testPlatform } from './support/index.ts';
import { MemoryLocalState } from './support/memory-local.ts';
import { MemoryStore } from './support/memory-store.ts';
import { Random } from './support/random.ts';
import { bytesOf, type Native, namesIn, newVolume, PASSWORD, text, textOf } from './support/volumes.ts';

const YEAR = 365 * DAY;

/** Devices around a folder: the store's clock is that of whichever device uses it. */
async function aroundAFolder() {
  const test = await newVolume({}, { imageBytes: 64 * 1024 });
  const { store } = test;
  const time = { elapsed: 0, now: () => new Date(Date.now() + time.elapsed) };
  function device(wrongBy = 0, local: MemoryLocalState | null = new MemoryLocalState()) {
    const warnings: string[] = [];
    const view: Store = Object.assign(Object.create(store), { now: () => +time.now() + wrongBy });
    const options = {
      platform: testPlatform,
      local: local ?? undefined,
      onWarning: (message: string) => warnings.push(message),
    };
    const open = () => openVolume(view, { password: PASSWORD }, options) as Promise<Native>;
    return {
      warnings,
      open,
      collect: async () => (await open()).upkeep.collect(),
      async put(path: string, content: Uint8Array) {
        const volume = await open();
        await volume.writeFile(path, content);
        await volume.commit();
        time.elapsed += HOUR;
      },
    };
  }
  async function leaveUnused() {
    const writer = device();
    await writer.put('/unused', new Random('unused').bytes(200_000));
    await (await writer.open()).history.forget('/unused');
  }
  /** Runs `second` in a copy of the folder that the images of `first` reach only afterwards. */
  async function apart(first: () => Promise<void>, second: () => Promise<void>) {
    const before = new Set(store.files.keys());
    await first();
    const unsynced = [...store.files].filter(([name]) => !before.has(name));
    for (const [name] of unsynced) store.files.delete(name);
    await second();
    for (const [name, file] of unsynced) store.files.set(name, file);
  }
  return { ...test, time, device, leaveUnused, apart };
}

describe('the grace period', () => {
  it.each([-YEAR, -10 * DAY, 10 * DAY, YEAR])(
    'spares an upload from a clock that is off by %d ms',
    async (wrongBy) => {
      const { device } = await aroundAFolder();
      const [right, wrong] = [device(), device(wrongBy)];
      const content = new Random('long').bytes(1_000_000);
      const uploading = await device().open();
      await uploading.writeFile('/long', content);
      for (const collector of [wrong, right, wrong, right, device()])
        expect(await collector.collect()).toMatchObject({
          freedBytes: 0,
          waitingBytes: expect.toSatisfy((bytes) => bytes > 0),
        });
      await uploading.commit();
      expect((await bytesOf(await right.open(), '/long')).equals(content)).toBe(true);
    },
  );

  it.each([-YEAR, -10 * DAY, YEAR])(
    'holds when the one clock that collects is set by %d ms and back',
    async (wrongBy) => {
      const { device, leaveUnused, time } = await aroundAFolder();
      await leaveUnused();
      for (const offset of [wrongBy, 0, wrongBy, 0])
        expect((await device(offset, null).collect())?.freedBytes).toBe(0);
      time.elapsed += 8 * DAY;
      expect((await device(0, null).collect())?.freedBytes).toBeGreaterThan(200_000);
    },
  );

  it.each([0, -YEAR, YEAR])('ends after a week by a clock that stays off by %d ms', async (wrongBy) => {
    const { device, leaveUnused, time } = await aroundAFolder();
    await leaveUnused();
    const collector = device(wrongBy);
    await collector.collect();
    time.elapsed += 6 * DAY;
    expect((await collector.collect())?.freedBytes).toBe(0);
    time.elapsed += 2 * DAY;
    expect((await collector.collect())?.freedBytes).toBeGreaterThan(200_000);
  });

  it('ends after two weeks where every collection runs on a new machine', async () => {
    const { device, leaveUnused, time } = await aroundAFolder();
    await leaveUnused();
    const freed = [];
    for (let run = 0; run < 3; run++, time.elapsed += 8 * DAY)
      freed.push(((await device().collect())?.freedBytes ?? 0) > 0);
    expect(freed).toEqual([false, false, true]);
  });
});

describe('a device whose clock is a year off', () => {
  it.each([YEAR, -YEAR])('by %d ms is warned of, and spoils no other date', async (wrongBy) => {
    const { device, time } = await aroundAFolder();
    const [right, wrong] = [device(), device(wrongBy)];
    const moments = new Map<string, Date>();
    for (const [i, writer] of [right, right, wrong, wrong, wrong, right, right].entries()) {
      await writer.put('/file', text(String(i)));
      if (writer === right) moments.set(String(i), new Date(+time.now() - 30 * MINUTE));
      expect(await textOf(await (await right.open()).history.at(time.now()), '/file')).toBe(String(i));
    }
    for (const { warnings } of [right, wrong]) expect(warnings.join()).toContain('clock');
    for (const later of [0, 2 * YEAR]) {
      time.elapsed += later;
      const { history } = await right.open();
      const log = await history.log();
      for (const [content, moment] of moments) {
        expect(await textOf(await history.at(moment), '/file')).toBe(content);
        expect(Math.round((+moment - log[6 - Number(content)].time) / MINUTE)).toBe(30);
      }
      expect(await textOf(await history.at(time.now()), '/file')).toBe('6');
    }
  });

  it.each([YEAR, -YEAR])('by %d ms drops no version that retention keeps', async (wrongBy) => {
    const { device } = await aroundAFolder();
    const [right, wrong] = [device(), device(wrongBy)];
    for (const content of ['a', 'b', 'c']) await right.put('/file', text(content));
    await wrong.put('/file', text('d'));
    for (const collector of [wrong, wrong, right])
      expect((await collector.collect())?.versionsDropped).toBe(0);
  });

  it('that is ahead, and was contradicted, drops no version early however long it stays the only one', async () => {
    const { device, time } = await aroundAFolder();
    const [right, wrong] = [device(), device(YEAR)];
    for (const content of ['a month old', 'new']) {
      time.elapsed += 35 * DAY;
      await right.put('/file', text(content));
    }
    await wrong.put('/other', text('first'));
    await right.collect();
    await wrong.put('/other', text('second'));
    const oldest = async () => {
      await wrong.collect();
      const { history } = await wrong.open();
      return textOf(await history.at((await history.log()).at(-1)?.name ?? ''), '/file');
    };
    time.elapsed += 20 * DAY;
    expect(await oldest()).toBe('a month old');
    time.elapsed += YEAR;
    expect(await oldest()).toBe('new');
  });

  it('that is behind loses no version when a device that has not met it commits', async () => {
    const { device, apart } = await aroundAFolder();
    const [right, wrong] = [device(), device(-YEAR)];
    await right.put('/other', text('other'));
    await apart(
      async () => {
        for (const content of ['a', 'b', 'c']) await wrong.put('/file', text(content));
        await right.put('/other', text('changed'));
      },
      () => device().put('/late', text('late')),
    );
    expect((await right.collect())?.versionsDropped).toBe(0);
  });

  it('that is behind loses no version when its changes are merged with those of a right clock', async () => {
    const { device, apart } = await aroundAFolder();
    await device().put('/other', text('other'));
    const right = device();
    await apart(
      async () => {
        for (const content of ['a', 'b', 'c']) await device(-YEAR).put('/file', text(content));
      },
      () => right.put('/late', text('late')),
    );
    expect((await right.collect())?.versionsDropped).toBe(0);
  });

  it('that is behind loses no version in the week after a pause', async () => {
    const { device, apart, time } = await aroundAFolder();
    const wrong = device(-2 * YEAR);
    await device().put('/other', text('other'));
    await wrong.put('/file', text('a week old'));
    await device().collect();
    time.elapsed += 8 * DAY;
    await device().put('/file', text('new'));
    const right = device();
    await apart(
      () => wrong.put('/other', text('changed')),
      () => right.put('/late', text('late')),
    );
    expect((await right.collect())?.versionsDropped).toBe(0);
  });

  it('that is ahead has the last version of its day kept like any other', async () => {
    const { device, time } = await aroundAFolder();
    const right = device();
    await device(YEAR).put('/file', text('a week old'));
    time.elapsed += 7 * DAY;
    await right.put('/file', text('new'));
    time.elapsed += 2 * DAY;
    expect((await right.collect())?.versionsDropped).toBe(0);
  });

  it("leaves a mount's versions one a minute", async () => {
    const { device, time } = await aroundAFolder();
    await device(YEAR).put('/file', text('ahead'));
    const mount = await device().open();
    for (const content of ['a', 'b', 'c']) {
      time.elapsed += 2 * MINUTE;
      await mount.refresh();
      await mount.writeFile('/file', text(content));
      await mount.commit({ version: 'minute' });
    }
    expect(await mount.history.log()).toHaveLength(4);
    expect(Math.abs((await mount.status()).time - +time.now())).toBeLessThan(MINUTE);
  });
});

it("takes a pause within a listing for no difference from the store's clock", async () => {
  const store = new MemoryStore();
  const catalog = new Catalog(store, { ...testPlatform, now: () => store.now() }, undefined);
  store.list = async function* () {
    const time = store.now();
    store.skewMs += HOUR;
    yield { images: [], time };
  };
  await catalog.refresh('full');
  expect(Math.round((catalog.now() - store.now()) / MINUTE)).toBe(0);
});

describe('a state that no version holds', () => {
  it('is kept when a share stores the removal of its file', async () => {
    const { volume, open } = await newVolume();
    await volume.writeFile('/file', text('in no version'));
    await volume.commit({ version: 'none' });
    const other = await open();
    await other.remove('/file');
    await other.shares.create('/');
    const [, before] = await other.history.log();
    expect(await textOf(await other.history.at(before.name), '/file')).toBe('in no version');
  });

  it.each([
    ['remove', ['/file']],
    ['forget', []],
  ])('after a %s leaves %j to restore', async (how, restorable) => {
    const { volume, store, open } = await newVolume();
    await volume.writeFile('/file', text('synced by a mount that was killed'));
    await volume.sync();
    store.skewMs = 400 * DAY;
    const later = await open();
    await (how === 'forget' ? later.history.forget('/file') : later.remove('/file'));
    await later.commit();
    await later.upkeep.collect();
    expect((await later.history.deleted()).map(({ path }) => path)).toEqual(restorable);
  });

  it('is kept however recent it is, also by a writer that has long been at work', async () => {
    const { volume, open } = await newVolume();
    await volume.mkdir('/earlier');
    await volume.commit();
    const killed = await open();
    await killed.writeFile('/file', text('synced by a mount that was killed'));
    await killed.sync();
    await volume.refresh();
    await volume.remove('/file');
    await volume.commit();
    expect((await volume.history.deleted()).map(({ path }) => path)).toEqual(['/file']);
  });

  it('is kept by a collection that thins the versions before it, for a writer that never saw it stored', async () => {
    const { volume, store, open } = await newVolume();
    for (const path of ['/first', '/second']) {
      await volume.mkdir(path);
      await volume.commit();
    }
    await volume.writeFile('/file', text('synced, and in no version'));
    await volume.sync();
    store.skewMs = 400 * DAY;
    await (await open()).upkeep.collect();
    const { history } = await open();
    const [newest] = await history.log();
    expect([newest.files, newest.time < Date.now() + DAY]).toEqual([1, true]);
  });

  it.each<[string, (volume: Native) => Promise<unknown>, boolean]>([
    ['commit that has not seen it', (volume) => volume.mkdir('/later').then(() => volume.commit()), false],
    ['change of settings', (volume) => volume.upkeep.configure({ compression: false }), true],
    ['repair', (volume) => volume.upkeep.repair(), true],
  ])('is kept under its own date by a much later %s', async (_, change, seesAll) => {
    const { volume, store, open } = await newVolume({}, { imageBytes: 4096 });
    await volume.writeFile('/lacks parity', new Random(1).bytes(9000));
    await volume.commit();
    await volume.upkeep.configure({ redundancy: { data: 1, parity: 1 } });
    const other = await open();
    const withheld: typeof store.files = new Map();
    for (const [writer, path] of [
      [volume, '/first'],
      [other, '/second'],
    ] as const) {
      const before = new Set(store.files.keys());
      await writer.writeFile(path, text(path));
      await writer.commit();
      for (const [name, file] of store.files) if (!before.has(name)) withheld.set(name, file);
      for (const name of withheld.keys()) store.files.delete(name);
    }
    if (!seesAll) {
      const partial = await open();
      await partial.mkdir('/the same day');
      await partial.commit();
    }
    store.skewMs = 400 * DAY;
    const bringBack = () => {
      for (const [name, file] of withheld) store.files.set(name, file);
    };
    if (seesAll) bringBack();
    await change(await open());
    bringBack();
    const later = await open();
    await later.remove('/first');
    await later.commit();
    store.skewMs += 20 * DAY;
    await later.upkeep.collect();
    const old = (await later.history.log()).filter(({ time }) => time < Date.now() + DAY);
    const names = await Promise.all(old.map(async ({ name }) => namesIn(await later.history.at(name))));
    expect(names.flat()).toContain('first');
  });

  it('is kept if it is the merge of an edit and a removal', async () => {
    const { volume, store, open } = await newVolume();
    await volume.writeFile('/file', text('old'));
    await volume.commit();
    const other = await open();
    await volume.writeFile('/file', text('edited'));
    await other.remove('/file');
    const before = new Set(store.files.keys());
    await volume.commit();
    const withheld = [...store.files].filter(([locator]) => !before.has(locator));
    for (const [locator] of withheld) store.files.delete(locator);
    store.skewMs = MINUTE;
    await other.refresh();
    await other.commit();
    for (const [locator, file] of withheld) store.files.set(locator, file);

    store.skewMs = 400 * DAY;
    const later = await open();
    await later.remove('/file');
    await later.commit();
    await later.upkeep.collect({ graceMs: 0 });
    const { history } = await open();
    const [, merged] = await history.log();
    expect(await textOf(await history.at(merged.name), '/file')).toBe('edited');
    expect((await (await open()).check({ readData: true })).ok).toBe(true);
  });
});
