import { randomBytes } from 'node:crypto';
import { PNG } from 'pngjs';
import { describe, expect, test, vi } from 'vitest';
import { FfsError } from '../../src/errors.ts';
import { MemoryStore } from '../support/memory-store.ts';
import { encodeImage, tableBytes } from './reference.ts';
import { uploadSample } from './sample.ts';
import {
  contentsOf,
  create,
  find,
  hashed,
  open,
  PASSWORD,
  PhotoHost,
  SAMPLE,
  sampleStore,
} from './support.ts';

const PHOTO = PNG.sync.write(new PNG({ width: 8, height: 8 }));
const NATIVE_LABEL = `01${'a'.repeat(142)}`;
const EMPTY_TABLE = tableBytes([{ number: 0, length: 0, isDirectory: true, images: [] }]);

async function sampleAccount(): Promise<PhotoHost> {
  const host = new PhotoHost();
  await uploadSample(host);
  host.time += 1000;
  return host;
}

async function addPhotos(host: PhotoHost, count: number, listed: object = {}): Promise<void> {
  for (let i = 0; i < count; i++) {
    const { name } = await host.put('holiday', PHOTO);
    Object.assign(host.files.get(name) ?? {}, listed);
  }
}

describe('on a photo host', () => {
  test('later photos that the listing tells apart cost nothing, however many', async () => {
    const host = await sampleAccount();
    await addPhotos(host, 2000, { url: 'https://host.example/1_o.jpg' });
    await addPhotos(host, 2000, { width: 1920, height: 1080 });
    const volume = await open(host);
    expect(host.counts.gets).toBe(1);
    expect(hashed(await contentsOf(volume))).toEqual(SAMPLE);
  });

  test('square PNG photos are looked at, up to a limit that is announced and can be lifted', async () => {
    const host = await sampleAccount();
    await addPhotos(host, 99);
    expect(await find(host)).toBeDefined();
    await addPhotos(host, 200);
    const onWarning = vi.fn();
    host.counts.gets = 0;
    expect(await find(host, PASSWORD, { onWarning })).toBeUndefined();
    expect(host.counts.gets).toBe(100);
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('stopped'), 'search-classic');
    expect(await find(host, PASSWORD, { format: 'classic' })).toBeDefined();
    await expect(create(host)).rejects.toMatchObject({ code: 'EEXIST' });
  });

  test('a wrong password costs four downloads and changes nothing', async () => {
    const host = await sampleAccount();
    expect(await find(host, 'wrong', { format: 'classic' })).toBeUndefined();
    await expect(create(host, 'wrong')).rejects.toMatchObject({ code: 'EEXIST' });
    expect(host.counts).toMatchObject({ gets: 2 * 4, puts: 12, deletes: 0 });
  });

  test('the leftovers of a writer that died do not hide the table, even if they start like one', async () => {
    const host = await sampleAccount();
    for (let i = 0; i < 150; i++) await host.put('', encodeImage(Buffer.from('index.html'), PASSWORD));
    expect(hashed(await contentsOf(await open(host)))).toEqual(SAMPLE);
  });

  test('of two tables in one second, the time inside decides', async () => {
    const host = new PhotoHost();
    await uploadSample(host);
    await host.put('', encodeImage(EMPTY_TABLE, PASSWORD, { time: Date.now() - 60_000 }));
    expect(hashed(await contentsOf(await open(host)))).toEqual(SAMPLE);
  });

  test('a failed download of the table is thrown, and no older table is taken', async () => {
    const host = await sampleAccount();
    const { locator } = await host.put('', encodeImage(EMPTY_TABLE, PASSWORD));
    const get = host.get.bind(host);
    host.get = (wanted) =>
      wanted === locator ? Promise.reject(new FfsError('unreachable', 'Cut.')) : get(wanted);
    await expect(find(host)).rejects.toMatchObject({ code: 'unreachable' });
    await expect(create(host)).rejects.toMatchObject({ code: 'unreachable' });
  });

  test('a listed image that is not delivered is never a wrong password, and bars writing on an older table', async () => {
    const host = await sampleAccount();
    const { locator } = await host.put('', encodeImage(EMPTY_TABLE, PASSWORD));
    const get = host.get.bind(host);
    host.get = (wanted) => get(wanted === locator ? 'gone' : wanted);
    const volume = await open(host);
    expect(volume.behind).toBe('incomplete');
    await expect(volume.mkdir('/a')).rejects.toMatchObject({ code: 'EROFS' });
    host.get = () => get('gone');
    await expect(find(host)).rejects.toMatchObject({ code: 'unreachable' });
  });

  test('a later classic image that does not open bars writing too', async () => {
    const host = await sampleAccount();
    await host.put('', encodeImage(EMPTY_TABLE, 'another password'));
    const volume = await open(host);
    expect(volume).toMatchObject({ behind: 'damaged', readOnly: expect.stringContaining('does not open') });
    expect((await volume.check()).ok).toBe(false);
  });

  test('native images make the volume read-only, even if they come while it is open', async () => {
    const host = await sampleAccount();
    const early = await open(host);
    await early.remove('/hello.txt');
    await host.put(NATIVE_LABEL, PHOTO);
    await expect(early.commit()).rejects.toMatchObject({ code: 'EROFS' });
    await early.close();
    const late = await open(host);
    await expect(late.mkdir('/a')).rejects.toMatchObject({ code: 'EROFS' });
    expect(hashed(await contentsOf(late))).toEqual(SAMPLE);
  });

  test('no volume is made beside native images, or where images do not come back', async () => {
    const shared = new PhotoHost();
    await shared.put(NATIVE_LABEL, PHOTO);
    await expect(create(shared)).rejects.toMatchObject({ code: 'EEXIST' });
    const free = Object.assign(new PhotoHost(), {
      prove: () => Promise.reject(new FfsError('restricted', 'Free.')),
    });
    await expect(create(free)).rejects.toMatchObject({ code: 'restricted' });
    expect(free.files.size).toBe(0);
  });
});

describe('in a folder', () => {
  test('a wrong password finds nothing, and cannot replace the table', async () => {
    const store = await sampleStore();
    const before = new Map(store.files);
    expect(await find(store, `${PASSWORD} `)).toBeUndefined();
    await expect(create(store, 'wrong')).rejects.toMatchObject({ code: 'EEXIST' });
    expect(store.files).toEqual(before);
  });

  test.each([
    ['missing', (store: MemoryStore) => store.delete('i')],
    ['garbage', (store: MemoryStore) => store.put('i', randomBytes(1000), { name: 'i' })],
  ])('a table that is %s is damage, not a wrong password', async (_, harm) => {
    const store = await sampleStore();
    await harm(store);
    await expect(find(store)).rejects.toMatchObject({ code: 'damaged' });
    await expect(create(store)).rejects.toMatchObject({ code: 'damaged' });
    expect(await find(store, 'wrong')).toBeUndefined();
  });

  test('other files are not read, and native images leave the volume writable', async () => {
    const store = new MemoryStore();
    await store.put('holiday', PHOTO, { name: 'holiday.png' });
    await store.put(NATIVE_LABEL, PHOTO);
    expect(await find(store)).toBeUndefined();
    expect(store.counts.gets).toBe(0);
    expect((await create(store)).readOnly).toBeUndefined();
  });
});
