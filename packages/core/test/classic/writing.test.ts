import { randomBytes } from 'node:crypto';
import { describe, expect, test, vi } from 'vitest';
import type { ListOptions } from '../../src/api/store.ts';
import type { Volume } from '../../src/api/volume.ts';
import { FfsError } from '../../src/errors.ts';
import { webPlatform } from '../../src/platform/web.ts';
import { MemoryStore } from '../support/memory-store.ts';
import { decodeImage, readTable } from './reference.ts';
import {
  contentsOf,
  create,
  hashed,
  judged,
  open,
  PASSWORD,
  PhotoHost,
  readFile,
  SAMPLE,
  STORES,
  sampleStore,
  TINY_IMAGES,
} from './support.ts';

const text = (content: string) => Buffer.from(content);
const LONG = randomBytes(100);
const OLD = { '/a': 'folder', '/a/gone': text('gone'), '/a/kept': LONG, '/b': text('old') };
const NEW = { '/c': 'folder', '/c/kept': LONG, '/c/new': LONG, '/b': text('new') };

async function withOldState(store: MemoryStore): Promise<Volume> {
  const volume = await create(store);
  await volume.mkdir('/a');
  for (const path of ['/a/gone', '/a/kept', '/b'] as const) await volume.writeFile(path, OLD[path]);
  await volume.commit();
  return volume;
}

async function makeNewState(volume: Volume): Promise<void> {
  await volume.remove('/a/gone');
  await volume.rename('/a', '/c');
  await volume.writeFile('/c/new', LONG);
  await volume.writeFile('/b', text('new'));
}

/** Runs `after` when each upload or deletion has taken effect. */
function afterEachWrite(store: MemoryStore, after: () => void): void {
  const [put, remove] = [store.put.bind(store), store.delete.bind(store)];
  store.put = (...args) => put(...args).finally(after);
  store.delete = (locator) => remove(locator).finally(after);
}

describe.each(STORES)('in %s', (_, makeStore) => {
  test('the second implementation reads what is written, and nothing else is left', async () => {
    const store = makeStore();
    const volume = await withOldState(store);
    expect(judged(store)).toEqual(OLD);
    await makeNewState(volume);
    await volume.commit();
    expect(judged(store)).toEqual(NEW);
    expect(store.files.size).toBe(1 + 2 + 3);
  });

  test('a death after each store write leaves the old state or the new', async () => {
    const store = makeStore({ ...TINY_IMAGES, parallelUploads: 1 });
    const volume = await withOldState(store);
    const moments: MemoryStore[] = [];
    afterEachWrite(store, () => moments.push(Object.assign(makeStore(), { files: new Map(store.files) })));
    await makeNewState(volume);
    await volume.commit();
    const seen = [];
    for (const moment of moments) {
      const reopened = await open(moment);
      expect((await reopened.check({ readData: true })).ok).toBe(true);
      seen.push(await contentsOf(reopened));
    }
    // Four parts of files and two folders go up; then the table, and the deletions.
    expect(seen).toEqual(moments.map((_, index) => (index < 6 ? OLD : NEW)));
    expect(moments.length).toBeGreaterThanOrEqual(6 + 1 + 4);
  });

  test.each([1, 2, 3, 4, 5, 6])(
    'when write %i is stored but reported as failed, committing again works',
    async (failing) => {
      const store = makeStore({ parallelUploads: 1 });
      const volume = await withOldState(store);
      await makeNewState(volume);
      let writes = 0;
      afterEachWrite(store, () => {
        if (++writes === failing) throw new FfsError('unreachable', 'Cut.');
      });
      // The fifth is the table. A failed deletion fails no commit.
      if (failing <= 5) await expect(volume.commit()).rejects.toMatchObject({ code: 'unreachable' });
      expect(await contentsOf(await open(store))).toEqual(failing === 5 ? NEW : OLD);
      await volume.commit();
      expect(volume.activity()).toMatchObject({ dirty: false, failure: undefined });
      expect(await contentsOf(await open(store))).toEqual(NEW);
    },
  );

  test('a second writer is refused, and takes its uploads back', async () => {
    const store = makeStore();
    const first = await withOldState(store);
    const second = await open(store);
    await second.writeFile('/late', text('late'));
    await makeNewState(first);
    await first.commit();
    for (const _ of [1, 2]) await expect(second.commit()).rejects.toMatchObject({ code: 'EBUSY' });
    await second.close();
    expect(judged(store)).toEqual(NEW);
    expect(store.files.size).toBe(6);
  });

  test("a reader follows another's commit, by polling or on missing an image", async () => {
    const store = makeStore();
    const writer = await withOldState(store);
    const [polling, idle] = [await open(store), await open(store)];
    const handle = await polling.open('/b');
    expect(await polling.refresh()).toBe(false);
    await makeNewState(writer);
    await writer.commit();
    expect(await polling.refresh()).toBe(true);
    expect(Buffer.from(await handle.read(0, 9))).toEqual(text('new'));
    expect(await contentsOf(idle)).toEqual(NEW);
  });

  test('an open file outlives its name, and its images go once it is closed', async () => {
    const store = makeStore();
    await withOldState(store);
    const volume = await open(store);
    const handle = await volume.open('/a/kept');
    await volume.remove('/a', { recursive: true });
    await volume.commit();
    expect(Buffer.from(await handle.read(0, 999))).toEqual(LONG);
    await handle.write(0, text('x'));
    expect(volume.activity().dirty).toBe(false);
    await handle.close();
    await volume.close();
    expect(store.files.size).toBe(3);
  });
});

test("the original program's volume can be changed, with the web's primitives too", async () => {
  const store = await sampleStore();
  const volume = await open(store, { platform: webPlatform });
  // In UTF-16 order the emoji would come first.
  for (const name of ['😀', '\uff5e']) await volume.mkdir(`/empty-dir/${name}`);
  await volume.commit();
  expect(hashed(judged(store))).toEqual({
    ...SAMPLE,
    '/empty-dir/😀': 'folder',
    '/empty-dir/\uff5e': 'folder',
  });
});

test('times are kept in the order of the format; modes and owners are accepted and dropped', async () => {
  const store = STORES[0][1]();
  const volume = await create(store);
  await volume.writeFile('/a', text('a'), {
    birthtime: 0,
    atime: 2.5,
    mtime: 2_300_000_000_000,
    mode: 0o600,
  });
  await volume.commit();
  const table = readTable(decodeImage((await store.get('i')).bytes, PASSWORD));
  expect(table[1].times).toEqual([0, 2, 2_300_000_000_000]);
  await volume.setAttributes('/a', { mode: 0o700, uid: 5 });
  expect(volume.activity().dirty).toBe(false);
  await volume.setAttributes('/a', { mtime: -1000 });
  await volume.commit();
  expect(await (await open(store)).stat('/a')).toMatchObject({ mtime: -1000, mode: 0o644 });
});

test('what the format cannot hold is refused before anything is read or stored', async () => {
  const store = STORES[0][1]();
  const volume = await withOldState(store);
  const handle = await volume.open('/b');
  const unread = { [Symbol.asyncIterator]: vi.fn() };
  const long = `/${'é'.repeat(64)}a`;
  const refusals: [string, () => Promise<unknown>][] = [
    ['ENOTSUP', () => volume.symlink('/l', 'b')],
    ['ENOTSUP', () => volume.link('/b', '/l')],
    ['ENOTSUP', () => volume.setExtendedAttribute('/b', 'user.a', text('a'))],
    ['ENAMETOOLONG', () => volume.writeFile(long, unread)],
    ['ENAMETOOLONG', () => volume.create(long)],
    ['ENAMETOOLONG', () => volume.mkdir(`/x/y${long}`, { parents: true })],
    ['ENAMETOOLONG', () => volume.rename('/b', long)],
    ['EFBIG', () => volume.writeFile('/big', unread, { sizeHint: 2 ** 32 })],
    ['EFBIG', () => handle.truncate(2 ** 32)],
    ['EFBIG', () => handle.write(2 ** 32 - 1, text('a'))],
    ['EINVAL', () => volume.setAttributes('/b', { mtime: Number.NaN })],
  ];
  for (const [code, call] of refusals) await expect(call()).rejects.toMatchObject({ code });
  expect(unread[Symbol.asyncIterator]).not.toHaveBeenCalled();
  expect(volume.activity().dirty).toBe(false);
  await volume.mkdir(long.slice(0, -1));
  await handle.truncate(2 ** 32 - 1);
  expect(await handle.read(2 ** 32 - 3, 9)).toEqual(new Uint8Array(2));
});

test('a stream that fails leaves the old file, and no images behind', async () => {
  const store = STORES[0][1](TINY_IMAGES);
  const volume = await withOldState(store);
  const before = [...store.files.keys()];
  async function* broken() {
    yield* [LONG, LONG, LONG];
    throw new Error('The disk is gone.');
  }
  await expect(volume.writeFile('/b', broken())).rejects.toThrow('The disk is gone.');
  expect(await readFile(volume, '/b')).toEqual(text('old'));
  await volume.close();
  expect([...store.files.keys()]).toEqual(before);
});

test('a long file leaves memory as it is written, and an edit replaces only its own image', async () => {
  const store = STORES[0][1](TINY_IMAGES);
  const volume = await create(store);
  const handle = await volume.create('/a');
  const data = randomBytes(45 * 20);
  for (let at = 0; at < data.length; at += 10) {
    await handle.write(at, data.subarray(at, at + 10));
    expect(volume.activity().pendingBytes).toBeLessThanOrEqual(45 + 10);
  }
  await volume.commit();
  const before = await volume.imagesOf('/a');
  await handle.write(100, data.fill(7, 100, 105).subarray(100, 105));
  await volume.sync();
  expect((await volume.imagesOf('/a')).map((id) => before.includes(id))).toEqual(
    before.map((_, i) => i !== 2),
  );
  expect(judged(store)).toEqual({ '/a': data });
});

test('a long run of files is committed in steps', async () => {
  const host = new PhotoHost();
  const volume = await create(host);
  for (let i = 0; i < 201; i++) await volume.writeFile(`/${i}`, text(''));
  expect(Object.keys(judged(host))).toHaveLength(200);
});

test('nothing is deleted until listings show the new table', async () => {
  const host = new PhotoHost({ listingLagMs: 60_000 });
  const volume = await withOldState(host);
  await makeNewState(volume);
  const [old, list] = [new Set(host.files.keys()), host.list.bind(host)];
  const deletesAtListing: number[] = [];
  host.counts.deletes = 0;
  host.list = async function* (options?: ListOptions) {
    const lags = deletesAtListing.push(host.counts.deletes) < 3;
    for await (const page of list(options)) {
      yield { ...page, images: page.images.filter(({ name }) => !lags || old.has(name)) };
    }
  };
  await volume.commit();
  expect(deletesAtListing).toEqual([0, 0, 0]);
  expect(host.counts.deletes).toBe(5);
});

test("a stream goes on past another's commit, but never joins two versions of its file", async () => {
  const store = new MemoryStore();
  const writer = await create(store);
  async function save(path: string, size: number) {
    await writer.writeFile(path, randomBytes(size));
    await writer.commit();
  }
  await save('/long', 3 << 20);
  const reader = await open(store);
  const pieces = reader.read('/long')[Symbol.asyncIterator]();
  await pieces.next();
  await save('/other', 1);
  await reader.refresh();
  expect((await pieces.next()).value).toHaveLength(1 << 20);
  await save('/long', 3 << 20);
  await reader.refresh();
  await expect(pieces.next()).rejects.toMatchObject({ code: 'EBUSY' });
});
