import { describe, expect, it } from 'vitest';
import { toArray } from '../src/async.ts';
import { DAY, HOUR } from '../src/time.ts';
import { thin } from '../src/upkeep/thinning.ts';
import { filesOfKind } from './support/internals.ts';
import { Random } from './support/random.ts';
import { editApart, namesIn, newVolume, text, textOf, treeOf } from './support/volumes.ts';

describe('history', () => {
  it('thins to every version of a day, then the last of each day, then of each month', () => {
    const now = Date.UTC(2030, 5, 15, 12);
    const versions = Array.from({ length: 400 * 4 }, (_, i) => ({ time: now - i * 6 * HOUR }));
    const dropped = new Set(thin(versions, { hours: 24, days: 30, months: 12 }, now));
    const kept = versions
      .filter((version) => !dropped.has(version))
      .map(({ time }) => new Date(time).toISOString().slice(0, 13));
    expect(kept.slice(0, 6)).toEqual([
      '2030-06-15T12',
      '2030-06-15T06',
      '2030-06-15T00',
      '2030-06-14T18',
      '2030-06-13T18',
      '2030-06-12T18',
    ]);
    expect(kept.slice(-13, -10)).toEqual(['2030-05-17T18', '2030-05-16T18', '2030-04-30T18']);
    expect(kept.at(-1)).toBe('2029-06-30T18');
  });

  it('restores a folder with its hard links, apart from the present ones', async () => {
    const { volume } = await newVolume();
    await volume.mkdir('/d');
    await volume.writeFile('/d/a', text('old'));
    await volume.link('/d/a', '/d/b');
    await volume.history.createSnapshot('then');
    const handle = await volume.open('/d/a');
    await handle.write(0, text('new'));
    await handle.close();
    const changes = (await toArray(volume.history.diff('then'))).map(
      ({ path, change }) => `${change} ${path}`,
    );
    expect(changes).toEqual(['changed /d/a', 'changed /d/b']);
    await volume.history.restore('then', '/d', '/copy/of/d');
    expect([await textOf(volume, '/copy/of/d/b'), await textOf(volume, '/d/b')]).toEqual(['old', 'new']);
    expect((await volume.stat('/copy/of/d/a'))?.links).toBe(2);
  });

  it('forgets a name in the log too', async () => {
    const { volume } = await newVolume();
    await volume.writeFile('/diary.txt', text('x'));
    await volume.commit({ message: 'put /diary.txt' });
    await volume.remove('/diary.txt');
    await volume.commit({ message: 'rm /diary.txt' });
    await volume.history.forget('/diary.txt');
    expect(JSON.stringify(await volume.history.log())).not.toContain('diary');
  });

  it('forgets conflict copies and their shares, also once the file has been edited again', async () => {
    const test = await newVolume();
    const { volume } = test;
    const long = `${'long'.repeat(62)}.txt`;
    for (const name of ['a.txt', long, 'a.md']) {
      await editApart(test, `/${name}`, ['one', 'two']);
      await volume.writeFile(`/${name}`, text('three'));
    }
    await volume.history.createSnapshot('then');
    const names = await namesIn(volume);
    for (const name of names) await volume.shares.create(`/${name}`);
    await volume.remove('/a.txt');
    for (const name of ['a.txt', long]) await volume.history.forget(`/${name}`);
    const others = names.filter((name) => name.endsWith('.md'));
    const shared = (await volume.shares.list()).map(({ path }) => path.slice(1)).sort();
    const left = [await namesIn(volume), await namesIn(await volume.history.at('then')), shared];
    expect([others.length, ...left]).toEqual([2, others, others, others]);
  });

  it('forgets in the versions that another device has made since the volume was opened', async () => {
    const { volume, open } = await newVolume();
    const other = await open();
    await other.writeFile('/secret', text('x'));
    await other.commit();
    await volume.history.forget('/secret');
    expect((await (await open()).history.log('/secret')).length).toBe(0);
  });

  it('keeps two snapshots of one name apart when a path is forgotten in one', async () => {
    const { volume, open } = await newVolume();
    const other = await open();
    await volume.writeFile('/ours', text('x'));
    await volume.history.createSnapshot('same');
    await other.writeFile('/theirs', text('x'));
    await other.history.createSnapshot('same');
    await volume.refresh();
    const namesAt = async (name: string) => namesIn(await volume.history.at(name));
    const [[first], second] = [await namesAt('same'), await namesAt('same (2)')];
    await volume.history.forget(`/${first}`);
    expect([await namesAt('same'), await namesAt('same (2)')]).toEqual([[], second]);
  });

  it('keeps what a restore replaces, even if no version held it', async () => {
    const { volume, open } = await newVolume();
    await volume.writeFile('/file', text('old'));
    await volume.history.createSnapshot('then');
    await volume.writeFile('/file', text('synced by a mount that was killed'));
    await volume.sync();
    const { history } = await open();
    await history.restore('then', '/file');
    const [, replaced] = await history.log('/file');
    expect(await textOf(await history.at(replaced.name), '/file')).toContain('synced');
  });
});

describe('a map that has grown into pages', () => {
  it('is read, merged and collected like a small one', async () => {
    const random = new Random('pages');
    const test = await newVolume({ retention: { hours: 0, days: 0, months: 0 } }, { imageBytes: 1024 });
    const { store, volume, open } = test;
    for (let i = 0; i < 300; i++) await volume.writeFile(`/${i}`, random.bytes(700));
    await volume.commit();
    expect(filesOfKind(test, 'page')).toHaveLength(1);

    const sleeper = await open();
    await sleeper.rename('/0', '/moved');
    for (let i = 0; i < 280; i++) await volume.remove(`/${i}`);
    await volume.upkeep.collect();
    await sleeper.commit();
    const expected = await treeOf(await open());
    for (const days of [8, 16]) {
      store.skewMs = days * DAY;
      await volume.upkeep.collect();
    }
    expect([expected.size, await treeOf(await open())]).toEqual([21, expected]);
    expect(filesOfKind(test, 'data').length).toBeLessThan(40);
    expect((await volume.check({ readData: true })).ok).toBe(true);
  });
});
