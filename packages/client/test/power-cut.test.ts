import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createVolume, FfsError } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { get as getFile, Tally } from '../src/index.ts';
import { systemCalls } from '../src/node/files/system-calls.ts';
import { nodeFiles } from '../src/node/index.ts';

const MIB = 1024 * 1024;
const MANY = 300;

/** `get` fetches a file with this content. `disk.synced` is how much of it a power cut would spare. */
async function prepare(content: Buffer) {
  const folder = fs.mkdtempSync(join(tmpdir(), 'ffs-test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  await volume.writeFile('/file', content);
  const local = join(folder, 'file');
  const disk = { synced: 0, failure: null as Error | null };
  const syncs = vi.spyOn(fs, 'fdatasync').mockImplementation((descriptor, done) => {
    if (!disk.failure) disk.synced = fs.fstatSync(descriptor).size;
    done(disk.failure);
    disk.failure = null;
  });
  onTestFinished(() => syncs.mockRestore());
  const get = async () => {
    const tally = new Tally();
    await getFile(volume, '/file', nodeFiles, local, tally);
    return tally;
  };
  return { folder, volume, disk, get, local };
}

test('a resumed download keeps only what had been synced', async () => {
  const content = randomBytes(16 * MIB).fill(0, 12 * MIB, 13 * MIB);
  const { folder, volume, disk, get, local } = await prepare(content);
  vi.spyOn(volume, 'read').mockImplementationOnce(async function* () {
    for (let at = 0; at < 14 * MIB; at += MIB) yield content.subarray(at, at + MIB);
    throw new FfsError('unreachable', 'Gone.');
  });
  await expect(get()).rejects.toThrow('Gone.');
  const [partial] = fs.readdirSync(folder).map((name) => join(folder, name));
  fs.writeFileSync(partial, fs.readFileSync(partial).fill(0xee, disk.synced));

  const { skippedBytes } = await get();
  expect(fs.readFileSync(local).equals(content)).toBe(true);
  expect([skippedBytes, fs.readdirSync(folder)]).toEqual([8 * MIB, ['file']]);
});

test.each([100, MIB])('a file of %i bytes is on the disk before it takes its name', async (size) => {
  const { disk, get } = await prepare(randomBytes(size));
  const syncedAtRename: number[] = [];
  const rename = vi.spyOn(fs, 'renameSync').mockImplementation(() => syncedAtRename.push(disk.synced));
  onTestFinished(() => rename.mockRestore());
  await get();
  expect(syncedAtRename).toEqual([size]);
});

test('a sync that fails on the way leaves no file', async () => {
  const { folder, disk, get } = await prepare(randomBytes(12 * MIB));
  disk.failure = new Error('The disk failed.');
  await expect(get()).rejects.toThrow('The disk failed.');
  expect(fs.readdirSync(folder)).toEqual([]);
});

/** Fetches many files as if to ext4. `synced` is what the folder held whole when a sync of the disk began. */
async function getMany({ type = 0xef53, fails = false } = {}) {
  const { folder, volume } = await prepare(Buffer.from('content'));
  for (let i = 1; i < MANY; i++) await volume.writeFile(`/${i}`, Buffer.from('content'));
  const [synced, unsynced] = [new Set<string>(), [] as string[]];
  const { renameSync } = fs;
  const system = systemCalls() as NonNullable<ReturnType<typeof systemCalls>>;
  const sync = system.syncFilesystem.bind(system);
  const syncs = vi.spyOn(system, 'syncFilesystem').mockImplementation(async (descriptor) => {
    const whole = fs.readdirSync(folder).filter((name) => fs.statSync(join(folder, name)).size > 0);
    await sync(fails ? -1 : descriptor);
    for (const name of whole) synced.add(join(folder, name));
  });
  vi.spyOn(fs, 'statfsSync').mockReturnValue({ type } as never);
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    if (!synced.has(String(from))) unsynced.push(String(to));
    renameSync(from, to);
  });
  onTestFinished(() => void vi.restoreAllMocks());
  const tally = new Tally({ onFailure() {} });
  await getFile(volume, '/', nodeFiles, folder, tally);
  return {
    names: fs.readdirSync(folder),
    unsynced,
    syncs: syncs.mock.calls.length,
    failed: tally.counts.failed,
  };
}

test('many files are synced together, each before it takes its name', async () => {
  const { names, unsynced, syncs } = await getMany();
  expect([names.length, unsynced]).toEqual([MANY, []]);
  expect(syncs).toBeLessThan(MANY / 20);
});

test('a sync of the disk that fails leaves none of its files', async () => {
  expect(await getMany({ fails: true })).toMatchObject({ names: [], failed: MANY });
});

test('on FUSE, where a sync of the whole does nothing, each file is synced', async () => {
  expect(await getMany({ type: 0x65735546 })).toMatchObject({ syncs: 0, failed: 0 });
  expect(fs.fdatasync).toHaveBeenCalledTimes(MANY);
});

test.each([1, 10])('a get that has fetched %i MiB keeps its file from a second', async (fetched) => {
  const content = randomBytes(13 * MIB);
  const { folder, volume, get, local } = await prepare(content);
  let second: unknown;
  vi.spyOn(volume, 'read').mockImplementationOnce(async function* () {
    for (let at = 0; at < fetched * MIB; at += MIB) yield content.subarray(at, at + MIB);
    if (fetched > 8) await vi.waitUntil(() => fs.readdirSync(folder)[0].endsWith(`-${8 * MIB}.part`));
    await vi.waitUntil(
      () => fs.statSync(join(folder, fs.readdirSync(folder)[0])).size >= fetched * MIB - MIB,
    );
    vi.spyOn(volume, 'read').mockImplementationOnce(() => {
      throw new FfsError('unreachable', 'Gone.');
    });
    second = await get().catch((error) => error);
    yield content.subarray(fetched * MIB);
  });
  await get();
  expect([fs.readFileSync(local).equals(content), fs.readdirSync(folder)]).toEqual([true, ['file']]);
  expect(second).toMatchObject({ code: 'EBUSY' });
});
