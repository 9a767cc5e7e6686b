import { randomBytes } from 'node:crypto';
import { FfsError } from '@ffs/core';
import { testPlatform as platform } from '@ffs/core/testing';
import { copyImages, encodePoolNote, listImages } from '@ffs/stores/portable';
import { describe, expect, test, vi } from 'vitest';
import {
  createVolume,
  detachFromPool,
  FoundVolume,
  openSession,
  openVolume,
  removeMember,
  type Session,
} from '../src/index.ts';
import { type Fixture, joining, namesIn, POOL, secret, volumeIn, write } from './pool-fixture.ts';
import { MemoryHosts, memoryDevice } from './support.ts';

describe('a store that joins a pool', () => {
  test('is refused if the password opens another volume there', async () => {
    const { hosts, first, add, open } = await volumeIn('/a');
    await volumeIn('/b', undefined, undefined, hosts);
    const before = [...hosts.at('/b').files.keys()];
    await expect(add(first, '/b')).rejects.toThrow('opens another volume in /b');
    await expect(open(POOL)).rejects.toThrow('opens another volume');
    expect([...hosts.at('/b').files.keys()]).toEqual(before);
  });

  test('may hold a copy of the volume, but none with changes of its own', async () => {
    const { hosts, first, add, open } = await volumeIn('/a');
    const { images } = await listImages(hosts.at('/a'));
    for (const copy of ['/b', '/c']) await copyImages(hosts.at('/a'), hosts.at(copy), images);
    const { volume } = await open('/b');
    await volume.remove('/first');
    await volume.commit();
    await expect(add(first, '/b')).rejects.toThrow('changes of its own');
    await expect(open(POOL)).rejects.toThrow('/a and /b hold copies of this volume that differ');
    await write(first, '/second');
    await add(first, '/c');
    expect(await namesIn(await open('/c', joining))).toEqual(['first', 'second']);
  });

  async function withBackup(change: (backup: Session) => Promise<unknown>) {
    const fixture = await volumeIn('/a');
    const { hosts, open } = fixture;
    await copyImages(hosts.at('/a'), hosts.at('/b'), (await listImages(hosts.at('/a'))).images);
    await change(await open('/b'));
    return fixture;
  }

  test('costs the original no password that was changed in the copy', async () => {
    const { open } = await withBackup(async ({ volume }) => volume.keys?.changePassword('another password'));
    await expect(open(POOL)).rejects.toThrow('copies of this volume that differ');
    expect(await namesIn(await open('/a'))).toEqual(['first']);
  });

  test('is not taken on trust while it is away', async () => {
    const { hosts, open } = await withBackup((backup) => write(backup, '/second'));
    const list = vi.spyOn(hosts.at('/b'), 'list').mockImplementation(() => {
      throw new FfsError('unreachable', 'The line is down.');
    });
    await expect(open(POOL)).rejects.toThrow('cannot reach /b, so it cannot compare');
    list.mockRestore();
    await expect(open(POOL)).rejects.toThrow('copies of this volume that differ');
  });

  test('is merged once each has been copied to the other', async () => {
    const { hosts, first, open } = await withBackup((backup) => write(backup, '/second'));
    await write(first, '/third');
    const [a, b] = [hosts.at('/a'), hosts.at('/b')];
    await copyImages(a, b, (await listImages(a)).images);
    await copyImages(b, a, (await listImages(b)).images);
    expect(await namesIn(await open(POOL))).toEqual(['first', 'second', 'third']);
  });

  test('may hold the key images of an interrupted addition, where listings lag', async () => {
    const { hosts, first, add, open } = await volumeIn('/a');
    const slots = (await first.volume.images()).filter(({ role }) => role === 'key');
    await copyImages(hosts.at('/a'), hosts.at('/b'), slots);
    Object.assign(hosts.at('/b').traits, { listingLagMs: 60_000 });
    await add(first, '/b');
    expect(await namesIn(await open('/b', joining))).toEqual(['first']);
  });

  test('is not merged by being removed', async () => {
    const { hosts } = await withBackup((backup) => write(backup, '/second'));
    const found = await FoundVolume.in(memoryDevice(hosts.open), await hosts.open(POOL), secret, {});
    await expect(removeMember(found, '/b', { openStore: hosts.open })).rejects.toThrow('that differ');
  });

  test('is not merged into an original that lacks an image', async () => {
    const { hosts, first, open } = await volumeIn('/a');
    await first.volume.writeFile('/large', randomBytes(3 << 20));
    await first.volume.commit();
    await copyImages(hosts.at('/a'), hosts.at('/b'), (await listImages(hosts.at('/a'))).images);
    const [data] = (await first.volume.images()).filter(({ role }) => role === 'data');
    hosts.at('/a').files.delete(data.locator);
    await write(await open('/b'), '/second');
    await expect(open(POOL)).rejects.toThrow('copies of this volume that differ');
  });

  test('hides no changes of a copy from before a rekey', async () => {
    const { first, open, add } = await withBackup((backup) => write(backup, '/second'));
    await first.volume.keys?.rekey(secret.password);
    await expect(add(await open('/a'), '/b')).rejects.toThrow('changes of its own');
    await expect(open(POOL)).rejects.toThrow('copies of this volume that differ');
  });
});

describe('one member of a pool', () => {
  test('leads to the whole pool once the user agrees', async () => {
    const { open } = await volumeIn(POOL);
    const asked: string[] = [];
    const session = await open('/b', {
      joinPool: ({ members }) => asked.push(...members.map(({ address }) => address)) > 0,
    });
    expect(asked).toEqual(['/a']);
    expect(session.store.traits.members).toEqual(['/a', '/b']);
    expect(await namesIn(session)).toEqual(['first']);
  });

  test('that looks empty holds up an upgrade until it is repaired', async () => {
    const { hosts, open } = await volumeIn(POOL, { data: 1, parity: 1 }, 1);
    hosts.at('/b').files.clear();
    const { upkeep } = (await open(POOL)).volume;
    await expect(upkeep?.upgrade()).rejects.toThrow('/b shows no image of the volume');
    expect(hosts.at('/b').files.size).toBe(0);
    await upkeep?.repair();
    expect(await upkeep?.upgrade()).toBe(true);
  });

  test.each([1, undefined] as const)(
    'that is an empty mount point takes no data (format %s)',
    async (format) => {
      const { hosts, first, add, open, remove } = await volumeIn('/a', undefined, format);
      await add(first, '/b');
      await add(await open(POOL), '/c');
      const { files, traits } = hosts.at('/c');
      const disk = new Map(files);
      // As on a slow disk, no recent commit has gone there.
      for (const { label, bytes } of disk.values()) await hosts.at('/a').put(label, bytes);
      traits.local = true;
      files.clear();
      const session = await open('/a', joining);
      const { upkeep, keys } = session.volume;
      await add(session, '/d');
      await write(session, '/meanwhile');
      const refused = [
        () => upkeep?.collect({}),
        () => keys?.rekey('another'),
        () => add(session, '/c'),
        () => remove('/b'),
        async () => session.requireNewestState('nothing is synced'),
      ];
      for (const change of refused) await expect(change()).rejects.toThrow('finds no images in /c');
      expect(files.size).toBe(0);
      for (const [name, image] of disk) files.set(name, image);
      expect(await namesIn(await open('/a', joining))).toEqual(['first', 'meanwhile']);

      files.clear();
      const onWarning = vi.fn();
      const { volume } = await open('/a', { ...joining, onWarning });
      await volume.upkeep?.repair();
      expect(onWarning.mock.calls.join()).toContain('/c has no images, so the repair fills it');
      expect(await volume.check({})).toMatchObject({ badImages: [], lostFiles: [], problems: [] });
      expect(await namesIn(await open('/c', joining))).toEqual(['first', 'meanwhile']);
    },
  );

  test('that is an empty mount point is named when the newest commit is on its disk, and nothing is collected', async () => {
    const { hosts, first, open } = await volumeIn(POOL);
    const [a, b] = [hosts.at('/a'), hosts.at('/b')];
    const before = new Map([...a.files, ...b.files]);
    await write(first, '/newest');
    for (const { files } of [a, b]) files.clear();
    for (const [name, image] of before) a.files.set(name, image);
    b.traits.local = true;
    await expect(openSession(first.found.device, await hosts.open(POOL), secret)).rejects.toThrow(
      /no images in \/b.*rolled back/,
    );
    await expect((await open(POOL)).volume.upkeep?.collect({})).rejects.toThrow('no images in /b');
  });

  test('that is added after an upgrade has no key image for the first release', async () => {
    const { hosts, first, add, open } = await volumeIn('/a', undefined, 1);
    await first.volume.upkeep?.upgrade();
    await add(first, '/b');
    const labels = [...hosts.at('/b').files.values()].map(({ label }) => label);
    expect(labels.filter((label) => label.startsWith('01'))).toEqual([]);
    expect(await namesIn(await open('/b', joining))).toEqual(['first']);
  });

  const ways = {
    'when the user declines': ({ open }: Fixture) => open('/a').then(({ volume }) => volume),
    'through the library': ({ hosts }: Fixture) => openVolume(hosts.at('/a'), secret, { platform }),
    'under another address': ({ hosts, open }: Fixture) => {
      Object.assign(hosts.at('/moved'), { files: hosts.at('/a').files });
      return open('/moved', joining).then(({ volume }) => volume);
    },
    'under another address, once it has been filled from a copy': async ({ hosts, open }: Fixture) => {
      for (const { label, bytes } of hosts.at('/b').files.values()) await hosts.at('/a').put(label, bytes);
      await write(await open(POOL), '/later');
      Object.assign(hosts.at('/moved'), { files: hosts.at('/a').files });
      return (await open('/moved', joining)).volume;
    },
  };
  test.each(Object.entries(ways))('destroys nothing %s', async (_way, openAlone) => {
    const fixture = await volumeIn(POOL, { data: 1, parity: 1 });
    const member = fixture.hosts.at('/a');
    const { upkeep, keys } = await openAlone(fixture);
    const before = [...member.files.keys()];
    const refused = { code: 'unreachable', next: 'open-pool' };
    await expect(upkeep?.repair({ acceptLoss: true })).rejects.toMatchObject(refused);
    await expect(upkeep?.collect({ graceMs: 0 })).rejects.toMatchObject(refused);
    await expect(keys?.changePassword('another password')).rejects.toMatchObject(refused);
    await expect(keys?.rekey('another password')).rejects.toMatchObject(refused);
    await expect(keys?.destroy()).rejects.toMatchObject(refused);
    expect([...member.files.keys()]).toEqual(before);
  });

  test('is known for one in a volume that the library made', async () => {
    const hosts = new MemoryHosts();
    const settings = { redundancy: { data: 1, parity: 1 } };
    await createVolume(await hosts.open(POOL), secret.password, { platform, settings });
    const { upkeep } = await openVolume(hosts.at('/b'), secret, { platform });
    await expect(upkeep?.collect()).rejects.toMatchObject({ next: 'open-pool' });
  });

  test('warns that a link which it revokes may work in the rest', async () => {
    const { hosts, first } = await volumeIn(POOL, { data: 1, parity: 1 });
    const share = await first.volume.shares?.create('/');
    const onWarning = vi.fn();
    const { shares } = await openVolume(hosts.at('/b'), secret, { platform, onWarning });
    await shares?.revoke(share?.id ?? '');
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('may work in the rest'), 'open-pool');
  });

  test('is not contacted because the note gives it the public address of another', async () => {
    const { hosts, first, open } = await volumeIn('/a');
    const members = [{ address: '/a' }, { address: '/b', source: { address: '/a' } }];
    await first.volume.upkeep?.writeNote(encodePoolNote({ name: 'home', revision: 1, members }));
    expect((await open('/a')).store.traits.partOfPool).toBe('home');
    expect(hosts.stores.has('/b')).toBe(false);
  });
});

describe('a copy of a pool', () => {
  async function copied(formatVersion?: 1) {
    const fixture = await volumeIn(POOL, undefined, formatVersion);
    const pool = await fixture.hosts.open(POOL);
    await copyImages(pool, fixture.hosts.at('/copy'), (await listImages(pool)).images);
    return fixture;
  }

  test('stands alone, after repair and collection too', async () => {
    const { open } = await copied();
    for (let round = 0; round < 2; round++) {
      const { volume, store } = await open('/copy', joining);
      expect(store.traits.members).toBeUndefined();
      await volume.upkeep?.repair();
      await volume.upkeep?.collect({ graceMs: 0 });
    }
  });

  test('stands alone after an upgrade', async () => {
    const { open } = await copied(1);
    expect(await (await open('/copy')).volume.upkeep?.upgrade()).toBe(true);
    const { volume, store } = await open('/copy');
    expect(store.traits.partOfPool).toBeUndefined();
    await volume.upkeep?.collect();
  });

  test('stands alone after a rekey', async () => {
    const { open } = await copied();
    await (await open('/copy')).volume.keys?.rekey(secret.password);
    expect((await open('/copy')).store.traits.partOfPool).toBeUndefined();
  });

  const notesOfCopies = {
    'is detached': new TextEncoder().encode('{}'),
    'is a pool itself': encodePoolNote({
      name: 'backup',
      revision: 9,
      members: [{ address: '/copy' }, { address: '/other' }],
    }),
  };
  test.each(Object.entries(notesOfCopies))(
    'that %s leaves the pool whole when copied back',
    async (_, note) => {
      const { hosts, open } = await copied();
      const { volume, store } = await open('/copy');
      await volume.upkeep?.writeNote(note);
      const notes = (await volume.images()).filter(({ role }) => role === 'note');
      await copyImages(store, hosts.at('/a'), notes);
      const alone = await open('/a');
      expect(alone.store.traits.partOfPool).toBe('home');
      await expect(alone.volume.upkeep?.collect()).rejects.toMatchObject({ next: 'open-pool' });
      for (const member of ['/b', '/a'])
        expect((await open(member, joining)).store.traits.members).toEqual(['/a', '/b']);
      expect([...hosts.at('/a').files.values()].map(({ label }) => label)).not.toContain(notes[0].label);
    },
  );

  test('that passes for a member can be detached, and a member cannot', async () => {
    const { hosts, open } = await copied();
    const note = (await (await open('/copy')).volume.images()).find(({ role }) => role === 'note');
    hosts.at('/copy').files.delete(String(note?.locator));
    const copy = await open('/copy');
    await expect(copy.volume.upkeep?.collect()).rejects.toMatchObject({ next: 'open-pool' });
    await detachFromPool(copy, async () => {});
    expect(await (await open('/copy')).volume.upkeep?.collect()).toBeDefined();
    await expect(detachFromPool(await open('/a', joining), async () => {})).rejects.toThrow(
      'in the pool home',
    );
  });
});

test('a member that has lost its note is a weakness, which a repair mends', async () => {
  const { first, open } = await volumeIn(POOL);
  const [note] = (await first.volume.images()).filter(({ role }) => role === 'note');
  await first.store.delete(note.locator);
  const { volume } = await open(POOL);
  expect((await volume.check()).weaknesses).toMatchObject([{ next: 'repair' }]);
  await volume.upkeep?.repair();
  expect((await volume.check()).weaknesses).toEqual([]);
});

test('a member with no note is not collected while it lacks an image', async () => {
  const { hosts, first, open } = await volumeIn('/a');
  const [a, b] = [hosts.at('/a'), hosts.at('/b')];
  async function store(path: string, movedRole: string) {
    const before = new Set(a.files.keys());
    await first.volume.writeFile(path, randomBytes(3_000_000));
    await first.volume.commit();
    const images = await first.volume.images();
    return images.filter(({ locator, role }) => role === movedRole && !before.has(locator));
  }
  const early = await store('/early', 'data');
  for (const { locator, label } of [...early, ...(await store('/late', 'commit'))]) {
    await b.put(label, (await a.get(locator)).bytes);
    await a.delete(locator);
  }
  const before = [...a.files.keys()];
  const onWarning = vi.fn();
  const { upkeep } = (await open('/a', { onWarning })).volume;
  await expect(upkeep?.collect({ graceMs: 0 })).rejects.toThrow('If it is a member of a pool');
  expect(await upkeep?.collect({ graceMs: 0, onlyIfItPays: true })).toBeUndefined();
  expect(onWarning.mock.calls.join()).toContain('nothing is collected');
  expect([...a.files.keys()]).toEqual(before);
  expect(await (await open(POOL)).volume.check({ readData: true })).toMatchObject({ ok: true });
});

test('commits that another writer folds during a collection do not count as lacking', async () => {
  const { hosts, first, open } = await volumeIn('/a');
  for (const path of ['/0', '/1', '/2', '/3', '/4']) {
    await first.volume.mkdir(path);
    await first.volume.writeFile(`${path}/file`, randomBytes(300_000));
    await first.volume.commit();
  }
  const { upkeep } = (await open('/a')).volume;
  const store = hosts.at('/a');
  const get = store.get.bind(store);
  const writeFirst: typeof get = async (...request) => {
    store.get = get;
    for (let count = 0; count < 20; count++) await write(first, `/busy${count}`);
    return get(...request);
  };
  const onProgress = vi.fn().mockImplementationOnce(() => (store.get = writeFirst));
  expect(await upkeep?.collect({ onProgress })).toBeDefined();
  const after = await open('/a');
  expect(await namesIn(after)).toContain('busy19');
  expect(await after.volume.check({ readData: true })).toMatchObject({ ok: true });
});

test('a member that misses its note is not reported as added', async () => {
  const { hosts, first, open, add } = await volumeIn('/a');
  const member = hosts.at('/b');
  const list = member.list.bind(member);
  // It answers until it has the key slots.
  const listing = vi.spyOn(member, 'list').mockImplementation((options) => {
    if (member.files.size > 1) throw new FfsError('unreachable', 'Away.');
    return list(options);
  });
  await expect(add(first, '/b')).rejects.toThrow('Add it again');
  listing.mockRestore();
  await add(await open('/a', joining), '/b');
  expect((await open('/b', joining)).store.traits.members).toEqual(['/a', '/b']);
});

test('a member is not emptied while it has the only sound key images of a password', async () => {
  const { hosts, first, remove } = await volumeIn(POOL);
  const before = new Set(hosts.at('/a').files.keys());
  await first.volume.keys?.addPassword('a second password');
  for (const { role, member, label } of await first.volume.images()) {
    if (role !== 'key' || member !== '/a') continue;
    for (const [name, file] of hosts.at('/a').files)
      if (file.label === label && !before.has(name))
        file.bytes = file.bytes.map((byte, at) => (at > 200 && at < 300 ? ~byte : byte));
  }
  await remove('/b');
  expect(hosts.at('/b').files.size).toBeGreaterThan(2);
});

test('collection leaves the copies that the removal of a member has made', async () => {
  const { hosts, open } = await volumeIn(POOL);
  const [a, b] = [hosts.at('/a'), hosts.at('/b')];
  const onlyOnA = (await (await open('/a')).volume.images()).filter(
    ({ label, role }) => role !== 'note' && ![...b.files.values()].some((file) => file.label === label),
  );
  await copyImages(a, b, onlyOnA);
  const copies = [...b.files.keys()];
  await (await open(POOL)).volume.upkeep?.collect();
  expect([...b.files.keys()]).toEqual(expect.arrayContaining(copies));
});

test('a removal that is run again takes in what was written to the member meanwhile', async () => {
  const { hosts, open, remove } = await volumeIn(POOL);
  const lone = await open('/b');
  vi.spyOn(hosts.at('/b'), 'put').mockRejectedValueOnce(new FfsError('unreachable', 'Away.'));
  await expect(remove('/b')).rejects.toMatchObject({ code: 'unreachable' });
  await write(lone, '/late');
  const { found } = await open('/a');
  const again = () => removeMember(found, '/b', { openStore: hosts.open });
  await again();
  expect([await namesIn(await open('/a')), hosts.at('/b').files.size]).toEqual([['first', 'late'], 0]);
  await expect(again()).rejects.toThrow('is not in home');
});

test('a commit to a member that has left waits while the others are away, and then reaches them', async () => {
  const { hosts, open, remove } = await volumeIn(POOL);
  const stale = await open(POOL);
  await stale.volume.mkdir('/late');
  await remove('/b');
  const away = () => {
    throw new FfsError('unreachable', 'Away.');
  };
  const outage = (['list', 'put'] as const).map((call) =>
    vi.spyOn(hosts.at('/a'), call).mockImplementation(away),
  );
  await expect(stale.volume.commit()).rejects.toMatchObject({ code: 'unreachable' });
  for (const spy of outage) spy.mockRestore();
  const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 3_600_000);
  await stale.volume.commit().finally(() => later.mockRestore());
  expect(await namesIn(await open('/a'))).toEqual(['first', 'late']);
});

test('a following share is not updated while a member is away, which may hold its revocation', async () => {
  const { hosts, first, open } = await volumeIn(POOL);
  await first.volume.shares?.create('/', { follow: true });
  const onWarning = vi.fn();
  const session = await open(POOL, { onWarning });
  const shareImages = async () => (await first.volume.images()).filter(({ role }) => role === 'share');
  const before = await shareImages();
  const outage = vi.spyOn(hosts.at('/b'), 'list').mockImplementation(() => {
    throw new FfsError('unreachable', 'Away.');
  });
  await write(session, '/later');
  outage.mockRestore();
  await first.volume.refresh();
  expect(await shareImages()).toEqual(before);
  expect(onWarning.mock.calls.join()).toContain('Shares that follow are not updated');
});

test.each([
  ['is away', false],
  ['is away', true],
  ['is not joined', false],
])('a share stays revoked while the member with its revocation %s (follow: %s)', async (how, follow) => {
  const { hosts, first, open } = await volumeIn(POOL, { data: 1, parity: 1 });
  const { id, token } = (await first.volume.shares?.create('/', { follow })) ?? expect.unreachable();
  const revoking = await open(POOL);
  const unaware = await open(how === 'is away' ? POOL : '/a');
  const full = vi.spyOn(hosts.at('/a'), 'put').mockRejectedValue(new FfsError('full', 'Full.'));
  await revoking.volume.shares?.revoke(id);
  full.mockRestore();
  vi.spyOn(hosts.at('/b'), 'list').mockImplementation(() => {
    throw new FfsError('unreachable', 'Away.');
  });
  await write(unaware, '/later');
  const received = openVolume(hosts.at('/a'), { shareToken: token }, { platform });
  await expect(received).rejects.toMatchObject({ reason: 'share-gone' });
  if (how === 'is away')
    expect((await unaware.volume.upkeep?.repair())?.problems).toEqual([
      expect.stringContaining('share of /'),
    ]);
});

test('a share that has lost its images is not published while a leaving member may hold its revocation', async () => {
  const { hosts, first, open } = await volumeIn(POOL);
  await first.volume.shares?.create('/', { follow: true });
  await first.volume.upkeep?.beginPoolChange();
  const shareImages = async ({ volume }: Session) =>
    (await volume.images()).filter(({ role }) => role === 'share');
  const labels = (await shareImages(first)).map(({ label }) => label);
  for (const { files } of hosts.stores.values())
    for (const [name, { label }] of files) if (labels.includes(label)) files.delete(name);
  const session = await open(POOL);
  await write(session, '/later');
  expect(await shareImages(session)).toEqual([]);
  await session.volume.upkeep?.endPoolChange();
  await write(session, '/last');
  expect(await shareImages(session)).not.toEqual([]);
});

test('a repair reports a share that waits for an interrupted removal, which can still be finished', async () => {
  const { hosts, first, open, remove } = await volumeIn(POOL);
  await first.volume.shares?.create('/', { follow: true });
  const shares = (await first.volume.images()).filter(({ role }) => role === 'share');
  const labels = shares.map(({ label }) => label);
  const lagging = hosts.at('/b').traits;
  Object.assign(lagging, { listingLagMs: 1 });
  const onProgress = ({ step }: { step: string }) => {
    if (step.startsWith('Waiting')) throw new Error('killed');
  };
  await expect(remove('/b', { onProgress })).rejects.toThrow('killed');
  Object.assign(lagging, { listingLagMs: 0 });
  for (const { files } of hosts.stores.values())
    for (const { label, bytes } of files.values()) if (labels.includes(label)) bytes.fill(0, 200, 220);

  const { volume } = await open('/a', joining);
  expect(await volume.upkeep?.repair()).toMatchObject({
    ok: false,
    problems: [expect.stringContaining('share of /')],
  });
  const found = await FoundVolume.in(memoryDevice(hosts.open), hosts.at('/a'), secret, joining);
  expect((await removeMember(found, '/b', { openStore: hosts.open })).repair.ok).toBe(true);
  expect(await volume.check({ readData: true })).toMatchObject({ ok: true, weaknesses: [] });
});

test('a commit is refused after a rollback to before a member was added', async () => {
  const { hosts, first, add } = await volumeIn('/a');
  const { files } = hosts.at('/a');
  const before = new Set(files.keys());
  await add(first, '/b');
  for (const name of files.keys()) if (!before.has(name)) files.delete(name);
  hosts.at('/b').files.clear();
  await expect(write(first, '/late')).rejects.toMatchObject({ code: 'rolled-back' });
});

test('a commit after a rekey is refused although a member is away', async () => {
  const { hosts, first, open } = await volumeIn(POOL);
  const [late, polling] = [await open(POOL), await open(POOL)];
  await first.volume.keys?.rekey('another');
  vi.spyOn(hosts.at('/b'), 'list').mockImplementation(() => {
    throw new FfsError('unreachable', 'Away.');
  });
  await expect(write(late, '/late')).rejects.toMatchObject({ code: 'no-volume' });
  await expect(polling.volume.refresh()).rejects.toMatchObject({ code: 'no-volume' });
});

test('a pool keeps its members while a rekey is unfinished', async () => {
  const { first, add, remove } = await volumeIn(POOL);
  const stop = new AbortController();
  const rekey = first.volume.keys?.rekey('another', {
    signal: stop.signal,
    onRecoveryKey: () => stop.abort(),
  });
  await expect(rekey).rejects.toMatchObject({ code: 'cancelled' });
  const refusal = { code: 'EBUSY', next: 'finish-rekey' };
  await expect(add(first, '/c')).rejects.toMatchObject(refusal);
  await expect(remove('/a')).rejects.toMatchObject(refusal);
});

describe('an open session', () => {
  test.each(['/a', '/b'])('commits to the members that are left after %s is removed', async (member) => {
    const { first, open, remove } = await volumeIn(POOL);
    await remove(member);
    for (const name of ['/x', '/y', '/z']) await write(first, name);
    const left = member === '/a' ? '/b' : '/a';
    expect(await namesIn(await open(left))).toEqual(['first', 'x', 'y', 'z']);
  });

  test.each(['/a', '/b'])('keeps the start of a long write that %s was removed under', async (member) => {
    const { hosts, open, remove } = await volumeIn(POOL);
    for (const store of hosts.stores.values()) store.traits.imageBytes = 1 << 20;
    const { volume } = await open(POOL);
    const halves = [randomBytes(5 << 20), randomBytes(1 << 20)];
    async function* pieces() {
      yield halves[0];
      await remove(member);
      yield halves[1];
    }
    await volume.writeFile('/long', pieces());
    await volume.commit();
    hosts.at(member).files.clear();
    const after = await open(member === '/a' ? '/b' : '/a');
    expect(await after.volume.check({ readData: true })).toMatchObject({ ok: true });
    expect((await after.volume.stat('/long'))?.size).toBe(6 << 20);
  });

  test('of the library goes on with the members that are left', async () => {
    const { hosts, open, remove } = await volumeIn(POOL);
    const volume = await openVolume(await hosts.open(POOL), secret, { platform });
    await remove('/a');
    await write({ volume }, '/late');
    expect(await namesIn(await open('/b'))).toEqual(['first', 'late']);
  });

  test.each([{ lost: false }, { lost: true }])(
    'on a removed member alone is refused, with %o',
    async (options) => {
      const { open, remove } = await volumeIn(POOL, { data: 1, parity: 1 });
      const alone = await open('/a');
      await remove('/a', options);
      await expect(write(alone, '/late')).rejects.toMatchObject({ code: 'no-volume' });
    },
  );

  test('follows its one store into a pool', async () => {
    const { first, open, add } = await volumeIn('/a');
    const watching = await open('/a', joining);
    await add(first, '/b');
    for (const name of ['/x', '/y', '/z']) await write(first, name);
    await watching.volume.refresh();
    expect(watching.store.traits.members).toEqual(['/a', '/b']);
    expect(await namesIn(watching)).toEqual(['first', 'x', 'y', 'z']);
  });
});
