import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  buildLink,
  decodePoolNote,
  encodePoolNote,
  formatPool,
  openLinkedStore,
  openStore,
  parseAddress,
  parseLink,
  parsePool,
} from '../src/index.ts';
import { scratchFolders } from './support/scratch.ts';

const newFolder = scratchFolders();
const seeded = { seed: 1, numRuns: 200 };
const text = fc.string({ unit: 'grapheme', minLength: 1 });

test.each([
  ['vault', { kind: 'folder', path: 'vault' }],
  ['./flickr:', { kind: 'folder' }],
  ['backup 10:30', { kind: 'folder' }],
  ['flickr:', { kind: 'flickr' }],
  ['https://www.flickr.com/photos/someone/', { kind: 'flickr' }],
  ['https://flickr.com.example/x', { kind: 'http', url: 'https://flickr.com.example/x/' }],
  ['https://example.org/a/index.html#x', { kind: 'http', url: 'https://example.org/a/' }],
  ['https://example.org/b/?prefix=', { kind: 'http', url: 'https://example.org/b/', prefix: '' }],
  ['s3://bucket', { kind: 's3', bucket: 'bucket', prefix: '' }],
  ['s3://bucket//a/b/?endpoint=https://example.org/', { prefix: 'a/b/', endpoint: 'https://example.org' }],
  ['rclone:drive:a/b/', { kind: 'rclone', remote: 'drive:a/b' }],
  ['rclone:disk:/', { remote: 'disk:/' }],
])('%s is understood', (address, parsed) => {
  expect(parseAddress(address)).toMatchObject(parsed);
});

test.each([
  '',
  's3:bucket',
  's3://',
  's3://bucket/../other',
  's3://bucket?secret=1',
  'rclone:drive',
  'https://',
  'https://me:hunter2@example.org/',
  'ftp://example.org/vault',
  'gdrive:vault',
  'Flickr:',
  'me@nas.local:/vault',
  '~/vault',
  ' s3://bucket',
  '<https://example.org/#share=hunter2>',
  'pool:home',
  'pool:home?member=a&member=a',
  'pool:home?member=a&quota=-1',
  'pool:home?member=pool:inner',
])('%j is refused', async (address) => {
  await expect(openStore(address)).rejects.toMatchObject({
    code: 'usage',
    message: expect.not.stringContaining('hunter2'),
  });
});

test.each([
  { FFS_PROXY: 'me:hunter2@host:1' },
  { FFS_PROXY: 'socks4://host:1' },
  { FFS_RETRY_SECONDS: 'soon' },
])('%j is refused', async (env) => {
  await expect(openStore(newFolder(), { env })).rejects.toMatchObject({
    code: 'usage',
    message: expect.not.stringContaining('hunter2'),
  });
});

test('a link keeps any text, and all of it in the fragment', () => {
  const appUrl = 'https://example.org/app/';
  fc.assert(
    fc.property(fc.record({ store: text, apiKey: text, flickrUrl: text, share: text }), (fields) => {
      const url = new URL(buildLink({ appUrl, ...fields }));
      expect([url.pathname, url.search]).toEqual(['/app/', '']);
      expect(parseLink(url.href)).toEqual({ appUrl, ...fields });
    }),
    seeded,
  );
  expect(buildLink({ appUrl: `${appUrl}#old`, store: 'flickr:12@N01' })).toBe(
    `${appUrl}#store=flickr:12@N01`,
  );
});

test("a link cannot reach this machine's accounts or programs, or write to its disk", async () => {
  const appUrl = 'https://example.org/';
  const folder = newFolder();
  for (const store of [`rclone::local:${folder}`, 's3://bucket', 'flickr:']) {
    await expect(openLinkedStore({ appUrl, store }, { env: {} })).rejects.toMatchObject({ code: 'usage' });
  }
  await expect(openLinkedStore({ appUrl, store: `pool:p?member=${folder}` })).rejects.toThrow(
    /is not public/,
  );
  const local = await openLinkedStore({ appUrl, store: folder });
  await expect(local.put('a', new Uint8Array())).rejects.toMatchObject({ code: 'EROFS' });
});

test("a pool's address and note keep any members", () => {
  const member = fc.record(
    { address: text.map((name) => `/${name}`), quota: fc.integer({ min: 1 }) },
    { requiredKeys: ['address'] },
  );
  fc.assert(
    fc.property(fc.uniqueArray(member, { minLength: 1, selector: ({ address }) => address }), (members) => {
      expect(parsePool(formatPool({ name: 'home', members }))).toEqual({ name: 'home', members });
      const note = { name: 'home', revision: 3, members };
      expect(decodePoolNote(encodePoolNote(note))).toEqual(note);
    }),
    seeded,
  );
});

test('a malformed note is an error, and never a smaller pool', () => {
  const decode = (value: unknown) => decodePoolNote(Buffer.from(JSON.stringify(value)));
  expect(decode({ other: 1 })).toBeUndefined();
  for (const members of [7, [], [{ address: '/a' }, null], [{ address: '/a' }, { address: 'tape://x' }]]) {
    expect(() => decode({ pool: { name: 'home', members } })).toThrow(/cannot use the volume's pool/);
  }
});
