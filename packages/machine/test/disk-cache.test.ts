import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ByteRange } from '@ffs/core';
import { MemoryStore } from '@ffs/core/testing';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { withDiskCache } from '../src/disk-cache.ts';

const KIB = 1024;
const image = randomBytes(256 * KIB);
let folder: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'ffs-cache-'));
  vi.stubEnv('XDG_CACHE_HOME', folder);
  vi.spyOn(performance, 'now').mockReturnValue(1);
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

const cachedFiles = () =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

async function setUp(maxBytes = 1024 * KIB) {
  const store = new MemoryStore();
  const { locator } = await store.put('table', image);
  const fetches = vi.spyOn(store, 'get');
  const open = async () => {
    const cached = await withDiskCache(store, { maxBytes });
    const expectRange = async (range: ByteRange) => {
      const { bytes } = await cached.get(locator, range);
      expect(image.subarray(range.start, range.end).equals(bytes)).toBe(true);
    };
    return { cached, expectRange };
  };
  return { fetches, open };
}

test('a read of the first byte always asks the store', async () => {
  const { fetches, open } = await setUp();
  const { expectRange } = await open();
  for (const end of [1000, 1]) await expectRange({ start: 0, end });
  expect(fetches).toHaveBeenCalledTimes(2);
});

test('a later process gets ranges from the pieces that cover them', async () => {
  const { fetches, open } = await setUp();
  const first = await open();
  await first.expectRange({ start: 0, end: 1000 });
  await first.expectRange({ start: 900, end: 5000 });
  const second = await open();
  await second.expectRange({ start: 500, end: 4000 });
  expect(fetches).toHaveBeenCalledTimes(2);
  await second.expectRange({ start: 4000, end: 5001 });
  expect(fetches).toHaveBeenCalledTimes(3);
});

test('it keeps within its size', async () => {
  const { cached, expectRange } = await (await setUp(64 * KIB)).open();
  for (let start = 0; start < image.length; start += 16 * KIB)
    await expectRange({ start, end: start + 16 * KIB });
  await expectRange({ start: 0, end: 100 * KIB });
  await cached.close?.();
  expect(cachedFiles().reduce((sum, path) => sum + statSync(path).size, 0)).toBe(64 * KIB);
});

test('a corrupt piece, and one that is asked for again at once, come from the store', async () => {
  const { fetches, open } = await setUp();
  const range = { start: 10, end: 2000 };
  await (await open()).expectRange(range);
  for (const path of cachedFiles()) writeFileSync(path, Buffer.alloc(1990));
  const { expectRange } = await open();
  await expectRange(range);
  await expectRange(range);
  expect(fetches).toHaveBeenCalledTimes(3);
});

test('an image with no label may change, and is never kept', async () => {
  const { cached, expectRange } = await (await setUp()).open();
  for await (const page of cached.list()) expect(page.images).toHaveLength(1);
  await expectRange({ start: 0, end: 1000 });
  expect(cachedFiles()).toEqual([]);
});
