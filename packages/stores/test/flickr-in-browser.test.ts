import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Simulator, startSimulator } from '@ffs/flickr-sim';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { openDirectStore } from '../src/direct.ts';
import { failure, simulate } from './flickr-support.ts';
import { fetchAsBrowser } from './support/as-browser.ts';
import { listAll, randomLabel, randomPng, storeContract } from './support/contract.ts';

const MINUTE = 60_000;
const line = fetchAsBrowser();
afterEach(() => void vi.useRealTimers());

function open({ userId, env }: ReturnType<Simulator['addAccount']>, changes = {}) {
  const address = `flickr:as:${userId}`;
  return openDirectStore({ address, credentials: { [address]: { ...env, ...changes } } });
}

/** Runs `work` on a clock that races whenever no request is under way, and gives the time that it took. */
async function hurried(work: () => Promise<unknown>): Promise<number> {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance', 'Date'] });
  const began = Date.now();
  let isDone = false;
  const done = work().finally(() => {
    isDone = true;
  });
  done.catch(() => {});
  while (!isDone) {
    await nextTurn();
    if (line.underWay === 0) vi.advanceTimersByTime(100);
  }
  await done;
  return Date.now() - began;
}

let shared: Simulator;
beforeAll(async () => {
  shared = await startSimulator();
});
afterAll(() => shared.close());
storeContract('Flickr, from a browser', () => open(shared.addAccount()), { listsEverything: true });

describe.each([false, true])('with CORS on uploads: %s', (uploadCors) => {
  test('an upload is stored only once it is listed, and six that wait share their calls', async () => {
    const sim = await simulate({ uploadCors, listingLagMs: 45_000 });
    const store = await open(sim);
    async function uploadSome() {
      for (let count = 0; count < 5; count++) {
        const began = Date.now();
        const { locator, label } = await store.put(randomLabel(), randomPng(100));
        expect(Date.now() - began).toBeGreaterThanOrEqual(45_000);
        expect(sim.photos().find(({ id }) => id === locator)?.title).toBe(label);
      }
    }
    const ms = await hurried(() => Promise.all(Array.from({ length: 6 }, uploadSome)));
    const { uploads, apiCalls } = sim.stats();
    expect(uploads).toBe(30);
    // Flickr allows 3,600 an hour, and the mounts of the same account need most of them.
    expect(((uploads + apiCalls) / ms) * 60 * MINUTE).toBeLessThan(1500);
  });

  test.each(['504', 'cut'] as const)('a %s is sent again only if it stored nothing', async (kind) => {
    const sim = await simulate({ uploadCors, listingLagMs: 5000 });
    const store = await open(sim);
    const labels = [randomLabel(), randomLabel()];
    await hurried(async () => {
      for (const [index, when] of (['before', 'after'] as const).entries()) {
        sim.addFault({ on: 'upload', kind, when, count: 1 });
        await store.put(labels[index], randomPng(100));
      }
    });
    expect(sim.photos().map(({ title }) => title)).toEqual(labels);
  });

  test('an upload that Flickr refuses fails', async () => {
    const sim = await simulate({ uploadCors, faults: [{ on: 'upload', kind: 'code', code: 6 }] });
    const put = hurried(async () => (await open(sim)).put(randomLabel(), randomPng(100)));
    await expect(put).rejects.toMatchObject(
      uploadCors ? failure('full', /upload limit/) : failure('unreachable', /not stored/),
    );
  });
});

test('the longest lag costs a few duplicates once, and none after that', async () => {
  const sim = await simulate({ listingLagMs: 9 * MINUTE });
  const store = await open(sim);
  const put = async (label: string): Promise<unknown> =>
    store.put(label, randomPng(9)).catch(() => put(label));
  await hurried(async () => {
    await put(randomLabel());
    expect(sim.stats().uploads).toBe(4);
    await put(randomLabel());
  });
  expect(sim.stats().uploads).toBe(5);
});

test('a wait that is broken off goes on without a second upload', async () => {
  const sim = await simulate({ listingLagMs: 30_000 });
  const [store, label, png] = [await open(sim), randomLabel(), randomPng(100)];
  await hurried(async () => {
    const stop = new AbortController();
    setTimeout(() => stop.abort(), 10_000);
    await expect(store.put(label, png, { signal: stop.signal })).rejects.toMatchObject({ code: 'cancelled' });
    await store.put(label, png);
  });
  expect(sim.stats().uploads).toBe(1);
});

test('an older photo of the same title does not pass for the upload', async () => {
  const sim = await simulate({ faults: [{ on: 'upload', kind: '500', count: 1 }] });
  const label = randomLabel();
  const old = await sim.seed({ title: label });
  await hurried(async () => {
    const { locator } = await (await open(sim)).put(label, randomPng(100));
    expect(sim.photos().map(({ id }) => id)).toEqual([old.id, locator]);
  });
});

test("a clock that is ahead hides no new photo, and an upload shows Flickr's time", async () => {
  const sim = await simulate({ clockOffsetMs: -25 * MINUTE });
  const store = await open(sim);
  await sim.seed({ title: 'new' });
  const pageSince = async () =>
    (
      await store
        .list({ since: Date.now() - MINUTE })
        [Symbol.asyncIterator]()
        .next()
    ).value;
  expect((await pageSince()).images).toMatchObject([{ label: 'new' }]);
  await store.put(randomLabel(), randomPng(100));
  expect(Math.round(((await pageSince()).time - Date.now()) / MINUTE)).toBe(-25);
});

test('a revoked sign-in is told from a rate limit, which is waited out', async () => {
  const sim = await simulate();
  await hurried(async () => {
    await expect(listAll(await open(sim, { FFS_FLICKR_TOKEN: 'revoked' }))).rejects.toMatchObject(
      failure('restricted', /pair the device again/),
    );
    sim.addFault({ on: 'api', kind: '429', count: 28 });
    expect(await listAll(await open(sim))).toEqual([]);
  });
});
