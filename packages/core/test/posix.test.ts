import { expect, test } from 'vitest';
import { KIB, MIB } from '../src/bytes.ts';
import type { FileHandle } from '../src/index.ts';
import { Random } from './support/random.ts';
import { bytesOf, newVolume, seededVolume, text, textOf } from './support/volumes.ts';

async function holesOf(handle: FileHandle): Promise<[number, number][]> {
  const holes: [number, number][] = [];
  for (let at = 0; ; ) {
    const start = (await handle.seek?.(at, 'hole')) as number;
    if (start >= handle.stat().size) return holes;
    at = (await handle.seek?.(start, 'data')) as number;
    holes.push([start, at]);
  }
}

test.each([1, 2] as const)(
  'in format %i, holes that are punched read as zeros, and hide no data',
  async (format) => {
    const { volume, open } = await seededVolume('holes', format);
    const random = new Random(format);
    const model = Buffer.from(random.bytes(2 * MIB));
    await volume.writeFile('/file', model);
    const handle = await volume.open('/file');
    for (let step = 0; step < 24; step++) {
      const offset = random.below(model.length);
      const length = Math.min(random.below(step % 3 ? 9 * KIB : 600 * KIB), model.length - offset);
      if (step % 2) {
        model.set(random.bytes(length), offset);
        await handle.write(offset, model.subarray(offset, offset + length));
      } else {
        model.fill(0, offset, offset + length);
        await handle.punchHole?.(offset, length);
      }
      if (step % 7 === 0) await volume.commit();
      for (const hole of await holesOf(handle))
        expect(model.subarray(...hole).equals(Buffer.alloc(hole[1] - hole[0]))).toBe(true);
    }
    await handle.close();
    await volume.commit();
    const other = await open();
    expect((await bytesOf(other, '/file')).equals(model)).toBe(true);
    expect((await other.check({ readData: true })).ok).toBe(true);
    const holeBytes = (await holesOf(await other.open('/file'))).reduce(
      (sum, [from, to]) => sum + to - from,
      0,
    );
    expect((await other.stat('/file'))?.holeBytes).toBe(format === 2 ? holeBytes : undefined);
  },
);

test('the holes of a huge file are found and counted', async () => {
  const { volume, open } = await newVolume();
  const [far, size] = [2 ** 45, 2 ** 46];
  const handle = await volume.create('/sparse');
  await handle.write(far, new Uint8Array(100).fill(1));
  await handle.truncate(size);
  expect(handle.stat().holeBytes).toBe(size - 100);
  await handle.close();
  await volume.commit();
  const stored = await (await open()).open('/sparse');
  expect(stored.stat().holeBytes).toBe(size - 100);
  expect(await holesOf(stored)).toEqual([
    [0, far],
    [far + 100, size],
  ]);
});

test('a folder knows its subfolders through changes, commits and a merge', async () => {
  const { volume, open } = await newVolume();
  const counts = (files = volume) =>
    Promise.all(['/', '/a', '/b'].map(async (path) => (await files.stat(path))?.subfolders));
  for (const path of ['/a/1/deep', '/a/2', '/a/3', '/b']) await volume.mkdir(path, { parents: true });
  await volume.writeFile('/a/file', text('file'));
  expect(await counts()).toEqual([2, 3, 0]);
  await volume.commit();
  const other = await open();
  await other.mkdir('/a/4');
  await other.mkdir('/b/1');
  await other.commit();
  await volume.rename('/a/1', '/b/1');
  await volume.rename('/a/2', '/a/3');
  expect(await counts()).toEqual([2, 1, 1]);
  await volume.commit();
  await volume.refresh();
  expect(await counts()).toEqual([2, 2, 1]);
  await volume.remove('/a/4');
  await volume.commit();
  expect(await counts(await open())).toEqual([2, 1, 1]);
});

test('format 1 stores no count of subfolders, and gives none that is wrong', async () => {
  const { volume, open } = await seededVolume('folders', 1);
  for (const path of ['/a/1', '/b']) await volume.mkdir(path, { parents: true });
  await volume.commit();
  const other = await open();
  await other.mkdir('/c');
  expect([(await other.stat('/'))?.subfolders, (await other.stat('/a'))?.subfolders]).toEqual([undefined, 1]);
});

test('an exchange swaps a file and a folder, and open files go along', async () => {
  const { volume, open } = await newVolume();
  await volume.mkdir('/a/folder', { parents: true });
  const [inner, outer] = [await volume.create('/a/folder/inner'), await volume.create('/file')];
  await volume.commit();
  await volume.exchange?.('/file', '/a/folder');
  await inner.write(0, text('inner'));
  await outer.write(0, text('outer'));
  await expect(volume.exchange?.('/file', '/file/inner')).rejects.toMatchObject({ code: 'EINVAL' });
  await expect(volume.exchange?.('/file', '/absent')).rejects.toMatchObject({ code: 'ENOENT' });
  await volume.commit();
  const other = await open();
  expect([await textOf(other, '/file/inner'), await textOf(other, '/a/folder')]).toEqual(['inner', 'outer']);
  expect([(await other.stat('/'))?.subfolders, (await other.stat('/a'))?.subfolders]).toEqual([2, 0]);
});
