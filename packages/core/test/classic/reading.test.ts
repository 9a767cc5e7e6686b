import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { toArray } from '../../src/async.ts';
import { FfsError } from '../../src/errors.ts';
import { nodePlatform } from '../../src/platform/node.ts';
import { webPlatform } from '../../src/platform/web.ts';
import { MemoryStore } from '../support/memory-store.ts';
import { be32, directoryBytes, encodeImage, type RawInode, tableBytes } from './reference.ts';
import {
  contentsOf,
  find,
  hashed,
  judged,
  open,
  PASSWORD,
  readFile,
  SAMPLE,
  sampleStore,
} from './support.ts';

const folder = (number: number, ...images: string[]) => ({ number, length: 0, isDirectory: true, images });
const file = (number: number, length = 0, ...images: string[]) => ({
  number,
  length,
  isDirectory: false,
  images,
});

async function storeOf(
  table: RawInode[] | Buffer,
  images: Record<string, Uint8Array> = {},
): Promise<MemoryStore> {
  const store = new MemoryStore({ local: true });
  const all = { ...images, i: Array.isArray(table) ? tableBytes(table) : table };
  for (const [name, data] of Object.entries(all))
    await store.put(name, encodeImage(data, PASSWORD), { name });
  return store;
}

describe("the original program's volume", () => {
  test.each([
    ['Node', nodePlatform],
    ['the web', webPlatform],
  ])('gives its hashes and its empty folder with the primitives of %s', async (_, platform) => {
    expect(hashed(await contentsOf(await open(await sampleStore(), { platform })))).toEqual(SAMPLE);
  });

  test('reads the same in the second implementation, which may therefore judge ours', async () => {
    expect(hashed(judged(await sampleStore()))).toEqual(SAMPLE);
  });

  test('has its times, and no length for a file without images', async () => {
    const volume = await open(await sampleStore());
    const times = { birthtime: 0x1a2ac9d4ebd, atime: 0x1a2ac9d4ec1, mtime: 0x1a2ac9d4ec1 };
    expect(await volume.stat('/hello.txt')).toMatchObject({ size: 22, ...times });
    expect(await volume.stat('/empty.bin')).toMatchObject({ size: 0 });
    expect(await volume.status()).toMatchObject({
      files: 8,
      directories: 4,
      logicalBytes: 307_556,
      images: 12,
    });
    expect(await volume.check({ readData: true })).toMatchObject({
      ok: true,
      images: 12,
      bytesRead: 307_556,
    });
  });

  test('names the files that damage hits, and reads the others', async () => {
    const store = await sampleStore();
    store.files.delete('468703135');
    await store.put('', encodeImage(Buffer.from('x'), 'another password'), { name: '521595368' });
    const volume = await open(store);
    await expect(readFile(volume, '/hello.txt')).rejects.toMatchObject({
      code: 'damaged',
      path: '/hello.txt',
    });
    await expect(readFile(volume, '/one-byte.bin')).rejects.toMatchObject({ code: 'damaged' });
    expect(await readFile(volume, '/docs/new-name.txt')).toEqual(Buffer.from('renamed later\n'));
    expect(await volume.check()).toMatchObject({ ok: false, lostFiles: [{ path: '/hello.txt' }] });
    expect((await volume.check({ readData: true })).badImages).toEqual([
      { id: '468703135', problem: 'missing', recoverable: false },
      { id: '521595368', problem: 'corrupt', recoverable: false },
    ]);
  });

  test('is not called damaged when a download fails', async () => {
    const store = await sampleStore();
    const volume = await open(store);
    store.get = () => Promise.reject(new FfsError('unreachable', 'The line is down.'));
    await expect(readFile(volume, '/hello.txt')).rejects.toMatchObject({ code: 'unreachable' });
    await expect(volume.check({ readData: true })).rejects.toMatchObject({ code: 'unreachable' });
  });
});

test('a file in images of any sizes reads whole and by range', async () => {
  const data = randomBytes(1000);
  const parts = { 2: data.subarray(0, 7), 3: data.subarray(7, 700), 4: data.subarray(700) };
  const store = await storeOf([folder(0, '1'), file(1, 1000, '2', '3', '4')], {
    1: directoryBytes([['a', 1]]),
    ...parts,
  });
  const volume = await open(store);
  expect(Buffer.concat(await toArray(volume.read('/a', { start: 5, end: 705 })))).toEqual(
    data.subarray(5, 705),
  );
  expect(await readFile(volume, '/a')).toEqual(data);
});

test('the password counts as typed, with no normalising', async () => {
  const store = new MemoryStore();
  await store.put('i', encodeImage(tableBytes([folder(0)]), 'cafe\u0301'), { name: 'i' });
  expect(await find(store, 'cafe\u0301')).toBeDefined();
  expect(await find(store, 'caf\u00e9')).toBeUndefined();
});

test('names that are not UTF-8 stay apart, and keep their bytes when the folder is rewritten', async () => {
  const root = directoryBytes([
    ['ÿ', 1],
    [Buffer.of(0xfe), 2],
    [Buffer.of(0xff), 3],
  ]);
  const store = await storeOf([folder(0, '1'), file(1), file(2), file(3)], { 1: root });
  const volume = await open(store);
  await volume.mkdir('/a');
  await volume.commit();
  expect(Object.keys(await contentsOf(await open(store)))).toEqual(['/a', '/þ', '/ÿ', '/ÿ~3']);
});

describe('hostile records', () => {
  const one = tableBytes([folder(0)]);
  test.each<[string, RawInode[] | Buffer, RegExp]>([
    [
      'an absurd count',
      Buffer.concat([Buffer.from('ind'), be32(2 ** 32 - 1)]),
      /no room for 4294967295 inodes/,
    ],
    [
      'an absurd number of images',
      Buffer.concat([one.subarray(0, -4), be32(2 ** 31)]),
      /no room for 2147483648 images/,
    ],
    ['no root', [file(1)], /no root/],
    ['a file for a root', [file(0)], /no root/],
    ['one inode twice', [folder(0), file(1), file(1)], /inode 1 twice/],
    ['one image twice', [folder(0, '1', '1')], /one image twice/],
    ['an endless id', [folder(0, '1'.repeat(300))], /does not end/],
    ['bytes after its end', Buffer.concat([one, Buffer.of(0)]), /goes on/],
    ['a directory in its place', directoryBytes([]), /something else/],
  ])('a table with %s is damage', async (_, table, message) => {
    await expect(find(await storeOf(table))).rejects.toMatchObject({
      code: 'damaged',
      message: expect.stringMatching(message),
    });
  });

  test.each<[string, Buffer, RegExp]>([
    ['an absurd count', Buffer.concat([Buffer.from('dir'), be32(2 ** 32 - 1)]), /no room/],
    ['".."', directoryBytes([['..', 2]]), /impossible name "\.\."/],
    ['"."', directoryBytes([['.', 2]]), /impossible name/],
    ['"a/b"', directoryBytes([['a/b', 2]]), /impossible name "a\/b"/],
    ['a slash in a name that is not UTF-8', directoryBytes([[Buffer.of(0xff, 0x2f), 2]]), /impossible name/],
    ['an empty name', directoryBytes([['', 2]]), /impossible name/],
    ['an endless name', directoryBytes([['a'.repeat(9999), 2]]), /does not end/],
    [
      'one name twice',
      directoryBytes([
        ['a', 2],
        ['a', 3],
      ]),
      /"a" twice/,
    ],
    ['a missing inode', directoryBytes([['a', 99]]), /the table lacks/],
    ['itself', directoryBytes([['a', 1]]), /cycle/],
    ['the root', directoryBytes([['a', 0]]), /cycle/],
    [
      'two names for one inode',
      directoryBytes([
        ['a', 2],
        ['b', 2],
      ]),
      /another name/,
    ],
  ])(
    'a directory with %s is damage, and nothing can be deleted through it',
    async (_, directory, message) => {
      const inodes = [folder(0, '1'), folder(1, '2'), file(2), file(3)];
      const volume = await open(await storeOf(inodes, { 1: directoryBytes([['bad', 1]]), 2: directory }));
      const error = { code: 'damaged', message: expect.stringMatching(message) };
      await expect(contentsOf(volume)).rejects.toMatchObject(error);
      await expect(volume.remove('/bad', { recursive: true })).rejects.toMatchObject(error);
      expect(volume.activity().dirty).toBe(false);
      expect(await volume.check()).toMatchObject({ ok: false, lostFiles: [{ path: '/bad' }] });
    },
  );

  test.each([0, 2, 4, 2 ** 32 - 1])('three bytes under a stated length of %i are damage', async (length) => {
    const images = { 1: directoryBytes([['a', 1]]), 2: Buffer.from('abc') };
    const volume = await open(await storeOf([folder(0, '1'), file(1, length, '2')], images));
    await expect(readFile(volume, '/a')).rejects.toMatchObject({ code: 'damaged', path: '/a' });
    expect((await volume.check({ readData: true })).ok).toBe(false);
  });

  test("a table that names somebody else's files does not get them deleted", async () => {
    const inodes = [folder(0, '1'), file(1, 5, 'notes.txt', '77', 'i', '../x')];
    const store = await storeOf(inodes, { 1: directoryBytes([['a', 1]]) });
    for (const name of ['notes.txt', '77']) await store.put(name, Buffer.from('mine'), { name });
    const volume = await open(store);
    await volume.remove('/a');
    await volume.commit();
    expect([...store.files.keys()].sort()).toEqual(['77', 'i', 'notes.txt']);
  });

  test('a later version of the format is not damage', async () => {
    const store = new MemoryStore();
    await store.put('i', encodeImage(one, PASSWORD, { version: 2 }), { name: 'i' });
    await expect(find(store)).rejects.toMatchObject({ code: 'newer-format' });
  });
});
