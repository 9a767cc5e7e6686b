import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { toArray } from '../src/async.ts';
import { type Files, openVolume, unlock } from '../src/index.ts';
import { testPlatform as platform, thaw } from './support/index.ts';
import { type Native, treeOf } from './support/volumes.ts';

const FOLDER = join(import.meta.dirname, 'fixtures/format-2');
const sample = JSON.parse(readFileSync(join(FOLDER, 'sample.json'), 'utf8'));

/** For each kind of record the fields that no reading has given, and all tags that their record does not know. */
const met = vi.hoisted(() => ({ never: [] as Set<string>[], unknown: [] as string[] }));

vi.mock(import('../src/encoding/codec.ts'), async (original) => {
  const codecs = await original();
  const record: typeof codecs.record = (fields, makeBlank) => {
    const codec = codecs.record(fields, makeBlank);
    const names = Object.keys(fields);
    const never = new Set(names);
    met.never.push(never);
    return {
      ...codec,
      read(reader) {
        const value = codec.read(reader);
        for (const [name, field] of Object.entries(value)) if (field !== undefined) never.delete(name);
        // A share's features are read first, by a record of that one field.
        if (names.length > 1) met.unknown.push(...(value.unknown ?? []).map(({ tag }) => `${names}: ${tag}`));
        return value;
      },
    };
  };
  return { ...codecs, record };
});

/** What a volume tells of itself, beyond the contents of its files. */
async function factsOf(volume: Native) {
  return {
    formerIds: volume.formerIds,
    settings: volume.upkeep.settings(),
    acceptedLoss: volume.losses?.().accepted,
    passwords: (await volume.keys.passwords()).map(({ id }) => id).sort(),
    shares: await volume.shares.list(),
    log: await volume.history.log(),
    // The position is a hint, which a later release may work out in another way.
    entries: (await toArray(volume.list('/'))).map(({ position: _, ...entry }) => entry),
  };
}

async function timelineOf(files: Files) {
  const months = (await files.mediaMonths?.('/')) ?? [];
  return Promise.all(months.map(async (one) => ({ ...one, items: await files.mediaIn?.('/', one.month) })));
}

const open = async (folder: string, password: string) =>
  (await openVolume(await thaw(join(FOLDER, folder)), { password }, { platform })) as Native;

it('reads every field of every record in the frozen volumes of format 2, and meets no other', async () => {
  const store = await thaw(join(FOLDER, 'images'));
  const unlocked = await unlock(store, { password: sample.recoveryKey }, { platform });
  const volume = (await unlocked.open()) as Native;
  expect(Buffer.from((await unlocked.readNote()) ?? []).toString()).toBe('a note');
  expect(await factsOf(volume)).toMatchObject(sample.facts);
  expect(await timelineOf(await volume.history.at('large'))).toMatchObject(sample.timeline);
  expect(await volume.check({ readData: true })).toMatchObject({ ok: true });
  expect((await volume.upkeep.space()).unusedBytes).toBeGreaterThan(0);

  const { token } = sample.facts.shares.find(({ follow }: { follow: boolean }) => follow);
  const shared = await openVolume(store, { shareToken: token }, { platform });
  expect([...(await treeOf(shared)).values()]).toEqual([...(await treeOf(volume, '/photos')).values()]);

  const rekeyed = await open('rekeyed', sample.rekeyed.recoveryKey);
  expect(await factsOf(rekeyed)).toMatchObject(sample.rekeyed.facts);
  expect(Object.fromEntries(await treeOf(rekeyed))).toEqual(sample.rekeyed.tree);
  await expect(open('rekeyed', sample.rekeyed.formerRecoveryKey)).rejects.toThrow('A rekey has replaced');

  expect(met.unknown).toEqual([]);
  expect(met.never.flatMap((names) => [...names])).toEqual([]);
});
