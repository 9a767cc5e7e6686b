import { describe, expect, it } from 'vitest';
import { createVolume, type Retention } from '../src/index.ts';
import { DAY, HOUR } from '../src/time.ts';
import { thin } from '../src/upkeep/thinning.ts';
import { MemoryStore, testPlatform } from './support/index.ts';
import { type Native, newVolume, PASSWORD, text, textOf } from './support/volumes.ts';

const NOTHING = { hours: 0, days: 0, months: 0 };

async function save(volume: Native, message: string, date?: string): Promise<void> {
  await volume.writeFile('/file', text(message));
  await volume.commit({ message, date: date === undefined ? undefined : Date.parse(date) });
}

const messagesIn = async (volume: Native) => (await volume.history.log()).map(({ message }) => message);

describe('retention', () => {
  const now = Date.parse('2025-01-15T12:00Z');
  const nightly = Array.from({ length: 1500 }, (_, age) => ({ time: now - HOUR - age * DAY }));

  it.each<[Partial<Retention>, string[]]>([
    [{ last: 2 }, ['2025-01-15', '2025-01-14']],
    [{ weeks: 3 }, ['2025-01-15', '2025-01-12', '2025-01-05', '2024-12-29']],
    [{ years: 2 }, ['2025-01-15', '2024-12-31', '2023-12-31']],
  ])('by %j keeps %j of nightly versions', (rule, days) => {
    const dropped = new Set(thin(nightly, { ...NOTHING, ...rule }, now));
    const kept = nightly.filter((version) => !dropped.has(version));
    expect(kept.map(({ time }) => new Date(time).toISOString().slice(0, 10))).toEqual(days);
  });

  it('keeps the last few for years, also after a program that knows no such rule has set the others', async () => {
    const { volume, store } = await newVolume({ retention: { ...NOTHING, hours: 1, last: 2 } });
    for (const message of ['one', 'two', 'three']) await save(volume, message);
    await volume.remove('/file');
    await volume.commit({ message: 'removed' });
    await volume.upkeep.configure({ retention: NOTHING });
    store.skewMs = 900 * DAY;
    await volume.upkeep.collect();
    expect(await messagesIn(volume)).toEqual(['removed', 'three']);
    expect(await volume.history.deleted()).toMatchObject([{ path: '/file', keptUntil: undefined }]);
    expect(await volume.upkeep.space()).toMatchObject({ snapshotBytes: 0, versionsKeptUntil: undefined });
    await volume.upkeep.configure({ retention: { ...NOTHING, last: 0 } });
    expect(volume.upkeep.settings().retention).toStrictEqual(NOTHING);
  });

  it('by count, and dates of their own, are refused on format 1', async () => {
    const volume = await createVolume(new MemoryStore(), PASSWORD, {
      platform: testPlatform,
      formatVersion: 1,
    });
    const needsUpgrade = { next: 'upgrade-volume' };
    await expect(volume.upkeep?.configure({ retention: { ...NOTHING, last: 1 } })).rejects.toMatchObject(
      needsUpgrade,
    );
    await expect(volume.commit({ date: 0 })).rejects.toMatchObject(needsUpgrade);
  });
});

describe('a version with a date of its own', () => {
  it('is found by that date, in whatever order the versions came', async () => {
    const { volume } = await newVolume();
    await save(volume, 'today');
    for (const year of ['2021', '2019', '2022', '2020']) await save(volume, year, `${year}-06-01`);
    await save(volume, '2020 again', '2020-06-01');
    await volume.commit({ message: 'unchanged', date: Date.parse('2018-06-01') });
    const at = async (moment: string | Date) => textOf(await volume.history.at(moment), '/file');
    expect(await at(new Date('2021-12-31'))).toBe('2021');
    expect(await at(new Date('2019-06-01'))).toBe('2019');
    expect(await at(new Date('2018-07-01'))).toBe('2020 again');
    expect(await at('2020-06-01T00:00:00.000Z')).toBe('2020');
    expect(await at('2020-06-01T00:00:00.001Z')).toBe('2020 again');
    expect(await at(new Date(Date.now() + HOUR))).toBe('today');
    await expect(at(new Date('2017-01-01'))).rejects.toMatchObject({ code: 'ENOENT' });
    await expect(volume.commit({ date: Date.now() + DAY })).rejects.toMatchObject({ code: 'usage' });
  });

  it('ages from its arrival, and takes the place of no ordinary version', async () => {
    const { volume, store } = await newVolume({ retention: { hours: 24, days: 0, months: 12, last: 1 } });
    await save(volume, 'ordinary');
    store.skewMs = 60_000;
    await save(volume, 'a moment later', new Date(Date.now() + 30_000).toISOString());
    for (const day of ['2019-06-01', '2019-06-30', '2019-07-01']) await save(volume, day, day);
    const keptAfter = async (days: number) => {
      store.skewMs = days * DAY;
      await volume.upkeep.collect();
      return messagesIn(volume);
    };
    expect(await keptAfter(0.5)).toHaveLength(5);
    expect(await keptAfter(300)).toEqual(['2019-07-01', '2019-06-30', 'a moment later', 'ordinary']);
    expect(await keptAfter(400)).toEqual(['2019-07-01', 'a moment later', 'ordinary']);
  });

  it.each([{ months: 12 }, { weeks: 1 }, { last: 2 }])(
    "is not pushed out by another folder's old backups, under %j",
    async (rule) => {
      const { volume, store } = await newVolume({ retention: { ...NOTHING, ...rule } });
      for (const [path, hour] of Object.entries({ '/documents': '01', '/pictures': '02' })) {
        for (const day of ['06-29', '06-30', '07-31']) {
          await volume.writeFile(path, text(day));
          await volume.commit({ message: `${path} ${day}`, date: Date.parse(`2019-${day}T${hour}:00Z`) });
        }
      }
      store.skewMs = 2 * DAY;
      await volume.upkeep.collect();
      const kept = ['/pictures 07-31', '/pictures 06-30', '/documents 07-31', '/documents 06-30'];
      expect(await messagesIn(volume)).toEqual(kept);
    },
  );
});
