import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { openDiskCache } from '../src/disk-cache.ts';

const KIB = 1024;
const nameOf = (number: number) => String(number).padStart(32, '0');
let folder: string;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'ffs-cache-'));
  vi.stubEnv('XDG_CACHE_HOME', folder);
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

const cachedFiles = () =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

test('a later process gets what an earlier one kept, and clears what release 1 kept', async () => {
  const block = randomBytes(4 * KIB);
  await (await openDiskCache('store', 64 * KIB)).set(nameOf(1), block);
  writeFileSync(join(dirname(cachedFiles()[0]), `${nameOf(2)}-0-5-123`), 'piece');
  const later = await openDiskCache('store', 64 * KIB);
  expect([await later.get(nameOf(1)), await later.get(nameOf(2))]).toEqual([block, undefined]);
  await later.delete(nameOf(1));
  expect(cachedFiles()).toEqual([]);
});

test('it keeps within its size, and lets the least recently used go', async () => {
  const cache = await openDiskCache('store', 64 * KIB);
  for (let number = 0; number < 10; number++) {
    await cache.set(nameOf(number), randomBytes(16 * KIB));
    await cache.get(nameOf(0));
  }
  await cache.set(nameOf(10), randomBytes(100 * KIB));
  expect([0, 1, 9, 10].map((number) => cache.has(nameOf(number)))).toEqual([true, false, true, false]);
  expect(cachedFiles().reduce((sum, path) => sum + statSync(path).size, 0)).toBe(64 * KIB);
});

test('a cache whose folder has been deleted only misses', async () => {
  const cache = await openDiskCache('store', 64 * KIB);
  await cache.set(nameOf(1), randomBytes(KIB));
  rmSync(join(folder, 'ffs'), { recursive: true });
  await cache.set(nameOf(2), randomBytes(KIB));
  expect([await cache.get(nameOf(1)), cache.has(nameOf(2))]).toEqual([undefined, false]);
});
