import { describe, expect, it } from 'vitest';
import { toArray } from '../src/async.ts';
import { classOf } from '../src/blocks/padding.ts';
import { BLOCK_BYTES } from '../src/blocks/ref.ts';
import { KIB, MIB } from '../src/bytes.ts';
import { Chunker } from '../src/files/chunker.ts';
import type { Volume } from '../src/index.ts';
import { MemoryJournal } from './support/index.ts';
import { chunksOf } from './support/internals.ts';
import { Random } from './support/random.ts';
import { bytesOf, newVolume, seededVolume, sha256, type TestVolume, text } from './support/volumes.ts';

/** Noise with runs of zeros on both sides of the length that makes a hole. */
function patchy(seed: string, size: number): Uint8Array {
  const random = new Random(seed);
  const bytes = random.bytes(size);
  for (const length of [5, 32 * KIB - 1, 32 * KIB, 100 * KIB, 700 * KIB]) {
    const start = random.below(size - MIB - length);
    bytes.fill(0, start, start + length);
  }
  return bytes;
}

function withInsertions(bytes: Uint8Array, offsets: number[]): Uint8Array {
  const ends = [...offsets, bytes.length];
  return Buffer.concat(ends.flatMap((end, i) => [bytes.subarray(ends[i - 1], end), text('inserted')]));
}

async function uploadedBy(
  { store, volume }: Pick<TestVolume, 'store' | 'volume'>,
  work: () => Promise<unknown>,
) {
  const before = store.counts.bytesUp;
  await work();
  await volume.commit();
  return store.counts.bytesUp - before;
}

async function copyIn(volume: Volume, path: string, bytes: Uint8Array, step: () => number, syncs = 0) {
  const handle = await volume.create(path);
  for (let at = 0, count = 1; at < bytes.length; count++) {
    const piece = bytes.subarray(at, at + step());
    await handle.write(at, piece);
    at += piece.length;
    if (count % syncs === 0) await volume.sync();
  }
  await handle.close();
}

describe('the chunker', () => {
  const lengthsOf = (key: string, bytes: Uint8Array) => {
    const chunker = new Chunker(new Random(key).bytes(32));
    const lengths: number[] = [];
    for (let at = 0; at < bytes.length; at += lengths[lengths.length - 1])
      lengths.push(chunker.lengthIn(bytes.subarray(at, at + BLOCK_BYTES)));
    return lengths;
  };
  const noise = new Random('noise').bytes(8 * MIB).map((byte) => byte || 1);

  it('keeps its boundaries, since other ones would store every file again', () => {
    expect(lengthsOf('key', noise).slice(0, 4)).toEqual([157_505, 167_817, 176_507, 138_334]);
  });

  it('gives chunks of about 160 KiB, and others under another key', () => {
    const [ours, theirs] = [lengthsOf('key', noise), lengthsOf('another', noise)];
    expect(noise.length / ours.length / KIB).toSatisfy((mean) => mean > 145 && mean < 175);
    expect(ours.filter((length) => length < BLOCK_BYTES && theirs.includes(length))).toEqual([]);
  });
});

describe('content-defined chunks', () => {
  it.each([
    { most: 3 * MIB, syncs: 0 },
    { most: 5000, syncs: 0 },
    { most: 20_000, syncs: 1 },
    { most: 400_000, syncs: 1 },
    { most: 70_000, syncs: 3 },
  ])(
    'are those of writeFile for writes of up to $most bytes, synced every $syncs',
    async ({ most, syncs }) => {
      const test = await seededVolume('same');
      const content = patchy('same', 5 * MIB);
      const random = new Random(most);
      const volume = await test.open({ journal: new MemoryJournal() });
      await copyIn(volume, '/copied', content, () => 1 + random.below(most), syncs);
      await volume.writeFile('/whole', content);
      await volume.commit();
      // What was synced at the very end is still in pieces.
      const settled = syncs ? content.length - 2 * BLOCK_BYTES : Infinity;
      const layout = async (path: string) =>
        (await chunksOf(test, path))
          .filter(({ offset }) => offset < settled)
          .map(({ offset, end }) => [offset, end]);
      expect(await layout('/copied')).toEqual(await layout('/whole'));
      expect(sha256(await bytesOf(await test.open(), '/copied'))).toBe(sha256(content));
    },
  );

  it('are the same whether zeros are written or skipped', async () => {
    const test = await seededVolume('zeros');
    const content = patchy('zeros', 4 * MIB).fill(0, 8192, 20_480);
    const handle = await test.volume.create('/sparse');
    for (let at = 0; at < content.length; at += 4096) {
      const page = content.subarray(at, at + 4096);
      if (page.some(Boolean)) await handle.write(at, page);
    }
    await handle.close();
    expect(await uploadedBy(test, () => test.volume.writeFile('/whole', content))).toBeLessThan(3.5 * MIB);
    expect(await chunksOf(test, '/sparse')).toEqual(await chunksOf(test, '/whole'));
  });

  it('store little more than the chunks in which bytes were inserted', async () => {
    const test = await seededVolume('shift');
    const content = new Random('shift').bytes(16 * MIB);
    expect(await uploadedBy(test, () => test.volume.writeFile('/file', content))).toBeLessThan(16.5 * MIB);
    const other = { ...test, volume: await test.open() };
    const once = withInsertions(content, [1000]);
    expect(await uploadedBy(other, () => copyIn(other.volume, '/once', once, () => 128 * KIB))).toBeLessThan(
      600_000,
    );
    const often = withInsertions(
      content,
      [1, 2, 3, 5, 7, 8, 10, 11, 13, 14].map((n) => n * MIB),
    );
    expect(await uploadedBy(other, () => other.volume.writeFile('/file', often))).toBeLessThan(3 * MIB);
    expect(sha256(await bytesOf(await test.open(), '/file'))).toBe(sha256(often));
  });

  it('are found again after two rekeys', async () => {
    const test = await newVolume();
    const content = new Random('rekey').bytes(2 * MIB);
    await test.volume.writeFile('/file', content);
    await test.volume.keys.rekey('second');
    await (await test.open({ password: 'second' })).keys.rekey('third');
    const volume = await test.open({ password: 'third' });
    expect(await uploadedBy({ ...test, volume }, () => volume.writeFile('/copy', content))).toBeLessThan(
      30 * KIB,
    );
  });

  it('are padded to classes, by 3% at most', async () => {
    const test = await newVolume();
    const content = new Random('padding').bytes(3 * MIB);
    await test.volume.writeFile(
      '/file',
      content.map((byte, i) => (i < MIB ? byte | 0xf0 : byte)),
    );
    await test.volume.commit();
    const chunks = await chunksOf(test, '/file');
    expect(new Set(chunks.map(({ ref }) => ref.codec))).toEqual(new Set([2, 3]));
    for (const { ref } of chunks) expect(classOf(ref.length - 16)).toBe(ref.length - 16);
    for (let length = 2048; length <= BLOCK_BYTES; length += 97)
      expect(classOf(length)).toSatisfy((padded) => padded >= length && padded <= length * (1 + 1 / 32));
  });
});

describe('format 1', () => {
  async function written() {
    const test = await seededVolume('format 1', 1);
    const content = patchy('format 1', 4 * MIB + 77);
    await test.volume.writeFile('/file', content);
    await test.volume.commit();
    return { test, content };
  }

  it('is not stored again after an upgrade, however it is written', async () => {
    const { test, content } = await written();
    await test.volume.upkeep.upgrade();
    const volume = await test.open({ journal: new MemoryJournal() });
    const again = async () => {
      await volume.writeFile('/file', content);
      await copyIn(volume, '/copy', content, () => 128 * KIB);
    };
    expect(await uploadedBy({ ...test, volume }, again)).toBeLessThan(30 * KIB);
    await copyIn(volume, '/synced', content, () => 300_000, 1);
    await volume.commit();
    expect((await chunksOf(test, '/synced')).slice(0, -2)).toEqual(
      (await chunksOf(test, '/file')).slice(0, -2),
    );
  });

  it('shows no difference from the same bytes in other chunks', async () => {
    const { test, content } = await written();
    const { volume } = test;
    await volume.history.createSnapshot('before');
    await volume.upkeep.upgrade();
    const handle = await volume.open('/file');
    const changeAfter = async (bytes: Uint8Array) => {
      await handle.write(4 * MIB - 5000, bytes);
      await volume.commit();
      return (await toArray(volume.history.diff('before'))).map(({ change }) => change);
    };
    expect(await changeAfter(text('other'))).toEqual(['changed']);
    expect(await changeAfter(content.subarray(4 * MIB - 5000, 4 * MIB - 4000))).toEqual(['attributes']);
  });
});
