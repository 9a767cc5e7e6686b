import { randomBytes } from 'node:crypto';
import { type ByteRange, pathOfLabel, type Store, type StoredImage } from '@ffs/core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { randomPng } from '../../src/doctor/test-image.ts';

export { randomPng };

/** `form` is 1 for format 1, and for format 2 either 2 for an index image or 3 for data. */
export const randomLabel = (form = 1) => `0${form}${randomBytes(71).toString('hex')}`;

export async function listAll(store: Store): Promise<StoredImage[]> {
  const images = new Map<string, StoredImage>();
  for await (const page of store.list()) for (const image of page.images) images.set(image.locator, image);
  return [...images.values()];
}

const same = (a: Uint8Array, b: Uint8Array) => Buffer.compare(a, b) === 0;

export interface ContractOptions {
  /** For a read-only store: opens it afresh on what has been written so far. */
  reader?: (writer: Store) => Promise<Store>;
  /** For a store that cannot list its index images apart. */
  listsEverything?: boolean;
  /** How far the host's clock is ahead. */
  clockLeadMs?: number;
}

/** What every store must do. `open` is called once, and gives a new and empty store with prompt listings. */
export function storeContract(name: string, open: () => Promise<Store>, options: ContractOptions = {}): void {
  describe(`the store contract: ${name}`, () => {
    const opened: Store[] = [];
    const hostTime = () => Date.now() + (options.clockLeadMs ?? 0);
    let writer: Store;
    beforeAll(async () => {
      writer = await open();
      opened.push(writer);
    });
    afterAll(async () => {
      for (const store of opened) await store.close?.();
    });

    async function reader(): Promise<Store> {
      const store = await options.reader?.(writer);
      if (store) opened.push(store);
      return store ?? writer;
    }

    async function stored(bytes: number, form = 1) {
      const [label, png] = [randomLabel(form), randomPng(bytes)];
      const image = await writer.put(label, png);
      const store = await reader();
      const listed = (await listAll(store)).filter((entry) => entry.label === label);
      expect(listed).toHaveLength(1);
      return { store, png, image, listed: listed[0] };
    }

    test('an empty store lists one empty page, with its clock', async () => {
      const pages = [];
      for await (const page of (await reader()).list()) pages.push(page);
      expect(pages.map((page) => page.images)).toEqual([[]]);
      expect(Math.abs(pages[0].time - hostTime())).toBeLessThan(600_000);
    });

    async function listIndex(store: Store) {
      const pages = [];
      for await (const page of store.list({ indexOnly: true })) pages.push(page);
      expect(pages).toHaveLength(1);
      return pages[0];
    }

    test('a store without index images lists none', async () => {
      expect((await listIndex(await reader())).images).toEqual([]);
    });

    test('index images are listed apart, and the rest is found by name', async () => {
      const [old, data, index] = [await stored(5_000, 1), await stored(5_000, 3), await stored(5_000, 2)];
      const { store } = index;
      const labels = [old, data, index].map(({ image }) => image.label);
      const { images, unlisted } = await listIndex(store);
      expect((await listAll(store)).map(({ label }) => label).sort()).toEqual(labels.toSorted());
      expect(images.map(({ label }) => label).sort()).toEqual(
        options.listsEverything ? labels.toSorted() : [labels[2]],
      );
      expect(unlisted?.map(({ member }) => member).sort()).toEqual(
        options.listsEverything ? undefined : (store.traits.members?.toSorted() ?? [undefined]),
      );
      for (const { image, listed, png } of unlisted ? [old, data, index] : []) {
        const locator =
          unlisted?.find(({ member }) => member === listed.member)?.prefix + pathOfLabel(image.label);
        expect(locator).toBe(listed.locator);
        expect(same((await store.get(locator)).bytes, png)).toBe(true);
      }
      for (const { prefix } of unlisted ?? []) {
        const probe = store.get(prefix + pathOfLabel(randomLabel(3)), { start: 0, end: 1 });
        await expect(probe).rejects.toMatchObject({ code: 'image-missing' });
      }
      await writer.delete(index.image.locator);
      expect((await listAll(await reader())).map(({ label }) => label).sort()).toEqual(labels.slice(0, 2));
    });

    test('an image is listed with its time and comes back byte for byte', async () => {
      const { store, png, image, listed } = await stored(3 << 20);
      if (store === writer) expect(listed).toMatchObject({ locator: image.locator, name: image.name });
      for (const { time, size } of [image, listed]) {
        expect(Math.abs(time - hostTime())).toBeLessThan(600_000);
        expect([undefined, png.length]).toContain(size);
      }
      const { bytes, whole } = await store.get(listed.locator);
      expect([whole, same(bytes, png)]).toEqual([true, true]);
    });

    test('a range gives the bytes that exist, or the whole file marked as such', async () => {
      const { store, png, listed } = await stored(50_000);
      const size = png.length;
      const ranges: ByteRange[] = [
        { start: 0, end: 1 },
        { start: 1000, end: 33_333 },
        { start: size - 1, end: size },
        { start: size - 10, end: size + 5_000_000 },
        { start: size, end: size + 10 },
        { start: size + 50, end: size + 60 },
      ];
      for (const range of ranges) {
        const { bytes, whole } = await store.get(listed.locator, range);
        expect(same(bytes, whole ? png : png.subarray(range.start, range.end)), JSON.stringify(range)).toBe(
          true,
        );
      }
    });

    test('parallel uploads all arrive, each under its own locator', async () => {
      const pngs = new Map(
        Array.from({ length: 12 }, (_, count) => [randomLabel(1 + (count % 3)), randomPng(5_000)]),
      );
      await Promise.all([...pngs].map(([label, png]) => writer.put(label, png)));
      const store = await reader();
      const listed = await listAll(store);
      for (const [label, png] of pngs) {
        const copies = listed.filter((image) => image.label === label);
        expect(copies).toHaveLength(1);
        expect(same((await store.get(copies[0].locator)).bytes, png)).toBe(true);
      }
    });

    test('an upload may be repeated', async () => {
      const { png, image } = await stored(5_000);
      await writer.put(image.label, png);
      const store = await reader();
      const copies = (await listAll(store)).filter(({ label }) => label === image.label);
      expect([1, 2]).toContain(copies.length);
      for (const { locator } of copies) expect(same((await store.get(locator)).bytes, png)).toBe(true);
    });

    test('a listing from a time on shows what came since', async () => {
      const { store, listed } = await stored(5_000);
      const labels = [];
      for await (const page of store.list({ since: listed.time }))
        labels.push(...page.images.map((i) => i.label));
      expect(labels).toContain(listed.label);
    });

    test('a deleted image is missing, its neighbour stays, and deleting twice succeeds', async () => {
      const kept = await stored(5_000);
      const { image, listed } = await stored(5_000);
      await writer.delete(image.locator);
      await writer.delete(image.locator);
      const store = await reader();
      const labels = (await listAll(store)).map(({ label }) => label);
      expect([labels.includes(kept.image.label), labels.includes(image.label)]).toEqual([true, false]);
      await expect(store.get(listed.locator)).rejects.toMatchObject({ code: 'image-missing' });
      await expect(store.get(listed.locator, { start: 5, end: 9 })).rejects.toMatchObject({
        code: 'image-missing',
      });
    });

    test('cancelled calls say so and store nothing', async () => {
      const { store, listed } = await stored(5_000);
      const signal = AbortSignal.abort();
      const cancelled = { code: 'cancelled' };
      const label = randomLabel();
      await expect(writer.put(label, randomPng(5_000), { signal })).rejects.toMatchObject(cancelled);
      await expect(store.get(listed.locator, undefined, signal)).rejects.toMatchObject(cancelled);
      await expect(store.list({ signal })[Symbol.asyncIterator]().next()).rejects.toMatchObject(cancelled);
      expect((await listAll(writer)).map((image) => image.label)).not.toContain(label);
    });

    test('it does what its traits say', async () => {
      const { store, listed } = await stored(5_000);
      expect(store.traits.writable).toBe(!options.reader);
      expect(store.traits.imageBytes).toBeLessThan(store.traits.maxImageBytes);
      const { freeBytes = 0, totalBytes = Number.POSITIVE_INFINITY } = await store.space();
      expect(freeBytes).toBeLessThanOrEqual(totalBytes);
      if (!store.traits.writable) {
        await expect(store.put(randomLabel(), randomPng(100))).rejects.toMatchObject({ code: 'EROFS' });
        await expect(store.delete(listed.locator)).rejects.toMatchObject({ code: 'EROFS' });
      } else if (store.traits.choosesNames) {
        const second = randomPng(200);
        await store.put('i', randomPng(100), { name: 'i' });
        const { locator } = await store.put('i', second, { name: 'i' });
        expect((await listAll(store)).filter((image) => image.name === 'i')).toHaveLength(1);
        expect(same((await store.get(locator)).bytes, second)).toBe(true);
      }
    });
  });
}
