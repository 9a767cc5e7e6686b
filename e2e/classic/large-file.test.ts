import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { decodeImage, readTable } from '../../packages/core/test/classic/reference.ts';
import { SAMPLE_PASSWORD } from '../../packages/core/test/classic/sample.ts';
import { Sandbox, writeSeededFile } from '../support/index.ts';
import { WITH_PASSWORD } from './support.ts';

const IMAGE_DATA_BYTES = 189_999_887;

const box = new Sandbox();
afterAll(() => box.remove());

test('a file is split where the original program splits it, and comes back whole', async () => {
  const ffs = box.machine(WITH_PASSWORD);
  writeSeededFile(box.path('large'), 1, IMAGE_DATA_BYTES + 1000);
  await ffs.ok(['init', 'store', '--format', 'classic']);
  await ffs.ok(['put', 'store', 'large', '/large']);
  expect(readdirSync(box.path('store'))).toHaveLength(4);

  const dataOf = (id: string) => decodeImage(readFileSync(box.path('store', id)), SAMPLE_PASSWORD);
  const [, { length, images }] = readTable(dataOf('i'));
  expect(length).toBe(IMAGE_DATA_BYTES + 1000);
  expect(dataOf(images[1])).toEqual(readFileSync(box.path('large')).subarray(IMAGE_DATA_BYTES));

  await ffs.ok(['get', 'store', '/large', 'copy']);
  execFileSync('cmp', [box.path('large'), box.path('copy')]);
});
