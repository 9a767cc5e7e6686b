import { beforeAll, describe, expect, it } from 'vitest';
import { blocksOfIndex, DedupIndex } from '../src/blocks/dedup-index.ts';
import { ENTRIES_PER_BLOCK, pagesWith, TableBuilder } from '../src/blocks/fingerprints.ts';
import { RECORD_BYTES } from '../src/blocks/index-records.ts';
import type { Ref } from '../src/blocks/ref.ts';
import { KIB } from '../src/bytes.ts';
import type { Writer } from '../src/engine/writer.ts';
import { createVolume } from '../src/index.ts';
import { MemoryStore, testPlatform } from './support/index.ts';
import { engineOf } from './support/internals.ts';
import { Random } from './support/random.ts';
import { bytesOf, type Native, newVolume, PASSWORD, type TestVolume, text } from './support/volumes.ts';

const EVERYTHING = 2 ** 40;
const range = (start: number, end: number) => Array.from({ length: end - start }, (_, i) => start + i);
const hashOf = (content: Uint8Array) => testPlatform.sha256(content);
const block = (number: number) => text(`block ${number}`);

async function storeBlocks(writer: Writer, numbers: number[]): Promise<void> {
  for (const number of numbers) await writer.index.store(block(number));
  await writer.commit();
}

/** Looks the contents up as a new writer that has written `written` bytes. */
async function lookUp(test: TestVolume, contents: Uint8Array[], memory?: number, written = EVERYTHING) {
  const writer = await engineOf(test);
  const index = new DedupIndex(writer.trees, () => writer.state, memory);
  Object.assign(test.store.counts, { gets: 0, bytesDown: 0 });
  await index.prepare(written);
  const refs: (Ref | undefined)[] = [];
  for (const content of contents) refs.push(await index.find(await hashOf(content)));
  return { ...test.store.counts, refs, found: refs.filter(Boolean).length };
}

it('a table finds a fingerprint that spans two of its blocks', () => {
  const builder = new TableBuilder();
  for (const i of range(1, ENTRIES_PER_BLOCK)) builder.add(i, 0);
  for (const page of [65_535, 1, 2]) builder.add(2 ** 32 - 1, page);
  const table = [...builder.blocks()];
  expect([0, 1, 2 ** 31, 2 ** 32 - 1].map((print) => pagesWith(table, print))).toEqual([
    [],
    [0],
    [],
    [1, 2, 65_535],
  ]);
});

describe('an index that is larger than its memory', () => {
  const [COMMITS, EACH] = [9, 2100];
  const all = range(0, COMMITS * EACH).map(block);
  const indexBytes = all.length * RECORD_BYTES;
  let test: TestVolume;

  beforeAll(async () => {
    test = await newVolume();
    const writer = await engineOf(test);
    for (const i of range(0, COMMITS)) await storeBlocks(writer, range(i * EACH, (i + 1) * EACH));
    expect(writer.state.index).toEqual([]);
    expect(writer.state.pagedIndex?.map(({ count }) => count)).toEqual([8 * EACH, EACH]);
  });

  it('finds every block at ten times, with a request for hundreds of them', async () => {
    const { found, gets } = await lookUp(test, all, indexBytes / 10);
    expect(found).toBe(all.length);
    expect(gets).toBeLessThan(all.length / 400);
  });

  it('finds nearly all that return together, when only a sample of fingerprints fits', async () => {
    const memory = indexBytes / 30;
    const { found, gets } = await lookUp(test, all.slice(3000, 9000), memory);
    expect(found).toBeGreaterThan(5950);
    expect(gets).toBeLessThan(20);
    const alone = await Promise.all(range(0, 12).map((i) => lookUp(test, [all[i]], memory)));
    expect(alone.filter(({ found }) => found === 0).length).toBeGreaterThan(3);
  });

  it('asks for no page for new blocks, and for nothing after a small write', async () => {
    const tables = await lookUp(test, []);
    expect(await lookUp(test, range(-3000, 0).map(block))).toMatchObject({ found: 0, gets: tables.gets });
    expect(await lookUp(test, [block(-1)], undefined, 4 * KIB)).toMatchObject({ gets: 0 });
  });
});

it('small commits gather into paged runs', async () => {
  const test = await newVolume();
  const writer = await engineOf(test);
  for (const i of range(0, 9)) await storeBlocks(writer, range(i * 70, (i + 1) * 70));
  expect(writer.state).toMatchObject({ index: [], pagedIndex: [{ count: 630 }] });
  expect((await lookUp(test, range(0, 630).map(block))).found).toBe(630);
});

it('a format 1 index has no paged runs, and is still searched beside them', async () => {
  const store = new MemoryStore();
  const volume = (await createVolume(store, PASSWORD, {
    platform: testPlatform,
    formatVersion: 1,
  })) as Native;
  const writer = await engineOf({ store, volume } as TestVolume);
  await storeBlocks(writer, range(0, 600));
  expect(writer.state.pagedIndex).toBeUndefined();

  let stored = writer.state;
  const index = new DedupIndex(writer.trees, () => stored);
  await index.prepare(EVERYTHING);
  for (const number of range(300, 1200)) await index.store(block(number));
  stored = { ...stored, ...(await index.flush(stored, writer.dot, true)) };
  expect(stored).toMatchObject({ index: writer.state.index, pagedIndex: [{ count: 600 }] });
  for (const number of [0, 1199]) expect(await index.find(await hashOf(block(number)))).toBeDefined();
});

describe('paged runs', () => {
  const random = new Random('files');
  const contents = range(0, 1600).map(() => random.bytes(600));
  const NO_HISTORY = { retention: { hours: 0, days: 0, months: 0 } };

  async function write(volume: Native, folder: string, numbers: number[]) {
    await volume.mkdir(folder);
    for (const i of numbers) await volume.writeFile(`${folder}/${i}`, contents[i]);
  }

  it('of two writers are both kept', async () => {
    const test = await newVolume();
    const writers = [await engineOf(test), await engineOf(test)];
    for (const [i, writer] of writers.entries()) await storeBlocks(writer, range(i * 600, (i + 1) * 600));
    expect((await lookUp(test, range(0, 1200).map(block))).found).toBe(1200);
  });

  it('lose what a collection marks, keep the rest, and are not brought back by a writer that missed it', async () => {
    const test = await newVolume(NO_HISTORY);
    const { volume, store } = test;
    await write(volume, '/stays', range(0, 1000));
    await write(volume, '/goes', range(1000, 1600));
    await volume.commit({ version: 'none' });
    const late = await engineOf(test);
    await volume.remove('/goes', { recursive: true });
    await volume.commit();
    await volume.history.forget('/goes');

    const { puts } = store.counts;
    await volume.upkeep.collect({ dryRun: true });
    expect(store.counts.puts).toBe(puts);
    await volume.upkeep.collect();
    await storeBlocks(late, range(0, 600));
    const stillFound = async () => (await lookUp(test, contents)).refs.flatMap((ref, i) => (ref ? [i] : []));
    expect(await stillFound()).toEqual(range(0, 1000));
    for (const _pass of [1, 2]) await volume.upkeep.collect({ graceMs: 0 });
    expect(await stillFound()).toEqual(range(0, 1000));
    expect(await bytesOf(await test.open(), '/stays/999')).toEqual(Buffer.from(contents[999]));
  });

  it('cost no write when a page is corrupt, and are mended by a collection', async () => {
    const test = await newVolume();
    await write(test.volume, '/first', range(0, 1600));
    await test.volume.commit();
    const { trees, state, reader } = await engineOf(test);
    const [, page] = await blocksOfIndex(trees, state);
    const [{ image, at }] = await reader.places(page);
    const [upload] = reader.fetcher.uploadsOf(image);
    const middle = at + Math.floor(page.length / 2);
    test.store.files.get(upload.image.locator)?.bytes.fill(0, middle, middle + 100);
    expect((await lookUp(test, contents)).found).toBe(800);

    const volume = await test.open();
    await write(volume, '/again', range(0, 1600));
    await volume.commit();
    await volume.upkeep.collect();
    expect((await lookUp(test, contents)).found).toBe(1600);
    expect((await engineOf(test)).state.pagedIndex?.[0].count).toBe(800);
  });
});

it('blocks that are stored side by side lie in order, and equal ones are stored once', async () => {
  const { index } = await engineOf(await newVolume());
  const refs = await Promise.all([1, 2, 1, 3].map((number) => index.store(block(number))));
  expect(refs.map(({ offset }) => offset / refs[0].length)).toEqual([0, 1, 0, 2]);
});
