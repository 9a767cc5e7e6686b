import { readFile } from 'node:fs/promises';
import type { ListOptions, Store } from '@ffs/core';
import type { Simulator } from '@ffs/flickr-sim';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pageFrom } from '../src/flickr/paging.ts';
import { withRetries } from '../src/timing/retry.ts';
import { failure, openBare, ownerOf, simulate, visitorOf } from './flickr-support.ts';
import { listAll, randomLabel, randomPng } from './support/index.ts';

const HOUR_AGO = Math.floor(Date.now() / 1000) * 1000 - 3_600_000;
const PARTIES = [
  ['the owner', ownerOf],
  ['a visitor', visitorOf],
] as const;

/** Resolves with the ids, oldest first. */
async function seedMany(sim: Simulator, count: number, perSecond: number): Promise<string[]> {
  const times = Array.from({ length: count }, (_, index) => HOUR_AGO + Math.floor(index / perSecond) * 1000);
  await Promise.all(times.map((time) => sim.seed({ time })));
  return sim
    .photos()
    .sort((a, b) => a.time - b.time)
    .map(({ id }) => id);
}

async function idsOf(store: Store, options?: ListOptions, betweenPages?: () => Promise<unknown>) {
  const ids = new Set<string>();
  for await (const { images } of store.list(options)) {
    for (const { name } of images) ids.add(name);
    await betweenPages?.();
  }
  return ids;
}

test("the owner's listing shows a photo that moderation has marked unsafe", async () => {
  const sim = await simulate({ listUnsafe: false });
  const { id } = await sim.seed({ safetyLevel: 3 });
  expect([...(await idsOf(await ownerOf(sim)))]).toEqual([id]);
});

describe.each(PARTIES)('listing as %s', (_party, open) => {
  test('keeps every photo, with its title, size in pixels and URL', async () => {
    const sim = await simulate();
    const plain = await sim.seed({ title: '<b>Holiday</b> & "more"', time: HOUR_AGO });
    const untitled = await sim.seed();
    expect(await listAll(await open(sim))).toMatchObject([
      { label: '', name: untitled.id },
      {
        label: plain.title,
        name: plain.id,
        locator: plain.id,
        time: HOUR_AGO,
        url: plain.url,
        width: 64,
        height: 48,
      },
    ]);
  });

  test('misses nothing while ties reorder and deletions shift the pages', async () => {
    const sim = await simulate();
    const ids = await seedMany(sim, 1500, 40);
    const store = await open(sim);
    expect(await idsOf(store)).toEqual(new Set(ids));
    expect(sim.stats().apiCalls).toBe(4);

    const batches = [5, 300];
    const removeNewest = () =>
      Promise.all(ids.splice(ids.length - (batches.shift() ?? 0)).map((id) => sim.removePhoto(id)));
    const listed = await idsOf(store, {}, removeNewest);
    expect(ids).toHaveLength(1195);
    expect(ids.filter((id) => !listed.has(id))).toEqual([]);
  });

  test('stops early when only recent photos are wanted', async () => {
    const sim = await simulate();
    const ids = await seedMany(sim, 1200, 1);
    const store = await open(sim);
    for (const [wanted, calls] of [
      [30, 1],
      [300, 3],
    ]) {
      const listed = await idsOf(store, { since: HOUR_AGO + (1200 - wanted) * 1000 + 999 });
      expect(ids.slice(-wanted).filter((id) => !listed.has(id))).toEqual([]);
      expect(sim.stats().apiCalls).toBe(calls);
    }
  });
});

test('more photos in one second than a page holds are all found', async () => {
  const sim = await simulate();
  const ids = await seedMany(sim, 700, 700);
  expect(await idsOf(await ownerOf(sim))).toEqual(new Set(ids));
});

test('a page can be found for any offset, and it makes headway', () => {
  const offsets = fc.integer({ min: 300, max: 2_000_000 });
  const reaches = (offset: number) => {
    const { page, perPage } = pageFrom(offset);
    return perPage <= 500 && (page - 1) * perPage <= offset && page * perPage > offset + 200;
  };
  fc.assert(fc.property(offsets, reaches), {
    seed: 1,
    numRuns: 2000,
    examples: [[300], [499], [500]],
  });
});

test("times are Flickr's, not this machine's", async () => {
  const sim = await simulate({ clockOffsetMs: 86_400_000 });
  const store = withRetries(await ownerOf(sim), { patienceMs: 100 });
  const image = await store.put(randomLabel(), randomPng(100));
  const { value: page } = await store.list()[Symbol.asyncIterator]().next();
  for (const time of [image.time, page.time, page.images[0].time]) {
    expect(Math.abs(time - Date.now() - 86_400_000)).toBeLessThan(600_000);
  }
});

describe('downloads', () => {
  test.each([false, true])(
    'say whether a range was honoured (%s), and need no call once listed',
    async (range) => {
      const sim = await simulate({ range });
      const png = randomPng(5000);
      const { id } = await sim.seed({ bytes: png });
      const store = await visitorOf(sim);
      await listAll(store);
      const { bytes, whole } = await store.get(id, { start: 100, end: 200 });
      expect([whole, Buffer.from(bytes)]).toEqual([!range, range ? png.subarray(100, 200) : png]);
      expect(sim.stats().apiCalls).toBe(1);
    },
  );

  test.each(['404', '403', '410', 'placeholder'] as const)('take %s for a missing image', async (gone) => {
    const sim = await simulate({ gone, range: true });
    const { id } = await sim.seed();
    const store = await visitorOf(sim);
    await listAll(store);
    await sim.removePhoto(id);
    await expect(store.get(id, { start: 40, end: 50 })).rejects.toMatchObject({ code: 'image-missing' });
  });

  test('follow a photo whose URL has changed', async () => {
    const sim = await simulate();
    const store = await ownerOf(sim);
    const old = await sim.seed();
    await listAll(store);
    const { id, file } = await sim.seed({ id: old.id, bytes: randomPng(500) });
    expect(Buffer.from((await store.get(id)).bytes)).toEqual(await readFile(file));
  });

  test('never take a passing failure for a missing image', async () => {
    const sim = await simulate();
    const { id } = await sim.seed({ bytes: randomPng(100_000) });
    for (const kind of ['404', '500', 'cut', 'garbage', '429', 'hang'] as const) {
      const timeout = kind === 'hang' ? '0.5' : '';
      const store = await openBare('flickr:', { ...sim.env, FFS_FLICKR_TIMEOUT_SECONDS: timeout });
      sim.addFault({ on: 'download', kind, when: 'after', count: 1 });
      const expected = { code: 'unreachable', retryable: true, rateLimited: kind === '429' };
      await expect(store.get(id), kind).rejects.toMatchObject(expected);
    }
  });
});

describe.each([
  ['free', /is a free one/, PARTIES],
  ['closed', /is closed/, PARTIES],
  ['restricted', /restricted downloads/, PARTIES.slice(1)],
] as const)('an account that becomes %s', (state, cause, parties) => {
  test.each(parties)('is named as the cause to %s', async (_party, open) => {
    const sim = await simulate({ gone: 'placeholder' });
    const known = await sim.seed();
    const store = await open(sim);
    await listAll(store);
    const later = await sim.seed();
    sim.setAccount(state);
    const named = failure('restricted', cause);
    await expect(listAll(store)).rejects.toMatchObject(named);
    await expect(store.get(later.id)).rejects.toMatchObject(named);
    if (state !== 'restricted') await expect(store.get(known.id)).rejects.toMatchObject(named);
  });
});

test('the owner still reads an account with restricted downloads', async () => {
  const sim = await simulate({ account: 'restricted' });
  const { id, bytes } = await sim.seed();
  expect((await (await ownerOf(sim)).get(id)).bytes).toHaveLength(bytes);
});

test('an account is found by id, alias, username and photostream URL, always read-only', async () => {
  const sim = await simulate();
  const { userId, alias, username } = sim;
  const streams = [alias, encodeURIComponent(userId)].map((name) => `${sim.url}/photos/${name}/albums`);
  for (const user of [userId, alias, username, ...streams]) {
    const store = await openBare(`flickr:${user}`, sim.env);
    expect([store.address, store.traits.writable]).toEqual([`flickr:${userId}`, false]);
  }
  await expect(openBare('flickr:nobody', sim.env)).rejects.toMatchObject(
    failure('restricted', /no account "nobody"/),
  );
  await expect(openBare(`flickr:${sim.url}/explore`, sim.env)).rejects.toMatchObject(
    failure('usage', /looks like/),
  );
});
