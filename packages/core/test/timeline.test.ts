import { describe, expect, it } from 'vitest';
import { createVolume, type Files, joinPath, type MediaItem, type Volume } from '../src/index.ts';
import { DAY } from '../src/time.ts';
import { MemoryStore, Random, testPlatform } from './support/index.ts';
import { engineOf } from './support/internals.ts';
import { type Native, newVolume, PASSWORD, text, volumeIn } from './support/volumes.ts';

const JUNE = Date.UTC(2024, 5, 1);

const addPhoto = (volume: Volume, path: string, taken: number) =>
  volume.writeFile(path, text(`${path} ${taken}`), { media: { taken, width: 4, height: 3 } });

/** `count` photos, one a day through a year. More than 1,000 make a folder large. */
async function addAlbum(volume: Volume, folder: string, count: number): Promise<void> {
  await volume.mkdir(folder, { parents: true });
  for (let i = 0; i < count; i++) await addPhoto(volume, `${folder}/${i}.jpg`, JUNE + (i % 365) * DAY);
}

async function walk(
  files: Files,
  top: string,
  found = { folders: [] as string[], items: [] as MediaItem[] },
) {
  for await (const { name, kind, media } of files.list(top)) {
    const path = joinPath(top, name);
    if (media) found.items.push({ path, ...media });
    if (kind === 'directory') found.folders.push(path);
    if (kind === 'directory') await walk(files, path, found);
  }
  return found;
}

/** The index must say just what a walk of the tree finds. Gives the number of photos. */
async function expectTrueTimeline(files: Files, top = '/'): Promise<number> {
  const { items } = await walk(files, top);
  const listed: string[] = [];
  for (const { month, count } of (await files.mediaMonths?.(top)) ?? []) {
    const ofMonth = (await files.mediaIn?.(top, month)) ?? [];
    expect(ofMonth.length).toBe(count);
    listed.push(...ofMonth.map((item) => `${month} ${JSON.stringify(item)}`));
  }
  const walked = items.map(
    (item) => `${new Date(item.taken).toISOString().slice(0, 7)} ${JSON.stringify(item)}`,
  );
  expect(listed.sort()).toEqual(walked.sort());
  return items.length;
}

async function changeAtRandom(volume: Native, random: Random): Promise<void> {
  const { folders, items } = await walk(volume, '/');
  const [folder, photo] = [random.pick(folders), random.pick(items).path];
  const fresh = joinPath(random.pick(['/', random.pick(folders)]), `n${random.below(6)}`);
  const time = JUNE + random.below(500) * DAY;
  await random
    .pick([
      () => addPhoto(volume, fresh, time),
      () => addPhoto(volume, '/both.jpg', time),
      () => addAlbum(volume, fresh, random.pick([3, 450])),
      () => volume.writeFile(photo, text('no picture any more')),
      () => volume.setMedia?.(photo, { taken: time }),
      () => volume.link(photo, fresh).then(() => volume.setMedia?.(fresh, { taken: time })),
      () => volume.rename(photo, fresh),
      () => volume.rename(folder, fresh),
      () => volume.rename(folder, fresh),
      () => volume.remove(items.length > 1800 ? folder : photo, { recursive: true }),
      () => volume.history.restore('start', '/a/small', fresh),
    ])()
    ?.catch((error) => expect(error.code).toMatch(/^E[A-Z]+$/));
}

describe('pictures by month', () => {
  it.each([2])('stay true through random changes on two devices (seed %d)', async (seed) => {
    const [{ volume, open }, random] = [await newVolume(), new Random(seed)];
    await addAlbum(volume, '/a/nearly large', 990);
    await addAlbum(volume, '/a/small', 20);
    await addAlbum(volume, '/b/c', 20);
    await volume.history.createSnapshot('start');
    const other = await open();
    for (let round = 0; round < 8; round++) {
      for (let i = 0; i < 6; i++) await changeAtRandom(i % 2 ? volume : other, random);
      await Promise.all([volume.commit(), other.commit()]);
      await Promise.all([volume.refresh(), other.refresh()]);
      await expectTrueTimeline(volume);
    }
    expect(await expectTrueTimeline(await volume.history.at('start'), '/a')).toBe(1010);
  });

  it('stay true in a share that withholds some, and through a collection and a rekey', async () => {
    const { volume, open, openShare } = await newVolume({ retention: { hours: 0, days: 0, months: 0 } });
    await addAlbum(volume, '/trips/large', 1100);
    await addAlbum(volume, '/trips/private', 5);
    await addAlbum(volume, '/outside', 5);
    await volume.link('/outside/0.jpg', '/trips/linked.jpg');
    const { token } = await volume.shares.create('/trips', {
      exclude: ['/trips/private', '/trips/large/1.jpg'],
      redact: [{ path: '/trips/large/2.jpg', start: 0, end: 4 }],
    });
    await volume.upkeep.collect({ graceMs: 0 });
    expect(await expectTrueTimeline(await openShare(token))).toBe(1099);
    await volume.keys.rekey('the new password');
    const rekeyed = await open({ password: 'the new password' });
    expect(await expectTrueTimeline(rekeyed)).toBe(1111);
    expect(await rekeyed.check()).toMatchObject({ ok: true });
  });

  it('are read without the tree, and a large folder moves without its index being rewritten', async () => {
    const { volume, store, open } = await newVolume({ compression: false });
    const random = new Random('names');
    await addAlbum(volume, '/large', 1100);
    for (let folder = 0; folder < 200; folder++) await addAlbum(volume, `/many/${folder}`, 3);
    for (const { path } of (await walk(volume, '/')).items)
      await volume.setExtendedAttribute(path, 'user.ballast', random.bytes(4000));
    await volume.commit();
    const reader = await open();
    const { bytesDown } = store.counts;
    expect(await reader.mediaIn?.('/', '2024-06')).toHaveLength(600 + 3 * 30 + 5);
    expect(store.counts.bytesDown - bytesDown).toBeLessThan(store.storedBytes / 5);

    const { bytesUp } = store.counts;
    await volume.rename('/large', '/many/moved');
    await volume.commit();
    expect(store.counts.bytesUp - bytesUp).toBeLessThan(80_000);
    await expectTrueTimeline(volume);
  });

  it('outlive the loss of their index, which a repair makes again', async () => {
    const test = await newVolume({ retention: { hours: 0, days: 0, months: 0 } });
    await addAlbum(test.volume, '/large', 1100);
    await test.volume.commit();
    const engine = await engineOf(test);
    const { timeline } = (await engine.replica.workspace.tree.folder(['large'])).entry;
    await engine.change('damage', async ({ workspace }) => {
      const folder = await workspace.tree.folder(['large']);
      folder.entry = { ...folder.entry, timeline: timeline && { ...timeline, segment: '00'.repeat(12) } };
      folder.markChanged();
    });
    const volume = await test.open();
    expect(await expectTrueTimeline(volume)).toBe(1100);
    expect(await volume.check()).toMatchObject({
      lostFiles: [],
      problems: [expect.stringMatching(/index of pictures/)],
    });
    await volume.upkeep.repair({ acceptLoss: true });
    expect(await volume.check()).toMatchObject({ ok: true });
    expect(await expectTrueTimeline(volume)).toBe(1100);
  });

  it("go by the camera's clock, fall back on the modification time, and end with the contents", async () => {
    const { volume } = await newVolume();
    await volume.writeFile('/east.jpg', text('a'), { media: { taken: JUNE - 1, utcOffset: 60 } });
    await volume.writeFile('/undated.png', text('b'), { media: {}, mtime: JUNE });
    await volume.writeFile('/odd.png', text('c'), { media: {}, mtime: 1e300 });
    await volume.setAttributes('/undated.png', { mtime: JUNE - 1 });
    const months = async () => (await volume.mediaMonths?.('/'))?.map(({ month }) => month);
    expect(await months()).toEqual(['2199-12', '2024-06', '2024-05']);
    const handle = await volume.open('/east.jpg');
    await handle.write(0, text('other'));
    await handle.close();
    expect(await months()).toEqual(['2199-12', '2024-05']);
    await expect(volume.setMedia?.('/odd.png', { width: -1 })).rejects.toMatchObject({ code: 'EINVAL' });
    await expect(volume.mediaIn?.('/', 'June')).rejects.toMatchObject({ code: 'usage' });
  });

  it('stay true when a late commit of format 1 is merged, which ends no rule of retention either', async () => {
    const { volume, store, open } = await volumeIn(new MemoryStore(), undefined, 1);
    await addAlbum(volume, '/large', 1100);
    await volume.commit();
    const [late, known] = [await open(), new Map(store.files)];
    await late.rename('/large/1.jpg', '/large/renamed.jpg');
    for (let days = 1; days < 9; days++)
      await late.upkeep.configure({ retention: { hours: 1, days, months: 1 } });
    const delayed = [...store.files].filter(([name]) => !known.has(name));
    store.files.clear();
    for (const file of known) store.files.set(...file);

    await volume.upkeep.upgrade();
    await volume.upkeep.configure({ retention: { hours: 2, days: 2, months: 2, years: 2 } });
    for (let i = 0; i < 50; i++) await volume.setMedia?.(`/large/${i}.jpg`, { taken: JUNE + i * DAY });
    await volume.commit();
    for (const file of delayed) store.files.set(...file);
    const merged = await open();
    expect(await merged.stat('/large/renamed.jpg')).toBeDefined();
    expect(await expectTrueTimeline(merged)).toBe(50);
    expect(merged.upkeep.settings().retention).toEqual({ hours: 2, days: 8, months: 2, years: 2 });
  });

  it('are absent from format 1', async () => {
    const volume = await createVolume(new MemoryStore(), PASSWORD, {
      platform: testPlatform,
      formatVersion: 1,
    });
    await addPhoto(volume, '/a.jpg', JUNE);
    expect(await volume.mediaMonths?.('/')).toEqual([]);
    await expect(volume.setMedia?.('/a.jpg', {})).rejects.toMatchObject({ next: 'upgrade-volume' });
  });
});

it('keeps thumbnails and folders out of the images of file contents when commits are folded', async () => {
  const test = await newVolume();
  const { volume, store, open } = test;
  const random = new Random('folds');
  for (let i = 0; i < 9; i++) {
    const options = { media: { taken: JUNE }, thumbnail: random.bytes(1000) };
    await volume.writeFile(`/${i}.jpg`, random.bytes(1 << 20), options);
    await volume.commit();
  }
  const folded = (await engineOf(test)).state.map.filter(({ kind }) => kind === 'data');
  expect(folded.map(({ stream, size }) => [stream, size >> 20])).toEqual([['data', 8]]);
  store.honoursRanges = false;
  const { bytesDown } = store.counts;
  const reader = await open();
  for (const { path } of (await reader.mediaIn?.('/', '2024-06')) ?? []) await reader.thumbnail(path);
  expect(store.counts.bytesDown - bytesDown).toBeLessThan(2 << 20);
});
