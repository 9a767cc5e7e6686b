// No request may destroy what its client has not seen, or acknowledge what may not last.

import { once } from 'node:events';
import { createVolume, FfsError, openVolume } from '@ffs/core';
import { MemoryJournal, MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCK, served, textOf } from './support.ts';

type Served = Awaited<ReturnType<typeof served>>;

/** Gives what stores a file from another device, and has the served volume merge it. */
async function otherDevice({ store, volume }: Served) {
  const other = await openVolume(store, { password: 'password' }, { platform: testPlatform });
  onTestFinished(() => other.close());
  return async (path: string, text: string) => {
    await other.refresh();
    await other.writeFile(path, Buffer.from(text));
    await other.commit();
    await volume.refresh();
  };
}

async function contentsOf({ volume }: Pick<Served, 'volume'>): Promise<string[]> {
  const texts: string[] = [];
  for await (const { name } of volume.list('/')) texts.push(await textOf(volume, `/${name}`));
  return texts.sort();
}

/** Sends the first byte, and gives what sends the rest. */
async function slowPut({ volume, begin }: Pick<Served, 'volume' | 'begin'>, text: string, headers = {}) {
  const writeFile = vi.spyOn(volume, 'writeFile').mockClear();
  const upload = begin('PUT', '/file', { 'Content-Length': text.length, ...headers });
  upload.write(text[0]);
  await vi.waitUntil(() => writeFile.mock.calls.length > 0, { interval: 5 });
  return async () => (await once(upload.end(text.slice(1)), 'response'))[0].resume().statusCode;
}

test.each(['PUT', 'MOVE over it', 'MOVE away'])(
  "a save by %s keeps another device's edit since the file was locked",
  async (way) => {
    const dav = await served();
    const { send, status, volume } = dav;
    const edit = await otherDevice(dav);
    await edit('/file', 'first');
    const held = { if: `</file> (${(await send('LOCK', '/file', {}, LOCK)).headers['lock-token']})` };
    const colour =
      '<propertyupdate xmlns="DAV:"><set><prop><colour>red</colour></prop></set></propertyupdate>';
    await send('PROPPATCH', '/file', held, colour);
    for (const text of ['second', 'third']) await send('PUT', '/file', held, text);
    expect(await contentsOf(dav)).toEqual(['third']);

    await edit('/file', 'theirs');
    if (way === 'PUT') await send('PUT', '/file', held, 'mine');
    else await send('PUT', '/new', {}, 'mine');
    if (way === 'MOVE over it') await send('MOVE', '/new', { ...held, destination: '/file' });
    if (way === 'MOVE away') {
      await send('MOVE', '/file', { ...held, destination: '/old' });
      await send('MOVE', '/new', { destination: '/file' });
      expect(await status('DELETE', '/old')).toBe(204);
    }
    expect(await contentsOf(dav)).toEqual(['mine', 'theirs']);
    expect(await textOf(volume, '/file')).toBe('mine');
    expect((await volume.status()).conflicts).toHaveLength(1);
  },
);

test("a lock on a folder keeps another device's edits in it, and takes none of its own for one", async () => {
  const dav = await served();
  const { send, status, volume } = dav;
  const edit = await otherDevice(dav);
  await volume.mkdir('/folder');
  await volume.writeFile('/folder/old', Buffer.from('old'));
  await volume.commit();
  await edit('/file', 'first');
  const held = { if: `</> (${(await send('LOCK', '/', {}, LOCK)).headers['lock-token']})` };
  expect(await status('COPY', '/folder', { ...held, destination: '/copy' })).toBe(201);
  expect(await status('MOVE', '/copy/old', { ...held, destination: '/copy/moved' })).toBe(201);
  expect(await status('DELETE', '/copy', held)).toBe(204);
  for (const text of ['second', 'third']) expect(await status('PUT', '/file', held, text)).toBe(204);

  await edit('/folder/new', 'unseen');
  expect(await status('DELETE', '/folder', held)).toBe(403);
  await volume.remove('/folder', { recursive: true });
  await edit('/file', 'theirs');
  expect(await status('PUT', '/file', held, 'mine')).toBe(204);
  expect(await contentsOf(dav)).toEqual(['mine', 'theirs']);
});

/** Locks `path`, and gives the header that holds the lock. */
async function lock({ send }: Served, path: string, headers = {}) {
  return { if: `<${path}> (${(await send('LOCK', path, headers, LOCK)).headers['lock-token']})` };
}

/** Runs `work` when the next file has been written. */
function afterNextWrite({ volume }: Served, work: () => Promise<unknown>): void {
  const writeFile = volume.writeFile.bind(volume);
  vi.spyOn(volume, 'writeFile').mockImplementationOnce(async (...given) => {
    await writeFile(...given);
    await work();
  });
}

async function withFolder() {
  const dav = await served();
  await dav.volume.mkdir('/a/b', { parents: true });
  await dav.send('PUT', '/a/b/file', {}, 'first');
  return { ...dav, edit: await otherDevice(dav) };
}

test.each(['/a', '/a/b', '/a/b/file'])(
  'an unseen edit is not moved from under a lock on %s',
  async (path) => {
    const dav = await withFolder();
    const held = await lock(dav, path);
    await dav.edit('/a/b/file', 'theirs');
    const move = (headers = {}) => dav.status('MOVE', '/a/b', { ...headers, destination: '/old' });
    expect(await move(held)).toBe(403);
    await dav.send('UNLOCK', path, { 'Lock-Token': /\((.*)\)/.exec(held.if)?.[1] });
    expect(await move(await lock(dav, path))).toBe(201);
  },
);

test.each(['/a', '/a/b/file'])('with %s locked, a conflict copy stays until it is listed', async (path) => {
  const dav = await withFolder();
  const held = await lock(dav, path);
  await dav.edit('/a/b/file', 'theirs');
  expect(await dav.status('DELETE', '/a/b/file', held)).toBe(204);
  const remove = () => dav.status('DELETE', '/a/b', path === '/a' ? held : {});
  expect(await remove()).toBe(403);
  await dav.send('PROPFIND', '/a/b', { depth: 1 });
  expect(await remove()).toBe(204);
});

test('a save keeps an edit that arrives while an earlier one is being kept', async () => {
  const dav = await served();
  const edit = await otherDevice(dav);
  const held = await lock(dav, '/file');
  await edit('/file', 'theirs');
  afterNextWrite(dav, () => edit('/file', 'theirs again'));
  expect(await dav.status('PUT', '/file', held, 'mine')).toBe(204);
  expect(await contentsOf(dav)).toEqual(['mine', 'theirs', 'theirs again']);
});

test('a copy over a locked folder spares an edit that arrives deep in it meanwhile', async () => {
  const dav = await withFolder();
  await dav.send('COPY', '/a', { destination: '/backup' });
  const held = await lock(dav, '/a');
  afterNextWrite(dav, () => dav.edit('/a/b/file', 'other'));
  expect(await dav.status('COPY', '/backup', { ...held, destination: '/a' })).toBe(403);
  expect(await textOf(dav.volume, '/a/b/file')).toBe('other');
});

test('a save spares a folder that another device has put in place of the locked file', async () => {
  const dav = await served();
  const held = await lock(dav, '/file', { depth: 0 });
  await dav.volume.remove('/file');
  await dav.volume.mkdir('/file');
  await dav.volume.writeFile('/file/inside', Buffer.from('theirs'));
  await dav.send('PUT', '/new', {}, 'mine');
  expect(await dav.status('MOVE', '/new', { ...held, destination: '/file' })).toBe(403);
});

test('a lock holds against an upload or a copy that began before it', async () => {
  const dav = await served();
  for (const path of ['/file', '/other']) await dav.send('PUT', path, {}, path);
  const finish = await slowPut(dav, 'slow');
  await lock(dav, '/file');
  expect(await finish()).toBe(423);
  afterNextWrite(dav, () => lock(dav, '/other'));
  expect(await dav.status('COPY', '/file', { destination: '/other' })).toBe(423);
  expect(await contentsOf(dav)).toEqual(['/file', '/other']);
});

test('a listing fails rather than leave out a file that it cannot describe', async () => {
  const { volume, status } = await withFolder();
  await volume.setExtendedAttribute('/a/b/file', 'user.note', Buffer.from('text'));
  const read = vi.spyOn(volume, 'extendedAttributes');
  read.mockRejectedValueOnce(new FfsError('unreachable', 'The store is away.'));
  expect(await status('PROPFIND', '/a/b', { depth: 1 })).toBe(503);
  read.mockRejectedValueOnce(new FfsError('ENOENT', 'It has just been deleted.'));
  expect(await status('PROPFIND', '/a/b', { depth: 1 })).toBe(207);
});

test("a save keeps another device's edit that arrives during its upload", async () => {
  const dav = await served();
  const edit = await otherDevice(dav);
  await edit('/file', 'first');
  const token = (await dav.send('LOCK', '/file', {}, LOCK)).headers['lock-token'];
  const finish = await slowPut(dav, 'mine', { if: `(${token})` });
  await edit('/file', 'theirs');
  expect(await finish()).toBe(204);
  expect(await contentsOf(dav)).toEqual(['mine', 'theirs']);
});

test("an upload that loses its name to another device's is not given that one's ETag", async () => {
  const dav = await served();
  const edit = await otherDevice(dav);
  const writeFile = dav.volume.writeFile.bind(dav.volume);
  vi.spyOn(dav.volume, 'writeFile').mockImplementationOnce(async (...given) => {
    await writeFile(...given);
    await new Promise((resolve) => setTimeout(resolve, 5));
    await edit('/file', 'theirs');
  });
  const { headers } = await dav.send('PUT', '/file', {}, 'mine');
  expect(await textOf(dav.volume, '/file')).toBe('theirs');
  expect(headers.etag).toBeUndefined();
});

test('a condition holds until the upload has ended', async () => {
  const dav = await served();
  let finish = await slowPut(dav, 'slow', { 'If-None-Match': '*' });
  const { etag } = (await dav.send('PUT', '/file', { 'If-None-Match': '*' }, 'quick')).headers;
  expect(await finish()).toBe(412);
  finish = await slowPut(dav, 'one', { 'If-Match': etag });
  const finishToo = await slowPut(dav, 'two', { 'If-Match': etag });
  expect((await Promise.all([finish(), finishToo()])).sort()).toEqual([204, 412]);
});

test('a copy does not replace what arrives while it is made', async () => {
  const dav = await served();
  await dav.send('PUT', '/source', {}, 'source');
  const edit = await otherDevice(dav);
  const writeFile = dav.volume.writeFile.bind(dav.volume);
  vi.spyOn(dav.volume, 'writeFile').mockImplementationOnce(async (...given) => {
    await edit('/target', 'theirs');
    await writeFile(...given);
  });
  expect(await dav.status('COPY', '/source', { destination: '/target' })).toBe(412);
  expect(await contentsOf(dav)).toEqual(['source', 'theirs']);
});

test.each(['MOVE', 'COPY'])(
  'a %s over a folder that fails at its last step leaves that folder',
  async (method) => {
    const { volume, status } = await served();
    for (const folder of ['/a', '/b']) {
      await volume.mkdir(folder);
      await volume.writeFile(`${folder}/file`, Buffer.from(folder));
    }
    const rename = volume.rename.bind(volume);
    let hasFailed = false;
    vi.spyOn(volume, 'rename').mockImplementation(async (from, to, options) => {
      if (hasFailed || (await volume.stat(to)) || to !== '/b') return rename(from, to, options);
      hasFailed = true;
      throw new FfsError('unreachable', 'The store is away.');
    });
    expect(await status(method, '/a', { destination: '/b' })).toBe(502);
    expect(await textOf(volume, '/b/file')).toBe('/b');
    expect(await volume.status()).toMatchObject({ files: 2 });
  },
);

test.each(['link', '\udcff'])('a folder that holds what is not shown (%j) is not destroyed', async (name) => {
  const { volume, status, errors } = await served();
  await volume.mkdir('/a/b', { parents: true });
  await volume.mkdir('/other');
  if (name === 'link') await volume.symlink('/a/b/link', 'elsewhere');
  else await volume.writeFile(`/a/b/${name}`, Buffer.from('text'));
  expect(await status('DELETE', '/a')).toBe(403);
  for (const method of ['MOVE', 'COPY'])
    expect(await status(method, '/other', { destination: '/a' })).toBe(403);
  expect(await volume.stat(`/a/b/${name}`)).toBeDefined();
  expect(errors).toHaveLength(3);
});

test('Finder is not given one of two names that it spells alike', async () => {
  const { volume, status } = await served();
  for (const name of ['/caf\u00e9', '/cafe\u0301']) await volume.writeFile(name, Buffer.from(name));
  for (const method of ['GET', 'PUT', 'DELETE'])
    expect(await status(method, '/cafe%CC%81', { 'User-Agent': 'WebDAVFS/3.0.0' })).toBe(409);
});

test('a file that an older one has replaced does not pass for unchanged', async () => {
  const { volume, send } = await served();
  await volume.writeFile('/file', Buffer.from('newer'), { mtime: 2_000_000 });
  const date = (await send('GET', '/file')).headers['last-modified'];
  const again = async () => [
    (await send('GET', '/file', { 'If-Modified-Since': date })).body,
    (await send('GET', '/file', { 'If-Range': date, range: 'bytes=2-' })).body,
  ];
  expect(await again()).toEqual(['', 'wer']);
  await volume.writeFile('/file', Buffer.from('older'), { mtime: 1_000_000 });
  expect(await again()).toEqual(['older', 'older']);
});

test('an upload that ends after its journal was carried over a rekey is not acknowledged', async () => {
  const [store, journal, platform] = [new MemoryStore(), new MemoryJournal(), testPlatform];
  const volume = await createVolume(store, 'password', { platform, journal });
  const { begin } = await served({ volume, store, files: volume });
  const finish = await slowPut({ volume, begin }, 'long');
  const other = await openVolume(store, { password: 'password' }, { platform });
  await other.keys?.rekey('password');
  await volume.refresh().catch(() => undefined);
  const next = await openVolume(store, { password: 'password' }, { platform });
  onTestFinished(async () => void (await Promise.all([volume, other, next].map((one) => one.close()))));
  await volume.sync();
  await next.recover(journal);
  expect([await finish(), await next.stat('/file')]).toEqual([503, undefined]);
});

test.each(['a journal', 'no journal'])('with %s, a halt during or before a change is a 503', async (kind) => {
  const [store, platform] = [new MemoryStore(), testPlatform];
  const journal = kind === 'a journal' ? new MemoryJournal() : undefined;
  const volume = await createVolume(store, 'password', { platform, journal });
  const dav = await served({ volume, store, files: volume });
  const other = await openVolume(store, { password: 'password' }, { platform });
  onTestFinished(async () => void (await Promise.all([volume.close(), other.close()])));
  afterNextWrite({ ...dav, volume }, async () => {
    await other.keys?.rekey('password');
    await volume.refresh().catch(() => undefined);
  });
  const replies = [await dav.send('PUT', '/file', {}, 'text'), await dav.send('MKCOL', '/folder')];
  expect(replies).toMatchObject(Array(2).fill({ status: 503, body: expect.stringContaining('rekeyed') }));
  expect(dav.errors).toHaveLength(2);
});

test("in a classic volume too, a client's own saves make no conflict", async () => {
  const store = new MemoryStore();
  const volume = await createVolume(store, 'password', { platform: testPlatform, format: 'classic' });
  const { send } = await served({ volume, store, files: volume });
  onTestFinished(() => volume.close());
  const token = (await send('LOCK', '/file', {}, LOCK)).headers['lock-token'];
  const { etag } = (await send('PUT', '/file', { if: `(${token})` }, 'one')).headers;
  expect((await send('PUT', '/file', { if: `(${token})`, 'If-Match': etag }, 'two')).status).toBe(204);
  expect(await contentsOf({ volume })).toEqual(['two']);
});

test("rclone's clean-up after a failed upload does not delete the old file", async () => {
  const { volume, status } = await served();
  const rclone = { 'User-Agent': 'rclone/v1.70.0' };
  for (const path of ['/file', '/other']) await status('PUT', path, rclone, 'old');
  vi.spyOn(volume, 'writeFile').mockRejectedValueOnce(new FfsError('full', 'The store is full.'));
  expect(await status('PUT', '/file', rclone, 'new')).toBe(507);
  expect(await status('DELETE', '/file', rclone)).toBe(403);
  expect(await textOf(volume, '/file')).toBe('old');
  for (const path of ['/file', '/other']) expect(await status('DELETE', path, rclone)).toBe(204);
});

test.each([
  ['/a/b/file', 204],
  ['/a', 403],
])('a lock on %s that runs out during a copy still spares an edit under it', async (path, status) => {
  const dav = await withFolder();
  await dav.send('COPY', path, { destination: '/backup' });
  const held = await lock(dav, path);
  await dav.edit('/a/b/file', 'theirs');
  afterNextWrite(dav, async () => vi.setSystemTime(Date.now() + 3600_000));
  onTestFinished(() => void vi.useRealTimers());
  expect(await dav.status('COPY', '/backup', { ...held, destination: path })).toBe(status);
  const texts: string[] = [];
  for await (const { name } of dav.volume.list('/a/b')) texts.push(await textOf(dav.volume, `/a/b/${name}`));
  expect(texts).toContain('theirs');
});
