import { describe, expect, it } from 'vitest';
import { looksRandom } from '../src/blocks/compression.ts';
import { Random } from './support/random.ts';

describe('the probe before compressing', () => {
  const random = new Random('probe');

  it.each([4096, 5000, 262_144])(
    'passes over %i random bytes, with or without a header on each page',
    (length) => {
      const data = random.bytes(length);
      expect(looksRandom(data)).toBe(true);
      for (let at = 0; at < length; at += 4096) data.fill(0, at, at + 16);
      expect(looksRandom(data)).toBe(true);
    },
  );

  it.each([64, 700, 262_144])('lets %i bytes of base64, or half of zeros, through', (length) => {
    expect(
      looksRandom(Buffer.from(Buffer.from(random.bytes(length)).toString('base64')).subarray(0, length)),
    ).toBe(false);
    expect(looksRandom(random.bytes(length).fill(0, length / 2))).toBe(false);
  });
});
