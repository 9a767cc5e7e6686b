import { inspect } from 'node:util';
import type { Fault } from '@ffs/flickr-sim';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { callBudget } from '../src/flickr/budget.ts';
import { openStore } from '../src/open/node.ts';
import { failure, openBare, ownerOf, simulate, visitorOf } from './flickr-support.ts';
import { listAll, randomLabel, randomPng } from './support/index.ts';

const png = randomPng(2000);
const CLASSIC_TITLE = '1234567890123456789';

afterEach(() => void vi.useRealTimers());

test('an upload is public, safe and hidden from search, and is readable before it is listed', async () => {
  const sim = await simulate({ listingLagMs: 600_000 });
  const label = randomLabel();
  const { locator } = await (await ownerOf(sim)).put(label, png);
  expect(sim.photos()).toMatchObject([
    { id: locator, title: label, isPublic: true, safetyLevel: 1, hidden: true },
  ]);
  expect(sim.stats()).toMatchObject({ uploads: 1, apiCalls: 0 });
  const visitor = await visitorOf(sim);
  expect(await listAll(visitor)).toEqual([]);
  expect(Buffer.from((await visitor.get(locator)).bytes)).toEqual(png);
});

test('a private account stays private, and has nothing for visitors', async () => {
  const sim = await simulate({ account: 'restricted' });
  await sim.seed({ title: 'A public photograph' });
  const first = await ownerOf(sim, { private: true });
  await first.prove?.(await first.put(CLASSIC_TITLE, png), png);
  const forgetful = await ownerOf(sim);
  expect([first.traits.public, await forgetful.publicSource?.()]).toEqual([false, undefined]);
  await forgetful.put(CLASSIC_TITLE, png);
  expect(sim.photos().map(({ isPublic }) => isPublic)).toEqual([true, false, false]);
});

test('the public source holds the API key and no secret', async () => {
  const sim = await simulate();
  const source = { address: `flickr:${sim.userId}`, apiKey: sim.apiKey, flickrUrl: sim.url };
  expect(await (await ownerOf(sim)).publicSource?.()).toEqual(source);
});

describe('the proof of a round trip', () => {
  test.each([
    [{ account: 'free' }, /is a free one/],
    [{ account: 'restricted' }, /restricted downloads/],
    [{ alterOriginals: true }, /altered/],
  ] as const)('fails with %o', async (options, cause) => {
    const store = await ownerOf(await simulate(options));
    await expect(store.prove?.(await store.put('probe', png), png)).rejects.toMatchObject(
      failure('restricted', cause),
    );
  });

  test('is made signed out', async () => {
    const sim = await simulate();
    const store = await ownerOf(sim);
    const image = await store.put('probe', png);
    await store.prove?.(image, png);
    expect(sim.stats().downloads).toBe(1);
    const { id } = await sim.seed({ bytes: png, safetyLevel: 3 });
    await expect(store.prove?.({ ...image, locator: id }, png)).rejects.toMatchObject(
      failure('restricted', /visitors/),
    );
  });
});

test.each<[Omit<Fault, 'on'>, object]>([
  [{ kind: '500' }, { retryable: true, rateLimited: false }],
  [{ kind: '504', when: 'after' }, { retryable: true }],
  [{ kind: 'cut' }, { retryable: true }],
  [{ kind: 'hang' }, failure('unreachable', /no answer in time/)],
  [{ kind: 'garbage' }, { retryable: true }],
  [{ kind: '429' }, { rateLimited: true }],
  [{ kind: 'code', code: 0 }, { retryable: true }],
  [{ kind: 'code', code: 106 }, { retryable: true }],
  [
    { kind: 'code', code: 99 },
    { code: 'restricted', retryable: false },
  ],
  [{ kind: 'code', code: 100 }, failure('restricted', /API key/)],
])('the fault %o fails a write with the right error', async (fault, expected) => {
  const sim = await simulate({ faults: [{ on: 'write', ...fault }] });
  const timeout = fault.kind === 'hang' ? '0.2' : '';
  const store = await openBare('flickr:', { ...sim.env, FFS_FLICKR_TIMEOUT_SECONDS: timeout });
  for (const write of [() => store.put('title', png), () => store.delete('1')]) {
    const error = await write().catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'unreachable', ...expected });
    expect(inspect(error, { depth: 9 })).not.toContain(sim.env.FFS_FLICKR_TOKEN);
  }
});

test('an account at its limit is full, and an image over 200 MB is not sent', async () => {
  const sim = await simulate({ faults: [{ on: 'upload', kind: 'code', code: 6 }] });
  const store = await ownerOf(sim);
  await expect(store.put('title', new Uint8Array(200_000_001))).rejects.toMatchObject({ code: 'EFBIG' });
  expect(sim.stats().bytesUp).toBe(0);
  await expect(store.put('title', png)).rejects.toMatchObject(failure('full', /1,000 items/));
});

test('an upload can be cancelled while Flickr says nothing', async () => {
  const sim = await simulate({ faults: [{ on: 'upload', kind: 'hang' }] });
  const controller = new AbortController();
  const upload = (await ownerOf(sim)).put('title', png, { signal: controller.signal });
  await vi.waitUntil(() => sim.stats().faults, 60_000);
  controller.abort();
  await expect(upload).rejects.toMatchObject({ code: 'cancelled' });
});

test('429 from the API and from the CDN is waited out, with a message', async () => {
  const sim = await simulate();
  for (const on of ['upload', 'download'] as const) sim.addFault({ on, kind: '429', count: 1 });
  const messages: string[] = [];
  const store = await openStore('flickr:', { env: sim.env, onWait: (message) => messages.push(message) });
  const { locator } = await store.put('title', png);
  expect(Buffer.from((await store.get(locator)).bytes)).toEqual(png);
  expect(messages).toEqual([
    expect.stringMatching(/^Flickr asks for a slower pace/),
    expect.stringMatching(/image server asks for a slower pace/),
  ]);
});

test('the budget allows bursts, never stalls, and keeps every hour below 3,600 calls', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  const onWait = vi.fn();
  const budget = callBudget(onWait);
  const start = performance.now();
  const times: number[] = [];
  const callers = Array.from({ length: 6 }, async () => {
    while (times.length < 9000) {
      await budget();
      times.push(performance.now() - start);
    }
  });
  await vi.advanceTimersByTimeAsync(5 * 3_600_000);
  await Promise.all(callers);
  expect(times[2000]).toBe(0);
  expect(Math.min(...times.slice(3500).map((time, index) => time - times[index]))).toBeGreaterThanOrEqual(
    3_600_000,
  );
  expect(Math.max(...times.slice(1).map((time, index) => time - times[index]))).toBeLessThanOrEqual(3600);
  expect(onWait).toHaveBeenCalledWith(expect.stringContaining('3,600 calls an hour'));
});
