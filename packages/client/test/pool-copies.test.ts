import { randomBytes } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Store, StoredImage } from '@ffs/core';
import { testPlatform as platform } from '@ffs/core/testing';
import { copyStore, formatPool, openStore, publishSite } from '@ffs/stores';
import { listImages } from '@ffs/stores/portable';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import {
  addMembers,
  approvePruning,
  createSession,
  FoundVolume,
  joinsAnotherVolume,
  Onlooker,
  openSession,
  recordPool,
  removeMember,
  requireSafeTarget,
  wholePoolOf,
} from '../src/index.ts';
import { memberCheckOf, resolveStore, savePool, thisMachine } from '../src/node/index.ts';
import { joining, namesIn, secret, write } from './pool-fixture.ts';

let root: string;
const at = (name: string) => join(root, name);

beforeEach(() => {
  root = realpathSync(mkdtempSync(join(tmpdir(), 'ffs-test-')));
  for (const name of ['a', 'b', 'c', 'copy', 'app']) mkdirSync(at(name));
  writeFileSync(at('app/index.html'), '');
});
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(root, { recursive: true });
});

function on(machine: string) {
  vi.stubEnv('XDG_STATE_HOME', at(`${machine}/state`));
  vi.stubEnv('XDG_CONFIG_HOME', at(`${machine}/config`));
  return thisMachine({ trace: true, platform });
}

const open = async (machine: string, store = 'a', key = secret) =>
  openSession(on(machine), await openStore(at(store)), key, joining);

async function create(password = secret.password, formatVersion: 1 | 2 = 2) {
  const pool = { name: 'home', members: [{ address: at('a') }, { address: at('b') }] };
  const device = on('desk');
  await savePool(pool);
  const settings = { redundancy: { data: 1, parity: 0 } };
  return createSession(device, await openStore(formatPool(pool)), password, { settings, formatVersion });
}

const addMember = async () =>
  addMembers(await open('desk'), { members: [{ address: at('c') }], name: 'home', openStore });

async function copyAndPublish(machine: string) {
  on(machine);
  const { store } = await resolveStore('pool:home', {});
  const mayLackMembers = await memberCheckOf(store);
  const copied = await copyStore(store, await openStore(at('copy')), { prune: true, mayLackMembers });
  const { images } = await publishSite(store, at('site'), { appDirectory: at('app'), mayLackMembers });
  expect(images).toEqual(copied);
  return copied;
}

test.each([1, 2] as const)('a member added elsewhere costs a format %i copy nothing', async (format) => {
  await write(await create(secret.password, format), '/kept');
  await open('cron');
  expect(await copyAndPublish('cron')).not.toHaveProperty('poolChanged');
  await addMember();
  const { volume } = await open('desk');
  const { store } = await resolveStore('pool:home', {});
  // Any commit may go to the new member, and replace those before it.
  for (const { role, label, locator, member } of await volume.images()) {
    if (role !== 'commit' || member === at('c')) continue;
    await store.put(label, (await store.get(locator)).bytes, { member: at('c') });
    await store.delete(locator);
  }
  const report = await copyAndPublish('cron');
  expect(await namesIn(await open('reader', 'copy'))).toEqual(['kept']);
  expect(report).toMatchObject({ poolChanged: true, pruned: 0 });
  await open('cron');
  expect((await copyAndPublish('cron')).pruned).toBeGreaterThan(0);
});

test('nor does a member that only another volume of the pool has', async () => {
  const other = { password: 'another password for tests' };
  await create(other.password);
  await create();
  await addMember();
  expect(await copyAndPublish('desk')).not.toHaveProperty('poolChanged');
  await open('desk', 'a', other);
  expect(await copyAndPublish('desk')).toMatchObject({ poolChanged: true, pruned: 0 });
});

test("a new, empty pool is upgraded and copied, and this machine's own changes hold up no copy", async () => {
  const expectWhole = async () => {
    const { absentMembers, poolChanged } = await copyAndPublish('desk');
    expect([absentMembers, poolChanged]).toEqual([[], undefined]);
  };
  await create(secret.password, 1);
  await expectWhole();
  await addMember();
  await expectWhole();
  expect(await (await open('desk')).volume.upkeep?.upgrade()).toBe(true);
  await expectWhole();
  const { volume, found } = await open('desk');
  await recordPool(wholePoolOf(found), volume, found.note);
  await volume.refresh();
  await expectWhole();
  await removeMember(await FoundVolume.in(on('desk'), await openStore(at('a')), secret, {}), at('c'), {
    openStore,
  });
  await expectWhole();
});

test('a collection that frees the last data image holds up no copy', async () => {
  const session = await create();
  const { volume } = session;
  await write(session, '/kept');
  await volume.writeFile('/large', randomBytes(3_000_000));
  await volume.commit();
  await copyAndPublish('desk');
  await volume.remove('/large');
  await volume.upkeep?.collect({ graceMs: 0, forget: ['/large'] });
  expect((await volume.images()).map(({ role }) => role)).not.toContain('data');
  expect((await copyAndPublish('desk')).pruned).toBeGreaterThan(0);
  expect(await namesIn(await open('reader', 'copy'))).toEqual(['kept']);
});

test('nor does a rekey that leaves a member without data', async () => {
  const { volume } = await create();
  await volume.writeFile('/large', randomBytes(2_200_000));
  await volume.commit();
  await copyAndPublish('desk');
  await volume.keys?.rekey(secret.password);
  const { store } = await open('desk');
  expect((await copyStore(store, await openStore(at('copy')), { prune: true })).pruned).toBeGreaterThan(0);
});

test('a member that has only its index left strips no copy, and one that never had more holds none up', async () => {
  const { volume } = await create();
  for (const path of ['/kept', '/gone']) {
    await volume.writeFile(path, randomBytes(3_000_000));
    await volume.commit();
  }
  const { store } = await resolveStore('pool:home', {});
  const data = (await volume.images()).filter(({ role }) => role === 'data');
  for (const [index, { label, locator }] of data.entries()) {
    const { bytes } = await store.get(locator);
    await store.delete(locator);
    await store.put(label, bytes, { member: at(index === 0 ? 'a' : 'b') });
  }
  await copyAndPublish('desk');
  for (const name of readdirSync(at('b'))) if (name.endsWith('.png')) rmSync(at(`b/${name}`));
  await volume.upkeep?.collect({});
  const refusal = await copyAndPublish('desk').catch((error) => error);
  expect((await (await open('reader', 'copy')).volume.check({})).lostFiles).toEqual([]);
  expect(refusal.message).toContain(`${at('b')} has no image outside`);

  await copyStore(await openStore(at('copy')), store);
  await addMember();
  const desk = (await open('desk')).volume;
  await desk.remove('/gone');
  await desk.upkeep?.collect({ graceMs: 0, forget: ['/gone'] });
  expect((await copyAndPublish('desk')).pruned).toBeGreaterThan(0);
});

describe.each([1, 2] as const)('with the password, a format %i source', (formatVersion) => {
  async function mirror(key = secret) {
    const source = await openStore(at('a'));
    const verdicts: boolean[] = [];
    async function beforePruning(outdated: StoredImage[], target: Store) {
      const going = await approvePruning(new Onlooker(on('cron'), key), { source, target, outdated });
      verdicts.push(going.length === outdated.length);
      return going;
    }
    const refusals = await Promise.allSettled([
      copyStore(source, await openStore(at('copy')), { prune: true, beforePruning }),
      publishSite(source, at('site'), { appDirectory: at('app'), beforePruning }),
    ]);
    return [...verdicts, ...refusals.flatMap((one) => (one.status === 'rejected' ? one.reason.message : []))];
  }

  async function mirrored() {
    const session = await createSession(on('desk'), await openStore(at('a')), secret.password, {
      formatVersion,
    });
    for (const path of ['/kept', '/gone']) {
      await session.volume.writeFile(path, randomBytes(2_200_000));
      await session.volume.commit();
    }
    await write(session, '/last');
    expect(await mirror()).toEqual([]);
    return session;
  }

  async function expectRefusal(message: string) {
    const before = ['copy', 'site/images'].map((name) =>
      readdirSync(at(name), { recursive: true, encoding: 'utf8' }),
    );
    expect(await mirror()).toEqual(Array(2).fill(expect.stringContaining(message)));
    const after = ['copy', 'site/images'].map((name) =>
      readdirSync(at(name), { recursive: true, encoding: 'utf8' }),
    );
    expect(after).toEqual(before.map((names) => expect.arrayContaining(names)));
  }

  test.each([
    ['data', 1, 'has lost 1 of the images'],
    ['commit', 1, 'has lost 1 of the images'],
    ['key', Infinity, 'to restore the key images'],
  ])(
    'that has lost %s images, and has changed since, strips no copy or site',
    async (role, count, message) => {
      const { volume, store } = await mirrored();
      const images = (await volume.images()).filter((image) => image.role === role);
      const writer = role === 'key' ? { volume } : undefined;
      if (writer) await write(writer, '/later');
      for (const { locator } of images.sort((a, b) => b.time - a.time).slice(0, count))
        await store.delete(locator);
      if (!writer) await write(await open('another'), '/later');
      await expectRefusal(message);
    },
  );

  /** Repacks `/kept` into a new image, which the copy does not have yet. */
  async function repacked() {
    const session = await createSession(on('desk'), await openStore(at('a')), secret.password, {
      formatVersion,
    });
    const { volume } = session;
    for (const path of ['/kept', '/gone']) await volume.writeFile(path, randomBytes(2_200_000));
    await volume.commit();
    await mirror();
    await volume.upkeep?.collect({ graceMs: 0, forget: ['/gone'] });
    const [image] = (await volume.images())
      .filter(({ role }) => role === 'data')
      .sort((a, b) => (b.size ?? 0) - (a.size ?? 0));
    return at(`a/${image.locator}`);
  }

  const flip = (path: string) => writeFileSync(path, readFileSync(path).fill(0, 100_000, 100_100));

  test('that has lost a repacked image strips no copy or site of the one before it', async () => {
    rmSync(await repacked());
    await expectRefusal('has lost data that the older images');
  });

  test('whose repacked image is corrupt strips no copy, however often it is copied', async () => {
    flip(await repacked());
    for (const prune of [true, false, true]) {
      const report = await copyStore(await openStore(at('a')), await openStore(at('copy')), { prune });
      expect(report).toMatchObject({ pruned: 0, unreadable: [expect.any(String)] });
    }
  });

  test('gets a cut or corrupt image back from its copy', async () => {
    const path = await repacked();
    const [store, copy, sound] = [await openStore(at('a')), await openStore(at('copy')), readFileSync(path)];
    await copyStore(store, copy, { prune: true });
    writeFileSync(path, sound.subarray(0, 100_000));
    expect(await copyStore(copy, store)).toMatchObject({ copied: 1 });
    flip(path);
    expect(await copyStore(copy, store, { checksum: true })).toMatchObject({ copied: 1 });
    expect(readFileSync(path).equals(sound)).toBe(true);
  });

  test("whose second volume has lost an image strips no copy or site of that, by the first one's password", async () => {
    const other = await createSession(on('desk'), await openStore(at('a')), 'another', { formatVersion });
    await other.volume.writeFile('/hidden', randomBytes(2_200_000));
    await other.volume.commit();
    const [{ locator }] = (await other.volume.images()).filter(({ role }) => role === 'data');
    const { volume } = await mirrored();
    rmSync(at(`a/${locator}`));
    await volume.upkeep?.collect({ graceMs: 0, forget: ['/gone'] });
    const count = () =>
      readdirSync(at('copy'), { recursive: true }).length - readdirSync(at('a'), { recursive: true }).length;
    expect(await mirror()).toEqual([false, false]);
    expect(count()).toBe(1);
    for (const folder of ['copy', 'site/images']) expect(readdirSync(at(folder))).toContain(locator);
  });

  test('that has become a pool elsewhere strips no copy or site', async () => {
    await addMembers(await mirrored(), { members: [{ address: at('b') }], name: 'home', openStore });
    const { volume, store } = await open('desk');
    await volume.upkeep?.collect({ graceMs: 0, forget: ['/gone'] });
    for (const { role, label, locator, member } of await volume.images()) {
      if (role !== 'commit' || member === at('b')) continue;
      await store.put(label, (await store.get(locator)).bytes, { member: at('b') });
      await store.delete(locator);
    }
    await expectRefusal('holds only a part of the pool');
    const onlooker = new Onlooker(on('cron'), secret);
    expect((await onlooker.glance(await openStore(at('a'))))?.store.traits.partOfPool).toBe('home');
    expect((await onlooker.glance(store))?.store.traits.partOfPool).toBeUndefined();
  });

  test('is mirrored after a collection and a rekey, and not pruned with the password of another', async () => {
    const { volume } = await mirrored();
    await volume.upkeep?.collect({ graceMs: 0, forget: ['/gone'] });
    expect(await mirror()).toEqual([true, true]);
    await volume.upkeep?.collect({ graceMs: 0, forget: ['/kept'] });
    await volume.writeFile('/new', randomBytes(2_200_000));
    await volume.commit();
    expect(await mirror({ password: 'another' })).toEqual([false, false]);
    const listing = () => readFileSync(at('site/listing.json'), 'utf8');
    const left = readdirSync(at('site/images')).filter((name) => !readdirSync(at('a')).includes(name));
    expect(left.length).toBeGreaterThan(0);
    for (const name of left) expect(listing()).not.toContain(name);
    expect(await mirror()).toEqual([true, true]);
    expect(readdirSync(at('site/images'))).toEqual(readdirSync(at('a')));
    await volume.keys?.rekey(secret.password);
    expect(await mirror()).toEqual([true, expect.stringContaining('a site with other images')]);
  });
});

describe('with the password, a copy', () => {
  async function mirror(from = 'a', to = 'copy', prune = true) {
    const [source, target] = [await openStore(at(from)), await openStore(at(to))];
    const onlooker = new Onlooker(on('cron'), secret);
    return copyStore(source, target, {
      prune,
      beforeCopying: (copy) => requireSafeTarget(onlooker, { source, ...copy }),
      beforePruning: (outdated) => approvePruning(onlooker, { source, target, outdated }),
    });
  }
  const createIn = async (name: string, format?: 'classic') =>
    createSession(on('desk'), await openStore(at(name)), secret.password, { format });

  test('follows a rekey, and neither the way back nor a volume that was made anew', async () => {
    const { volume } = await createIn('a');
    await mirror();
    cpSync(at('a'), at('b'), { recursive: true });
    await volume.keys?.rekey(secret.password);
    expect((await mirror()).pruned).toBeGreaterThan(0);
    await createIn('c');
    for (const source of ['b', 'c']) await expect(mirror(source)).rejects.toThrow('does not come from');
  });

  test('notices that it puts a volume beside another, which the same password may hide', async () => {
    for (const name of ['a', 'b']) await createIn(name);
    const joins: boolean[] = [];
    for (const name of ['a', 'b', 'a']) {
      await copyStore(await openStore(at(name)), await openStore(at('copy')), {
        beforeCopying: async (copy) => void joins.push(joinsAnotherVolume(copy)),
      });
    }
    expect(joins).toEqual([false, true, false]);
  });

  test('does not follow the rekey of a source that has been rolled back', async () => {
    const session = await createIn('a');
    cpSync(at('a'), at('b'), { recursive: true });
    await write(session, '/only-in-the-copy');
    await mirror();
    const older = await openSession(on('new'), await openStore(at('b')), secret);
    await older.volume.keys?.rekey(secret.password);
    await expect(mirror('b')).rejects.toThrow('does not come from');
  });

  test.each(['never', 'earlier'])(
    "keeps the target's other volumes, if the source was rekeyed %s",
    async (when) => {
      const { volume } = await createIn('a');
      if (when === 'earlier') await volume.keys?.rekey(secret.password);
      await mirror();
      for (const name of readdirSync(at('copy'), { recursive: true, encoding: 'utf8' }))
        utimesSync(at(`copy/${name}`), 1e9, 1e9);
      await write(await createSession(on('desk'), await openStore(at('copy')), 'another'), '/only-here');
      await (await createSession(on('desk'), await openStore(at('b')), 'a third')).close();
      await copyStore(await openStore(at('b')), await openStore(at('copy')));
      const before = readdirSync(at('copy'), { recursive: true, encoding: 'utf8' });
      await write(await open('desk'), '/later');
      await mirror();
      expect(readdirSync(at('copy'), { recursive: true })).toEqual(expect.arrayContaining(before));
    },
  );

  test('keeps a volume that was made in the target after a rekey had reached it', async () => {
    const age = (time: number, known: string[] = []) => {
      const names = readdirSync(at('copy'), { recursive: true, encoding: 'utf8' });
      for (const name of names) if (!known.includes(name)) utimesSync(at(`copy/${name}`), time, time);
      return names;
    };
    const { volume } = await createIn('a');
    await mirror();
    const old = age(1e9);
    await volume.keys?.rekey(secret.password);
    await mirror('a', 'copy', false);
    age(1.1e9, old);
    await write(await createSession(on('desk'), await openStore(at('copy')), 'another'), '/only-here');
    await write(await open('desk'), '/later');
    await mirror();
    expect(await namesIn(await open('reader', 'copy', { password: 'another' }))).toEqual(['only-here']);
    expect(old.filter((name) => name.endsWith('.png') && existsSync(at(`copy/${name}`)))).toEqual([]);
  });

  test("of a classic volume does not replace another's table", async () => {
    const other = await createSession(on('desk'), await openStore(at('copy')), 'another', {
      format: 'classic',
    });
    await write(other, '/only-here');
    await write(await createIn('a', 'classic'), '/file');
    for (const prune of [true, false])
      await expect(mirror('a', 'copy', prune)).rejects.toThrow('another classic volume');
  });

  test('of a classic volume that was made anew with the same password is refused', async () => {
    const first = await createIn('a', 'classic');
    await write(first, '/only-in-the-copy');
    await mirror();
    const anew = await createIn('b', 'classic');
    await anew.volume.setAttributes('/', { birthtime: 0 });
    await write(anew, '/file');
    for (const prune of [true, false])
      await expect(mirror('b', 'copy', prune)).rejects.toThrow('another classic volume');
  });

  test('prunes no member of a pool', async () => {
    const { volume, store } = await create();
    await copyStore(store, await openStore(at('copy')));
    await volume.writeFile('/new', randomBytes(2_200_000));
    await volume.commit();
    const [{ label, locator }] = (await volume.images()).filter(({ role }) => role === 'data');
    await store.put(label, (await store.get(locator)).bytes, { member: at('a') });
    await expect(mirror('copy', 'a')).rejects.toThrow('is a member of the pool home');
  });

  test('of a classic volume is pruned, and keeps its version of a file that the source has lost', async () => {
    const session = await createIn('a', 'classic');
    await write(session, '/file', 'one');
    await mirror();
    await write(session, '/file', 'two');
    expect((await mirror()).pruned).toBe(1);
    const before = readdirSync(at('a'));
    await write(session, '/file', 'three');
    for (const name of readdirSync(at('a'))) if (!before.includes(name)) rmSync(at(`a/${name}`));
    for (const prune of [true, false])
      await expect(mirror('a', 'copy', prune)).rejects.toThrow('has lost /file');
    const [source, target] = [await openStore(at('a')), await openStore(at('copy'))];
    const outdated = (await listImages(target)).images;
    await expect(
      approvePruning(new Onlooker(on('cron'), secret), { source, target, outdated }),
    ).rejects.toThrow('has lost');
    expect((await (await open('reader', 'copy')).volume.check({ readData: true })).ok).toBe(true);
  });
});
