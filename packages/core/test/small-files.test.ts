import { expect, it } from 'vitest';
import { splitPath } from '../src/paths.ts';
import { dataOf, type Entry } from '../src/tree/entry.ts';
import { WorkingTree } from '../src/tree/working-tree.ts';
import { engineOf } from './support/internals.ts';
import { Random } from './support/random.ts';
import { bytesOf, seededVolume } from './support/volumes.ts';

async function* streamOf(bytes: Uint8Array) {
  yield bytes;
}

it.each([1, 2] as const)('format %i stores a small file alike, whole or as a stream', async (format) => {
  const test = await seededVolume('small', format);
  const random = new Random('small');
  const contents = [0, 1, 512, 513, 131_072, 131_073].flatMap((size) => [
    random.bytes(size),
    random.bytes(size).fill(0, size >> 1),
    new Uint8Array(size),
  ]);
  // The names cross the longest length that takes one byte, with and without a letter beyond ASCII.
  const pathOf = (way: string, i: number) => `/${way}${i}`.padEnd(120 + i, i % 3 ? 'x' : 'xxxxxxxxxé');
  for (const [i, bytes] of contents.entries()) {
    await test.volume.writeFile(pathOf('whole', i), bytes);
    await test.volume.writeFile(pathOf('stream', i), streamOf(bytes));
  }
  await test.volume.commit();
  const { trees, state } = await engineOf(test, { readOnly: true });
  const dataAt = async (path: string) =>
    dataOf((await new WorkingTree(trees, state).find(splitPath(path)))?.entry as Entry);
  for (const [i, bytes] of contents.entries()) {
    expect(await dataAt(pathOf('whole', i))).toEqual(await dataAt(pathOf('stream', i)));
    expect((await bytesOf(test.volume, pathOf('whole', i))).equals(bytes)).toBe(true);
  }
});
