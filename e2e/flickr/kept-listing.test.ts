import { createVolume, type FormatVersion, openVolume, type Secret, type Volume } from '@ffs/core';
import { MemoryLocalState, testPlatform } from '@ffs/core/testing';
import { startSimulator } from '@ffs/flickr-sim';
import { openStore } from '@ffs/stores';
import { expect, onTestFinished, test } from 'vitest';
import { MIB, PASSWORD, seededBytes } from '../support/index.ts';
import { contentOf, NO_REDUNDANCY, namesIn, STORE } from './support.ts';

const HOUR = 3_600_000;
const DATA = seededBytes('data', 5 * MIB);
const OTHER_PASSWORD = 'another password';
const nothing = new Uint8Array();

/**
 * An account with three pages of photos, whose CDN goes on serving deleted ones, and a machine that has opened its
 * volume. An hour passes between any two uses.
 */
async function largeAccount({ formatVersion = 2 as FormatVersion, env = {} } = {}) {
  const sim = await startSimulator({ gone: 'served', timestampWindowMs: 1000 * HOUR });
  onTestFinished(() => sim.close());
  await sim.seedMany(1000, Date.now() - HOUR);
  const local = new MemoryLocalState();
  const warnings: string[] = [];
  let clockOffsetMs = 0;
  const platform = { ...testPlatform, now: () => Date.now() + clockOffsetMs };
  const pass = (ms: number) => {
    clockOffsetMs += ms;
    sim.configure({ clockOffsetMs });
  };

  async function use<T>(
    work: (volume: Volume) => Promise<T>,
    state = local,
    secret: Secret = { password: PASSWORD },
  ) {
    pass(HOUR);
    sim.resetStats();
    const store = await openStore(STORE, { env: sim.env });
    try {
      const onWarning = (message: string) => warnings.push(message);
      const volume = await openVolume(store, secret, { platform, local: state, onWarning });
      const result = await work(volume);
      await volume.commit();
      await volume.close();
      return result;
    } finally {
      await store.close?.();
    }
  }

  const store = await openStore(STORE, { env: { ...sim.env, ...env } });
  const settings = { redundancy: NO_REDUNDANCY };
  const volume = await createVolume(store, PASSWORD, { platform, local, formatVersion, settings });
  await volume.writeFile('/data', DATA);
  await volume.commit();
  const recoveryKey = volume.keys?.recoveryKey() ?? '';
  await volume.close();
  await store.close?.();
  await use(namesOf);
  return {
    sim,
    local,
    warnings,
    recoveryKey,
    pass,
    use,
    elsewhere: <T>(work: (volume: Volume) => Promise<T>) => use(work, new MemoryLocalState()),
    calls: () => sim.stats().apiCalls,
  };
}

const namesOf = (volume: Volume) => namesIn(volume, '/');

test.each([1, 2] as const)(
  'a machine opens format %i again by a short listing, and polls in one',
  async (formatVersion) => {
    const { sim, local, use, elsewhere, calls, pass, warnings, recoveryKey } = await largeAccount({
      formatVersion,
    });
    expect(calls()).toBe(3);
    expect(DATA.equals(await use((volume) => contentOf(volume, '/data')))).toBe(true);
    // The listing reaches back to the newest commit, and here the slots are as new.
    expect(calls()).toBe(1);

    await elsewhere((volume) => volume.writeFile('/later', nothing));
    await use(async (volume) => {
      expect([await namesOf(volume), calls()]).toEqual([['data', 'later'], 1]);
      sim.resetStats();
      await volume.refresh();
      expect(sim.stats()).toMatchObject({ apiCalls: 1, downloads: 0 });
    });

    for (const expected of [3, 2]) {
      await use(namesOf, local, { password: recoveryKey });
      expect(calls()).toBe(expected);
    }
    const kept = () => [...local.files].filter(([name]) => name.startsWith('catalog-'));
    expect(kept()).toHaveLength(2);
    for (const [, bytes] of kept()) expect(Buffer.from(bytes).includes(sim.photos()[0].id)).toBe(false);
    pass(8 * 24 * HOUR);
    await use(namesOf);
    expect([calls(), kept().length, warnings]).toEqual([3, 1, []]);
  },
);

test('a password that was changed or removed elsewhere no longer opens, and leaves no false alarm', async () => {
  const { local, use, elsewhere, warnings } = await largeAccount();
  const other = { password: OTHER_PASSWORD };
  await elsewhere(async ({ keys }) => keys?.addPassword(OTHER_PASSWORD));
  await use(namesOf, local, other);
  await use(
    async ({ keys }) => {
      const old = (await keys?.passwords())?.find(({ current }) => !current);
      await keys?.removePassword(old?.id ?? '');
    },
    new MemoryLocalState(),
    other,
  );
  await expect(use(namesOf)).rejects.toMatchObject({ code: 'no-volume' });
  expect([await use(namesOf, local, other), warnings]).toEqual([['data'], []]);
});

test('a rekey elsewhere is followed, and ends the old recovery key', async () => {
  const { local, use, elsewhere, recoveryKey } = await largeAccount();
  await use(namesOf, local, { password: recoveryKey });
  await elsewhere(async ({ keys }) => keys?.rekey(PASSWORD));
  await expect(use(namesOf, local, { password: recoveryKey })).rejects.toMatchObject({ code: 'no-volume' });
  await use((volume) => volume.writeFile('/later', nothing));
  expect(await elsewhere(namesOf)).toEqual(['data', 'later']);
});

test.each([0, 100])('a rollback is noticed, with %i photos after the lost commit', async (later) => {
  const { sim, use, calls } = await largeAccount();
  await use((volume) => volume.writeFile('/later', nothing));
  const commit = sim.photos().at(-1);
  await sim.seedMany(later, (commit?.time ?? 0) + HOUR / 4);
  await use(namesOf);
  await use(namesOf);
  expect(calls()).toBe(later > 0 ? 3 : 2);
  await sim.removePhoto(commit?.id ?? '');
  await expect(use(namesOf)).rejects.toMatchObject({ code: 'rolled-back' });
});

test('nothing is deduplicated against an image that has gone, and a check sees the loss', async () => {
  const { sim, use, elsewhere } = await largeAccount();
  const [largest] = sim.photos().sort((a, b) => b.bytes - a.bytes);
  await sim.removePhoto(largest.id);
  await use((volume) => volume.writeFile('/again', DATA));
  expect(DATA.equals(await elsewhere((volume) => contentOf(volume, '/again')))).toBe(true);

  await sim.removePhoto(sim.photos().sort((a, b) => b.bytes - a.bytes)[0].id);
  expect(await use((volume) => volume.check())).toMatchObject({ ok: false });
});

test('a private account stays private, though a short listing shows none of its images', async () => {
  const { sim, use, pass } = await largeAccount({ env: { FFS_FLICKR_PRIVATE: '1' } });
  const before = sim.photos().length;
  await sim.seedMany(60, (sim.photos().at(-1)?.time ?? 0) + 2 * 60_000);
  pass(8 * 24 * HOUR);
  await use(namesOf);
  await use((volume) => volume.writeFile('/later', seededBytes('later', 5 * MIB)));
  const added = sim.photos().slice(before + 60);
  expect(new Set(added.map(({ isPublic }) => isPublic))).toEqual(new Set([false]));
});
