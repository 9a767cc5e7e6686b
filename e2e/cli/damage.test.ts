import fs from 'node:fs';
import { basename, join } from 'node:path';
import type { CheckReport } from '@ffs/core';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeTree, imagesIn, MIB, Sandbox, seededBytes, writeTree } from '../support/index.ts';

const box = new Sandbox();
let key: string;
let original: Record<string, string>;
afterAll(() => box.remove());

beforeAll(async () => {
  const ffs = box.machine();
  key = await ffs.init('store');
  // Each command's data goes into images of its own.
  for (const folder of ['a', 'b', 'c']) {
    const files = {
      one: seededBytes(`${folder}1`, 3 * MIB),
      two: seededBytes(`${folder}2`, 3 * MIB),
      tiny: folder,
    };
    await ffs.ok(['put', 'store', writeTree(box.path('in', folder), files), `/${folder}`]);
  }
  original = describeTree(box.path('in'));
});

function copyOfStore(name: string) {
  const store = box.path(name, 'store');
  fs.cpSync(box.path('store'), store, { recursive: true, preserveTimestamps: true });
  return { store, out: box.path(name, 'out'), ffs: box.machine({ FFS_PASSWORD: key }) };
}

function flipBit(path: string): void {
  const bytes = fs.readFileSync(path);
  bytes[Math.floor(bytes.length / 3)] ^= 0x10;
  fs.writeFileSync(path, bytes);
}

const FAULTS: Record<string, (first: string, second: string) => void> = {
  flipped: flipBit,
  truncated: (path) => fs.truncateSync(path, 4 * MIB),
  missing: (path) => fs.rmSync(path),
  swapped: (first, second) => {
    const [one, other] = [first, second].map((path) => fs.readFileSync(path));
    fs.writeFileSync(first, other);
    fs.writeFileSync(second, one);
  },
};

test.each(Object.keys(FAULTS))('a %s data image costs only its files, and each is named', async (fault) => {
  const { store, out, ffs } = copyOfStore(fault);
  const byAge = imagesIn(store)
    .filter(({ size }) => size > 5 * MIB)
    .sort((x, y) => fs.statSync(x.path).mtimeMs - fs.statSync(y.path).mtimeMs);
  FAULTS[fault](byAge[0].path, byAge[1].path);
  const before = describeTree(store);

  const { status, stderr } = await ffs.run(['get', store, '/', out]);
  const fetched = describeTree(out);
  const lost = Object.keys(original)
    .filter((path) => !(path in fetched))
    .map((path) => `/${path}`);
  expect(status).toBe(5);
  expect(lost).toEqual(
    {
      flipped: ['/a/one'],
      truncated: ['/a/two'],
      missing: ['/a/one', '/a/two'],
      swapped: ['/a/one', '/a/two', '/b/one', '/b/two'],
    }[fault],
  );
  expect(original).toMatchObject(fetched);
  for (const path of lost) expect(stderr).toContain(path);
  expect(await ffs.run(['cat', store, lost[0]])).toMatchObject({
    status: 5,
    stderr: expect.stringContaining(lost[0]),
  });

  const check = await ffs.run(['check', store, '--read-data', '--json']);
  const report: CheckReport = JSON.parse(check.stdout);
  expect(check.status).toBe(5);
  expect(
    report.lostFiles
      .filter(({ at }) => !at)
      .map(({ path }) => path)
      .sort(),
  ).toEqual(lost);
  expect(describeTree(store)).toEqual(before);
});

test('images that were renamed and recompressed still open', async () => {
  const { store, out, ffs } = copyOfStore('export');
  for (const [index, { path }] of imagesIn(store).entries()) {
    const renamed = join(store, `photo_${5300 + index}_o.png`);
    if (index % 2 === 0)
      await sharp(path).png({ compressionLevel: 1, adaptiveFiltering: true }).toFile(renamed);
    else fs.copyFileSync(path, renamed);
    fs.rmSync(path);
  }
  await ffs.ok(['get', store, '/', out]);
  expect(describeTree(out)).toEqual(original);
  await ffs.ok(['check', store, '--read-data']);
});

test("strangers' files in the store are ignored and never deleted", async () => {
  const { store, ffs } = copyOfStore('shared');
  const holiday = await sharp({ create: { width: 64, height: 48, channels: 3, background: 'teal' } })
    .png()
    .toBuffer();
  const strangers = {
    '.DS_Store': 'finder',
    '._x': 'fork',
    [`._${basename(imagesIn(store)[0].path)}`]: 'fork',
    'sub/notes.txt': 'notes',
    'holiday.png': holiday,
    'empty.png': '',
  };
  writeTree(store, strangers);
  await ffs.ok(['rm', '-r', store, '/a']);
  await ffs.ok(['gc', store, '--grace', '0', '--yes']);
  await ffs.ok(['check', store, '--read-data']);
  expect(describeTree(store)).toMatchObject(describeTree(writeTree(box.path('strangers'), strangers)));
});

test('a store that went back in time is refused until that is accepted', async () => {
  const { store, ffs } = copyOfStore('rollback');
  await ffs.ok(['mkdir', store, '/later']);
  fs.rmSync(store, { recursive: true });
  copyOfStore('rollback');
  const refused = await ffs.run(['ls', store]);
  expect([refused.status, refused.stderr]).toEqual([5, expect.stringContaining('--accept-rollback')]);
  expect((await ffs.ok(['ls', store, '--accept-rollback'])).stdout).toBe('a\nb\nc\n');
});
