import { createVolume, isHiddenFromVisitors, openVolume } from '@ffs/client';
import { MemoryLocalState, testPlatform } from '@ffs/core/testing';
import { startSimulator } from '@ffs/flickr-sim';
import { openStore } from '@ffs/stores';
import { expect, onTestFinished, test } from 'vitest';
import { waitFor } from '../support/index.ts';
import { NO_REDUNDANCY, STORE } from './support.ts';

async function account(listingLagMs = 0) {
  const sim = await startSimulator({ listingLagMs });
  onTestFinished(() => sim.close());
  const options = { platform: testPlatform, local: new MemoryLocalState(), onWarning() {} };

  /** Writes a file as a command of its own would, and tells whether its uploads are public. */
  async function run(password: string, init?: { private: boolean }) {
    const before = new Set(sim.photos().map(({ id }) => id));
    const store = await openStore(STORE, { env: sim.env, flickr: init });
    const volume = await (init
      ? createVolume(store, password, { ...options, settings: { redundancy: NO_REDUNDANCY } })
      : openVolume(store, { password }, options));
    await volume.writeFile(`/${before.size}`, Uint8Array.of(1));
    await volume.commit();
    expect(isHiddenFromVisitors(store, volume)).toBe(password === 'private');
    await volume.close();
    await store.close?.();
    return [...new Set(sim.photos().flatMap(({ id, isPublic }) => (before.has(id) ? [] : [isPublic])))];
  }
  return { sim, run, salts: () => new Set(sim.photos().map(({ title }) => title.slice(2, 34))).size };
}

test('a private volume and a public one in the same account each stay as they were made', async () => {
  const { run, salts } = await account();
  expect(await run('public', { private: false })).toEqual([true]);
  expect(await run('private', { private: true })).toEqual([false]);
  expect([await run('private'), await run('public')]).toEqual([[false], [true]]);
  expect(await run('public too', { private: false })).toEqual([true]);
  expect(salts()).toBe(2);
});

test('a private volume stays so before Flickr lists any of its images', async () => {
  const lagMs = 540_000;
  const { sim, run } = await account(lagMs);
  const making = run('private', { private: true });
  // It waits for its test image to be listed.
  await waitFor('the test image', () => sim.stats().downloads > 0);
  sim.configure({ clockOffsetMs: lagMs });
  await making;
  expect(await run('private')).toEqual([false]);
});
