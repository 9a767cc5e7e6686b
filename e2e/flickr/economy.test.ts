import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { describeTree, KIB, MIB, seededBytes, writeSeededFile, writeTree } from '../support/index.ts';
import { contentOf, NO_REDUNDANCY, namesIn, STORE, scene } from './support.ts';

/** For the message of a failure. */
const counted = (stats: object) => JSON.stringify(stats);

test('10,000 small files take few uploads, a change takes one, and a get fetches each image about once', async () => {
  const { sim, box, machine, create, count } = await scene();
  await create();
  const bytes = seededBytes('small files', 10_000 * 4 * KIB);
  const files = Array.from({ length: 10_000 }, (_, index) => [
    `d${index % 100}/f${index}`,
    bytes.subarray(index * 4 * KIB, (index + 1) * 4 * KIB),
  ]);
  const tree = writeTree(box.path('tree'), Object.fromEntries(files));
  const writer = machine();
  const put = () => writer.ok(['put', STORE, tree, '/tree']);
  const first = await count(put);
  expect(first.uploads, counted(first)).toBeLessThanOrEqual(10);

  writeFileSync(box.path('tree/d7/f7'), 'changed');
  expect((await count(put)).uploads).toBe(1);

  const get = await count(() => machine().ok(['get', STORE, '/tree', 'copy']));
  expect(describeTree(box.path('copy'))).toEqual(describeTree(tree));
  expect(get.downloads, counted(get)).toBeLessThanOrEqual(sim.stats().photos + 1);
  expect(get.bytesDown, counted(get)).toBeLessThanOrEqual(1.1 * get.storedBytes);
});

test('the same 256 MiB again adds under 1 MiB, and a get larger than the cache fetches each image about once', async () => {
  const { box, machine, create, count } = await scene();
  await create();
  writeSeededFile(box.path('tree/large'), 'large', 256 * MIB);
  const first = await count(() => machine().ok(['put', STORE, 'tree', '/one']));
  expect(first.storedBytes, counted(first)).toBeLessThanOrEqual(1.05 * 256 * MIB);

  const get = await count(() => machine().ok(['get', STORE, '/one', 'copy']));
  expect(describeTree(box.path('copy'))).toEqual(describeTree(box.path('tree')));
  expect(get.bytesDown, counted(get)).toBeLessThanOrEqual(1.1 * get.storedBytes);

  const again = await count(() => machine().ok(['put', STORE, 'tree/large', '/another name']));
  expect(again.uploads).toBeGreaterThan(0);
  expect(again.bytesUp, counted(again)).toBeLessThan(MIB);
});

test.each([
  ['no redundancy', NO_REDUNDANCY, 1, 30],
  ['8+1', { data: 8, parity: 1 }, 2, 60],
])(
  'with %s, 300 one-file commits take the fewest uploads and leave few photos',
  async (_name, redundancy, uploads, photos) => {
    const { sim, create, open, count } = await scene();
    const volume = await create(redundancy);
    const uploadCounts = new Set<number>();
    for (let index = 0; index < 300; index++) {
      await volume.writeFile(`/file-${index}`, seededBytes(index, 4 * KIB));
      uploadCounts.add((await count(() => volume.commit())).uploads);
    }
    expect([...uploadCounts]).toEqual([uploads]);
    expect(sim.stats().photos).toBeLessThanOrEqual(photos);

    const elsewhere = await open();
    expect(await namesIn(elsewhere, '/')).toHaveLength(300);
    expect(await contentOf(elsewhere, '/file-0')).toEqual(seededBytes(0, 4 * KIB));
    expect(await elsewhere.check({ readData: true })).toMatchObject({ ok: true });
  },
);

test('with Range ignored, the first listing of 100,000 files takes at most 3 images and 5 MiB', async () => {
  const { sim, create, open, count } = await scene();
  const volume = await create();
  const bytes = seededBytes('many files', 100_000 * 100);
  for (let index = 0; index < 100_000; index++) {
    const folder = `/folder-${Math.floor(index / 1000)}`;
    if (index % 1000 === 0) await volume.mkdir(folder);
    await volume.writeFile(`${folder}/file-${index}`, bytes.subarray(index * 100, (index + 1) * 100));
  }
  await volume.commit();
  expect(sim.stats().storedBytes).toBeGreaterThan(bytes.length);

  const listing = await count(async () => {
    expect(await namesIn(await open(), '/')).toHaveLength(100);
  });
  expect(listing.downloads, counted(listing)).toBeLessThanOrEqual(3);
  expect(listing.bytesDown, counted(listing)).toBeLessThanOrEqual(5 * MIB);
});
