import { afterEach, describe, expect, it, vi } from 'vitest';
import { DAY } from '../src/time.ts';
import { MemoryJournal } from './support/index.ts';
import { Random } from './support/random.ts';
import { type Native, namesIn, newVolume, text, textOf, treeOf } from './support/volumes.ts';

const random = new Random('derived');
const THUMBNAIL = text('thumbnail');

afterEach(() => void vi.useRealTimers());

const thumbnailOf = async (volume: Native, path: string) =>
  new TextDecoder().decode(await volume.thumbnail(path));

async function describeFile(volume: Native, path: string) {
  const read = (await volume.stat(path)) ?? expect.fail(path);
  expect(await volume.setDerived?.(path, { thumbnail: THUMBNAIL, media: { taken: 1e12 } }, read)).toBe(true);
}

/** Two devices that have both seen `/album/trip/a.jpg`. */
async function twoDevices() {
  const test = await newVolume();
  await test.volume.mkdir('/album/trip', { parents: true });
  await test.volume.writeFile('/album/trip/a.jpg', text('old'));
  await test.volume.commit();
  const other = await test.open();
  async function meet(devices = [test.volume, other]) {
    for (const each of devices) await each.commit();
    for (const each of devices) await each.refresh();
  }
  return { ...test, other, meet };
}

type Devices = Awaited<ReturnType<typeof twoDevices>>;
const PHOTO = '/album/trip/a.jpg';

const STATES: Record<string, (devices: Devices) => Promise<unknown>> = {
  closed: async () => {},
  open: ({ volume }) => volume.open(PHOTO),
  'hard-linked and open': async ({ volume, meet }) => {
    await volume.link(PHOTO, '/album/trip/b.jpg');
    await meet();
    await volume.open(PHOTO);
  },
  conflicted: async ({ volume, other, meet }) => {
    await volume.writeFile(PHOTO, text('one'));
    await other.writeFile(PHOTO, text('two'));
    await meet();
  },
};

const CHANGES: Record<string, (volume: Native) => Promise<unknown>> = {
  edit: (volume) => volume.writeFile(PHOTO, text('newer')),
  deletion: (volume) => volume.remove(PHOTO),
  'deletion of its folder': (volume) => volume.remove('/album', { recursive: true }),
  'move of its folder': (volume) => volume.rename('/album', '/moved'),
};

describe.each(Object.entries(STATES))('a thumbnail and date for a file that is %s', (_, prepare) => {
  async function described() {
    const devices = await twoDevices();
    await prepare(devices);
    const names = await namesIn(devices.volume, '/album/trip');
    vi.setSystemTime(Date.now() + DAY);
    for (const name of names) await describeFile(devices.volume, `/album/trip/${name}`);
    return { ...devices, paths: names.map((name) => `/album/trip/${name}`) };
  }

  it('reach the other device, under the same names', async () => {
    const { volume, other, meet, paths } = await described();
    await meet();
    for (const each of [volume, other]) {
      expect((await each.mediaIn?.('/', '2001-09'))?.map(({ path }) => path).sort()).toEqual(
        paths.toSorted(),
      );
      for (const path of paths) expect(await thumbnailOf(each, path)).toBe('thumbnail');
    }
    expect((await other.check({ readData: true })).ok).toBe(true);
  });

  it.each(Object.entries(CHANGES))("yield to another device's %s", async (_, change) => {
    for (const isFirst of [true, false]) {
      const { volume, other, meet, open } = await described();
      await change(other);
      const expected = await treeOf(other);
      await meet(isFirst ? [volume, other] : [other, volume]);
      for (const each of [volume, other, await open()]) expect(await treeOf(each)).toEqual(expected);
    }
  });
});

it('keeps a folder that two devices have added to from a third that saw only one of them', async () => {
  for (const order of [false, true]) {
    const { volume, other, meet, open } = await twoDevices();
    const [seen, unseen] = order ? [volume, other] : [other, volume];
    await unseen.writeFile('/album/unseen', text('kept'));
    await seen.writeFile('/album/seen', text('deleted'));
    await seen.commit();
    const third = await open();
    await third.remove('/album', { recursive: true });
    await meet();
    await describeFile(volume, PHOTO);
    await meet([volume, third]);
    expect([await namesIn(third, '/album'), await textOf(third, '/album/unseen')]).toEqual([
      ['unseen'],
      'kept',
    ]);
  }
});

it.each(['new', 'stored'])(
  'loses no file to a date in a journal from before a rekey (%s thumbnail)',
  async (age) => {
    const { volume, open } = await newVolume();
    await volume.mkdir('/album');
    await volume.writeFile(
      '/album/a.jpg',
      random.bytes(90_000),
      age === 'stored' ? { thumbnail: THUMBNAIL } : {},
    );
    await volume.commit();
    const journal = new MemoryJournal();
    const mount = await open({ journal });
    const read = (await mount.stat('/album/a.jpg')) ?? expect.fail();
    const thumbnail = age === 'new' ? THUMBNAIL : undefined;
    await mount.setDerived?.('/album/a.jpg', { thumbnail, media: { taken: 1e12 } }, read);
    await mount.sync();
    const expected = await treeOf(mount);
    await volume.keys.rekey('the new password');
    await (await open({ password: 'the new password' })).recover(journal.copy());
    const renewed = await open({ password: 'the new password' });
    expect(await treeOf(renewed)).toEqual(expected);
    expect(await thumbnailOf(renewed, '/album/a.jpg')).toBe('thumbnail');
    expect((await renewed.check({ readData: true })).ok).toBe(true);
  },
);
