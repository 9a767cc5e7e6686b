// A classic volume has no journal, no merging and no history.

import { once } from 'node:events';
import { FfsError, openVolume } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCK, served, textOf } from './support.ts';

async function withLockedFile() {
  const disk = await served({}, 'classic');
  const open = () => openVolume(disk.store, { password: 'password' }, { platform: testPlatform });
  await disk.send('MKCOL', '/docs');
  await disk.send('PUT', '/docs/file', {}, 'old');
  const { headers } = await disk.send('LOCK', '/docs/file', {}, LOCK);
  return {
    ...disk,
    token: { If: `(${headers['lock-token']})` },
    async writeElsewhere(path: string, mtime?: number) {
      const other = await open();
      await other.writeFile(path, Buffer.from('their edit'), { mtime });
      await other.sync();
    },
    async storedTexts() {
      const [other, texts] = [await open(), [] as string[]];
      for await (const { name } of other.list('/docs')) texts.push(await textOf(other, `/docs/${name}`));
      return texts.sort();
    },
  };
}

test.each([
  ['PUT', 'mine', ['mine', 'their edit']],
  ['DELETE', '', ['their edit']],
])('%s keeps an edit under a lock that no poll has found yet', async (method, body, texts) => {
  const { token, status, writeElsewhere, storedTexts } = await withLockedFile();
  await writeElsewhere('/docs/file');
  expect(await status(method, '/docs/file', token, body)).toBe(204);
  expect(await storedTexts()).toEqual(texts);
});

test.each([
  ['before the end', (poll: () => Promise<unknown>, end: () => unknown) => poll().then(end)],
  ['at the end', (poll: () => Promise<unknown>, end: () => unknown) => Promise.all([end(), poll()])],
  ['never', (_poll: unknown, end: () => unknown) => end()],
])(
  'a save keeps an edit under a lock that is made during the upload, with a poll %s',
  async (_when, finish) => {
    const { volume, token, begin, status, writeElsewhere, storedTexts } = await withLockedFile();
    const upload = begin('PUT', '/docs/file', { ...token, 'Transfer-Encoding': 'chunked' });
    const replied = once(upload, 'response');
    upload.write('mine');
    await vi.waitUntil(() => volume.activity().pendingBytes > 0, { interval: 1, timeout: 10_000 });
    await writeElsewhere('/docs/file');
    await finish(
      () => volume.refresh(),
      () => upload.end(),
    );
    const [reply] = await replied;
    expect([reply.resume().statusCode, await storedTexts()]).toEqual([409, ['their edit']]);
    expect(await status('PUT', '/docs/file', token, 'mine')).toBe(204);
    expect(await storedTexts()).toEqual(['mine', 'their edit']);
  },
);

test('a client that looks again after a failed upload is not told that the file is there', async () => {
  const { store, send, status, storedTexts } = await withLockedFile();
  const put = vi.spyOn(store, 'put').mockRejectedValue(new FfsError('full', 'The store is full.'));
  expect(await status('PUT', '/docs/new', {}, 'only copy')).toBe(507);
  expect(await status('PROPFIND', '/docs/new', { depth: 0 })).toBe(507);
  expect(await status('PROPFIND', '/docs', { depth: 1 })).toBe(507);
  expect(await status('HEAD', '/docs/new')).toBe(507);
  expect((await send('GET', '/docs/file')).body).toBe('old');
  put.mockRestore();
  expect(await status('PROPFIND', '/docs', { depth: 1 })).toBe(207);
  expect(await storedTexts()).toEqual(['old', 'only copy']);
});

test('an edit that keeps the size and the time is still an edit', async () => {
  const { token, send, status, writeElsewhere, storedTexts } = await withLockedFile();
  const sameTime = { ...token, 'X-OC-Mtime': 1000 };
  const { etag } = (await send('PUT', '/docs/file', sameTime, 'first text')).headers;
  await send('PUT', '/docs/file', sameTime, 'other text');
  expect.soft(await status('PUT', '/docs/file', { ...sameTime, 'If-Match': etag }, 'stale text')).toBe(412);
  await writeElsewhere('/docs/file', 1_000_000);
  expect(await status('PUT', '/docs/file', token, 'mine')).toBe(204);
  expect(await storedTexts()).toEqual(['mine', 'their edit']);
});

test('a file that no poll has found yet is not replaced, or deleted with its folder', async () => {
  const { send, status, writeElsewhere, volume } = await withLockedFile();
  await send('MKCOL', '/in');
  await send('PUT', '/mine', {}, 'mine');
  for (const [name, method, path] of [
    ['a', 'DELETE', '/in'],
    ['b', 'PUT', '/in/b'],
    ['c', 'MOVE', '/mine'],
    ['d', 'COPY', '/mine'],
  ]) {
    await writeElsewhere(`/in/${name}`);
    expect(await status(method, path, { destination: `/in/${name}` })).toBe(409);
    expect(await textOf(volume, `/in/${name}`)).toBe('their edit');
  }
  await writeElsewhere('/unrelated');
  expect(await status('DELETE', '/in')).toBe(204);
});

test('a folder is listed as empty only if it still is', async () => {
  const { send, writeElsewhere } = await withLockedFile();
  await send('MKCOL', '/in');
  await writeElsewhere('/in/new');
  expect((await send('PROPFIND', '/in', { depth: 1 })).body).toContain('/in/new');
});

test.each([
  ['COPY', '/docs/file'],
  ['MOVE', '/docs/file'],
  ['MKCOL', '/new'],
])('a %s that could not be saved does not look done', async (method, path) => {
  const { store, token, status } = await withLockedFile();
  const put = vi.spyOn(store, 'put').mockRejectedValue(new FfsError('full', 'The store is full.'));
  expect(await status(method, path, method === 'MKCOL' ? {} : { ...token, destination: '/new' })).toBe(507);
  expect(await status('MKCOL', '/new')).toBe(507);
  expect(await status('PROPFIND', '/new', { depth: 0 })).toBe(507);
  put.mockRestore();
  expect(await status('PROPFIND', '/new', { depth: 0 })).toBe(207);
});

test('a lock that runs out during an upload still spares an edit that was made under it', async () => {
  const { volume, token, begin, writeElsewhere, storedTexts } = await withLockedFile();
  const upload = begin('PUT', '/docs/file', { ...token, 'Transfer-Encoding': 'chunked' });
  const replied = once(upload, 'response');
  upload.write('mine');
  await vi.waitUntil(() => volume.activity().pendingBytes > 0, { interval: 1, timeout: 10_000 });
  await writeElsewhere('/docs/file');
  await volume.refresh();
  vi.setSystemTime(Date.now() + 3600_000);
  onTestFinished(() => void vi.useRealTimers());
  upload.end();
  const [reply] = await replied;
  expect([reply.resume().statusCode, await storedTexts()]).toEqual([409, ['their edit']]);
});

test('an upload that outlasts its lock spares what another client has moved there since', async () => {
  const { volume, token, begin, send, status, storedTexts } = await withLockedFile();
  await send('PUT', '/draft', {}, 'their edit');
  const upload = begin('PUT', '/docs/file', { ...token, 'Transfer-Encoding': 'chunked' });
  const replied = once(upload, 'response');
  upload.write('mine');
  await vi.waitUntil(() => volume.activity().pendingBytes > 0, { interval: 1, timeout: 10_000 });
  vi.setSystemTime(Date.now() + 3600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect(await status('MOVE', '/draft', { destination: '/docs/file' })).toBe(204);
  upload.end();
  const [reply] = await replied;
  expect([reply.resume().statusCode, await storedTexts()]).toEqual([409, ['their edit']]);
});
