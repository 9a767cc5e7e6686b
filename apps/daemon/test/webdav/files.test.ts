import { randomBytes } from 'node:crypto';
import { FfsError } from '@ffs/core';
import { expect, test, vi } from 'vitest';
import { defaults, Method } from '../../src/webdav/library.ts';
import { LOCK, served, textOf } from './support.ts';

const setting = (property: string) =>
  `<propertyupdate xmlns="DAV:" xmlns:Z="urn:schemas-microsoft-com:"><set><prop>${property}</prop></set></propertyupdate>`;

test('every change is durable before it is acknowledged', async () => {
  const { volume, status } = await served();
  const steps: Parameters<typeof status>[] = [
    ['MKCOL', '/a'],
    ['PUT', '/a/file', {}, 'text'],
    ['PROPPATCH', '/a/file', {}, setting('<Z:colour>red</Z:colour>')],
    ['COPY', '/a', { destination: '/b' }],
    ['MOVE', '/a', { destination: '/b' }],
    ['DELETE', '/b'],
    ['LOCK', '/new', {}, LOCK],
  ];
  for (const step of steps) {
    expect(await status(...step), step[0]).toBeLessThan(300);
    expect(volume.activity().dirty, step[0]).toBe(false);
  }
});

test('an upload that is cut off, short, partial or refused leaves the old file', async () => {
  const { volume, errors, begin, status } = await served();
  await volume.writeFile('/file', Buffer.from('old'));
  const writeFile = vi.spyOn(volume, 'writeFile');
  for (const headers of [{ 'Content-Length': 2_000_000 }, {}]) {
    writeFile.mockClear();
    const upload = begin('PUT', '/file', headers).on('error', () => {});
    await new Promise((resolve) => upload.write(randomBytes(1_000_000), resolve));
    await vi.waitUntil(() => writeFile.mock.results.length > 0);
    upload.destroy();
    await expect(writeFile.mock.results[0].value).rejects.toThrow();
  }
  const asFinder = { 'Transfer-Encoding': 'chunked', 'X-Expected-Entity-Length': 9 };
  expect(await status('PUT', '/file', asFinder, 'new')).toBe(400);
  expect(await status('PUT', '/file', { 'Content-Range': 'bytes 1-3/4' }, 'new')).toBe(400);
  expect(await status('PUT', '/file', { 'Content-Encoding': 'gzip' }, 'new')).toBe(415);
  expect(await status('PUT', '/file', { 'If-Match': '"other"' }, 'new')).toBe(412);
  expect(errors).toEqual([]);
  writeFile.mockRejectedValueOnce(new FfsError('full', 'The store is full.'));
  expect(await status('PUT', '/file', {}, 'new')).toBe(507);
  expect(errors).toHaveLength(1);
  expect(await textOf(volume, '/file')).toBe('old');
  expect(await status('PUT', '/file', asFinder, 'new again')).toBe(204);
});

test('a download that meets damage fails, and never looks whole', async () => {
  const { volume, errors, send } = await served();
  await volume.writeFile('/file', Buffer.from('two pieces'));
  vi.spyOn(volume, 'read').mockImplementation(async function* () {
    yield Buffer.from('two');
    throw new FfsError('damaged', '/file is damaged.');
  });
  const outcome = await send('GET', '/file').then(
    ({ status }) => status,
    (error) => error.code,
  );
  expect([500, 'ECONNRESET']).toContain(outcome);
  expect(errors).toMatchObject([{ code: 'damaged' }]);
});

test('a new upload keeps the mode and properties, and only new contents change the ETag', async () => {
  const facts = { thumbnail: Buffer.from('small'), media: { width: 1, height: 1 } };
  const { volume, mount, send } = await served({ readPicture: async () => facts });
  await volume.writeFile('/a.jpg', Buffer.from('one'), { mode: 0o700 });
  await send('PROPPATCH', '/a.jpg', {}, setting('<Z:colour>red</Z:colour>'));
  const { etag } = (await send('PUT', '/a.jpg', { 'X-OC-Mtime': '1000' }, 'two')).headers;
  await mount.finishPictures();
  expect(await volume.stat('/a.jpg')).toMatchObject({ mode: 0o700, mtime: 1_000_000, hasThumbnail: true });
  expect((await send('PROPFIND', '/a.jpg')).body).toContain('>red<');
  expect((await send('HEAD', '/a.jpg')).headers).toMatchObject({ etag, 'content-length': '3' });
  expect((await send('PUT', '/a.jpg', { 'X-OC-Mtime': '1000', 'If-Match': etag }, 'six')).status).toBe(204);
  expect((await send('HEAD', '/a.jpg')).headers.etag).not.toBe(etag);
});

test('links and stray bytes are not shown or replaced, and go along with their folder', async () => {
  const { volume, send, status } = await served();
  await volume.mkdir('/a');
  await volume.symlink('/a/link', 'elsewhere');
  for (const name of ['\udcff', '<&>%#? \x01é']) await volume.writeFile(`/a/${name}`, Buffer.from('text'));
  const { body } = await send('PROPFIND', '/a', { depth: 1 });
  expect([...body.matchAll(/<href>http:..[^/]*(.*?)</g)].map(([, path]) => decodeURIComponent(path))).toEqual(
    ['/a/', '/a/<&>%#? \x01é'],
  );
  expect(await status('PUT', '/a/link', {}, 'x')).toBe(403);
  expect(await status('MOVE', '/a', { destination: '/a/below' })).toBe(403);
  expect(await status('COPY', '/a', { destination: '/b' })).toBe(201);
  expect(await status('MOVE', '/b', { destination: '/c' })).toBe(201);
  expect(await volume.stat('/c/link')).toMatchObject({ target: 'elsewhere' });
  expect(await textOf(volume, '/c/\udcff')).toBe('text');
});

test('a copy that fails leaves the destination as it was', async () => {
  const { volume, status } = await served();
  for (const folder of ['/a', '/b']) {
    await volume.mkdir(folder);
    await volume.writeFile(`${folder}/file`, Buffer.from(folder));
  }
  vi.spyOn(volume, 'writeFile').mockRejectedValue(new FfsError('full', 'The store is full.'));
  expect(await status('COPY', '/a', { destination: '/b' })).toBe(507);
  expect(await textOf(volume, '/b/file')).toBe('/b');
  expect(await volume.status()).toMatchObject({ files: 2 });
});

test('Explorer makes a file in four steps, and its lock holds the folder meanwhile', async () => {
  const { volume, send, status } = await served();
  await volume.mkdir('/a');
  expect(await status('PUT', '/a/file')).toBe(201);
  const locked = await send(
    'LOCK',
    '/a/file',
    { 'Content-Type': 'text/xml; charset="UTF-8"', timeout: 'Second-3600' },
    LOCK,
  );
  expect(locked.body).toMatch(/><timeout>Second-\d+<\/timeout></);
  const token = String(locked.headers['lock-token']);
  expect(await status('DELETE', '/a')).toBe(423);
  expect(await status('MOVE', '/a', { destination: '/b' })).toBe(423);
  expect(await status('PUT', '/a/file', { if: `(${token})` }, 'text')).toBe(204);
  const time = '<Z:Win32LastModifiedTime>Sat, 26 Apr 2008 20:38:50 GMT</Z:Win32LastModifiedTime>';
  await send('PROPPATCH', '/a/file', { if: `(${token})` }, setting(time));
  expect(await status('UNLOCK', '/a/file', { 'Lock-Token': token.slice(1, -1) })).toBe(204);
  expect(await volume.stat('/a/file')).toMatchObject({ size: 4, mtime: Date.UTC(2008, 3, 26, 20, 38, 50) });
});

test('Finder gets the free space, ranges with a length, and names in its own spelling', async () => {
  const { volume, send, status } = await served();
  await volume.writeFile('/café', Buffer.from('0123456789'));
  const quota = '<propfind xmlns="DAV:"><prop><quota-available-bytes/></prop></propfind>';
  expect((await send('PROPFIND', '/', { depth: 0 }, quota)).body).toMatch(/bytes>[1-9]\d+</);
  const part = await send('GET', '/cafe%CC%81', { 'User-Agent': 'WebDAVFS/3.0.0', range: 'bytes=2-4' });
  expect(part).toMatchObject({ status: 206, body: '234', headers: { 'content-length': '3' } });
  expect(await status('GET', '/cafe%CC%81')).toBe(404);
});

test('the last bytes of a file that has fewer are the whole file', async () => {
  const { volume, send } = await served();
  await volume.writeFile('/file', Buffer.from('0123'));
  expect(await send('GET', '/file', { range: 'bytes=-99' })).toMatchObject({ status: 200, body: '0123' });
  expect(await send('GET', '/file', { range: 'bytes=-3' })).toMatchObject({ status: 206, body: '123' });
});

test.each([500, 1001])('a folder of %i files is listed in pages, as one document', async (count) => {
  const { volume, send } = await served();
  const names = Array.from({ length: count }, (_, index) => String(1000 + index));
  for (const name of names) await volume.writeFile(`/${name}`, new Uint8Array());
  await send('PROPPATCH', `/${names.at(-1)}`, {}, setting('<colour xmlns="urn:paint">red</colour>'));
  const { body } = await send('PROPFIND', '/', { depth: 1 });
  const { multistatus } = (await new Method(defaults).parseXml(body)).output;
  const paths = multistatus.response.map(
    ({ href }: { href: { _: string }[] }) => new URL(href[0]._).pathname,
  );
  expect(paths).toEqual(['', ...names].map((name) => `/${name}`));
  expect(multistatus.response.at(-1).propstat[0].prop[0]['urn:paint%%colour']).toMatchObject([{ _: 'red' }]);
});

test('a folder cannot be locked over a lock deep in it', async () => {
  const { volume, send } = await served();
  await volume.mkdir('/a/b', { parents: true });
  await send('LOCK', '/a/b/file', {}, LOCK);
  expect((await send('LOCK', '/a', {}, LOCK)).body).toContain('423 Locked');
});

test('no property keeps a file from being read', async () => {
  const { volume, send, status } = await served();
  await volume.writeFile('/file', Buffer.from('text'));
  expect(
    await status('PROPPATCH', '/file', {}, setting('<getcontentlanguage>a\nb</getcontentlanguage>')),
  ).toBe(207);
  expect(await status('PROPPATCH', '/file', {}, '<propertyupdate xmlns="DAV:"/>')).toBe(400);
  expect((await send('GET', '/file')).body).toBe('text');
});

test('a request with no bound is refused', async () => {
  const { status, errors } = await served();
  expect(await status('PROPFIND', '/', { depth: 'infinity' })).toBe(403);
  expect(await status('PROPFIND', '/', { depth: 0 }, ' '.repeat(2_000_000))).toBe(413);
  expect(errors).toEqual([]);
});
