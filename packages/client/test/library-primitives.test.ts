import { createHash } from 'node:crypto';
import { crc32, deflateSync } from 'node:zlib';
import { Random, testPlatform } from '@ffs/core/testing';
import { expect, test } from 'vitest';
import { withLibraryPrimitives } from '../src/node/index.ts';

test("the sums of Node's own libraries are the usual ones", async () => {
  const refuse = () => Promise.reject(new Error('The sum was left to the base.'));
  const platform = withLibraryPrimitives({ ...testPlatform, sha256: refuse, crc32: refuse });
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

test("the cipher of Node's own library is the usual one, and leaves a wrong tag to the base", async () => {
  let leftToBase = 0;
  const counted = <T>(result: T) => {
    leftToBase++;
    return result;
  };
  const platform = withLibraryPrimitives({
    ...testPlatform,
    encrypt: (...all) => counted(testPlatform.encrypt(...all)),
    decrypt: (...all) => counted(testPlatform.decrypt(...all)),
  });
  const random = new Random('cipher');
  for (const length of [9 * 2 ** 20, 1, 15, 16, 17, 100_001]) {
    const [key, nonce, plain] = [32, 12, length].map((count) => random.bytes(count + 3).subarray(3));
    const sealed = Buffer.concat(await platform.encrypt(key, nonce, plain));
    expect(sealed.equals(Buffer.concat(await testPlatform.encrypt(key, nonce, plain)))).toBe(true);
    expect(Buffer.from(plain).equals((await platform.decrypt(key, nonce, sealed)) as Uint8Array)).toBe(true);
    expect(leftToBase).toBe(0);
    for (const at of [0, sealed.length - 1]) {
      const changed = Buffer.from(sealed);
      changed[at] ^= 1;
      expect(await platform.decrypt(key, nonce, changed)).toBeUndefined();
    }
    expect(await platform.decrypt(key, nonce, sealed.subarray(0, 15))).toBeUndefined();
    expect(leftToBase).toBe(3);
    leftToBase = 0;
  }
  // A classic volume has shorter keys.
  const [key, nonce, plain] = [16, 12, 100].map((count) => random.bytes(count));
  expect(await platform.encrypt(key, nonce, plain)).toEqual(await testPlatform.encrypt(key, nonce, plain));
});
