import { describe, expect, it } from 'vitest';
import type { Volume } from '../src/index.ts';
import { DAY } from '../src/time.ts';
import { MemoryJournal } from './support/index.ts';
import { engineOf, filesOfKind } from './support/internals.ts';
import { Random } from './support/random.ts';
import { newVolume, type TestVolume, text, textOf, treeOf } from './support/volumes.ts';

const random = new Random('collection races');
const NO_VERSIONS = { hours: 0, days: 0, months: 0 };

type Files = [string, TestVolume['store']['files'] extends Map<string, infer File> ? File : never][];

function setFiles({ store }: TestVolume, files: Files): void {
  store.files.clear();
  for (const [name, file] of files) store.files.set(name, file);
}

/** Runs each job on the store as it is now, and then joins what they added and deleted, as a sync tool does. */
async function apart(test: TestVolume, ...jobs: ((volume: TestVolume['volume']) => Promise<unknown>)[]) {
  const before = new Map(test.store.files);
  const [joined, added] = [new Map(before), [] as Files[]];
  for (const job of jobs) {
    setFiles(test, [...before]);
    await job(await test.open());
    for (const name of before.keys()) if (!test.store.files.has(name)) joined.delete(name);
    added.push([...test.store.files].filter(([name]) => !before.has(name)));
  }
  setFiles(test, [...joined, ...added.flat()]);
  return added;
}

async function collectForGood({ store }: TestVolume, volume: TestVolume['volume']): Promise<void> {
  await volume.upkeep.collect();
  store.skewMs += 8 * DAY;
  await volume.upkeep.collect();
}

describe('a device that was away while the folders it knew were collected', () => {
  async function setUp(change: (away: Volume) => Promise<unknown> = async () => {}) {
    const test = await newVolume({ retention: NO_VERSIONS });
    const { volume, open } = test;
    await volume.mkdir('/busy');
    await volume.mkdir('/doomed');
    await volume.writeFile('/busy/old', random.bytes(5000));
    await volume.writeFile('/doomed/bulk', random.bytes(50_000));
    await volume.link('/doomed/bulk', '/link');
    await volume.commit();
    await volume.writeFile('/top', text('top'));
    await volume.commit();
    const journal = new MemoryJournal();
    const away = await open({ journal });
    await away.writeFile('/precious', text('written on the road'));
    await change(away);
    await away.sync();
    await volume.rename('/busy/old', '/busy/new');
    for (const path of ['/doomed', '/link']) await volume.remove(path, { recursive: true });
    return { ...test, journal };
  }

  async function expectMerged({ open }: TestVolume, ...more: string[]) {
    const reader = await open();
    const paths = ['/busy', '/busy/new', '/precious', '/top', ...more];
    expect([...(await treeOf(reader)).keys()]).toEqual(paths);
    expect(await textOf(reader, '/precious')).toBe('written on the road');
    expect(await reader.check({ readData: true })).toMatchObject({ ok: true });
  }

  it('has its journal published', async () => {
    const test = await setUp();
    await collectForGood(test, test.volume);
    await (await test.open()).recover(test.journal);
    await expectMerged(test);
  });

  it('has its commits merged, beside those of another such device', async () => {
    const test = await setUp();
    const writeOften = async (volume: Volume) => {
      await volume.recover(test.journal);
      for (let i = 0; i < 5; i++) await volume.writeFile('/top', text('top')).then(() => volume.commit());
    };
    const editBusy = async (volume: Volume) => {
      await volume.writeFile('/busy/other', text('x'));
      await writeOften(volume);
    };
    await apart(test, writeOften, editBusy, () => collectForGood(test, test.volume));
    const reader = await test.open();
    expect([...(await treeOf(reader)).keys()]).toEqual([
      '/busy',
      '/busy/new',
      '/busy/other',
      '/precious',
      '/top',
    ]);
  });

  it.each([
    ['folder', '/doomed'],
    ['hard link', '/link'],
  ])('is told of a %s that it moved and that is gone', async (_, path) => {
    const test = await setUp((away) => away.rename(path, '/top moved'));
    await collectForGood(test, test.volume);
    const volume = await test.open();
    await volume.recover(test.journal);
    expect((await volume.check()).lostFiles).toContainEqual({ path: '/top moved' });
    await volume.upkeep.repair({ acceptLoss: true });
    await expectMerged(test, ...(path === '/doomed' ? ['/top moved'] : []));
  });
});

describe('two collectors at once', () => {
  it('do not each drop the copy that the other one made', async () => {
    const test = await newVolume({ retention: NO_VERSIONS }, { imageBytes: 1_400_000 });
    for (let i = 0; i < 12; i++) await test.volume.writeFile(`/${i}`, random.bytes(250_000));
    await test.volume.commit();
    await test.volume.remove('/0');
    await test.volume.commit();
    const expected = await treeOf(test.volume);
    const collect = (volume: TestVolume['volume']) => volume.upkeep.collect({ graceMs: 0 });
    const added = await apart(test, collect, collect);
    const data = new Set(filesOfKind(test, 'data').map(({ locator }) => locator));
    const copies = added.map((files) => files.filter(([name]) => data.has(name)));
    expect(copies.map((files) => files.length > 0)).toEqual([true, true]);

    const without = (late: Files) => async (volume: TestVolume['volume']) => {
      for (const [name] of late) test.store.files.delete(name);
      await collect(volume);
      for (const [name, file] of late) test.store.files.set(name, file);
    };
    await apart(test, without(copies[0]), without(copies[1]));
    expect(await treeOf(await test.open())).toEqual(expected);
  });

  it('leave no marks, even when one goes on before it has heard of the other', async () => {
    const test = await newVolume({ retention: NO_VERSIONS });
    await test.volume.writeFile('/file', random.bytes(5000));
    await test.volume.commit();
    await test.volume.remove('/file');
    await test.volume.commit();
    const first = (volume: TestVolume['volume']) => volume.upkeep.collect();
    const commitOften = async (volume: Volume, times: number) => {
      for (let i = 0; i < times; i++) await volume.writeFile('/x', text('x')).then(() => volume.commit());
    };
    const [earlier] = await apart(test, first, (volume) => commitOften(volume, 1).then(() => first(volume)));
    const unaware = async (volume: Volume) => commitOften(volume, 3);
    const all = [...test.store.files];
    setFiles(
      test,
      all.filter(([name]) => !earlier.some(([other]) => other === name)),
    );
    const bringEarlier = async (volume: Volume) => {
      setFiles(test, all);
      await volume.refresh();
      await commitOften(volume, 1);
    };
    await apart(test, unaware, bringEarlier);
    expect((await engineOf(test)).replica.state.collection?.marks).toEqual([]);
  });
});

describe('a map that spills into a page during a collection', () => {
  async function setUp() {
    const settings = { retention: NO_VERSIONS, redundancy: { data: 4, parity: 1 } };
    const test = await newVolume(settings, { imageBytes: 1024 });
    const write = async (volume: Volume, first: number, count: number) => {
      for (let i = first; i < first + count; i++) await volume.writeFile(`/${i}`, random.bytes(700));
      await volume.commit();
    };
    for (let i = 0; i < 6; i++) await write(test.volume, 3 * i, 3);
    await apart(
      test,
      (volume) => write(volume, 100, 240),
      (volume) => volume.upkeep.collect(),
    );
    expect(filesOfKind(test, 'page')).not.toEqual([]);
    return test;
  }

  it('names deleted images, which a check does not report and a collection does not count on', async () => {
    const volume = await (await setUp()).open();
    expect(await volume.check({ readData: true })).toMatchObject({ ok: true });
    await volume.upkeep.collect();
    expect(await volume.check({ readData: true })).toMatchObject({ ok: true });
  });

  it.each(['data', 'parity'] as const)('still has a lost %s image reported', async (kind) => {
    const test = await setUp();
    test.store.files.delete(filesOfKind(test, kind)[30].locator);
    expect((await (await test.open()).check()).badImages).toMatchObject([
      { problem: 'missing', recoverable: true },
    ]);
  });
});
