import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { provingFirst } from '../src/copy/proof.ts';
import { examineStore, type Finding, requireWorkingStore } from '../src/doctor/index.ts';
import { type HostStore, openStore, type StoreOptions } from '../src/index.ts';
import { RcloneClient } from '../src/rclone/client.ts';
import { rcloneFailure } from '../src/rclone/failures.ts';
import { type B2Host, startB2 } from './support/b2.ts';
import { listAll, randomLabel, randomPng, storeContract } from './support/contract.ts';
import { RCLONES } from './support/rclones.ts';
import { bareEnvironment, scratchFolders } from './support/scratch.ts';
import { startCounter } from './support/servers.ts';

const newFolder = scratchFolders();

describe.each(RCLONES)('%s', (_name, path) => {
  let b2: B2Host;
  beforeAll(async () => {
    b2 = await startB2();
  });
  afterAll(() => b2.close());
  const start = (address: string, options: StoreOptions = {}) =>
    openStore(address, {
      create: true,
      ...options,
      env: { ...bareEnvironment(newFolder()), PATH: path(), ...b2.env, ...options.env },
    });
  async function open(address: string, options?: StoreOptions): Promise<HostStore> {
    const store = await start(address, options);
    onTestFinished(() => store.close?.());
    return store;
  }

  storeContract('on a disk', () => start(`rclone::local:${newFolder()}/a [b] c`));
  storeContract('on B2', () => start('rclone:b2:vault/contract'));

  test('a remote in memory is a problem to the doctor', async () => {
    const findings: Finding[] = [];
    await examineStore(await open('rclone::memory:vault'), (finding) => findings.push(finding));
    expect(findings).toMatchObject([{ status: 'problem', message: expect.stringContaining('memory') }]);
  });

  test('an upload that is under way has no name of an image', async () => {
    const disk = newFolder();
    const store = await open(`rclone::local:${disk}`, { uploadBytesPerSecond: 4 << 20 });
    const upload = store.put(randomLabel(), randomPng(40 << 20)).catch(() => {});
    const unfinished = /^\.ffs-\w+\.tmp$/;
    await expect
      .poll(() => readdirSync(disk), { timeout: 60_000 })
      .toEqual([expect.stringMatching(unfinished)]);
    await store.close?.();
    await upload;
    // Whether rclone removes it as it ends is a race.
    expect(readdirSync(disk).filter((name) => !unfinished.test(name))).toEqual([]);
  });

  test('nothing is written into the folder that an unmounted disk leaves', async () => {
    const disk = `${newFolder()}/disk`;
    const store = await open(`rclone::local:${disk}`);
    const put = () => store.put(randomLabel(), randomPng(100));
    await put();
    const [{ locator }] = await listAll(store);
    renameSync(disk, `${disk}-away`);
    mkdirSync(disk);
    writeFileSync(`${disk}/NOT-MOUNTED`, '');
    for (const _try of [1, 2]) await expect(put()).rejects.toThrow('its disk is mounted');
    await expect(store.get(locator)).rejects.toThrow('its disk is mounted');
    await expect(store.delete(locator)).rejects.toThrow('its disk is mounted');
    expect(readdirSync(disk)).toEqual(['NOT-MOUNTED']);
    rmSync(disk, { recursive: true });
    renameSync(`${disk}-away`, disk);
    await store.delete(locator);
    await put();
  });

  test('a store that another process has collected or emptied still takes uploads', async () => {
    const disk = newFolder();
    const store = await open(`rclone::local:${disk}`);
    await store.put(randomLabel(2), randomPng(100));
    for (const _round of [1, 2]) {
      for (const { name } of await listAll(store)) rmSync(`${disk}/${name}`);
      await store.put(randomLabel(), randomPng(100));
    }
  });

  test('no data is deleted from a union while an upstream is out of sight', async () => {
    const [here, other] = [newFolder(), `${newFolder()}/other disk`];
    const env = { RCLONE_CONFIG_BOTH_TYPE: 'union', RCLONE_CONFIG_BOTH_UPSTREAMS: `${here} "${other}:nc"` };
    const store = await open('rclone:both:', { env, create: false });
    const { locator } = await store.put(randomLabel(), randomPng(100));
    for (const uncover of [other, `${other}/ffs-index`]) {
      expect(await listAll(store)).toHaveLength(1);
      await expect(store.delete(locator)).rejects.toThrow('Upstream 2 of the union');
      mkdirSync(uncover);
    }
    await listAll(store);
    await store.delete(locator);
    expect(readdirSync(here)).toEqual([]);
  });

  test('filters that are set for other uses of rclone hide no image, and spare no old one', async () => {
    const env = { RCLONE_MAX_SIZE: '1K', RCLONE_EXCLUDE: '*.png', RCLONE_IGNORE_EXISTING: 'true' };
    const store = await open(`rclone::local:${newFolder()}`, { env });
    await store.put('image', randomPng(100));
    const { size } = await store.put('image', randomPng(9000));
    expect(await listAll(store)).toMatchObject([{ size }]);
  });

  test('a deleted image skips the trash, unless the user wants it there, and then that is said', async () => {
    const held = (folder: string) => b2.versions.filter(({ fileName }) => fileName.startsWith(folder)).length;
    for (const [folder, env, left, said] of [
      ['erasing', {}, 0, undefined],
      ['keeping', { RCLONE_B2_HARD_DELETE: 'false' }, 3, expect.stringContaining('may keep deleted images')],
    ] as const) {
      const store = await open(`rclone:b2:vault/${folder}`, { env });
      for (const _try of [1, 2]) await store.put('image', randomPng(100));
      await store.delete('image.png');
      expect([await listAll(store), held(folder), await store.keepsDeleted?.()]).toEqual([[], left, said]);
    }
  });
});

test('a WebDAV server, which may keep a cut upload, gets each under a temporary name', async () => {
  const [disk, env] = [newFolder(), bareEnvironment(newFolder())];
  const server = spawn('rclone', ['serve', 'webdav', disk, '--addr=127.0.0.1:0'], { env });
  onTestFinished(() => void server.kill());
  const url = await new Promise<string>((resolve) =>
    server.stderr.on('data', (text) => /http:[/\d.]+:\d+/.exec(text)?.forEach(resolve)),
  );
  const front = await startCounter(url);
  onTestFinished(() => front.close());
  const store = await openStore('rclone::alias,remote="dav:":', {
    env: { ...env, RCLONE_CONFIG_DAV_TYPE: 'webdav', RCLONE_CONFIG_DAV_URL: front.url },
  });
  onTestFinished(() => store.close?.());
  const { name } = await store.put(randomLabel(), randomPng(100));
  expect(front.requests.some(({ url }) => url.endsWith('.tmp'))).toBe(true);
  expect(readdirSync(disk)).toEqual([name]);
});

test('an image that Drive has doubled is listed once, and deleted with its double', async () => {
  const store = await openStore(`rclone::local:${newFolder()}`, { env: bareEnvironment(newFolder()) });
  onTestFinished(() => store.close?.());
  const files = Array(2).fill({ Name: 'image.png', Size: 100 });
  const host = vi
    .spyOn(RcloneClient.prototype, 'call')
    .mockImplementation(async (command) => (command === 'operations/list' ? { list: files } : files.pop()));
  onTestFinished(() => host.mockRestore());
  expect(await listAll(store)).toHaveLength(1);
  await store.delete('image.png');
  expect(files).toEqual([]);
});

test.each(['backups', 'vault', 'ffs-index'])('nothing is stored where Drive doubles %s', async (Name) => {
  const made: Record<string, string[]> = { '': ['backups', 'vault'], 'ffs-index': ['ffs-index'] };
  const list: object[] = [];
  const host = vi.spyOn(RcloneClient.prototype, 'call').mockImplementation(async (command, { remote }) => {
    if (command === 'operations/mkdir' && made[String(remote)]?.includes(Name))
      list.push(...Array(2).fill({ Name, IsDir: true }));
    return command === 'config/get' ? {} : { list, Features: { DuplicateFiles: true, BucketBased: true } };
  });
  onTestFinished(() => host.mockRestore());
  const env = bareEnvironment(newFolder());
  const stored = openStore('rclone:drive:backups/vault', { create: true, env }).then((store) =>
    store.put(`02${'0'.repeat(142)}`, new Uint8Array(1)).finally(() => store.close?.()),
  );
  await expect(stored).rejects.toThrow(`two folders named "${Name}"`);
});

test.each([
  ['drive:at 12:30/vault', 'drive:', 'other', 'problem'],
  [`:drive,token='{"a":"b/c"}':old/at 12:30`, `:drive,token='{"a":"b/c"}':old/`, 'other', 'problem'],
  ['drive:at 12:30', 'drive:', 'first\tshortcut', 'ok'],
])('the doctor tells a doubled folder from a shortcut in %s', async (remote, parent, secondId, status) => {
  const folders = ['first', secondId].map((ID) => ({ Name: 'at 12:30', IsDir: true, ID }));
  const host = vi.spyOn(RcloneClient.prototype, 'call').mockImplementation(async (command, { fs }) => {
    if (command === 'config/get') return {};
    return { list: fs === parent ? folders : [], Features: { DuplicateFiles: true, BucketBased: true } };
  });
  const upload = vi.spyOn(RcloneClient.prototype, 'upload').mockRejectedValue(new Error('Not needed.'));
  onTestFinished(() => {
    host.mockRestore();
    upload.mockRestore();
  });
  const store = await openStore(`rclone:${remote}`, { env: bareEnvironment(newFolder()) });
  onTestFinished(() => store.close?.());
  const findings: Finding[] = [];
  await examineStore(store, (finding) => findings.push(finding)).catch(() => {});
  expect(findings[0]).toMatchObject({ check: 'open', status });
});

const copyOne = (label: string) => (store: HostStore) => provingFirst(store, 0).put(label, randomPng(100));

test.each([
  ['vault', 'a new volume', requireWorkingStore],
  ['middle', 'a new volume', requireWorkingStore],
  ['vault', 'a copy', copyOne(randomLabel())],
  ['ffs-index', 'a commit', (store: HostStore) => store.put(`02${'0'.repeat(142)}`, randomPng(100))],
])('a double of %s that Drive lists late stops %s', async (Name, _, use) => {
  const disk = newFolder();
  const parent = { vault: 'outer:', middle: 'inner:' }[Name] ?? 'ffsstore:';
  const upload = vi.spyOn(RcloneClient.prototype, 'upload');
  const { call } = RcloneClient.prototype;
  const host = vi.spyOn(RcloneClient.prototype, 'call');
  host.mockImplementation(async function (this: RcloneClient, command, parameters) {
    if (command === 'operations/fsinfo') return { Features: { DuplicateFiles: true, BucketBased: true } };
    const reply = await call.call(this, command, parameters);
    const isParent = command === 'operations/list' && parameters.fs === parent && parameters.remote === '';
    if (reply && isParent && upload.mock.calls.length > 0)
      (reply.list as object[]).push({ Name, IsDir: true });
    return reply;
  });
  onTestFinished(() => {
    host.mockRestore();
    upload.mockRestore();
  });
  const env = {
    ...bareEnvironment(newFolder()),
    RCLONE_CONFIG_OUTER_TYPE: 'alias',
    RCLONE_CONFIG_OUTER_REMOTE: 'inner:middle',
    RCLONE_CONFIG_INNER_TYPE: 'alias',
    RCLONE_CONFIG_INNER_REMOTE: disk,
  };
  const store = await openStore('rclone:outer:vault', { create: true, env });
  onTestFinished(() => store.close?.());
  await expect(use(store)).rejects.toThrow(`two folders named "${Name}"`);
});

test('rclone is told to wait until Dropbox has each upload, whatever the variables say', async () => {
  const bin = newFolder();
  const script = '#!/bin/sh\necho "[$RCLONE_DROPBOX_BATCH_MODE$RCLONE_CONFIG_BOX_BATCH_MODE]" >&2\n';
  writeFileSync(`${bin}/rclone`, script, { mode: 0o755 });
  const env = { PATH: bin, RCLONE_DROPBOX_BATCH_MODE: 'async', RCLONE_CONFIG_BOX_BATCH_MODE: 'async' };
  await expect(openStore('rclone:box:vault', { env })).rejects.toThrow('[sync]');
});

const DRIVE_QUOTA =
  "googleapi: Error 403: Quota exceeded for quota metric 'Queries' and limit 'Queries per minute' of service " +
  `'drive.googleapis.com'.\nDetails:\n[${'{ "domain": "googleapis.com" }, '.repeat(20)}{ "reason": "RATE_LIMIT_EXCEEDED" }]`;

test.each([
  [DRIVE_QUOTA, 'wait'],
  [DRIVE_QUOTA.replace(' per minute', ''), 'wait'],
  ['googleapi: Error 403: User rate limit exceeded., userRateLimitExceeded', 'wait'],
  ['error reading source directory: too_many_requests/..', 'wait'],
  ['upload failed: batch upload failed: too_many_write_operations', 'wait'],
  ['activityLimitReached: throttledRequest: The request has been throttled', 'wait'],
  ['upload failed: path/insufficient_space/...', 'full'],
  ["googleapi: Error 403: The user's Drive storage quota has been exceeded., storageQuotaExceeded", 'full'],
  ['quotaLimitReached: Insufficient Space Available', 'full'],
  ['Cannot upload files, storage cap exceeded. (403 storage_cap_exceeded)', 'full'],
  [
    'googleapi: Error 403: The download quota for this file has been exceeded., downloadQuotaExceeded',
    'restricted',
  ],
  ['expired_access_token/', 'restricted'],
  ['open /disk/429/throttled/quota-exceeded.png: input/output error', 'unreachable'],
])('a host that says %j means: %s', (words, meaning) => {
  const { rateLimited, code } = rcloneFailure('rclone:cloud:', words);
  expect(rateLimited ? 'wait' : code).toBe(meaning);
});
