import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import type { Platform } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { loadAddon } from '../../src/mount/binding/load.ts';
import { withPrimitives } from '../../src/mount/binding/primitives.ts';
import { writeBindingSource } from '../../src/mount/binding/source.ts';

const source = mkdtempSync(join(tmpdir(), 'ffs-binding-'));
const bytes = (seed: string, outputLength: number) =>
  createHash('shake256', { outputLength }).update(seed).digest();
const sha256 = (data: Uint8Array) => createHash('sha256').update(data).digest();
const flipped = (data: Uint8Array, at: number) => data.map((byte, i) => (i === at ? byte ^ 1 : byte));
let platform: Platform;

beforeAll(async () => {
  await writeBindingSource(source);
  const { primitives } = await loadAddon(source, false);
  const refuse = () => expect.fail('the binding left this to node:crypto');
  platform = withPrimitives(
    { ...nodePlatform, sha256: refuse, encrypt: refuse, gmac: refuse, crc32: refuse },
    primitives,
  );
});
afterAll(() => rmSync(source, { recursive: true }));

// The last two go to another thread.
describe.each([0, 1, 17, 4096, 65_536, 262_144])("the binding's primitives, on %i bytes", (length) => {
  const [key, nonce] = [bytes(`key ${length}`, 32), bytes(`nonce ${length}`, 12)];
  const plain = bytes('plain', length + 3).subarray(3);
  const hash = sha256(plain);
  const seal = async (by: Platform) => Buffer.concat(await by.encrypt(key, nonce, plain));

  test("give Node's own results", async () => {
    const sealed = await seal(nodePlatform);
    expect((await seal(platform)).equals(sealed)).toBe(true);
    expect(sha256((await platform.decryptIfHashIs?.(hash, key, nonce, sealed)) ?? key)).toEqual(hash);
    expect([await platform.sha256(plain), await platform.sha256(plain, true)]).toEqual([hash, hash]);
    const deflated = deflateSync(plain);
    const pieces = [plain.subarray(0, 7), plain.subarray(0, 0), plain.subarray(7)];
    expect(await platform.gmac(key, nonce, pieces)).toEqual(await nodePlatform.gmac(key, nonce, pieces));
    expect(await platform.crc32(plain)).toBe(await nodePlatform.crc32(plain));
    expect(platform.adler32?.(pieces)).toBe(deflated.readUInt32BE(deflated.length - 4));
  });

  test('open nothing that has a wrong byte, tag, key, hash or length', async () => {
    const sealed = await seal(nodePlatform);
    const wrong: [Uint8Array, Uint8Array, Uint8Array][] = [
      [hash, key, flipped(sealed, 0)],
      [hash, key, flipped(sealed, sealed.length - 1)],
      [hash, flipped(key, 31), sealed],
      [hash, key.subarray(16), sealed],
      [flipped(hash, 31), key, sealed],
      [hash.subarray(1), key, sealed],
      [hash, key, sealed.subarray(1)],
    ];
    for (const [expected, tried, data] of wrong) {
      expect(await platform.decryptIfHashIs?.(expected, tried, nonce, data)).toBeUndefined();
    }
  });
});
