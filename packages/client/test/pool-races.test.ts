import { FfsError, type StoredImage, type Volume } from '@ffs/core';
import { type MemoryStore, Random, testPlatform } from '@ffs/core/testing';
import { isIndexLabel } from '@ffs/stores/portable';
import { describe, expect, test, vi } from 'vitest';
import { FoundVolume, openSession, removeMember } from '../src/index.ts';
import { type Fixture, joining, namesIn, POOL, secret, volumeIn, write } from './pool-fixture.ts';
import { memoryDevice } from './support.ts';

const away = () => {
  throw new FfsError('unreachable', 'Away.');
};

/** Takes a volume's images of one role out of a store. The result puts them back. */
async function hide(store: MemoryStore, volume: Volume, role: string): Promise<() => void> {
  const labels = (await volume.images()).filter((image) => image.role === role).map(({ label }) => label);
  const hidden = [...store.files].filter(([, { label }]) => labels.includes(label));
  for (const [name] of hidden) store.files.delete(name);
  return () => {
    for (const [name, file] of hidden) store.files.set(name, file);
  };
}

/** Runs `other` in the middle of the upload with this number. Gives whether that upload has come. */
function atUpload({ hosts }: Fixture, number: number, other: () => Promise<unknown>): () => boolean {
  let count = 0;
  for (const store of ['/a', '/b', '/c'].map((address) => hosts.at(address))) {
    const put = store.put.bind(store);
    store.put = async (...upload) => {
      if (++count === number) await other();
      return put(...upload);
    };
  }
  return () => count >= number;
}

describe('a rekey and a change of the pool at the same moment', () => {
  const changes = {
    add: { run: async ({ add, open }: Fixture) => add(await open(POOL), '/c'), members: ['/a', '/b', '/c'] },
    remove: { run: ({ remove }: Fixture) => remove('/b'), members: ['/a'] },
  };
  const cases = (['add', 'remove'] as const).flatMap((kind) => [
    { kind, outer: 'rekey' },
    { kind, outer: 'change' },
  ]);

  test.each(cases)('lose nothing, wherever the $outer is overtaken ($kind)', async ({ kind, outer }) => {
    const refusals: string[] = [];
    for (let number = 1, hasMet = true; hasMet; number++) {
      const fixture = await volumeIn(POOL);
      const { hosts, open } = fixture;
      const done = new Set<string>();
      const attempt = (name: string, job: () => Promise<unknown>) => () =>
        job().then(
          () => done.add(name),
          (error) => refusals.push(error.code),
        );
      const rekey = attempt('rekey', async () => (await open('/a', joining)).volume.keys?.rekey('new'));
      const change = attempt('change', () => changes[kind].run(fixture));
      const [first, second] = outer === 'rekey' ? [rekey, change] : [change, rekey];
      const hasCome = atUpload(fixture, number, second);
      await first();
      hasMet = hasCome();

      expect(done.size).toBeGreaterThan(0);
      if (kind === 'remove' && done.has('change')) expect(hosts.at('/b').files.size).toBe(0);
      const password = done.has('rekey') ? 'new' : secret.password;
      const session = await openSession(memoryDevice(hosts.open), hosts.at('/a'), { password }, joining);
      expect(session.store.traits.members).toEqual(done.has('change') ? changes[kind].members : ['/a', '/b']);
      expect([await namesIn(session), (await session.volume.check()).ok]).toEqual([['first'], true]);
      expect((await session.volume.images()).filter(({ role }) => role === 'other').length).toBe(0);
    }
    expect(refusals).toContain('EBUSY');
  });

  test('an addition is refused while the member that holds the record of a rekey is away', async () => {
    const { hosts, first, open, add } = await volumeIn(POOL, { data: 1, parity: 1 });
    const [near, far] = [hosts.at('/a'), hosts.at('/b')];
    const before = new Map(near.files);
    await expect(first.volume.keys?.rekey('new', { onRecoveryKey: away })).rejects.toThrow('Away');
    await hide(near, first.volume, 'commit');
    for (const [name, file] of before) near.files.set(name, file);
    vi.spyOn(far, 'list').mockImplementation(away);
    await expect(add(await open(POOL), '/c')).rejects.toThrow('are from a rekey');
    expect(hosts.at('/c').files.size).toBe(0);
  });

  test('a rekey waits for a removal that was interrupted, and not for one that was refused', async () => {
    const { hosts, open, remove } = await volumeIn(POOL);
    const rekey = async () => (await open('/a', joining)).volume.keys?.rekey(secret.password);
    await expect(remove('/b', { signal: AbortSignal.abort() })).rejects.toThrow();
    await rekey();
    const stop = new AbortController();
    const onProgress = ({ step }: { step: string }) => !step.startsWith('Copying') && stop.abort();
    await expect(remove('/b', { signal: stop.signal, onProgress })).rejects.toMatchObject({
      code: 'cancelled',
    });
    await expect(rekey()).rejects.toThrow("change of this volume's pool is unfinished");
    await removeMember((await open('/a')).found, '/b', { openStore: hosts.open });
    await rekey();
    expect(await namesIn(await open('/a'))).toEqual(['first']);
  });
});

test.each([1, 2])('a member takes no commit once its emptying has stopped after %i images', async (count) => {
  const { hosts, open, remove } = await volumeIn(POOL, { data: 1, parity: 1 });
  const member = hosts.at('/a');
  const lone = await open('/a');
  const erase = member.delete.bind(member);
  let deleted: number | undefined;
  member.delete = async (locator) => (deleted !== undefined && ++deleted > count ? away() : erase(locator));
  const onProgress = ({ step }: { step: string }) => {
    if (step === 'Emptying the member') deleted ??= 0;
  };
  await expect(remove('/a', { onProgress })).rejects.toMatchObject({ code: 'unreachable' });
  await expect(write(lone, '/late')).rejects.toMatchObject({ code: 'no-volume' });
});

test.each([
  { address: 'the folder a', isOpenBefore: true },
  { address: 'the folder a', isOpenBefore: false },
  { address: '/a', isOpenBefore: false },
])('what a leaving member takes while the rest is verified reaches the pool: %o', async (tab) => {
  const { hosts, open, remove } = await volumeIn(POOL, { data: 1, parity: 1 });
  const member = hosts.at('/a');
  const erase = member.delete.bind(member);
  const store = new Proxy(member, {
    get(_, key: keyof MemoryStore) {
      const value = key === 'address' ? tab.address : member[key];
      return typeof value === 'function' ? value.bind(member) : value;
    },
  });
  const openTab = () => openSession(memoryDevice(hosts.open), store, secret);
  const early = tab.isOpenBefore ? await openTab() : undefined;
  const content = Buffer.from(new Random(1).bytes(1 << 20)).toString('hex');
  const onProgress = ({ step, done }: { step: string; done: number }) => {
    if (step !== 'Emptying the member' || done > 0) return;
    member.delete = async (locator) => {
      member.delete = erase;
      await write(early ?? (await openTab()), '/late', content);
      await erase(locator);
    };
  };
  await remove('/a', { onProgress });
  const rest = await open('/b');
  expect([await namesIn(rest), (await rest.volume.check()).ok]).toEqual([['first', 'late'], true]);
  expect(member.files.size).toBe(0);
});

test('a lone member takes no commit once it has been emptied, although its head has stayed behind', async () => {
  const { hosts, open, remove } = await volumeIn(POOL, { data: 1, parity: 1 });
  const member = hosts.at('/a');
  const lone = await open('/a');
  const bringBack = await hide(member, lone.volume, 'commit');
  await remove('/a');
  bringBack();
  await expect(write(lone, '/late')).rejects.toMatchObject({ code: 'no-volume' });
});

test('a removal waits for a commit that its member lists late, and finds one that a listing skips', async () => {
  const LAG_MS = 600_000;
  const { hosts, open } = await volumeIn(POOL, { data: 1, parity: 1 });
  const member = hosts.at('/a');
  const before = new Set(member.files.keys());
  await write(await open('/a'), '/late');
  const listedFrom = member.now() + LAG_MS;
  Object.assign(member.traits, { listingLagMs: LAG_MS });
  const list = member.list.bind(member);
  let listings = 0;
  member.list = async function* (options) {
    const isHidden = ({ name, time }: StoredImage) => !before.has(name) && time <= listedFrom - LAG_MS;
    for await (const page of list(options)) {
      const isShown = page.time >= listedFrom && ++listings % 3 === 0;
      yield { ...page, images: page.images.filter((image) => isShown || !isHidden(image)) };
    }
  };
  const sleep = async (ms: number) => {
    for (const store of hosts.stores.values()) store.skewMs += ms;
  };
  await sleep(1000);
  const device = memoryDevice(hosts.open, { platform: { ...testPlatform, now: () => member.now(), sleep } });
  await removeMember(await FoundVolume.in(device, member, secret, joining), '/a', { openStore: hosts.open });
  expect([await namesIn(await open('/b')), member.files.size]).toEqual([['first', 'late'], 0]);
});

test('a lone member that holds only the state from before an upgrade takes no commit', async () => {
  const { hosts, first, open } = await volumeIn(POOL, { data: 1, parity: 1 }, 1);
  const member = hosts.at('/a');
  const old = new Map(member.files);
  const roles = new Map((await first.volume.images()).map(({ label, role }) => [label, role]));
  await first.volume.upkeep?.upgrade();
  await hide(member, first.volume, 'commit');
  for (const [name, file] of old) if (roles.get(file.label) === 'commit') member.files.set(name, file);
  await expect(write(await open('/a'), '/late')).rejects.toThrow('after its upgrade is out of reach');
});

test('a lone member that has seen no change for the grace period keeps no state that may be collected', async () => {
  const { hosts, open } = await volumeIn(POOL, { data: 1, parity: 1 });
  const lone = await open('/a');
  for (const store of hosts.stores.values()) store.skewMs += 8 * 86_400_000;
  await lone.volume.refresh();
  await expect(lone.volume.shares?.create('/')).rejects.toMatchObject({ next: 'open-pool' });
  const whole = await open(POOL);
  await write(whole, '/recent');
  await lone.volume.refresh();
  await write(lone, '/late');
  await whole.volume.refresh();
  expect([await namesIn(whole), await whole.volume.shares?.list()]).toEqual([
    ['first', 'late', 'recent'],
    [],
  ]);
});

test('a removal that is taken up again commits nothing to the member that has left', async () => {
  const { hosts, open, remove } = await volumeIn(POOL);
  const member = hosts.at('/b');
  vi.spyOn(member, 'delete').mockImplementation(async (locator) => {
    if (isEmptying) away();
    member.files.delete(locator);
  });
  let isEmptying = false;
  const onProgress = ({ step }: { step: string }) => (isEmptying = step === 'Emptying the member');
  await expect(remove('/b', { onProgress })).rejects.toThrow('Away');
  isEmptying = false;
  // A pool prefers the member that is least full.
  await hosts.at('/a').put('a photo', new Uint8Array(2 ** 20));
  const put = vi.spyOn(member, 'put');
  const session = await open('/a');
  await removeMember(session.found, '/b', { openStore: hosts.open });
  const notes = (await (await open('/a')).volume.images()).filter(({ role }) => role === 'note');
  expect(put.mock.calls.map(([label]) => label)).toEqual(notes.map(({ label }) => label));
  expect(member.files.size).toBe(0);
});

test.each(['upgrade', 'addition'])(
  'a pool keeps its note in the index, wherever an %s is overtaken',
  async (outer) => {
    for (let number = 1, hasMet = true; hasMet; number++) {
      const fixture = await volumeIn('/a', undefined, 1);
      const { open, add } = fixture;
      const upgrade = async () => (await open('/a', joining)).volume.upkeep?.upgrade();
      const addition = async () => add(await open('/a', joining), '/b');
      const [first, second] = outer === 'upgrade' ? [upgrade, addition] : [addition, upgrade];
      const refused: (() => Promise<unknown>)[] = [];
      const attempt = (job: () => Promise<unknown>) => job().catch(() => refused.push(job));
      const hasCome = atUpload(fixture, number, () => attempt(second));
      await attempt(first);
      hasMet = hasCome();
      for (const job of hasMet ? refused : [second]) await job();
      const notes = (await (await open(POOL)).volume.images()).filter(({ role }) => role === 'note');
      const indexed = notes.filter(({ label }) => label.startsWith('02')).map(({ member }) => member);
      expect(indexed.sort()).toEqual(['/a', '/b']);
    }
  },
);

test('a lone member that finds its base gone leaves its commit, on which others may have built', async () => {
  const { hosts, first, open } = await volumeIn(POOL, { data: 1, parity: 1 });
  const member = hosts.at('/a');
  await first.volume.writeFile('/large', new Random(1).bytes(3 * 2 ** 20));
  await first.volume.commit();
  const lone = await open('/a');
  await lone.volume.mkdir('/late');
  const put = member.put.bind(member);
  const uploaded: string[] = [];
  member.put = async (...upload) => {
    for (const role of ['commit', 'data', 'parity']) await hide(member, first.volume, role);
    const image = await put(...upload);
    uploaded.push(image.name);
    return image;
  };
  await expect(lone.volume.commit()).rejects.toMatchObject({ code: 'rolled-back' });
  expect(uploaded.filter((name) => !member.files.has(name))).toEqual([]);
});

describe('a rekey of a pool', () => {
  test('under the same password is found from a member that has only the old keys', async () => {
    const { hosts, first, open } = await volumeIn(POOL);
    const member = hosts.at('/a');
    const old = new Map(member.files);
    await first.volume.keys?.rekey(secret.password);
    const renewed = await open(POOL);
    await hide(member, renewed.volume, 'key');
    for (const [name, file] of old) member.files.set(name, file);
    expect((await open('/a', joining)).volume.id).toBe(renewed.volume.id);
  });

  test('is not taken for another volume while its copy is not listed yet', async () => {
    const { hosts, first, open } = await volumeIn(POOL);
    const stop = new AbortController();
    const task = { signal: stop.signal, onRecoveryKey: () => stop.abort() };
    await expect(first.volume.keys?.rekey(secret.password, task)).rejects.toThrow();
    const { volume } = await open(POOL);
    const [copy] = (await volume.images())
      .filter(({ role, label }) => role === 'commit' && isIndexLabel(label))
      .sort((a, b) => (b.size ?? 0) - (a.size ?? 0));
    for (const { files } of hosts.stores.values())
      for (const [name, { label }] of files) if (label === copy.label) files.delete(name);
    await hide(hosts.at('/a'), volume, 'key');
    await expect(open('/a', joining)).rejects.toMatchObject({ code: 'unreachable' });
  });

  test('is noticed by a lone member that cannot see the commit which began it', async () => {
    const { hosts, first, open } = await volumeIn(POOL, { data: 1, parity: 1 });
    const member = hosts.at('/a');
    // With so many, listings are short ones, which do not show that the key images have gone.
    for (let i = 0; i < 120; i++) await member.put(`photo ${i}`, new Uint8Array(1));
    for (const address of ['/a', '/b']) hosts.at(address).skewMs += 3_600_000;
    const lone = await open('/a');
    await write(lone, '/before');
    const old = new Map(member.files);
    await first.volume.keys?.rekey('new');
    for (const [name, file] of old) member.files.set(name, file);
    await write(lone, '/early');
    await hide(member, lone.volume, 'key');
    await expect(write(lone, '/late')).rejects.toMatchObject({ code: 'no-volume' });
  });
});

test('an addition that a change of the password has overtaken can be made again', async () => {
  const { hosts, first, open, add } = await volumeIn('/a');
  const other = await open('/a');
  const prove = vi.fn().mockImplementationOnce(() => other.volume.keys?.changePassword('new'));
  Object.assign(hosts.at('/b'), { prove });
  await expect(add(first, '/b')).rejects.toThrow('No key image could be copied');
  const openAnew = (at: string) =>
    openSession(memoryDevice(hosts.open), hosts.at(at), { password: 'new' }, joining);
  await add(await openAnew('/a'), '/b');
  expect((await openAnew('/b')).store.traits.members).toEqual(['/a', '/b']);
});

test('a session whose members have all been emptied is not told that they are full', async () => {
  const { hosts, open } = await volumeIn(POOL);
  for (const store of hosts.stores.values()) store.traits.local = true;
  const stale = await open(POOL);
  for (const store of hosts.stores.values()) store.files.clear();
  await stale.volume.refresh();
  await expect(write(stale, '/late')).rejects.toThrow('No member of pool:home has images any more');
});

test('a rekey that is finished with the new password gives that to every member', async () => {
  const { hosts, first } = await volumeIn(POOL);
  const openAnew = (at: string) =>
    openSession(memoryDevice(hosts.open), hosts.at(at), { password: 'new' }, joining);
  await expect(first.volume.keys?.rekey('new', { onRecoveryKey: away })).rejects.toThrow('Away');
  await hide(hosts.at('/a'), (await openAnew('/b')).volume, 'key');
  await (await openAnew('/b')).volume.keys?.rekey('new');
  expect(await namesIn(await openAnew('/a'))).toEqual(['first']);
});

describe('a note that a session has missed', () => {
  test('is not replaced by one that drops its members', async () => {
    const { hosts, first, open, add } = await volumeIn('/a');
    const other = await open('/a');
    await add(other, '/b');
    const bringBack = await hide(hosts.at('/a'), other.volume, 'note');
    const put = hosts.at('/c').put.bind(hosts.at('/c'));
    vi.spyOn(hosts.at('/c'), 'put').mockImplementation((...upload) => {
      bringBack();
      return put(...upload);
    });
    await expect(add(first, '/c')).rejects.toThrow('have changed meanwhile');
    expect((await open('/a', joining)).store.traits.members).toEqual(['/a', '/b']);
  });

  test('is not replaced by one that brings a removed member back', async () => {
    const { hosts, open, add, remove } = await volumeIn(POOL, { data: 1, parity: 1 });
    const stale = await open(POOL);
    await remove('/a');
    const bringBack = await hide(hosts.at('/b'), (await open('/b')).volume, 'note');
    const put = hosts.at('/c').put.bind(hosts.at('/c'));
    vi.spyOn(hosts.at('/c'), 'put').mockImplementation((...upload) => {
      bringBack();
      return put(...upload);
    });
    await expect(add(stale, '/c')).rejects.toThrow('have changed meanwhile');
    expect((await open('/b', joining)).store.traits.members).toEqual(['/b']);
  });

  test('does not hold up the addition that left it on the new member alone', async () => {
    const { hosts, open, add } = await volumeIn('/a');
    const [store, newcomer] = [hosts.at('/a'), hosts.at('/b')];
    const before = new Map(store.files);
    await add(await open('/a'), '/b');
    const images = await (await open(POOL)).volume.images();
    const commits = images.filter(({ role }) => role === 'commit').map(({ label }) => label);
    for (const [name, { label }] of newcomer.files) if (commits.includes(label)) newcomer.files.delete(name);
    store.files.clear();
    for (const [name, file] of before) store.files.set(name, file);
    await add(await open('/a'), '/b');
    expect((await open('/a', joining)).store.traits.members).toEqual(['/a', '/b']);
  });

  test('is read again if an older one stood in its place', async () => {
    const { hosts, open, remove } = await volumeIn(POOL);
    const stale = await open(POOL);
    const old = new Map(hosts.at('/b').files);
    await remove('/b');
    for (const [name, file] of old) hosts.at('/b').files.set(name, file);
    vi.spyOn(hosts.at('/a'), 'get').mockRejectedValueOnce(new FfsError('image-missing', 'Not yet.'));
    await stale.volume.refresh().catch(() => {});
    await stale.volume.refresh();
    expect(stale.store.traits.members).toEqual(['/a']);
  });

  test('leads away from a store that has joined a pool and left it meanwhile', async () => {
    const { hosts, first, open, add, remove } = await volumeIn('/a');
    const asleep = await open('/a', joining);
    await add(first, '/b');
    vi.spyOn(hosts.at('/a'), 'delete').mockResolvedValue();
    await remove('/a');
    await write(asleep, '/late');
    expect(await namesIn(await open('/b'))).toEqual(['first', 'late']);
  });

  test('must be on the store that starts a pool', async () => {
    const { hosts, first, add } = await volumeIn('/a');
    const [store, newcomer] = [hosts.at('/a'), hosts.at('/b')];
    const list = store.list.bind(store);
    vi.spyOn(store, 'list').mockImplementation((options) => {
      if (newcomer.files.size < 2) return list(options);
      for (const [name, file] of store.files)
        newcomer.files.set(`copy ${name}`, { ...file, locator: `copy ${name}` });
      return away();
    });
    await expect(add(first, '/b')).rejects.toThrow('/a stopped answering');
  });
});
