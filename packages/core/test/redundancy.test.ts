import { describe, expect, it } from 'vitest';
import { ParitySums } from '../src/images/parity.ts';
import type { Redundancy } from '../src/index.ts';
import { filesOfKind } from './support/internals.ts';
import { Random } from './support/random.ts';
import { bytesOf, namesIn, newVolume, type TestVolume, text, textOf, treeOf } from './support/volumes.ts';

const IMAGE_BYTES = 64 * 1024;

/** Two full stripes and a short one, some small commits, and a share. */
async function filledVolume(redundancy: Redundancy, images: number) {
  const random = new Random('redundancy');
  const test = await newVolume({ redundancy }, { imageBytes: IMAGE_BYTES });
  for (let i = 0; i < images; i++) await test.volume.writeFile(`/file ${i}`, random.bytes(40_000 + i * 999));
  await test.volume.commit();
  await test.volume.writeFile('/small', random.bytes(900));
  const { token } = await test.volume.shares.create('/');
  return { ...test, token, expected: await treeOf(test.volume) };
}

type Harm = (test: TestVolume, locator: string) => void;
const lose: Harm = ({ store }, locator) => store.files.delete(locator);
const corrupt: Harm = ({ store }, locator) => {
  const file = store.files.get(locator) ?? expect.unreachable();
  store.files.set(locator, {
    ...file,
    bytes: file.bytes.map((byte, i) => (i % 150 === 149 ? byte ^ 1 : byte)),
  });
};

async function whileHarmed(test: TestVolume, harm: () => void, look: () => Promise<void>): Promise<void> {
  const before = new Map(test.store.files);
  harm();
  await look();
  test.store.files.clear();
  for (const [locator, file] of before) test.store.files.set(locator, file);
}

describe('Reed-Solomon', () => {
  it('rebuilds any three of six members from any three of four rows', () => {
    const random = new Random('parity');
    const members = Array.from({ length: 6 }, (_, i) => random.bytes(300 + i));
    const sumsOf = (skipped: number[]) => {
      const sums = new ParitySums(4, 305);
      for (const [i, member] of members.entries())
        if (!skipped.includes(i)) sums.add(i, [member.subarray(0, 3), member.subarray(3)]);
      return sums;
    };
    const rows = sumsOf([]).rows.map((body, row) => ({ row, body }));
    for (let trial = 0; trial < 200; trial++) {
      const missing = [...members.keys()].sort(() => random.below(3) - 1).slice(0, 1 + random.below(3));
      const parity = rows.toSorted(() => random.below(3) - 1).slice(0, missing.length);
      expect(sumsOf(missing).rebuild(missing, parity).subarray(0, members[missing[0]].length)).toEqual(
        members[missing[0]],
      );
    }
  });
});

describe('redundancy in one store', () => {
  it.each([
    ['8+1', 'deleted', { data: 8, parity: 1 }, lose],
    ['8+1', 'corrupted', { data: 8, parity: 1 }, corrupt],
    ['1+1', 'corrupted', { data: 1, parity: 1 }, corrupt],
  ])('at %s loses nothing with any one image %s, and repair restores it', async (_, __, redundancy, harm) => {
    const test = await filledVolume(redundancy, redundancy.data + 3);
    const count = test.store.files.size;
    for (const locator of [...test.store.files.keys()]) {
      await whileHarmed(
        test,
        () => harm(test, locator),
        async () => {
          const volume = await test.open();
          expect(await treeOf(volume)).toEqual(test.expected);
          expect(await treeOf(await test.openShare(test.token))).toEqual(test.expected);
          const report = await volume.check({ readData: true });
          expect(report.lostFiles).toEqual([]);
          if (harm === corrupt)
            expect(report.badImages).toMatchObject([{ problem: 'corrupt', recoverable: true }]);
          await volume.upkeep.repair();
          expect((await volume.check({ readData: true })).ok).toBe(true);
          expect(test.store.files.size).toBe(count);
        },
      );
    }
  });

  it("at 8+2 heals two corrupt images of one stripe for a share's receiver too", async () => {
    const test = await filledVolume({ data: 8, parity: 2 }, 9);
    const [first, ...others] = filesOfKind(test, 'data', 'parity');
    for (const second of others) {
      const harm = () => [corrupt(test, first.locator), corrupt(test, second.locator)];
      await whileHarmed(test, harm, async () =>
        expect(await treeOf(await test.openShare(test.token))).toEqual(test.expected),
      );
    }
  });

  it('at 8+2 loses nothing with any two images gone or corrupt', async () => {
    const test = await filledVolume({ data: 8, parity: 2 }, 9);
    const locators = [...test.store.files.keys()];
    for (const [i, first] of locators.entries()) {
      for (const second of locators.slice(i + 1)) {
        const harm = () => [lose(test, first), (i % 2 ? lose : corrupt)(test, second)];
        await whileHarmed(test, harm, async () =>
          expect(await treeOf(await test.open())).toEqual(test.expected),
        );
      }
    }
  });

  it('at 8+1 stores 1 GiB in at most 1.2 times that', async () => {
    const { store, volume } = await newVolume({ redundancy: { data: 8, parity: 1 } });
    const random = new Random('gibibyte');
    async function* content() {
      for (let i = 0; i < 256; i++) {
        yield random.bytes(4 * 2 ** 20);
        // Only sizes matter here.
        for (const file of store.files.values())
          if (file.bytes.length > 8 * 2 ** 20) file.bytes = new Uint8Array();
      }
    }
    await volume.writeFile('/large', content());
    await volume.commit();
    const { storedBytes } = await volume.status();
    expect(storedBytes / 2 ** 30).toBeGreaterThan(1.125);
    expect(storedBytes / 2 ** 30).toBeLessThan(1.2);
  });

  it('can be raised and lowered later, and survives collection', async () => {
    const test = await filledVolume({ data: 1, parity: 0 }, 9);
    const { volume, store } = test;
    const survivesAnyLoss = async () => {
      const expected = await treeOf(volume);
      for (const locator of [...store.files.keys()]) {
        await whileHarmed(
          test,
          () => lose(test, locator),
          async () => expect(await treeOf(await test.open())).toEqual(expected),
        );
      }
    };
    for (const redundancy of [
      { data: 4, parity: 1 },
      { data: 1, parity: 1 },
      { data: 3, parity: 1 },
    ]) {
      await volume.upkeep.configure({ redundancy });
      await volume.upkeep.repair();
      await survivesAnyLoss();
    }
    await volume.history.forget('/file 1');
    await volume.upkeep.collect({ graceMs: 0 });
    await survivesAnyLoss();
    await volume.upkeep.configure({ redundancy: { data: 1, parity: 0 } });
    await volume.upkeep.repair();
    expect(filesOfKind(test, 'parity')).toEqual([]);
    expect(await volume.check({ readData: true })).toMatchObject({ ok: true });
    expect(test.warnings).toEqual([]);
  });
});

describe('damage beyond repair', () => {
  async function withLostVersion() {
    const random = new Random('loss');
    const test = await newVolume({}, { imageBytes: 300_000 });
    await test.volume.writeFile('/report.txt', text('the older draft'));
    await test.volume.commit();
    const content = random.bytes(800_000);
    await test.volume.writeFile('/report.txt', content);
    await test.volume.writeFile('/other', text('fine'));
    await test.volume.commit();
    const [lost] = filesOfKind(test, 'data');
    lose(test, lost.locator);
    return { ...test, content, lost, volume: await test.open() };
  }

  it('names the file, and salvages an older version beside it without giving anything up', async () => {
    const { volume, store, lost, content, open } = await withLostVersion();
    await expect(bytesOf(volume, '/report.txt')).rejects.toMatchObject({
      code: 'damaged',
      path: '/report.txt',
    });
    expect(await textOf(volume, '/other')).toBe('fine');
    expect(await volume.upkeep.repair()).toMatchObject({
      lostFiles: [{ path: '/report.txt' }],
      salvaged: [{ path: '/report (salvaged).txt' }],
    });
    expect(await textOf(volume, '/report (salvaged).txt')).toBe('the older draft');
    store.files.set(lost.locator, lost);
    expect((await bytesOf(await open(), '/report.txt')).equals(content)).toBe(true);
  });

  it('once accepted, leaves the older version, the readable part, and a volume that checks', async () => {
    const { volume, content } = await withLostVersion();
    await volume.upkeep.repair({ acceptLoss: true });
    expect(await namesIn(volume)).toEqual(['other', 'report (damaged).txt', 'report.txt']);
    expect(await textOf(volume, '/report.txt')).toBe('the older draft');
    const left = await bytesOf(volume, '/report (damaged).txt');
    const lostBytes = left.findIndex(Boolean);
    expect(lostBytes).toSatisfy((bytes) => bytes > 100_000 && bytes < 300_000);
    expect(left.equals(Buffer.from(content).fill(0, 0, lostBytes))).toBe(true);
    expect((await volume.check({ readData: true })).ok).toBe(true);
  });

  it('is mended by writing the file again', async () => {
    const { volume, content, open } = await withLostVersion();
    await volume.writeFile('/report.txt', content);
    await volume.commit();
    expect((await bytesOf(await open(), '/report.txt')).equals(content)).toBe(true);
  });

  it('to the newest commit shows the state before it, says so, and deletes nothing', async () => {
    const test = await newVolume();
    for (const content of ['one', 'two']) {
      await test.volume.writeFile('/file', text(content));
      await test.volume.commit();
    }
    corrupt(test, filesOfKind(test, 'commit')[2].locator);
    const volume = await test.open();
    expect([volume.behind, await textOf(volume, '/file'), test.warnings.length]).toEqual([
      'damaged',
      'one',
      1,
    ]);
    for (let i = 0; i < 10; i++) {
      await volume.writeFile('/more', text(String(i)));
      await volume.commit();
    }
    await expect(volume.upkeep.collect({ graceMs: 0 })).rejects.toMatchObject({ code: 'damaged' });
    expect(test.store.counts.deletes).toBe(0);
    await volume.upkeep.repair({ acceptLoss: true });
    expect((await (await test.open()).check({ readData: true })).ok).toBe(true);
  });
});
