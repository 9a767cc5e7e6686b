import { startS3, startStaticHost } from '@ffs/stores/test-hosts';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { MIB, Sandbox, seededBytes, writeTree } from '../support/index.ts';
import { createKeyedVolume } from '../support/keyed-volume.ts';
import { crowd, requestsTo } from './crowds.ts';

const box = new Sandbox();
afterAll(() => box.remove());

test('opening and polling a bucket or a site ask the same, whatever else it holds', async () => {
  const [s3, host] = [await startS3(), await startStaticHost(box.path('site'))];
  onTestFinished(async () => void (await Promise.all([s3.close(), host.close()])));
  const key = await createKeyedVolume(box.path('store'));
  const ffs = box.machine({ ...s3.env, FFS_PASSWORD: key });
  await ffs.ok(['put', 'store', writeTree(box.path('in'), { a: 'a', b: seededBytes('b', 5 * MIB) }), '/in']);
  const bucket = s3.newPublicStore();
  const ways: [string, (url: string) => string][] = [
    [s3.endpoint, (url) => `${bucket.address}?endpoint=${url}`],
    [s3.endpoint, (url) => bucket.url.replace(s3.endpoint, url)],
    [host.url, (url) => url],
  ];

  const seen: string[][] = [];
  for (const images of [0, 40]) {
    crowd(box.path('store'), images);
    await ffs.ok(['copy', 'store', bucket.address]);
    await ffs.ok(['publish', 'store', 'site']);
    seen.push([]);
    for (const [server, addressAt] of ways) {
      const { names, opening, poll } = await requestsTo(server, addressAt, {
        key,
        folder: '/in',
        env: s3.env,
      });
      expect(names).toEqual(['a', 'b']);
      expect(poll).toEqual([{ url: expect.stringContaining('ffs-index'), bytes: expect.any(Number) }]);
      expect(poll[0].bytes).toBeLessThan(8192);
      const listings = opening.filter(({ url }) => !url.includes('.png'));
      expect(listings).toEqual(poll);
      seen.at(-1)?.push(...opening.map(({ url, bytes }) => `${url} ${bytes}`).sort());
    }
  }
  expect(seen[1]).toEqual(seen[0]);
});
