import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createVolume, openVolume, type Settings, type StoreTraits, type Volume } from '@ffs/core';
import { MemoryJournal, MemoryStore, testPlatform } from '@ffs/core/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inspectSource, type PutOptions, put, putStream, Tally } from '../src/index.ts';
import { nodeFiles } from '../src/node/index.ts';

const MIB = 1024 * 1024;
const DAY_MS = 86_400_000;

/** A volume that holds a local file as /first. */
async function prepare(traits: Partial<StoreTraits> = {}, settings: Partial<Settings> = {}) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'ffs-test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const [local, content] = [join(folder, 'file'), randomBytes(3 * MIB)];
  fs.writeFileSync(local, content);
  const store = new MemoryStore(traits);
  const warnings: string[] = [];
  const options = { platform: testPlatform, onWarning: (message: string) => warnings.push(message) };
  const retention = { hours: 0, days: 0, months: 0 };
  await (await createVolume(store, 'password', { ...options, settings: { retention, ...settings } })).close();
  const open = (journal?: MemoryJournal) =>
    openVolume(store, { password: 'password' }, { ...options, journal });
  const putFile = async (path: string, putOptions?: PutOptions, volume?: Volume) => {
    const tally = new Tally();
    await put(volume ?? (await open()), await inspectSource(nodeFiles, local), path, tally, putOptions);
    return tally.counts;
  };
  await putFile('/first');
  const [image] = [...store.files.values()].sort((a, b) => b.bytes.length - a.bytes.length);
  const reads = async (path: string) =>
    (await buffer((await open()).read(path)).catch(() => undefined))?.equals(content) ?? false;
  const removeAndCollect = async () => {
    const volume = await open();
    await volume.remove('/first');
    await volume.commit();
    await volume.upkeep?.collect();
    store.skewMs += 8 * DAY_MS;
    await volume.upkeep?.collect();
  };
  return { store, image, local, content, warnings, open, putFile, reads, removeAndCollect };
}

describe('with four bytes of a data image damaged', () => {
  async function damaged(traits?: Partial<StoreTraits>) {
    const prepared = await prepare(traits);
    prepared.image.bytes.set([1, 2, 3, 4], MIB);
    expect(await prepared.reads('/first')).toBe(false);
    return prepared;
  }

  test('a put that compares contents mends the file, and later copies use the good blocks', async () => {
    const { putFile, reads } = await damaged();
    expect(await putFile('/first', { checksum: true })).toMatchObject({ replaced: 1 });
    await putFile('/copy');
    expect([await reads('/first'), await reads('/copy')]).toEqual([true, true]);
  });

  test.each([
    ['when contents are compared', {}, { checksum: true }],
    ['in a local store', { local: true }, {}],
  ])('a new name gets a good copy %s', async (_, traits, options) => {
    const { putFile, reads } = await damaged(traits);
    await putFile('/copy', options);
    expect(await reads('/copy')).toBe(true);
  });

  test('a session that has met the damage does not reuse it', async () => {
    const { open, content, reads } = await damaged();
    const volume = await open();
    await expect(buffer(volume.read('/first'))).rejects.toMatchObject({ code: 'damaged' });
    await volume.writeFile('/first', content);
    await volume.commit();
    expect(await reads('/first')).toBe(true);
  });
});

test.each([
  [0, { replaced: 1 }],
  [1, { unchanged: 1 }],
])('with an image gone and %i of parity, a put gives %j', async (parity, counts) => {
  const { store, image, putFile, reads } = await prepare({}, { redundancy: { data: 1, parity } });
  store.files.delete(image.locator);
  expect(await putFile('/first')).toMatchObject(counts);
  expect(await reads('/first')).toBe(true);
});

describe('a writer whose uploads are collected while it sleeps', () => {
  test('names the file that needed them until it is stored again, and stores the others', async () => {
    const { store, open, removeAndCollect } = await prepare({ imageBytes: MIB });
    const [away, content] = [await open(), randomBytes(3 * MIB)];
    const before = store.files.size;
    await away.writeFile('/partial', content);
    await expect.poll(() => store.files.size).toBe(before + 3);
    await removeAndCollect();
    for (const call of [() => away.sync(), () => away.commit()])
      await expect(call()).rejects.toMatchObject({ reason: 'writes-lost', path: '/partial' });
    await away.rename('/partial', '/large');
    for (const path of ['/one', '/two']) {
      await away.writeFile(path, Buffer.from(path));
      await away.commit();
      expect(String(await buffer((await open()).read(path)))).toBe(path);
      expect(away.activity().lostFiles).toEqual(['/large']);
    }
    await away.writeFile('/large', content);
    await away.commit();
    expect(away.activity().lostFiles).toBeUndefined();
    expect((await buffer((await open()).read('/large'))).equals(content)).toBe(true);
  });
});

describe('a file deduplicated against blocks that are then collected', () => {
  test('is stored from its spares when its journal is published', async () => {
    const { open, putFile, reads, removeAndCollect, warnings } = await prepare();
    const journal = new MemoryJournal();
    const away = await open(journal);
    await putFile('/copy', { commit: () => away.sync() }, away);
    await removeAndCollect();
    await (await open()).recover(journal);
    expect([warnings, await reads('/copy')]).toEqual([[], true]);
  });

  function sleepingOnce(volume: Volume, meanwhile: () => Promise<void>) {
    let sleep: Promise<void> | undefined;
    return () => {
      sleep ??= meanwhile();
      return sleep.then(() => volume.commit());
    };
  }

  test('fails a put that slept before its commit, if the source has lost it too', async () => {
    const { open, local, removeAndCollect } = await prepare();
    const away = await open();
    const commit = sleepingOnce(away, () => removeAndCollect().then(() => fs.rmSync(local)));
    await expect(
      put(away, await inspectSource(nodeFiles, dirname(local)), '/copy', new Tally(), { commit }),
    ).rejects.toMatchObject({ code: 'damaged', path: '/copy/file' });
  });

  test('is stored again by a put that slept before its commit', async () => {
    const { open, putFile, reads, removeAndCollect } = await prepare();
    const away = await open();
    expect(await putFile('/copy', { commit: sleepingOnce(away, removeAndCollect) }, away)).toMatchObject({
      added: 1,
    });
    expect(await reads('/copy')).toBe(true);
  });

  test('fails such a put from a stream, whose bytes are gone', async () => {
    const { open, content, removeAndCollect } = await prepare();
    const away = await open();
    const commit = sleepingOnce(away, removeAndCollect);
    await expect(
      putStream(away, Readable.from([content]), '/copy', new Tally(), { commit }),
    ).rejects.toMatchObject({
      code: 'damaged',
      path: '/copy',
    });
  });
});
