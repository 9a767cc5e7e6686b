import { describe, expect, it } from 'vitest';
import { DAY } from '../src/time.ts';
import { Random } from './support/random.ts';
import { editApart, type Native, namesIn, newVolume, text, textOf } from './support/volumes.ts';

async function step(volume: Native, change: () => Promise<unknown>): Promise<void> {
  await change();
  await volume.commit();
}

const deletedPaths = async ({ history }: Native) => (await history.deleted()).map(({ path }) => path);

async function forGood({ history }: Native, ...paths: string[]) {
  const rows = (await history.deleted()).filter(({ path }) => paths.includes(path));
  expect(rows).toHaveLength(paths.length);
  return history.deleteForGood(rows);
}

describe('deleted files', () => {
  it('are listed without what was moved, came back, or went with its folder', async () => {
    const { volume } = await newVolume();
    await step(volume, async () => {
      for (const folder of ['/gone', '/moved']) await volume.mkdir(folder);
      for (const path of ['/gone/a', '/moved/kept', '/moved/dropped', '/back', '/file'])
        await volume.writeFile(path, text(path));
    });
    await step(volume, async () => {
      for (const path of ['/gone', '/moved/dropped', '/back']) await volume.remove(path, { recursive: true });
      await volume.rename('/moved', '/there');
    });
    await step(volume, () => volume.writeFile('/back', text('new')));
    await volume.history.createSnapshot('has the file');
    await step(volume, () => volume.remove('/file'));
    const deleted = await volume.history.deleted();
    expect(deleted.map(({ path, keptUntil }) => [path, keptUntil !== undefined])).toEqual([
      ['/file', false],
      ['/gone', true],
      ['/moved/dropped', true],
    ]);
  });

  it('come back in one version, or not at all', async () => {
    const { volume } = await newVolume();
    await step(volume, async () => {
      for (const path of ['/a', '/b']) await volume.writeFile(path, text(path));
    });
    await step(volume, () => Promise.all(['/a', '/b'].map((path) => volume.remove(path))));
    const deleted = await volume.history.deleted();
    await step(volume, () => volume.writeFile('/b', text('another')));
    await expect(volume.history.restoreAll(deleted)).rejects.toMatchObject({ code: 'EEXIST', path: '/b' });
    expect(await namesIn(volume)).toEqual(['b']);
    await volume.history.restoreAll(deleted, { overwrite: true });
    expect([await textOf(volume, '/a'), await textOf(volume, '/b')]).toEqual(['/a', '/b']);
    expect(await volume.history.log()).toHaveLength(4);
  });

  it('are deleted for good without the past of what once had their name, or lay in them', async () => {
    const { volume } = await newVolume();
    await volume.mkdir('/box');
    for (const path of ['/a', '/box/saved', '/box/junk']) await volume.writeFile(path, text(path));
    await volume.history.createSnapshot('then');
    await volume.shares.create('/a');
    await step(volume, () => volume.rename('/a', '/final'));
    await step(volume, () => volume.rename('/box/saved', '/saved'));
    await step(volume, () => volume.writeFile('/a', text('scrap')));
    for (const path of ['/a', '/box']) await step(volume, () => volume.remove(path, { recursive: true }));
    await forGood(volume, '/a', '/box');
    const then = await volume.history.at('then');
    expect([await textOf(then, '/a'), await textOf(then, '/box/saved')]).toEqual(['/a', '/box/saved']);
    expect(await then.stat('/box/junk')).toBeUndefined();
    expect(await volume.shares.list()).toHaveLength(1);
    expect(await deletedPaths(volume)).toEqual([]);
  });

  it('are deleted for good without an earlier namesake, which is listed in their place', async () => {
    const { volume } = await newVolume();
    await volume.mkdir('/box');
    await step(volume, () => volume.writeFile('/box/a', text('a')));
    await step(volume, () => volume.remove('/box', { recursive: true }));
    for (const content of ['scrap', 'edited']) {
      await step(volume, () => volume.writeFile('/box', text(content)));
    }
    await step(volume, () => volume.remove('/box'));
    await forGood(volume, '/box');
    await volume.history.restoreAll(await volume.history.deleted());
    expect(await textOf(volume, '/box/a')).toBe('a');
  });

  it('are deleted for good if they were a conflict copy, and the file beside it keeps its past', async () => {
    const test = await newVolume();
    const { volume } = test;
    await step(volume, () => volume.writeFile('/a', text('first')));
    await editApart(test, '/a', ['one', 'two']);
    await volume.history.createSnapshot('both');
    const [copy] = (await namesIn(volume)).filter((name) => name !== 'a');
    await step(volume, () => volume.remove(`/${copy}`));
    await forGood(volume, `/${copy}`);
    expect([await deletedPaths(volume), await namesIn(await volume.history.at('both'))]).toEqual([[], ['a']]);
  });

  it('are not deleted for good once they have been restored and renamed', async () => {
    const { volume } = await newVolume();
    await step(volume, () => volume.writeFile('/a', text('a')));
    await step(volume, () => volume.remove('/a'));
    const rows = await volume.history.deleted();
    await volume.history.restoreAll(rows);
    await step(volume, () => volume.rename('/a', '/b'));
    expect(await deletedPaths(volume)).toEqual([]);
    await expect(volume.history.deleteForGood(rows)).rejects.toMatchObject({ code: 'EBUSY' });
  });

  it('are deleted for good from the shares that know them by an earlier name', async () => {
    const { volume, openShare } = await newVolume();
    await volume.mkdir('/album');
    for (const path of ['/album/a', '/album/b']) await volume.writeFile(path, text(path));
    const folder = await volume.shares.create('/album');
    await volume.shares.create('/album/b');
    await step(volume, () => volume.rename('/album', '/trip'));
    await step(volume, () => volume.remove('/trip/b'));
    await forGood(volume, '/trip/b');
    expect(await namesIn(await openShare(folder.token))).toEqual(['a']);
    expect(await volume.shares.list()).toMatchObject([{ id: folder.id }]);
  });

  it('are listed one by one once a new folder has the name of theirs', async () => {
    const { volume } = await newVolume();
    await volume.mkdir('/box');
    await step(volume, () => volume.writeFile('/box/a', text('a')));
    await step(volume, () => volume.remove('/box', { recursive: true }));
    await step(volume, () => volume.mkdir('/box'));
    expect(await deletedPaths(volume)).toEqual(['/box/a']);
  });

  it('are followed through renames, and deleted for good under every name', async () => {
    const { volume } = await newVolume();
    await volume.mkdir('/d');
    await step(volume, () => volume.writeFile('/d/first', new Random('renamed').bytes(500_000)));
    await step(volume, () => volume.rename('/d/first', '/d/second'));
    await step(volume, () => volume.rename('/d', '/e'));
    const log = await volume.history.log('/e/second', { followRenames: true });
    expect(log.map(({ path }) => path)).toEqual(['/e/second', '/d/second', '/d/first']);

    await step(volume, () => volume.remove('/e/second'));
    expect((await volume.upkeep.space()).versionBytes).toBeGreaterThan(500_000);
    expect(await forGood(volume, '/e/second')).toEqual([]);
    expect(await deletedPaths(volume)).toEqual([]);
    expect((await volume.upkeep.space()).unusedBytes).toBeGreaterThan(500_000);
  });
});

describe('space', () => {
  it('names what holds it, and is free when it said', async () => {
    const { volume, store } = await newVolume({ retention: { hours: 24, days: 0, months: 0 } });
    const random = new Random('space');
    await volume.writeFile('/snapshot', random.bytes(200_000));
    await volume.history.createSnapshot('kept');
    await step(volume, () => volume.writeFile('/version', random.bytes(400_000)));
    for (const path of ['/snapshot', '/version']) await volume.remove(path);
    await step(volume, () => volume.writeFile('/present', random.bytes(100_000)));
    const inHundreds = (...all: number[]) => all.map((bytes) => Math.round(bytes / 100_000));
    const before = await volume.upkeep.space();
    expect(inHundreds(before.presentBytes, before.snapshotBytes, before.versionBytes)).toEqual([1, 2, 4]);
    expect(before.storedBytes).toBe(store.storedBytes);

    store.skewMs = (before.versionsKeptUntil ?? 0) - Date.now() + 5000;
    expect((await volume.upkeep.collect({ keepVersions: true }))?.droppedVersions).toEqual([]);
    const planned = await volume.upkeep.collect({ dryRun: true });
    expect(planned?.droppedVersions).toEqual(
      (await volume.history.log()).filter((s) => s.kind === 'version').slice(1),
    );
    await volume.upkeep.collect();
    const waiting = await volume.upkeep.space();
    expect(inHundreds(waiting.versionBytes, waiting.unusedBytes, waiting.freeableBytes)).toEqual([0, 4, 0]);

    store.skewMs = (waiting.unusedFreeAt ?? 0) - Date.now() + 5000;
    expect(inHundreds((await volume.upkeep.collect())?.freedBytes ?? 0)).toEqual([4]);
  });

  it('keeps a state by when it stopped being the present', async () => {
    const { volume, store } = await newVolume();
    await step(volume, () => volume.writeFile('/old', text('x')));
    store.skewMs = 400 * DAY;
    await volume.upkeep.collect();
    await step(volume, () => volume.remove('/old'));
    await volume.upkeep.collect();
    expect(await deletedPaths(volume)).toEqual(['/old']);
    store.skewMs = 800 * DAY;
    await volume.upkeep.collect();
    expect(await deletedPaths(volume)).toEqual([]);
  });
});
