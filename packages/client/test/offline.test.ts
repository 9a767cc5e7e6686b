import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FfsError } from '@ffs/core';
import { Random } from '@ffs/core/testing';
import { listJournals } from '@ffs/machine';
import { openStore } from '@ffs/stores';
import { overriding } from '@ffs/stores/portable';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as rescue from '../../core/src/commits/rescue.ts';
import { Walker } from '../../core/src/tree/walker.ts';
import { LostWrites } from '../../core/src/volume/lost-writes.ts';
import { NativeVolume } from '../../core/src/volume/native-volume.ts';
import { createSession, openSession } from '../src/index.ts';
import { contentOf, Laptop } from './laptop.ts';
import { joining, namesIn, secret, volumeIn, write } from './pool-fixture.ts';
import { MemoryHosts, memoryDevice } from './support.ts';

const KIB = 1024;
const bytes = (seed: string, length = 40 * KIB) => Buffer.from(new Random(seed).bytes(length));
const FILES = { '/pinned/deep/a': bytes('a', 1500 * KIB), '/seen/b': bytes('b'), '/other/c': bytes('c') };
const UNREACHABLE = { code: 'unreachable' };

const filesBelow = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** A laptop that has pinned one folder, read a file in another, and only listed the third. */
async function packed(formatVersion?: 1) {
  const hosts = new MemoryHosts();
  hosts.at('/a').listsIndex = true;
  hosts.at('/a').traits.pollIntervalMs = 50;
  const fixture = await volumeIn('/a', undefined, formatVersion, hosts);
  const desk = fixture.first.volume;
  for (const folder of ['/pinned', '/pinned/deep', '/seen', '/other']) await desk.mkdir(folder);
  for (const [path, content] of Object.entries(FILES)) await desk.writeFile(path, content);
  await desk.commit();
  const laptop = new Laptop(fixture.hosts);
  const mount = await laptop.mount();
  expect(await mount.tender.pin('/pinned')).toEqual({ path: '/pinned', bytes: 1500 * KIB, complete: true });
  await contentOf(mount.volume, '/seen/b');
  await mount.unmount();
  return { ...fixture, desk, laptop };
}

/** Writes a file in an offline mount, and leaves it in the journal. */
async function writeOffline(laptop: Laptop, path: string) {
  laptop.line = 'refused';
  const mount = await laptop.mount();
  await mount.volume.writeFile(path, bytes(path));
  await mount.unmount();
}

const expectContent = async (files: Parameters<typeof contentOf>[0], path: string, content = bytes(path)) =>
  expect((await contentOf(files, path)).equals(content), path).toBe(true);

describe.each([
  [1, 1, ['empty']],
  [2, undefined, ['refused', 'silent', 'empty']],
] as const)('format %i', (_, format, lines) => {
  test.each<Laptop['line']>([...lines])('works with a store that is %s', async (line) => {
    const { laptop, desk, open } = await packed(format);
    laptop.line = line;
    const { volume, contact, comeBack, crash } = await laptop.mount();
    expect(contact).toMatchObject({ away: UNREACHABLE, lastContact: expect.any(Number) });
    expect((await volume.stat('/other/c'))?.size).toBe(40 * KIB);
    await expectContent(volume, '/pinned/deep/a', FILES['/pinned/deep/a']);
    await expectContent(volume, '/seen/b', FILES['/seen/b']);
    await expect(contentOf(volume, '/other/c')).rejects.toMatchObject(UNREACHABLE);

    await volume.writeFile('/other/new', bytes('/other/new'));
    await volume.rename('/other/c', '/seen/c');
    await volume.sync();
    await expect(volume.commit()).rejects.toMatchObject(UNREACHABLE);
    await expect(volume.upkeep?.collect({ graceMs: 0 })).rejects.toMatchObject(UNREACHABLE);
    expect(await volume.waiting?.()).toEqual({
      waiting: ['/other/c', '/other/new', '/seen/c'],
      waitingCount: 3,
    });

    await write({ volume: desk }, '/meanwhile');
    await comeBack();
    expect([await volume.waiting?.(), laptop.warnings]).toEqual([{ waiting: [], waitingCount: 0 }, []]);
    expect(await volume.stat('/meanwhile')).toBeDefined();
    await expectContent(volume, '/seen/c', FILES['/other/c']);
    await expectContent((await open('/a')).volume, '/other/new');
    await crash();
  });

  test('edits outlast any number of offline mounts, and a read-only one shows them', async () => {
    const { laptop, open } = await packed(format);
    const paths = ['/one', '/other/two', '/three'];
    for (const path of paths) await writeOffline(laptop, path);
    await (await laptop.mount()).crash();
    rmSync(join(laptop.home, 'cache'), { recursive: true });
    const reader = await laptop.mount({ readOnly: true });
    for (const path of paths) await expectContent(reader.volume, path);
    await reader.crash();
    expect(await listJournals()).toHaveLength(1);

    const mount = await laptop.mount();
    await mount.comeBack();
    await mount.unmount();
    for (const path of paths) await expectContent((await open('/a')).volume, path);
    expect([await listJournals(), laptop.warnings]).toEqual([[], []]);
  });

  test('a change to a file that is not here works or fails alone', async () => {
    const { laptop, desk, open } = await packed(format);
    await desk.writeFile('/large', FILES['/pinned/deep/a'].toReversed());
    await desk.commit();
    await (await laptop.mount()).unmount();
    laptop.line = 'refused';
    const { volume, comeBack, crash } = await laptop.mount();
    const [small, large] = [await volume.open('/other/c'), await volume.open('/large')];
    const appended = await small.write(40 * KIB, bytes('tail', 9)).then(
      () => bytes('tail', 9),
      () => Buffer.of(),
    );
    await expect(large.write(1400 * KIB, bytes('patch', 9))).rejects.toMatchObject(UNREACHABLE);
    await expect(large.truncate(1400 * KIB)).rejects.toMatchObject(UNREACHABLE);
    await large.setAttributes({ mode: 0o600 });
    await volume.sync();
    await comeBack();
    const { volume: fresh } = await open('/a');
    await expectContent(fresh, '/other/c', Buffer.concat([FILES['/other/c'], appended]));
    expect(await fresh.stat('/large')).toMatchObject({ size: 1500 * KIB, mode: 0o600 });
    await crash();
  });

  test('what others collected meanwhile is stored again from the pin', async () => {
    const { laptop, desk, open } = await packed(format);
    laptop.line = 'refused';
    const { volume, comeBack, crash } = await laptop.mount();
    await volume.rename('/pinned', '/moved');
    await desk.history?.forget('/pinned');
    for (const _ of [1, 2]) await desk.upkeep?.collect({ graceMs: 0 });
    await comeBack();
    const { volume: fresh } = await open('/a');
    await fresh.upkeep?.collect({ graceMs: 0 });
    await expectContent(fresh, '/moved/deep/a', FILES['/pinned/deep/a']);
    expect(await fresh.check({ readData: true })).toMatchObject({ ok: true });
    await crash();
  });
});

test('a store that falls silent under a mount fails calls, and is found again', async () => {
  const { laptop, desk } = await packed();
  const { volume, contact, tender, crash } = await laptop.mount();
  await desk.writeFile('/late', bytes('/late'));
  await desk.commit();
  laptop.line = 'silent';
  await expect(volume.refresh()).rejects.toMatchObject(UNREACHABLE);
  expect(contact.away?.message).toBe('/a does not answer.');
  contact.keepTrying();
  await sleep(10);
  // The try that is under way never ends.
  laptop.line = 'up';
  await expect.poll(() => contact.away, { timeout: 30_000 }).toBeUndefined();
  await tender.catchUp();
  await expectContent(volume, '/late');
  await crash();
});

test('a pin follows changes, outlasts a full cache and corruption, and frees its room when it goes', async () => {
  const { laptop, desk } = await packed();
  const kept = () =>
    filesBelow(join(laptop.home, 'state/ffs/offline')).filter((path) => path.includes('blocks.'));
  await desk.writeFile('/pinned/new', bytes('/pinned/new'));
  await desk.link('/other/c', '/pinned/linked');
  await desk.commit();
  for (const path of kept()) writeFileSync(path, 'garbage');
  const online = await laptop.mount({ cacheBytes: 8 * KIB });
  await expectContent(online.volume, '/pinned/deep/a', FILES['/pinned/deep/a']);
  await online.unmount();

  laptop.line = 'refused';
  const { volume, copy, tender, comeBack, crash } = await laptop.mount({ cacheBytes: 8 * KIB });
  await expectContent(volume, '/pinned/new');
  await expectContent(volume, '/pinned/linked', FILES['/other/c']);
  await expectContent(volume, '/pinned/deep/a', FILES['/pinned/deep/a']);
  await expect(tender.pin('/seen')).rejects.toMatchObject(UNREACHABLE);
  await expect(tender.pin('/nothing')).rejects.toMatchObject({ code: 'ENOENT' });
  await expect(copy.unpin('/pinned/new')).rejects.toThrow('only as a part of /pinned');
  expect((await copy.pins()).map(({ complete }) => complete)).toEqual([true, false]);
  for (const path of filesBelow(laptop.home)) {
    const content = readFileSync(path);
    expect([content.includes('pinned'), content.includes(bytes('/pinned/new').subarray(0, 32))]).toEqual([
      false,
      false,
    ]);
  }

  await comeBack();
  expect(await copy.unpin('/pinned')).toEqual(['/pinned']);
  await tender.tend();
  expect(await copy.pins()).toEqual([{ path: '/seen', bytes: 40 * KIB, complete: true }]);
  expect(kept().reduce((sum, path) => sum + readFileSync(path).length, 0)).toBeLessThan(100 * KIB);
  await crash();
});

test('a copy that is older than the mark is no rollback, and does not hide one', async () => {
  const { laptop, hosts } = await packed();
  const backup = new Map(hosts.at('/a').files);
  await write(await openSession(laptop.device, await laptop.open(), secret), '/newer');
  const newest = new Map(hosts.at('/a').files);
  const restore = (images: typeof backup) => {
    hosts.at('/a').files.clear();
    for (const [key, image] of images) hosts.at('/a').files.set(key, image);
  };
  laptop.line = 'refused';
  const { volume, comeBack, crash } = await laptop.mount();
  await volume.writeFile('/mine', bytes('/mine'));
  expect([volume.halt, laptop.warnings]).toEqual([undefined, []]);
  restore(backup);
  await expect(comeBack()).rejects.toThrow('has seen a newer state');
  restore(newest);
  await comeBack();
  expect(await namesIn({ volume })).toEqual(expect.arrayContaining(['mine', 'newer']));
  await crash();
});

test('a journal that is ahead of the copy still shows', async () => {
  const { laptop } = await packed();
  const first = await laptop.mount();
  await write(first, '/other/published');
  await first.volume.writeFile('/other/synced', bytes('/other/synced'));
  await first.volume.sync();
  await first.crash();
  laptop.line = 'refused';
  const { volume, crash } = await laptop.mount();
  await expectContent(volume, '/other/synced');
  expect(`${await contentOf(volume, '/other/published')}`).toBe('/other/published');
  await crash();
});

test('a halted mount does not claim that its copy is current', async () => {
  const { laptop, desk } = await packed();
  const mount = await laptop.mount();
  await write(mount, '/newer');
  await contentOf(mount.volume, '/newer');
  await desk.keys?.rekey('the new password');
  await mount.volume.refresh().catch(() => {});
  expect(mount.volume.halt).toBeDefined();
  const outcomes = await Promise.allSettled([mount.tender.pin('/newer'), mount.tender.finish()]);
  await mount.crash();
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'rejected']);
});

test('after a change of password it catches up, and then only the new one opens the copy', async () => {
  const { laptop, desk } = await packed();
  await writeOffline(laptop, '/mine');
  await desk.keys?.changePassword('the new password');
  const mount = await laptop.mount();
  await mount.comeBack();
  await mount.unmount();
  laptop.line = 'refused';
  await expect(laptop.mount()).rejects.toMatchObject(UNREACHABLE);
  expect(laptop.warnings).toEqual([expect.stringContaining('opens no offline copy')]);
  for (const password of ['the new password', desk.keys?.recoveryKey()]) {
    const { volume, crash } = await laptop.mount({ password });
    await expectContent(volume, '/mine');
    await crash();
  }
});

test('after a rekey nothing goes up under the old keys, and the edits and pins move to the new', async () => {
  const { laptop, desk, hosts } = await packed();
  await writeOffline(laptop, '/pinned/mine');
  await desk.keys?.rekey('the new password');
  const images = [...hosts.at('/a').files.keys()];
  const old = await laptop.mount();
  await expect(old.comeBack()).rejects.toMatchObject({ code: 'no-volume' });
  await old.crash();
  expect([...hosts.at('/a').files.keys()]).toEqual(images);

  await (await laptop.mount({ password: 'the new password' })).unmount();
  laptop.line = 'refused';
  await expect(laptop.mount()).rejects.toMatchObject(UNREACHABLE);
  const { volume, crash } = await laptop.mount({ password: 'the new password' });
  await expectContent(volume, '/pinned/mine');
  await expectContent(volume, '/pinned/deep/a', FILES['/pinned/deep/a']);
  await crash();
});

test('it follows a pool that was made meanwhile, and one that has lost the member which was mounted', async () => {
  const { laptop, first, add, remove, hosts } = await packed();
  await writeOffline(laptop, '/one');
  await add(first, '/b');
  const joined = await laptop.mount();
  await joined.comeBack();
  expect(joined.session.store.traits.members).toEqual(['/a', '/b']);
  await joined.unmount();

  await writeOffline(laptop, '/two');
  await remove('/a');
  const moved = await laptop.mount();
  await moved.comeBack();
  await moved.unmount();
  const { volume } = await openSession(memoryDevice(hosts.open), hosts.at('/b'), secret);
  for (const path of ['/one', '/two']) await expectContent(volume, path);
});

test('two heads open merged, with their conflict', async () => {
  const { laptop, open } = await packed();
  const devices = [await open('/a'), await open('/a')];
  for (const [i, { volume }] of devices.entries()) await volume.writeFile('/seen/both', bytes(`${i}`));
  await Promise.all(devices.map(({ volume }) => volume.commit()));
  await (await laptop.mount()).unmount();
  laptop.line = 'refused';
  const { volume, crash } = await laptop.mount({ readOnly: true });
  expect((await volume.status({ estimate: true })).conflicts).toEqual([
    expect.stringContaining('/seen/both (conflict'),
  ]);
  await crash();
});

test('what is written to a pinned folder just before the end is kept, however small the cache', async () => {
  const { laptop } = await packed();
  const online = await laptop.mount({ cacheBytes: 8 * KIB });
  await online.volume.writeFile('/pinned/last', bytes('last', 300 * KIB));
  await online.volume.commit();
  await online.tender.finish();
  await online.crash();
  laptop.line = 'refused';
  const { volume, crash } = await laptop.mount({ cacheBytes: 8 * KIB });
  await expectContent(volume, '/pinned/last', bytes('last', 300 * KIB));
  await crash();
});

test('a pin of what was just written outlasts a crash', async () => {
  const { laptop } = await packed();
  const online = await laptop.mount();
  await online.volume.writeFile('/fresh', bytes('/fresh'));
  expect(await online.tender.pin('/fresh')).toMatchObject({ complete: true });
  await online.crash();
  laptop.line = 'refused';
  const { volume, crash } = await laptop.mount();
  await expectContent(volume, '/fresh');
  await crash();
});

test('a pin also waits for what arrives during its download', async () => {
  const { laptop, desk } = await packed();
  const { volume, copy, tender, crash } = await laptop.mount();
  const fetchPinned = copy.fetchPinned.bind(copy);
  vi.spyOn(copy, 'fetchPinned').mockImplementationOnce(async (path) => {
    await fetchPinned(path);
    await desk.writeFile('/other/late', bytes('/other/late'));
    await desk.commit();
    await volume.refresh();
  });
  expect(await tender.pin('/other')).toEqual({ path: '/other', bytes: 80 * KIB, complete: true });
  await crash();
});

test('of the volumes that one address and password have led to, the last one mounted opens', async () => {
  const { laptop, hosts } = await packed();
  const { files } = hosts.at('/a');
  const disks = [new Map(files)];
  files.clear();
  await write(await createSession(memoryDevice(hosts.open), hosts.at('/a'), secret.password, {}), '/anew');
  disks.push(new Map(files));
  for (const disk of [1, 0]) {
    files.clear();
    for (const [key, image] of disks[disk]) files.set(key, image);
    laptop.line = 'up';
    const online = await laptop.mount();
    await online.unmount();
    laptop.line = 'refused';
    const { volume, crash } = await laptop.mount();
    expect(volume.id).toBe(online.volume.id);
    await crash();
  }
});

test('nothing is written to the folder that an unmounted disk leaves, and all is stored once it is back', async () => {
  const hosts = new MemoryHosts();
  const laptop = new Laptop(hosts);
  const [disk, away] = [join(laptop.home, 'disk'), join(laptop.home, 'away')];
  const store = await openStore(disk, { create: true });
  const small = overriding(store, { traits: { ...store.traits, imageBytes: 256 * KIB } });
  vi.spyOn(hosts, 'at').mockReturnValue(small as never);
  await createSession(laptop.device, small, secret.password, {});
  const { volume, comeBack, crash } = await laptop.mount();
  renameSync(disk, away);
  mkdirSync(disk);
  await volume.writeFile('/large', bytes('large', 1500 * KIB));
  const failure = await volume.commit().catch((error) => error);
  expect([failure.code, readdirSync(disk), volume.halt]).toEqual(['unreachable', [], undefined]);
  await volume.sync();
  rmSync(disk, { recursive: true });
  renameSync(away, disk);
  await comeBack();
  const { volume: fresh } = await openSession(memoryDevice(hosts.open), store, secret);
  await expectContent(fresh, '/large', bytes('large', 1500 * KIB));
  await crash();
});

describe('an offline edit to a pinned file whose old blocks have left the store', () => {
  const PATH = '/pinned/deep/a';
  const TAIL = bytes('tail', 9);
  const EDITED = Buffer.concat([FILES[PATH], TAIL]);

  async function edited(movedTo?: string, isSynced = true) {
    // The commit goes up without the blocks, as one does that crosses the collection.
    const early = vi.spyOn(rescue, 'rescueCollected').mockResolvedValue(false);
    onTestFinished(() => early.mockRestore());
    const fixture = await packed();
    const { laptop, desk } = fixture;
    laptop.line = 'refused';
    const offline = await laptop.mount({ cacheBytes: 8 * KIB });
    await (await offline.volume.open(PATH)).write(1500 * KIB, TAIL);
    if (movedTo) await offline.volume.rename(PATH, movedTo);
    if (isSynced) await offline.volume.sync();
    await desk.history?.forget('/pinned');
    for (const _ of [1, 2]) await desk.upkeep?.collect({ graceMs: 0 });
    return { ...fixture, offline };
  }

  const command = async (laptop: Laptop, address?: string, password = secret.password) => {
    const options = { ...joining, onWarning: (message: string) => laptop.warnings.push(message) };
    await (await openSession(laptop.device, await laptop.open(address), { password }, options)).close();
  };

  /** Cuts the line at the first image that is too large for the edit alone. */
  function cutDuringRescue(laptop: Laptop) {
    const host = laptop.hosts.at('/a');
    const put = host.put.bind(host);
    return vi.spyOn(host, 'put').mockImplementation(async (label, png, options) => {
      if (png.length > 700 * KIB) throw new FfsError('unreachable', 'Cut.');
      return put(label, png, options);
    });
  }

  test.each(['mount', 'command'])('is stored whole by a %s', async (who) => {
    const { laptop, offline, open } = await edited();
    await offline.unmount();
    laptop.line = 'up';
    await (who === 'mount' ? (await laptop.mount()).unmount() : command(laptop));
    await expectContent((await open('/a')).volume, PATH, EDITED);
  });

  test.each(['mount', 'command'])('is stored whole by a %s under another name of the store', async (who) => {
    const { laptop, offline, open, add, first } = await edited();
    await offline.unmount();
    await add(first, '/b');
    laptop.line = 'up';
    await (who === 'mount' ? (await laptop.mount({ address: '/b' })).unmount() : command(laptop, '/b'));
    expect(laptop.warnings).toEqual([]);
    await expectContent((await open('/a', joining)).volume, PATH, EDITED);
  });

  test('waits in its journal if the line breaks before all of it is stored', async () => {
    const { laptop, offline, open } = await edited();
    await offline.unmount();
    laptop.line = 'up';
    const cut = cutDuringRescue(laptop);
    await command(laptop);
    expect(laptop.warnings).toEqual([expect.stringContaining('still waiting')]);
    cut.mockRestore();
    await command(laptop);
    await expectContent((await open('/a')).volume, PATH, EDITED);
  });

  test('fails the commit of a mount if the line breaks then, and the next goes on with it', async () => {
    const { laptop, offline, open } = await edited();
    const cut = cutDuringRescue(laptop);
    await expect(offline.comeBack()).rejects.toMatchObject(UNREACHABLE);
    await offline.tender.tend();
    await offline.crash();
    cut.mockRestore();
    laptop.line = 'refused';
    const next = await laptop.mount();
    await next.tender.tend();
    await next.comeBack();
    await next.unmount();
    await expectContent((await open('/a')).volume, PATH, EDITED);
  });

  test('is not pruned between its commit and the search for what that lacks', async () => {
    const { offline, open } = await edited('/moved');
    const { after } = LostWrites.prototype;
    vi.spyOn(LostWrites.prototype, 'after').mockImplementationOnce(async function (this: LostWrites, call) {
      await offline.tender.tend();
      return after.call(this, call);
    });
    await offline.comeBack();
    await expectContent((await open('/a')).volume, '/moved', EDITED);
    await offline.crash();
  });

  test('waits again if the line breaks during the next search for what it lacks', async () => {
    const { laptop, offline, open } = await edited();
    await offline.unmount();
    laptop.line = 'up';
    const cut = cutDuringRescue(laptop);
    await command(laptop);
    cut.mockRestore();
    vi.spyOn(Walker.prototype, 'tree').mockRejectedValueOnce(new FfsError('unreachable', 'Cut.'));
    await command(laptop);
    await command(laptop);
    await expectContent((await open('/a')).volume, PATH, EDITED);
  });

  const cutNextSearch = () =>
    vi.spyOn(LostWrites.prototype, 'after').mockImplementationOnce(function (this: LostWrites, call) {
      vi.mocked(this.after).mockRestore();
      vi.spyOn(Walker.prototype, 'tree').mockRejectedValueOnce(new FfsError('unreachable', 'Cut.'));
      return this.after(call);
    });

  test('still waits after a mount that starts offline from the commit which lacks them', async () => {
    const { laptop, offline, open } = await edited();
    const cut = cutDuringRescue(laptop);
    await expect(offline.comeBack()).rejects.toMatchObject(UNREACHABLE);
    await offline.unmount();
    cut.mockRestore();
    laptop.line = 'refused';
    const next = await laptop.mount();
    await expect(next.volume.commit()).rejects.toMatchObject(UNREACHABLE);
    cutNextSearch();
    await expect(next.comeBack()).rejects.toThrow('Cut.');
    await next.unmount();
    await command(laptop);
    await expectContent((await open('/a')).volume, PATH, EDITED);
  });

  test.each(['search', 'upload'])(
    'still waits without an fsync, if the line breaks in the %s',
    async (step) => {
      const { laptop, offline, open } = await edited(undefined, false);
      const cut = step === 'search' ? cutNextSearch() : cutDuringRescue(laptop);
      await expect(offline.comeBack()).rejects.toMatchObject(UNREACHABLE);
      const { dirty } = offline.volume.activity();
      await offline.crash();
      cut.mockRestore();
      await command(laptop);
      await expectContent((await open('/a')).volume, PATH, EDITED);
      expect(dirty).toBe(true);
    },
  );

  test.each(['mount', 'command'])('still waits for a %s after a further collection', async (who) => {
    const { laptop, desk, offline, open } = await edited('/moved');
    cutNextSearch();
    await expect(offline.comeBack()).rejects.toThrow('Cut.');
    await desk.refresh();
    await desk.writeFile('/waste', bytes('waste'));
    await desk.commit();
    await desk.history?.forget('/waste');
    await desk.upkeep?.collect({ graceMs: 0 });
    if (who === 'mount') {
      await offline.comeBack();
      await offline.unmount();
    } else await offline.crash().then(() => command(laptop));
    await expectContent((await open('/a')).volume, '/moved', EDITED);
  });

  test('is not pruned by a mount while its journal is being published', async () => {
    const { laptop, offline, open } = await edited();
    const other = await laptop.mount({ cacheBytes: 8 * KIB });
    await offline.unmount();
    const { recover } = other.volume;
    vi.spyOn(other.volume, 'recover').mockImplementationOnce(async (journal) => {
      await other.tender.tend();
      return recover.call(other.volume, journal);
    });
    await other.comeBack();
    await other.crash();
    await expectContent((await open('/a')).volume, PATH, EDITED);
  });

  test('outlasts a rekey, and a mount that could not publish it', async () => {
    const { laptop, desk, offline, hosts } = await edited();
    const password = 'the new password';
    await offline.unmount();
    await desk.keys?.rekey(password);
    laptop.line = 'up';
    vi.spyOn(NativeVolume.prototype, 'recover').mockRejectedValueOnce(new FfsError('unreachable', 'Cut.'));
    await (await laptop.mount({ password })).unmount();
    await command(laptop, '/a', password);
    const { volume } = await openSession(memoryDevice(hosts.open), hosts.at('/a'), { password });
    await expectContent(volume, PATH, EDITED);
    expect(await volume.check({ readData: true })).toMatchObject({ ok: true });
  });
});

test('two edits of a large pinned file both stay across a rekey', async () => {
  const { laptop, desk, hosts } = await packed();
  const [path, password] = ['/pinned/deep/a', 'the new password'];
  // Scattered writes give it as many chunks as a far larger file has.
  const file = await desk.open(path);
  for (let at = 0; at < 300; at++) await file.write((2000 + at * 8) * KIB, bytes(`${at}`, 9));
  await desk.commit();
  await (await laptop.mount()).unmount();
  laptop.line = 'refused';
  const offline = await laptop.mount();
  await (await offline.volume.open(path)).write(0, bytes('mine', 9));
  await offline.unmount();
  await file.write(0, bytes('theirs', 9));
  await file.close();
  await desk.keys?.rekey(password);
  laptop.line = 'up';
  await (await laptop.mount({ password })).unmount();
  const { volume } = await openSession(memoryDevice(hosts.open), hosts.at('/a'), { password });
  expect(laptop.warnings).toEqual([]);
  const copies = [path, ...(await volume.status()).conflicts];
  const contents = await Promise.all(copies.map((copy) => contentOf(volume, copy)));
  expect(contents.map((content) => content.subarray(0, 9))).toEqual(
    expect.arrayContaining([bytes('mine', 9), bytes('theirs', 9)]),
  );
  expect(contents[0].subarray(9).equals(contents[1].subarray(9))).toBe(true);
});

test('edits outlast an upgrade that is made meanwhile, and the copy follows it', async () => {
  const { laptop, desk, open } = await packed(1);
  await writeOffline(laptop, '/pinned/mine');
  await desk.upkeep?.upgrade();
  await write({ volume: desk }, '/upgraded');
  const mount = await laptop.mount();
  await mount.comeBack();
  await mount.unmount();
  await writeOffline(laptop, '/second');
  const again = await laptop.mount();
  await expectContent(again.volume, '/pinned/mine');
  await again.comeBack();
  await again.unmount();
  const { volume } = await open('/a');
  for (const path of ['/pinned/mine', '/second']) await expectContent(volume, path);
  expect([volume.formatVersion, await volume.check({ readData: true })]).toMatchObject([2, { ok: true }]);
  expect(await namesIn({ volume })).toContain('upgraded');
});
