import { describe, expect, it } from 'vitest';
import { BLOCK_BYTES } from '../src/blocks/ref.ts';
import { KIB, MIB } from '../src/bytes.ts';
import type { FileHandle, Files, FormatVersion } from '../src/index.ts';
import { MemoryJournal } from './support/index.ts';
import { chunksOf } from './support/internals.ts';
import { Random } from './support/random.ts';
import { allThatOpens } from './support/receiver.ts';
import { bytesOf, namesIn, seededVolume, sha256, text } from './support/volumes.ts';

const PAGE = 4096;

async function storedFile(size: number, format?: FormatVersion) {
  const test = await seededVolume(size, format);
  const content = Buffer.from(new Random('stored').bytes(size));
  await test.volume.mkdir('/folder');
  await test.volume.writeFile('/folder/file', content);
  await test.volume.commit();
  return { ...test, content };
}

async function expectFile(files: Files, content: Uint8Array, path = '/folder/file') {
  expect(sha256(await bytesOf(files, path))).toBe(sha256(content));
}

describe('small writes', () => {
  it.each([{ journal: new MemoryJournal() }, {}])(
    'store under 16 KiB each when synced, and fetch no chunk',
    async (options) => {
      const { store, content, open } = await storedFile(24 * MIB);
      const volume = await open(options);
      const handle = await volume.open('/folder/file');
      const [random, writes, before] = [new Random('scattered'), 150, store.storedBytes];
      store.counts.bytesDown = 0;
      for (let i = 0; i < writes; i++) {
        const at = random.below(content.length / PAGE) * PAGE;
        content.set(random.bytes(PAGE), at);
        await handle.write(at, content.subarray(at, at + PAGE));
        await volume.sync();
      }
      expect(store.counts.bytesDown).toBeLessThan(2 * MIB);
      await volume.commit();
      expect((store.storedBytes - before) / writes).toBeLessThan(16 * KIB);
      await expectFile(await open(), content);
    },
  );

  it('near the start of each chunk do not add up to a reason to store the chunks again', async () => {
    const test = await storedFile(3 * MIB);
    const { store, content } = test;
    const chunks = await chunksOf(test, '/folder/file');
    const volume = await test.open();
    const [handle, before] = [await volume.open('/folder/file'), store.storedBytes];
    for (let skip = 1000; skip <= 10_000; skip += 1000) {
      for (const { offset } of chunks.slice(0, -1)) {
        const at = offset + skip;
        await handle.write(at, content.fill('x', at, at + 16).subarray(at, at + 16));
      }
    }
    await volume.commit();
    expect(store.storedBytes - before).toBeLessThan(128 * KIB);
    await expectFile(await test.open(), content);
  });

  it('append to a synced log cheaply, and leave it in whole chunks', async () => {
    const test = await storedFile(1000);
    const volume = await test.open({ journal: new MemoryJournal() });
    const [handle, before] = [await volume.open('/folder/file'), test.store.storedBytes];
    const added = new Random('log').bytes(400 * PAGE);
    for (let at = 0; at < added.length; at += PAGE) {
      await handle.write(1000 + at, added.subarray(at, at + PAGE));
      await volume.sync();
    }
    await volume.commit();
    expect((test.store.storedBytes - before) / 400).toBeLessThan(16 * KIB);
    expect((await chunksOf(test, '/folder/file')).length).toBeLessThan(12 + 32);
    await expectFile(await test.open(), Buffer.concat([test.content, added]));
  });

  it.each([1, -1])('are folded back when they pile up (direction %i)', async (direction) => {
    const test = await storedFile(100_000);
    const volume = await test.open({ journal: new MemoryJournal() });
    const handle = await volume.open('/folder/file');
    for (let i = 0; i < 200; i++) {
      for (const middle of [50_000, 5 * MIB]) await handle.write(middle + direction * i * 100, text(`${i}`));
      await volume.sync();
    }
    await volume.commit();
    expect((await chunksOf(test, '/folder/file')).length).toBeLessThanOrEqual(2 * 32);
  });

  it('leave a file whose pieces a streaming reader may wipe', async () => {
    const { volume, content, open } = await storedFile(MIB);
    const handle = await volume.open('/folder/file');
    await handle.write(PAGE, content.subarray(PAGE, 2 * PAGE).fill(1));
    await volume.writeFile('/tiny', text('tiny'));
    await volume.commit();
    for (const path of ['/folder/file', '/tiny']) for await (const piece of volume.read(path)) piece.fill(0);
    await handle.truncate(3 * PAGE);
    await handle.close();
    await volume.rename('/tiny', '/moved');
    await volume.commit();
    const other = await open();
    await expectFile(other, content.subarray(0, 3 * PAGE));
    await expectFile(other, text('tiny'), '/moved');
  });

  it('are stored although the chunk under them cannot be read', async () => {
    const { store, open } = await storedFile(3 * MIB);
    for (const file of store.files.values())
      if (file.bytes.length > 2 * MIB) store.files.delete(file.locator);
    const volume = await open();
    const handle = await volume.open('/folder/file');
    for (let i = 0; i < 40; i++) await handle.write(1000 + 100 * i, text('kept'));
    await volume.commit();
    const reopened = await (await open()).open('/folder/file');
    expect(Buffer.from(await reopened.read(4900, 4)).toString()).toBe('kept');
    await expect(reopened.read(4900, 5)).rejects.toMatchObject({ code: 'damaged' });
  });

  it('from two devices give two files, though both show parts of one block', async () => {
    const { volume, content, open } = await storedFile(100_000);
    for (const [at, device] of [await open(), await open()].entries()) {
      await (await device.open('/folder/file')).write(5000 + at, text('mark'));
      await device.commit();
    }
    await volume.refresh();
    const copies = await Promise.all(
      (await namesIn(volume, '/folder')).map((name) => bytesOf(volume, `/folder/${name}`)),
    );
    const expected = [5000, 5001].map((at) => Buffer.from(content).fill('mark', at, at + 4));
    expect(copies.map(sha256).sort()).toEqual(expected.map(sha256).sort());
  });

  it.each([false, true])('do not let a share read what they replaced (follow: %s)', async (follow) => {
    const { store, volume, content, openShare } = await storedFile(2 * MIB);
    await volume.link('/folder/file', '/folder/linked');
    await volume.mkdir('/folder/deep');
    await volume.writeFile('/folder/deep/file', content);
    const places = [5000, 1.5 * MIB];
    const replaced = places.map((at) => Buffer.from(content.subarray(at, at + 16)));
    for (const path of ['/folder/file', '/folder/deep/file']) {
      const handle = await volume.open(path);
      for (const at of places) await handle.write(at, content.fill('x', at, at + 16).subarray(at, at + 16));
      await handle.close();
    }
    const { token } = await volume.shares.create('/folder', { follow });
    const readable = await allThatOpens(store, token);
    expect(readable.includes(content.subarray(5016, 5032))).toBe(true);
    expect(replaced.filter((bytes) => readable.includes(bytes))).toEqual([]);
    for (const path of ['/linked', '/deep/file']) await expectFile(await openShare(token), content, path);
  });

  /** With a small write in each of its chunks. */
  async function riddledFile(size: number) {
    const test = await storedFile(size);
    const handle = await test.volume.open('/folder/file');
    for (let at = 5000; at < size; at += 100_000)
      await handle.write(at, test.content.fill('x', at, at + 16).subarray(at, at + 16));
    await handle.close();
    await test.volume.commit();
    return test;
  }

  it('leave a following share whole on a site that another session writes', async () => {
    const { store, volume, content, open, openShare } = await riddledFile(3 * MIB);
    const { id, token } = await volume.shares.create('/folder', { follow: true });
    const site = (await (await open()).shares.imagesOf(id)).map(({ locator }) => locator);
    for (const name of store.files.keys()) if (!site.includes(name)) store.files.delete(name);
    await expectFile(await openShare(token), content, '/file');
  });

  it('are warned of when they are too many for a following share to hide', async () => {
    const { volume, warnings } = await riddledFile(MIB);
    await volume.shares.create('/folder/file', { follow: true });
    expect(warnings).toEqual([]);
    for (let i = 0; i < 33; i++) await volume.link('/folder/file', `/folder/${i}`);
    await volume.shares.create('/folder', { follow: true });
    expect(warnings).toEqual([expect.stringContaining('written over')]);
  });
});

describe('a file that is changed at random', () => {
  const SIZES = [1, 100, 512, PAGE, PAGE, 40_000, 130 * KIB, BLOCK_BYTES, BLOCK_BYTES + 9, 700_000];
  const MOST_BYTES = 3 * MIB;
  const SEEDS = Array.from({ length: Number(process.env.FFS_CHUNK_SEEDS ?? 6) }, (_, seed) => seed);

  /** A plain array of bytes that gets the same changes as a handle. */
  class Model {
    readonly #bytes = Buffer.alloc(MOST_BYTES + 700_000);
    #size = 0;
    #lastEnd = 0;

    constructor(private readonly random: Random) {}

    get content(): Buffer {
      return this.#bytes.subarray(0, this.#size);
    }

    somewhere(): number {
      const { random } = this;
      const near = random.pick([
        0,
        512,
        this.#size,
        this.#lastEnd,
        this.#lastEnd,
        random.below(12) * BLOCK_BYTES,
      ]);
      const at = random.pick([
        near,
        near,
        near + random.below(7) - 3,
        near + random.below(80_000) - 40_000,
        random.below(MOST_BYTES),
      ]);
      return Math.abs(at) % MOST_BYTES;
    }

    async write(handle: FileHandle, length: number): Promise<void> {
      const [at, data] = [this.somewhere(), this.random.bytes(length)];
      if (this.random.chance(0.25)) data.fill(0, ...this.random.pick([[0], [length >> 1], [0, length >> 1]]));
      this.#bytes.set(data, at);
      this.#lastEnd = at + length;
      this.#size = Math.max(this.#size, at + length);
      await handle.write(at, data);
      data.fill(1);
    }

    async truncate(handle: FileHandle): Promise<void> {
      this.#size = this.somewhere();
      this.#bytes.fill(0, this.#size);
      await handle.truncate(this.#size);
    }
  }

  it.each(SEEDS)(
    'follows a plain array through an upgrade, crashes, collection and a rekey (seed %i)',
    async (seed) => {
      const random = new Random(seed);
      const test = await seededVolume(seed, 1, { retention: { hours: 0, days: 0, months: 0 } });
      const model = new Model(random);
      let journal = new MemoryJournal();
      let volume = await test.open({ journal });
      let handle = await volume.create('/file');
      for (let step = 0; step < 260; step++) {
        if (step === 50) {
          await volume.commit();
          // Format 1 has its chunks on the grid, whole and unpadded.
          for (const { offset, ref } of await chunksOf(test, '/file'))
            expect([offset % BLOCK_BYTES, ref.codec >> 1, ref.part, ref.isLoose]).toEqual([
              0,
              0,
              undefined,
              undefined,
            ]);
          await model.write(handle, PAGE);
          await volume.upkeep.upgrade();
        }
        const choice = random.below(100);
        if (choice < 65)
          await model.write(handle, random.pick(SIZES.slice(0, step % 80 < 40 ? undefined : 5)));
        else if (choice < 70) await model.truncate(handle);
        else if (choice < 88) await volume.sync();
        else if (choice < 92) await volume.commit();
        else {
          await (choice < 97 ? handle.close() : volume.sync());
          if (choice >= 97) {
            const left = journal.copy();
            journal = new MemoryJournal();
            volume = await test.open({ journal });
            await volume.recover(left);
          }
          handle = await volume.open('/file');
        }
        const [at, length] = [model.somewhere(), random.pick(SIZES)];
        expect(handle.stat().size).toBe(model.content.length);
        expect(
          model.content.subarray(at, at + length).equals(await handle.read(at, length)),
          `step ${step}`,
        ).toBe(true);
      }
      await volume.commit();
      const { content } = model;
      const isLike = (bytes: Uint8Array) =>
        volume.hasContent?.('/file', async (at, length) => bytes.subarray(at, at + length));
      const other = Buffer.from(content);
      other[random.below(other.length)] ^= 1;
      expect([await isLike(content), await isLike(other)]).toEqual([true, content.length === 0]);
      const { token } = await volume.shares.create('/file');
      await volume.upkeep.collect({ graceMs: 0 });
      await expectFile(await test.openShare(token), content, '/file');
      // An edit that only a journal holds has to be mended from the copy under the new keys.
      await model.write(handle, PAGE);
      await volume.sync();
      await (await test.open()).keys.rekey('new');
      await (await test.open({ password: 'new' })).recover(journal);
      const renewed = await test.open({ password: 'new' });
      await expectFile(renewed, model.content, '/file');
      expect(await renewed.check({ readData: true })).toMatchObject({ ok: true });
    },
  );
});
