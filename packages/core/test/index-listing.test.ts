import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { MIB } from '../src/bytes.ts';
import { HookedStore } from './support/hooked-store.ts';
import { Random } from './support/index.ts';
import { filesOfKind } from './support/internals.ts';
import { bytesOf, text, textOf, volumeIn } from './support/volumes.ts';

const LARGE = Buffer.from(new Random(1).bytes(3 * MIB));

async function volumeWithData(redundancy = { data: 1, parity: 0 }) {
  const store = new HookedStore({ imageBytes: MIB });
  store.listsIndex = true;
  const test = await volumeIn(store, { redundancy });
  await test.volume.writeFile('/large', LARGE);
  await test.volume.commit();
  store.counts.fullLists = 0;
  return test;
}

describe('a format 2 volume in a store that lists its index apart', () => {
  it('is opened, read, written, shared and polled without a listing of everything', async () => {
    const { store, open, openShare } = await volumeWithData();
    const volume = await open();
    expect((await bytesOf(volume, '/large')).equals(LARGE)).toBe(true);
    const { bytesUp } = store.counts;
    await volume.writeFile('/twin', LARGE);
    await volume.commit();
    expect(store.counts.bytesUp - bytesUp).toBeLessThan(MIB);
    const share = await openShare((await volume.shares.create('/twin')).token);
    expect((await bytesOf(share, '/twin')).equals(LARGE)).toBe(true);

    const before = { ...store.counts };
    await volume.refresh();
    await share.refresh();
    expect(store.counts).toEqual({ ...before, lists: before.lists + 2, fullLists: 0 });
  });

  it('asks once for each image that a write reuses', async () => {
    const test = await volumeWithData();
    const volume = await test.open();
    const get = test.store.get.bind(test.store);
    const asked: string[] = [];
    test.store.get = async (locator, range) => {
      if (range?.end === 1) {
        asked.push(locator);
        await setTimeout(5);
      }
      return get(locator, range);
    };
    await volume.writeFile('/twin', LARGE);
    const images = filesOfKind(test, 'data').map(({ locator }) => locator);
    expect(asked.sort()).toEqual(images.sort());
  });

  it('lists the index alone again after a check', async () => {
    const { store, open } = await volumeWithData();
    const volume = await open();
    expect((await volume.check()).ok).toBe(true);
    store.counts.fullLists = 0;
    await volume.refresh();
    expect(store.counts.fullLists).toBe(0);
  });

  it('finds images that were renamed', async () => {
    const test = await volumeWithData();
    for (const file of filesOfKind(test, 'data')) {
      test.store.files.delete(file.name);
      test.store.files.set(`photo ${file.name}`, { ...file, locator: `photo ${file.name}` });
    }
    expect((await bytesOf(await test.open(), '/large')).equals(LARGE)).toBe(true);
  });

  it('rebuilds a lost image from its stripe', async () => {
    const test = await volumeWithData({ data: 4, parity: 1 });
    test.store.files.delete(filesOfKind(test, 'data')[0].name);
    expect((await bytesOf(await test.open(), '/large')).equals(LARGE)).toBe(true);
  });

  it.each(['before the opening', 'before the last poll'])(
    'does not deduplicate against an image lost %s',
    async (when) => {
      const test = await volumeWithData();
      const earlier = await test.open();
      await earlier.writeFile('/twin', LARGE);
      await earlier.commit();
      test.store.files.delete(filesOfKind(test, 'data')[0].name);
      await earlier.refresh();
      const volume = when === 'before the opening' ? await test.open() : earlier;
      await volume.writeFile('/again', LARGE);
      await volume.commit();
      expect((await bytesOf(await test.open(), '/again')).equals(LARGE)).toBe(true);
    },
  );

  it('does not report a commit stored whose data has vanished', async () => {
    const test = await volumeWithData();
    const volume = await test.open();
    const known = new Set(test.store.files.keys());
    test.store.afterPut = () => {
      for (const { name } of filesOfKind(test, 'data')) if (!known.has(name)) test.store.files.delete(name);
    };
    await volume.writeFile('/other', new Random(2).bytes(3 * MIB));
    await expect(volume.commit().then(() => volume.activity().lostFiles)).rejects.toThrow();
  });

  it('names the folder that a copy has left out', async () => {
    const test = await volumeWithData();
    for (const { name } of filesOfKind(test, 'slot', 'commit')) test.store.files.delete(name);
    await expect(test.open()).rejects.toThrow('ffs-index');
  });

  it('lets a check tell of a later export that was put beside an older index', async () => {
    const { store, volume, open } = await volumeWithData();
    const older = new Map(store.files);
    await volume.writeFile('/new', text('new'));
    await volume.commit();
    const exported = [...store.files.values()];
    store.files.clear();
    for (const file of older) store.files.set(...file);
    for (const [number, file] of exported.entries()) {
      const name = `photo-${number}.png`;
      store.files.set(name, { ...file, name, locator: name });
    }
    const mixed = await open();
    expect(await mixed.stat('/new')).toBeUndefined();
    expect(await mixed.check({ readData: true })).toMatchObject({ next: 'repair' });
    await mixed.upkeep.repair();
    expect(await textOf(await open(), '/new')).toBe('new');
    expect(await mixed.check()).toMatchObject({ ok: true, weaknesses: [] });
  });

  it('opens after its index has been moved among the data', async () => {
    const test = await volumeWithData();
    for (const file of filesOfKind(test, 'slot', 'commit')) {
      const name = file.name.split('/')[1];
      test.store.files.delete(file.name);
      test.store.files.set(name, { ...file, name, locator: name });
    }
    const volume = await test.open();
    await volume.writeFile('/new', text('new'));
    await volume.commit();
    const again = await test.open();
    expect([await textOf(again, '/new'), (await again.stat('/large'))?.size]).toEqual(['new', LARGE.length]);
  });
});

it.each([1, 2] as const)(
  'format %i opens whole through a wrapper that knows nothing of the index',
  async (format) => {
    const store = Object.assign(new HookedStore(), { listsIndex: true });
    const test = await volumeIn(store, undefined, format);
    await test.volume.writeFile('/large', LARGE);
    await test.volume.commit();
    const list = store.list.bind(store);
    store.list = async function* (options) {
      for await (const { images, time } of list(options)) yield { images, time };
    };
    expect((await bytesOf(await test.open(), '/large')).equals(LARGE)).toBe(true);
    expect(test.warnings).toEqual([]);
  },
);
