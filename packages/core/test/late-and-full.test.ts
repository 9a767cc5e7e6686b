import { describe, expect, it } from 'vitest';
import { FfsError, type PutOptions } from '../src/index.ts';
import { DAY } from '../src/time.ts';
import { MemoryStore } from './support/index.ts';
import { MemoryJournal } from './support/memory-local.ts';
import { Random } from './support/random.ts';
import { bytesOf, type Native, namesIn, newVolume, text, volumeIn } from './support/volumes.ts';

describe('changes that come after the grace period', () => {
  it.each(['commit', 'journal'])(
    'are stored from spares, or have their lost files named, from a %s',
    async (source) => {
      const { volume, store, open, warnings } = await newVolume();
      const content = new Random('late').bytes(300_000);
      await volume.writeFile('/original', content);
      await volume.writeFile('/other', content.toReversed());
      await volume.commit();
      const journal = new MemoryJournal();
      const away = await open({ journal });
      await away.mkdir('/late');
      await away.writeFile('/late/copy', content);
      await away.rename('/other', '/late/moved');
      await away.writeFile('/late/new', text('new'));
      await away.sync();

      for (const path of ['/original', '/other']) await volume.history.forget(path);
      for (const days of [0, 8]) {
        store.skewMs = days * DAY;
        await volume.upkeep.collect();
      }
      const publisher = source === 'commit' ? away : await open();
      if (source === 'commit') {
        await away.refresh();
        await expect(away.commit()).rejects.toMatchObject({ reason: 'writes-lost' });
      } else await publisher.recover(journal);
      expect(publisher.activity().lostFiles).toEqual(['/late/moved']);
      expect(warnings).toEqual([expect.stringMatching(/cannot be read.*: \/late\/moved\.$/)]);
      expect((await publisher.check()).lostFiles).toEqual([{ path: '/late/moved' }]);
      expect((await bytesOf(await open(), '/late/copy')).equals(content)).toBe(true);
    },
  );
});

/** Forgets `/old` and frees its data in a copy of the store. The result brings that copy's images in. */
async function collectInACopy(store: MemoryStore, volume: Native): Promise<() => void> {
  const older = new Map(store.files);
  await volume.upkeep.collect({ graceMs: 0, forget: ['/old'] });
  const collected = new Map(store.files);
  store.files.clear();
  for (const file of older) store.files.set(...file);
  return () => {
    for (const file of collected) store.files.set(...file);
  };
}

describe.each([1, 2] as const)('copies of a format %i volume that were written apart', (format) => {
  const next = {
    commit: (volume: Native) => volume.mkdir('/next').then(() => volume.commit()),
    collection: (volume: Native) => volume.upkeep.collect({ graceMs: 0 }),
    repair: async (volume: Native) => expect(await volume.upkeep.repair()).toMatchObject({ ok: true }),
  };

  const cases = [
    ...Object.entries(next).map(([name, merge]) => ({ name, merge, bothCollect: false })),
    { name: 'commit', merge: next.commit, bothCollect: true },
  ];

  it.each(cases)('keep through a $name what one has freed (both collect: $bothCollect)', async (given) => {
    const store = Object.assign(new MemoryStore(), { listsIndex: true });
    const { volume, open } = await volumeIn(store, { redundancy: { data: 4, parity: format - 1 } }, format);
    const content = new Random('apart').bytes(1_500_000);
    await volume.writeFile('/old', content);
    await volume.commit();
    const meet = await collectInACopy(store, volume);
    const apart = await open();
    await apart.rename('/old', '/kept');
    await apart.commit();
    if (given.bothCollect) await apart.upkeep.collect();
    meet();

    await given.merge(await open());
    const merged = await open();
    expect((await bytesOf(merged, '/kept')).equals(content)).toBe(true);
    expect(await merged.check({ readData: true })).toMatchObject({ ok: true, weaknesses: [] });
  });

  it.each(
    ['refresh', 'commit', 'journal'].flatMap((way) =>
      [false, true].map((bothCollect) => ({ way, bothCollect })),
    ),
  )(
    'keep changes that were uncommitted when they met, by a $way (both collect: $bothCollect)',
    async (given) => {
      const store = Object.assign(new MemoryStore(), { listsIndex: true });
      const { volume, open, warnings } = await volumeIn(store, undefined, format);
      const content = new Random('apart').bytes(300_000);
      await volume.mkdir('/old');
      await volume.writeFile('/old/file', content);
      await volume.commit();
      const meet = await collectInACopy(store, volume);
      const journal = new MemoryJournal();
      const apart = await open({ journal });
      if (given.bothCollect) await apart.upkeep.collect();
      await apart.rename('/old', '/kept');
      await apart.sync();
      meet();

      if (given.way === 'refresh') await apart.refresh();
      await (given.way === 'journal' ? (await open()).recover(journal) : apart.commit());
      await (await open()).upkeep.collect({ graceMs: 0 });
      const merged = await open();
      expect((await bytesOf(merged, '/kept/file')).equals(content)).toBe(true);
      expect([(await merged.check({ readData: true })).ok, warnings]).toEqual([true, []]);
    },
  );
});

class SmallStore extends MemoryStore {
  capacity = Infinity;

  override async put(label: string, png: Uint8Array, options?: PutOptions) {
    if (this.storedBytes + png.length > this.capacity) throw new FfsError('full', 'The store is full.');
    return super.put(label, png, options);
  }

  override async space() {
    return { freeBytes: this.capacity - this.storedBytes };
  }
}

describe.each([0, 1])('a store with no room left, and %d parity', (parity) => {
  const MB = 1_000_000;
  const random = new Random('full');
  const kept = random.bytes(MB);

  async function filled(files: Record<string, number>) {
    const test = await volumeIn(new SmallStore({ imageBytes: 3 * MB }), { redundancy: { data: 4, parity } });
    await test.volume.writeFile('/kept', kept);
    for (const [path, size] of Object.entries(files)) await test.volume.writeFile(path, random.bytes(size));
    await test.volume.commit();
    const fill = () => {
      test.store.capacity = test.store.storedBytes;
    };
    async function expectWhole(names: string[]) {
      const volume = await test.open();
      expect([await namesIn(volume), (await bytesOf(volume, '/kept')).equals(kept)]).toEqual([names, true]);
      expect(await volume.check({ readData: true })).toMatchObject({ ok: true, weaknesses: [] });
    }
    return { ...test, fill, expectWhole };
  }

  it('forgets a path and frees its room', async () => {
    const { volume, store, fill, expectWhole } = await filled({ '/large': 9 * MB });
    fill();
    expect(await volume.upkeep.collect({ graceMs: 0, forget: ['/large'] })).toMatchObject({
      statesForgotten: 2,
    });
    expect(store.capacity - store.storedBytes).toBeGreaterThan(9 * MB);
    await expectWhole(['kept']);
  });

  it('forgets a deleted file under its earlier name too, and says what stays', async () => {
    const { volume, store, fill, expectWhole } = await filled({ '/large': 9 * MB });
    await volume.rename('/large', '/renamed');
    await volume.commit();
    await volume.remove('/renamed');
    await volume.commit();
    await volume.writeFile('/large', random.bytes(10));
    await volume.commit();
    await volume.remove('/large');
    await volume.commit();
    fill();
    const deleteForGood = (await volume.history.deleted()).filter(({ path }) => path === '/renamed');
    expect(await volume.upkeep.collect({ graceMs: 0, deleteForGood })).toMatchObject({
      leftovers: [{ path: '/large', where: 'history', isSameFile: false }],
    });
    expect(store.capacity - store.storedBytes).toBeGreaterThan(9 * MB);
    await expectWhole(['kept']);
  });

  it('frees what is unused, but not before the grace period is over', async () => {
    const { volume, store, fill, expectWhole } = await filled({ '/large': 9 * MB });
    await volume.history.forget('/large');
    await volume.upkeep.collect();
    fill();
    await expect(volume.upkeep.collect()).rejects.toMatchObject({ code: 'full', next: 'free-space' });
    expect(store.storedBytes).toBe(store.capacity);
    store.skewMs = 8 * DAY;
    expect((await volume.upkeep.collect())?.freedBytes).toBeGreaterThan(9 * MB);
    await expectWhole(['kept']);
  });

  it('says how much room it takes where no whole image can go, and loses nothing', async () => {
    const { volume, store, fill, expectWhole } = await filled({ '/small': 1.5 * MB });
    fill();
    const forget = () => volume.upkeep.collect({ graceMs: 0, forget: ['/small'] });
    const message = await forget().catch((error) => error.message);
    await expectWhole(['kept', 'small']);
    store.capacity += Number(/about (\d+) MiB/.exec(message)?.[1]) * 2 ** 20;
    await forget();
    await expectWhole(['kept']);
  });

  it('ends, and asks for enough, where there is room for commits and not for a repack', async () => {
    const { volume, store, fill, expectWhole } = await filled({ '/small': 1.5 * MB });
    await volume.history.forget('/small');
    fill();
    store.capacity += 0.9 * MB;
    const collect = () => volume.upkeep.collect({ graceMs: 0 });
    const message = await collect().catch((error) => error.message);
    fill();
    store.capacity += Number(/about (\d+) MiB/.exec(message)?.[1]) * 2 ** 20;
    expect((await collect())?.freedBytes).toBeGreaterThan(1.5 * MB);
    await expectWhole(['kept']);
  });
});
