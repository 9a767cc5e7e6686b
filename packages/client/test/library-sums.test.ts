import { createHash } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';
import { Random, testPlatform } from '@ffs/core/testing';
import { expect, test } from 'vitest';
import { withLibrarySums } from '../src/node/index.ts';

test("the sums of Node's own libraries are the usual ones", async () => {
  const refuse = () => Promise.reject(new Error('The sum was left to the base.'));
  const platform = withLibrarySums({ ...testPlatform, sha256: refuse, crc32: refuse });
  const data = new Random('sums').bytes(9 * 2 ** 20).subarray(3);
  expect(await platform.crc32(data)).toBe(crc32(data));
  const parts = Array.from({ length: 20 }, (_, i) => data.subarray(i, 100_000 * (i + 1)));
  expect(await Promise.all(parts.map((part) => platform.sha256(part, true)))).toEqual(
    parts.map((part) => createHash('sha256').update(part).digest()),
  );
  const deflated = deflateSync(data, { level: 0 });
  expect(platform.adler32?.([data.subarray(0, 7), data.subarray(7, 7), data.subarray(7)])).toBe(
    deflated.readUInt32BE(deflated.length - 4),
  );
});
