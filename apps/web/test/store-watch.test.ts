import { MemoryStore } from '@ffs/core/testing';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Estimate } from '../src/transfers/estimate.ts';
import { StoreWatch } from '../src/worker/store-watch.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const never = () => new Promise<never>(() => {});

test('a call that hangs is shown, and starts afresh when the user tries again', async () => {
  const [store, show] = [new MemoryStore(), vi.fn()];
  const watch = new StoreWatch(show);
  const put = vi.spyOn(store, 'put').mockImplementationOnce(never);
  vi.spyOn(store, 'list').mockImplementationOnce(() => ({ [Symbol.asyncIterator]: () => ({ next: never }) }));
  const watched = watch.watch(store);
  const calls = [watched.put('label', Uint8Array.of(1)), watched.list()[Symbol.asyncIterator]().next()];
  await vi.advanceTimersByTimeAsync(9000);
  watch.retry();
  expect(show).not.toHaveBeenCalled();

  await vi.advanceTimersByTimeAsync(1000);
  expect(show.mock.calls).toEqual([[expect.stringContaining('not answering')]]);
  watch.retry();
  expect(await Promise.all(calls)).toMatchObject([{ label: 'label' }, { done: false }]);
  expect(put.mock.calls.map(([, , options]) => options?.signal?.aborted)).toEqual([true, false]);
  expect(show).toHaveBeenLastCalledWith(undefined);
});

test('a small call that is never answered starts afresh by itself, and is shown until it ends', async () => {
  const [store, show] = [new MemoryStore(), vi.fn()];
  vi.spyOn(store, 'space').mockImplementationOnce(never).mockImplementationOnce(never);
  const call = new StoreWatch(show).watch(store).space();
  await vi.advanceTimersByTimeAsync(45_000);
  expect(await call).toEqual({});
  expect(show.mock.calls).toEqual([[expect.stringContaining('not answering')], [undefined]]);
});

test('once a store is known to be slow, its calls are left to finish', async () => {
  const store = new MemoryStore();
  const slow = () => new Promise<object>((resolve) => setTimeout(resolve, 20_000, {}));
  const space = vi.spyOn(store, 'space').mockImplementation(slow);
  const watched = new StoreWatch(() => {}).watch(store);
  for (const calls of [2, 3]) {
    await Promise.all([watched.space(), vi.advanceTimersByTimeAsync(35_000)]);
    expect(space).toHaveBeenCalledTimes(calls);
  }
});

test('a call that the store has put off starts afresh when the user tries again', async () => {
  const [store, watch] = [new MemoryStore(), new StoreWatch(() => {})];
  vi.spyOn(store, 'space').mockImplementationOnce(never);
  const call = watch.watch(store).space();
  watch.onWait('Trying again in 30 s.');
  watch.retry();
  expect(await call).toEqual({});
});

test('a slow line is reported once, and then known', async () => {
  const [store, show] = [new MemoryStore(), vi.fn()];
  const put = store.put.bind(store);
  store.put = (...request) => new Promise((resolve) => setTimeout(() => resolve(put(...request)), 60_000));
  const watched = new StoreWatch(show).watch(store);
  for (const label of ['first', 'second']) {
    await Promise.all([watched.put(label, new Uint8Array(2 << 20)), vi.advanceTimersByTimeAsync(60_000)]);
    expect(show).toHaveBeenCalledTimes(2);
  }
});

test('the time left comes from the recent pace, whatever the start was like', () => {
  const estimate = new Estimate();
  expect(estimate.secondsLeft(1, 1000, 0)).toBeUndefined();
  const later = [60, 62, 64].map((seconds) =>
    estimate.secondsLeft((seconds - 59) * 100, 1000, seconds * 1000),
  );
  expect(later).toEqual([undefined, undefined, 5]);
});
