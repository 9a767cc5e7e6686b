import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { served } from './support.ts';

const md5 = (text: string) => createHash('md5').update(text).digest('hex');

test('only the password of this run opens it, and only from no other site', async () => {
  const [{ server, volume, send, status }, other] = [await served(), await served()];
  await volume.writeFile('/page.html', Buffer.from('<script></script>'));
  for (const credentials of [`ffs:${other.server.password}`, 'ffs:', `root:${server.password}`])
    expect(await status('GET', '/page.html', { authorization: `Basic ${btoa(credentials)}` })).toBe(401);
  for (const method of ['GET', 'PROPFIND', 'PUT', 'DELETE', 'LOCK'])
    expect(await status(method, '/page.html', { authorization: '' })).toBe(401);
  expect(await status('GET', '/page.html', { host: 'site.example' })).toBe(403);
  for (const origin of ['http://site.example', 'null'])
    expect(await status('DELETE', '/page.html', { origin })).toBe(403);
  expect((await send('GET', '/page.html')).headers['content-security-policy']).toContain('sandbox');
});

test('Windows gets the options with no password, and then signs in by Digest with its domain', async () => {
  const { server, send, status } = await served();
  const { headers } = await send('OPTIONS', '/nothing', { authorization: '' });
  expect(headers).toMatchObject({ dav: '1, 3, 2', 'ms-author-via': 'DAV' });
  const challenge = (await send('MKCOL', '/a', { authorization: '' })).headers['www-authenticate'];
  const [, nonce] = /^Digest .*nonce="(\w+)"/.exec(challenge ?? '') ?? [];
  const signed = (password: string) => {
    const response = md5(`${md5(`PC\\ffs:FFS:${password}`)}:${nonce}:00000001:x:auth:${md5('MKCOL:/a')}`);
    const fields = `realm="FFS",nonce="${nonce}",uri="/a",cnonce="x",nc=00000001,qop="auth"`;
    return { authorization: `Digest username="PC\\\\ffs",${fields},response="${response}"` };
  };
  expect(await status('MKCOL', '/a', signed('wrong'))).toBe(401);
  expect(await status('MKCOL', '/b', signed(server.password))).toBe(401);
  expect(await status('MKCOL', '/a', signed(server.password))).toBe(201);
});

test('no path or destination leads out of the folder that is served', async () => {
  const { volume, status } = await served({ subdir: '/in' });
  await volume.writeFile('/in/file', Buffer.from('text'));
  for (const path of [
    '/../out',
    '/%2e%2e/out',
    '/..%2Fout',
    '/a%00',
    '/%ff',
    '/file#x',
    `/${'n'.repeat(256)}`,
  ]) {
    expect(await status('PUT', path, {}, 'x'), path).toBe(400);
    expect(await status('MOVE', '/file', { destination: path }), path).toBe(400);
  }
  expect(await status('COPY', '/file', { destination: 'http://site.example/out' })).toBe(502);
  expect(await status('DELETE', '/')).toBe(403);
  expect(await status('PUT', '//..\\out', {}, 'x')).toBe(201);
  expect(await volume.stat('/in/..\\out')).toMatchObject({ size: 1 });
  expect(await volume.stat('/out')).toBeUndefined();
});

test('a read-only disk refuses every change, and offers no locks', async () => {
  const { volume, send, status } = await served({ writable: false });
  await volume.writeFile('/file', Buffer.from('text'));
  for (const method of ['PUT', 'MKCOL', 'DELETE', 'COPY', 'MOVE', 'PROPPATCH', 'LOCK'])
    expect(await status(method, '/file', { destination: '/other' })).toBe(403);
  expect((await send('OPTIONS', '/')).headers.dav).toBe('1, 3');
  expect((await send('GET', '/file')).body).toBe('text');
});
