import { FfsError, type ListPage, type Store } from '@ffs/core';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { resumablePages } from '../src/contract/paging.ts';
import { NETWORK_TRAITS, readOnlyMethods } from '../src/contract/traits.ts';
import { retrier, withRetries } from '../src/timing/retry.ts';
import { uploadPace } from '../src/timing/throttle.ts';
import { listAll } from './support/contract.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const passing = new FfsError('unreachable', 'No answer.', { retryable: true });
const limited = new FfsError('unreachable', 'Slow down.', { rateLimited: true });

/** Runs the clock until the work ends, and tells how long that took. */
async function timed<T>(work: Promise<T>) {
  const start = performance.now();
  const settled = Promise.allSettled([work]).then(([outcome]) => ({
    outcome,
    ms: performance.now() - start,
  }));
  await vi.runAllTimersAsync();
  return settled;
}

function failing(times: number, error: Error) {
  let calls = 0;
  return vi.fn(async () => (++calls > times ? 'done' : Promise.reject(error)));
}

test('a passing failure is tried again, and a lasting one is not', async () => {
  expect((await timed(retrier({})(failing(7, passing)))).outcome).toMatchObject({ value: 'done' });
  for (const error of [new FfsError('restricted', 'Closed.'), new TypeError('a bug')]) {
    const call = failing(1, error);
    await expect(retrier({})(call)).rejects.toBe(error);
    expect(call).toHaveBeenCalledOnce();
  }
});

test('a dead store is given up within 13 s, and one that hangs within 4 minutes', async () => {
  const dead = await timed(retrier({})(failing(99, passing)));
  expect(dead.outcome).toMatchObject({ reason: passing });
  expect(dead.ms).toBeGreaterThan(9_000);
  expect(dead.ms).toBeLessThan(13_000);
  const hang = () => new Promise((_resolve, reject) => setTimeout(reject, 60_000, passing));
  expect((await timed(retrier({})(hang))).ms).toBeLessThan(241_000);
});

test('a rate limit is waited out however long it lasts, by all calls together, with a message', async () => {
  const onWait = vi.fn();
  const retry = retrier({ onWait, patienceMs: 0 });
  const liftedAt = performance.now() + 3_600_000;
  const call = vi.fn(async () => (performance.now() < liftedAt ? Promise.reject(limited) : 'done'));
  const { outcome, ms } = await timed(Promise.all([retry(call), retry(call), retry(call)]));
  expect(outcome).toMatchObject({ value: ['done', 'done', 'done'] });
  expect(ms).toBeLessThanOrEqual(3_900_000);
  expect(call.mock.calls.length).toBeLessThan(70);
  expect(onWait.mock.calls.slice(0, 2)).toEqual([
    ['Slow down. Trying again in 1 s.'],
    ['Slow down. Trying again in 2 s.'],
  ]);
});

test.each([passing, limited])('a wait ends at once when it is cancelled', async (error) => {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), 5_000);
  const { outcome, ms } = await timed(retrier({})(failing(99, error), controller.signal));
  expect([outcome, ms]).toMatchObject([{ reason: { code: 'cancelled' } }, 5_000]);
});

function listingStore(list: Store['list']): Store {
  const get = () => Promise.reject(passing);
  return withRetries({ address: 'test', traits: NETWORK_TRAITS, ...readOnlyMethods('test'), get, list });
}

const page = (number: number): ListPage => ({
  images: [{ label: `${number}`, locator: `${number}`, name: `${number}`, time: 0 }],
  time: 0,
});

test('a listing asks again for only the page that failed', async () => {
  const asked: number[] = [];
  const store = listingStore(() =>
    resumablePages(1, async (number) => {
      if (asked.push(number) % 2) throw passing;
      return { page: page(number), next: number < 20 ? number + 1 : undefined };
    }),
  );
  expect((await timed(listAll(store))).outcome).toMatchObject({ value: { length: 20 } });
  expect(asked).toHaveLength(40);
});

test('a listing that cannot resume starts again, and never ends early as if it were whole', async () => {
  const breakingOff = (times: number) =>
    listingStore(async function* () {
      yield page(1);
      if (times-- > 0) throw passing;
      yield page(2);
    });
  expect((await timed(listAll(breakingOff(3)))).outcome).toMatchObject({ value: { length: 2 } });
  expect((await timed(listAll(breakingOff(999)))).outcome).toMatchObject({ reason: passing });
});

test('uploads share one limit, and flow in small pieces', async () => {
  const pace = uploadPace(100_000);
  async function send(): Promise<number[]> {
    const lengths = [];
    for await (const piece of pace(new Uint8Array(250_000))) lengths.push(piece.length);
    return lengths;
  }
  const { outcome, ms } = await timed(Promise.all([send(), send()]));
  expect(outcome).toMatchObject({ value: [Array(50).fill(5_000), Array(50).fill(5_000)] });
  expect(ms).toBe(5_000);
});
