import fs from 'node:fs';
import { join } from 'node:path';
import { openVolume } from '@ffs/core';
import { nodePlatform } from '@ffs/core/node';
import { Random, testPlatform, thaw } from '@ffs/core/testing';
import { listJournals, listSyncedFolders, readSettings, syncStateOf } from '@ffs/machine';
import { beforeAll, expect, it, vi } from 'vitest';
import { savedSignIns, signInFile } from '../../stores/src/flickr/sign-ins.ts';
import { openSession, type SessionOptions, unsealAccess } from '../src/index.ts';
import { unsealCredentials } from '../src/node/credentials.ts';
import { expandPool, knownMembersOf, knownPools } from '../src/node/known-pools.ts';
import { thisMachine } from '../src/node/machine.ts';
import { loadAgreement, readMarker } from '../src/node/sync/agreement.ts';
import { childPath, eachAgreed } from '../src/sync/trees.ts';
import { contentOf, Laptop } from './laptop.ts';
import { namesIn } from './pool-fixture.ts';
import { MemoryHosts } from './support.ts';

const FOLDER = join(import.meta.dirname, 'fixtures/machine-2');
const POOL = 'pool:home?member=/frozen/a&member=/frozen/b';
const sample = JSON.parse(fs.readFileSync(join(FOLDER, 'sample.json'), 'utf8'));
const noise = (seed: string) => Buffer.from(new Random(seed).bytes(600));

beforeAll(() => {
  // Marks and journals are judged by their age, so it is always an hour after the sample was made.
  const now = sample.synced.record.checkedAt + 3_600_000;
  vi.useFakeTimers({ toFake: ['Date'], now, shouldAdvanceTime: true });
  return () => void vi.useRealTimers();
});

/** A laptop with a copy of the frozen home, and the pool as it is in one of the sample's folders. */
async function thawed(images: 'images' | 'older' = 'images') {
  const hosts = new MemoryHosts();
  for (const member of 'ab') await thaw(join(FOLDER, images, member), hosts.at(`/frozen/${member}`));
  const laptop = new Laptop(hosts, POOL);
  fs.cpSync(join(FOLDER, 'home'), laptop.home, { recursive: true });
  vi.stubEnv('XDG_CONFIG_HOME', join(laptop.home, 'config'));
  const { localState, trustedMembers } = thisMachine({ trace: true });
  Object.assign(laptop.device, { localState, trustedMembers });
  const open = async (options?: SessionOptions) =>
    openSession(laptop.device, await laptop.open(), { password: sample.recoveryKey }, options);
  return { hosts, laptop, open };
}

it('publishes the journal, with a block that only its spare still has', async () => {
  const { volume } = await (await thawed()).open();
  expect(await namesIn({ volume })).toEqual(['copy', 'documents', 'new', 'pinned']);
  expect(await contentOf(volume, '/new')).toEqual(noise('new'));
  expect(await contentOf(volume, '/copy')).toEqual(noise('reused'));
  expect(await volume.check({ readData: true })).toMatchObject({ ok: true });
  expect(await listJournals()).toEqual([]);
});

it('opens the offline copy and the journal without the store', async () => {
  const { laptop } = await thawed();
  laptop.line = 'refused';
  const { volume, crash } = await laptop.mount({ password: sample.recoveryKey });
  expect(await contentOf(volume, '/pinned/a')).toEqual(noise('pinned'));
  expect(await contentOf(volume, '/new')).toEqual(noise('new'));
  expect(await volume.offline?.pins()).toMatchObject([{ path: '/pinned' }]);
  await crash();
});

it('notices a rollback by the marks, and keeps the share revoked', async () => {
  const { open } = await thawed('older');
  await expect(open()).rejects.toMatchObject({ code: 'rolled-back' });
  const { volume } = await open({ acceptRollback: true });
  expect(await volume.shares?.list()).toEqual([]);
});

it('notices that rollback after another machine has rekeyed the store', async () => {
  const { laptop } = await thawed('older');
  const store = await laptop.open();
  const elsewhere = await openVolume(store, { password: sample.recoveryKey }, { platform: testPlatform });
  const password = (await elsewhere.keys?.rekey('another password'))?.recoveryKey ?? '';
  await expect(openSession(laptop.device, store, { password })).rejects.toThrow(/lacked changes/);
});

it('knows what the synced folder last agreed on', async () => {
  await thawed();
  const { folder, inode, ctime, record } = sample.synced;
  const marker = readMarker(join(FOLDER, 'synced'));
  // No checkout has the marker's inode.
  const agreed = await loadAgreement(syncStateOf(folder), marker && { ...marker, inode, ctime });
  if (typeof agreed !== 'object') throw new Error(`The agreement is ${agreed}.`);
  expect(agreed).toMatchObject({
    volumeId: record.volumeId,
    path: '/documents',
    rules: { exclude: ['*.o'] },
  });
  const entries: string[] = [];
  eachAgreed(agreed.tree, ({ local, volume }, name, parent) =>
    entries.push(`${childPath(parent, name)} ${local.kind} ${volume.kind}`),
  );
  expect(entries.sort()).toEqual([
    'link symlink symlink',
    'sub directory directory',
    'sub/note.txt file file',
  ]);
  const note = agreed.tree.children?.get('sub')?.children?.get('note.txt');
  expect(note).toMatchObject({ local: { size: 6, mode: 0o644 }, volume: { size: 6, mode: 0o644 } });
  expect(await listSyncedFolders()).toMatchObject([record]);
});

it('reads the settings, the pools and the sign-in', async () => {
  const { hosts } = await thawed();
  expect(await readSettings()).toMatchObject({ device: 'laptop', names: { home: 'pool:home' } });
  expect(await expandPool('pool:home')).toBe(POOL);
  expect(await knownMembersOf(hosts.at('/frozen/c'))).toEqual(['/frozen/c', '/frozen/a', '/frozen/b']);
  const { credentials, unsealed = '' } = await knownPools();
  expect(credentials).toEqual(sample.access.credentials);
  expect(await unsealCredentials(sample.ownerPassword, unsealed)).toEqual(credentials);
  // Git keeps no such mode.
  fs.chmodSync(signInFile(process.env), 0o600);
  expect(await savedSignIns(process.env)).toMatchObject([{ userId: '1@N01', tokenSecret: 'token secret' }]);
});

it('opens the pairing by the password and by the recovery key', async () => {
  expect(await unsealAccess(nodePlatform, sample.password, sample.pairing)).toEqual(sample.access);
  expect(await unsealAccess(testPlatform, sample.recoveryKey, sample.pairing)).toEqual(sample.access);
});

it('has systemd units that still use each variable', () => {
  const units = ['backup', 'sync'].map((job) =>
    fs.readFileSync(join(import.meta.dirname, `../../../packaging/ffs-${job}@.service`), 'utf8'),
  );
  const names = fs.readFileSync(join(FOLDER, 'home/config/ffs/home.env'), 'utf8').match(/^\w+/gm) ?? [];
  expect(names).toHaveLength(8);
  for (const name of names) expect(units.join()).toMatch(new RegExp(String.raw`\$\{?${name}\b`));
});
