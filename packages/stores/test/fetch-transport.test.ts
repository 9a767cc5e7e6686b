import { randomBytes } from 'node:crypto';
import { afterAll, expect, test } from 'vitest';
import { download } from '../src/http/download.ts';
import { fetchTransport } from '../src/http/fetch-transport.ts';
import { startHttp } from './support/hosts.ts';

const KIB = 1024;
const DATA = randomBytes(1500 * KIB);

/** It ignores ranges, and sends as many bytes as the path says. */
const host = await startHttp((request, response) => {
  response.end(DATA.subarray(0, Number(request.url?.slice(1))));
});
afterAll(() => host.close());

const fetchBytes = (length: number, asked?: number, maxBytes?: number) =>
  download(fetchTransport, {
    address: 'the host',
    url: `${host.url}/${length}`,
    range: asked === undefined ? undefined : { start: 0, end: asked },
    maxBytes,
  });

test.each([
  [0, undefined],
  [5, undefined],
  [256 * KIB, undefined],
  [256 * KIB + 1, 1],
  [1000 * KIB, 1000 * KIB],
  [1500 * KIB, 400 * KIB],
  [5, 1000 * KIB],
  [1500 * KIB, Infinity],
])(
  'a reply of %i bytes arrives whole and holds little more memory, if %s were asked for',
  async (length, asked) => {
    const { bytes } = await fetchBytes(length, asked);
    expect(DATA.subarray(0, length).equals(bytes)).toBe(true);
    expect(bytes.buffer.byteLength).toBeLessThanOrEqual(length * 1.5);
  },
);

test('a reply beyond the limit is refused', async () => {
  await expect(fetchBytes(1001, undefined, 1000)).rejects.toThrow('sent more than 1000 bytes');
});
