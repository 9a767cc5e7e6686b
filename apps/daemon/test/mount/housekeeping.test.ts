import { createVolume, FfsError, openVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startHousekeeping } from '../../src/mount/housekeeping.ts';

const PATIENTLY = { timeout: 60_000 };

test('a mount publishes, polls and collects by itself, and outlasts a failure', async () => {
  const store = new MemoryStore();
  const mounted = await createVolume(store, 'password', { platform: testPlatform });
  const other = await openVolume(store, { password: 'password' }, { platform: testPlatform });
  const collect = mounted.upkeep && vi.spyOn(mounted.upkeep, 'collect');
  const versions = async () => (await mounted.history?.log())?.length ?? 0;
  const onError = vi.fn();
  const intervals = { commitIntervalMs: 5, pollIntervalMs: 5, collectIntervalMs: 50 };
  onTestFinished(startHousekeeping(mounted, { ...intervals, writable: true, onError }));

  const before = await versions();
  const started = Date.now();
  vi.spyOn(store, 'put').mockRejectedValueOnce(new FfsError('unreachable', 'The store is away.'));
  for (const path of ['/first', '/second', '/third']) {
    await mounted.mkdir(path);
    await vi.waitUntil(() => other.refresh().then(() => other.stat(path)), PATIENTLY);
  }
  expect(onError).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ code: 'unreachable' }));
  expect(await versions()).toBeLessThanOrEqual(before + 1 + Math.floor((Date.now() - started) / 60_000));

  await other.mkdir('/theirs');
  await other.commit();
  await vi.waitUntil(() => mounted.stat('/theirs'), PATIENTLY);
  await vi.waitFor(
    () => expect(collect).toHaveBeenCalledWith(expect.objectContaining({ onlyIfItPays: true })),
    PATIENTLY,
  );
});

test('a mount that may not see every commit goes on polling, and does not collect', async () => {
  const mounted = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  const collect = mounted.upkeep && vi.spyOn(mounted.upkeep, 'collect');
  const [afterPoll, mayCollect] = [vi.fn(async () => {}), vi.fn(() => false)];
  const intervals = { commitIntervalMs: 5, pollIntervalMs: 5, collectIntervalMs: 5 };
  onTestFinished(
    startHousekeeping(mounted, { ...intervals, writable: true, afterPoll, mayCollect, onError: vi.fn() }),
  );
  await vi.waitUntil(() => afterPoll.mock.calls.length > 1 && mayCollect.mock.calls.length > 1, PATIENTLY);
  expect(collect).not.toHaveBeenCalled();
});
