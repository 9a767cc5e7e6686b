import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { parseRecoveryKey } from '../src/crypto/passwords.ts';
import { unseal } from '../src/crypto/sealing.ts';
import { Keyring } from '../src/images/keyring.ts';
import { createVolume, isLabel, type ListOptions, type StoredImage, type Volume } from '../src/index.ts';
import { HOUR, MINUTE } from '../src/time.ts';
import { backUp as keepReplica } from './support/hooked-store.ts';
import { MemoryJournal, MemoryLocalState, MemoryStore, testPlatform } from './support/index.ts';
import { filesOfKind } from './support/internals.ts';
import { Random } from './support/random.ts';
import {
  bytesOf,
  namesIn,
  newVolume,
  PASSWORD,
  type TestVolume,
  text,
  textOf,
  treeOf,
  volumeIn,
} from './support/volumes.ts';

const random = new Random('rollback');

/** Gives a function that puts the store back as it is now. */
function backUp({ files }: MemoryStore): () => void {
  const backup = new Map(files);
  return () => {
    files.clear();
    for (const [name, file] of backup) files.set(name, file);
  };
}

/** So many that listings are short ones, and old enough that those leave them out. */
async function addOldPhotos(store: MemoryStore) {
  for (let i = 0; i < 120; i++) await store.put(`photo ${i}`, text('not ours'));
  store.skewMs += HOUR;
}

async function grow({ volume }: TestVolume) {
  for (let i = 0; i < 10; i++) {
    await volume.mkdir(`/late ${i}/below`, { parents: true });
    await volume.commit();
  }
}

/** Goes on listing what has been deleted. */
class StaleStore extends MemoryStore {
  readonly deleted: StoredImage[] = [];

  override async delete(locator: string) {
    const file = this.files.get(locator);
    if (file) this.deleted.push(file);
    return super.delete(locator);
  }

  override async *list(options?: ListOptions) {
    for await (const page of super.list(options))
      yield { ...page, images: [...page.images, ...this.deleted] };
  }
}

const STALE_VIEWS = [
  ["this machine's notes of its uploads", MemoryStore],
  ['a lagging listing', StaleStore],
] as const;

describe('a store that goes back in time', () => {
  it('is noticed by a machine that has seen more, until that is accepted', async () => {
    const test = await newVolume();
    const local = new MemoryLocalState();
    const volume = await test.open({ local });
    for (const content of ['one', 'two']) {
      await volume.writeFile('/file', text(content));
      await volume.commit();
    }
    test.store.files.delete(filesOfKind(test, 'commit').at(-1)?.locator ?? '');
    for (test.store.skewMs of [0, 60_000]) await volume.refresh();
    expect(test.warnings).toEqual([expect.stringContaining('rolled back')]);
    await expect(volume.mkdir('/more')).rejects.toMatchObject({ code: 'EROFS', next: 'accept-rollback' });
    await expect(test.open({ local })).rejects.toMatchObject({ code: 'rolled-back' });
    expect(await textOf(await test.open({ local, acceptRollback: true }), '/file')).toBe('one');
    expect(await textOf(await test.open({ local }), '/file')).toBe('one');
  });

  it.each([
    ['a small store', async () => {}],
    ['a store with many older photos', addOldPhotos],
  ])('refuses the commit of an open volume, and takes it once the images are back (%s)', async (_, fill) => {
    const test = await newVolume(undefined, { pollIntervalMs: 24 * HOUR });
    const { store, volume, open } = test;
    await volume.mkdir('/early');
    await volume.commit();
    const [rollBack, before] = [backUp(store), [...store.files.keys()]];
    await grow(test);
    await fill(store);
    const mount = await open();
    const bringBack = backUp(store);
    await mount.mkdir('/after');
    rollBack();

    await expect(mount.commit()).rejects.toMatchObject({ code: 'rolled-back' });
    expect([...store.files.keys()]).toEqual(before);
    expect(mount.halt?.code).toBe('rolled-back');
    await expect(mount.commit()).rejects.toMatchObject({ code: 'rolled-back' });

    bringBack();
    await mount.refresh();
    expect(mount.readOnly).toBeUndefined();
    await mount.commit();
    expect(await treeOf(await open())).toEqual(await treeOf(mount));
    expect(await namesIn(mount)).toContain('after');
  });

  it.each(STALE_VIEWS)('is not hidden from a commit by %s', async (_, Store) => {
    const store = new Store({ pollIntervalMs: 24 * HOUR, listingLagMs: 10 * MINUTE });
    const platform = { ...testPlatform, sleep: async () => {} };
    const volume = await createVolume(store, PASSWORD, { platform });
    const before = new Set(store.files.keys());
    await volume.writeFile('/lost', random.bytes(5000));
    await volume.commit();
    for (const locator of store.files.keys()) if (!before.has(locator)) await store.delete(locator);
    await volume.mkdir('/after');
    await expect(volume.commit()).rejects.toThrow('rolled back');
  });

  /** The store goes back, and then takes one commit that builds on what is gone. */
  async function withStrayCommit() {
    const test = await newVolume(undefined, { pollIntervalMs: 24 * HOUR });
    const { store, volume, open } = test;
    await volume.mkdir('/early');
    await volume.commit();
    const rollBack = backUp(store);
    await grow(test);
    const local = new MemoryLocalState();
    await open({ local });
    await volume.mkdir('/stray');
    await volume.commit();
    const stray = filesOfKind(test, 'commit').at(-1) as ReturnType<typeof filesOfKind>[0];
    rollBack();
    store.files.set(stray.locator, stray);
    return { open, local };
  }

  it('refuses a commit that other devices would pass over, though its head is there', async () => {
    const { open, local } = await withStrayCommit();
    const marked = await open({ local });
    await marked.mkdir('/after');
    await expect(marked.commit()).rejects.toMatchObject({ code: 'rolled-back' });
  });

  it('refuses such a commit where polls leave the older images out', async () => {
    const test = await newVolume();
    const { store, volume, open } = test;
    await volume.mkdir('/early');
    await volume.commit();
    await addOldPhotos(store);
    const rollBack = backUp(store);
    for (const name of ['/old', '/head']) {
      store.skewMs += HOUR;
      await volume.mkdir(name);
      await volume.commit();
    }
    const mount = await open();
    await volume.mkdir('/stray');
    await volume.commit();
    const stray = filesOfKind(test, 'commit').at(-1) as ReturnType<typeof filesOfKind>[0];
    rollBack();
    store.files.set(stray.locator, stray);
    store.skewMs += MINUTE;
    await mount.refresh();
    await mount.mkdir('/after');
    await expect(mount.commit()).rejects.toMatchObject({ code: 'rolled-back' });
  });

  it('shows every commit on the older state, however many follow', async () => {
    const { open } = await withStrayCommit();
    const volume = await open();
    for (let i = 0; i < 30; i++) {
      await volume.mkdir(`/after ${i}`);
      await volume.commit();
    }
    expect(await namesIn(await open())).toHaveLength(31);
  });

  it('is noticed by polls that leave the older images out', async () => {
    const test = await newVolume();
    await grow(test);
    await addOldPhotos(test.store);
    const mount = await test.open();
    test.store.files.delete(filesOfKind(test, 'commit').at(-1)?.locator ?? '');
    for (const _ of [1, 2]) {
      test.store.skewMs += MINUTE;
      await mount.refresh();
    }
    expect(mount.halt?.code).toBe('rolled-back');
  });

  it('sends images again that vanish before their commit', async () => {
    const { store, open } = await newVolume(undefined, { imageBytes: 4096 });
    const mount = await open({ journal: new MemoryJournal() });
    const content = random.bytes(2 ** 20);
    const rollBack = backUp(store);
    await mount.writeFile('/large', content);
    await mount.sync();
    await expect.poll(() => store.files.size).toBeGreaterThan(3);
    rollBack();
    store.skewMs += MINUTE;
    await mount.commit();
    expect((await bytesOf(await open(), '/large')).equals(content)).toBe(true);
  });

  it('is read-only while a corrupt commit keeps it behind the mark', async () => {
    const test = await newVolume();
    const local = new MemoryLocalState();
    const volume = await test.open({ local });
    await volume.mkdir('/early');
    await volume.commit();
    const older = new Map(test.store.files);
    await volume.mkdir('/late');
    await volume.commit();
    const newest = filesOfKind(test, 'commit').at(-1) as ReturnType<typeof filesOfKind>[0];
    for (const [name, file] of older) test.store.files.set(name, file);
    test.store.files.set(newest.locator, { ...newest, bytes: newest.bytes.subarray(0, 200) });

    const behind = await test.open({ local });
    await expect(behind.mkdir('/more')).rejects.toMatchObject({ code: 'EROFS', next: 'check' });
    test.store.files.set(newest.locator, newest);
    await behind.refresh();
    await behind.mkdir('/more');
    expect(await namesIn(behind)).toEqual(['early', 'late', 'more']);
  });
});

describe('a volume that is rekeyed while it is open', () => {
  it.each([0, 10 * MINUTE])('acknowledges no commit and keeps its journal (lag %i)', async (listingLagMs) => {
    const { store, volume, open } = await newVolume(undefined, { pollIntervalMs: 24 * HOUR, listingLagMs });
    await addOldPhotos(store);
    const journal = new MemoryJournal();
    const mount = await open({ journal, local: new MemoryLocalState() });
    await mount.mkdir('/before');
    await mount.commit();
    await volume.keys.rekey('new');
    const images = [...store.files.keys()];

    await mount.writeFile('/after', text('written after the rekey'));
    await mount.sync();
    await expect(mount.commit()).rejects.toMatchObject({ code: 'no-volume' });
    // Where the old volume is kept, so is the commit, since another writer may have built on it.
    expect([...store.files.keys()].slice(0, listingLagMs > 0 ? -1 : undefined)).toEqual(images);
    expect(journal.segments.size).toBeGreaterThan(0);
    await expect(mount.mkdir('/more')).rejects.toMatchObject({ code: 'EROFS' });
    const renewed = await open({ password: 'new' });
    await renewed.upkeep.collect({ graceMs: 0 });
    const strangers = (await renewed.images()).filter(({ role }) => role === 'other');
    expect(strangers.filter(({ label }) => isLabel(label))).toEqual([]);
  });

  it.each(STALE_VIEWS)('is not taken for present because of %s', async (_, Store) => {
    const store = new Store({ pollIntervalMs: 24 * HOUR, listingLagMs: 10 * MINUTE });
    const { volume: mount, open } = await volumeIn(store);
    await mount.mkdir('/before');
    await mount.commit();
    await (await open()).keys.rekey('new');
    await mount.mkdir('/after');
    await expect(mount.commit()).rejects.toMatchObject({ code: 'no-volume' });
  });

  it('notices by a poll, although its newest commit has outlasted the rekey', async () => {
    const test = await newVolume();
    const mount = await test.open();
    const commits = filesOfKind(test, 'commit');
    test.store.skewMs += MINUTE;
    await test.volume.keys.rekey('new');
    for (const commit of commits) test.store.files.set(commit.locator, commit);
    await expect(mount.refresh()).rejects.toMatchObject({ code: 'no-volume' });
  });

  it('acknowledges no commit although a short listing shows its head and hides the deletions', async () => {
    const test = await newVolume(undefined, { pollIntervalMs: 24 * HOUR });
    const { store, volume } = test;
    await addOldPhotos(store);
    store.skewMs += HOUR;
    await volume.mkdir('/before');
    await volume.commit();
    const mount = await test.open();
    const commits = filesOfKind(test, 'commit');
    await volume.keys.rekey('new');
    for (const commit of commits) store.files.set(commit.locator, commit);
    await mount.mkdir('/after');
    await expect(mount.commit()).rejects.toMatchObject({ code: 'no-volume' });
  });

  it('takes no commit by its recovery key once its key images are gone, until it has a password', async () => {
    const test = await newVolume();
    const password = test.volume.keys.recoveryKey();
    const commits = filesOfKind(test, 'commit');
    await test.volume.keys.rekey('new');
    for (const commit of commits) test.store.files.set(commit.locator, commit);
    const remains = await test.open({ password });
    await remains.mkdir('/after');
    await expect(remains.commit()).rejects.toMatchObject({ code: 'no-volume', next: 'set-password' });
    await remains.keys.addPassword('wanted after all');
    await remains.commit();
    expect(await namesIn(await test.open({ password: 'wanted after all' }))).toEqual(['after']);
  });

  it('goes on once the listing shows that only its password was changed', async () => {
    const { store, volume, open } = await newVolume(undefined, { listingLagMs: 10 * MINUTE });
    const mount = await open();
    store.skewMs += MINUTE;
    await createVolume(store, 'another', { platform: testPlatform });
    const before = new Set(store.files.keys());
    await volume.keys.changePassword('changed');
    const unlisted = [...store.files].filter(([locator]) => !before.has(locator));
    for (const [locator] of unlisted) store.files.delete(locator);
    await mount.mkdir('/after');
    await expect(mount.commit()).rejects.toMatchObject({ code: 'no-volume' });
    for (const [locator, file] of unlisted) store.files.set(locator, file);
    await mount.commit();
    expect(await namesIn(await open({ password: 'changed' }))).toEqual(['after']);
  });

  it('takes commits beside another volume that is being written to', async () => {
    const { store, volume, open } = await newVolume(undefined, { listingLagMs: 10 * MINUTE });
    await createVolume(store, 'another', { platform: testPlatform });
    await volume.mkdir('/after');
    await volume.commit();
    expect(await namesIn(await open())).toEqual(['after']);
  });

  it.each([
    ['it saw the old images go', 'new', (mount: Volume) => mount.refresh().catch(() => {})],
    ['its machine has opened the new volume', 'new', (_: Volume, reopen: () => Promise<unknown>) => reopen()],
    ['its password opens the new volume', PASSWORD, async () => {}],
  ])('takes no commit when a replica brings it back, if %s', async (_, password, notice) => {
    const { store, volume, open } = await newVolume();
    const local = new MemoryLocalState();
    const mount = await open({ local });
    const copyBack = keepReplica(store);
    await volume.keys.rekey(password);
    await notice(mount, () => open({ password, local }));
    copyBack();
    const write = mount.mkdir('/after').then(() => mount.commit());
    await expect(write).rejects.toMatchObject({ next: 'reopen' });
    await mount.refresh();
    expect(mount.halt?.code).toBe('no-volume');
    const renewed = await open({ password, local });
    await renewed.mkdir('/in the new volume');
    await renewed.commit();
  });
});

it('names the disk, and neither a rekey nor the password, when a store shows no images', async () => {
  // With the clock stopped, the uploads are as new as the listing that lacks them.
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { store, volume, open } = await newVolume();
  store.files.clear();
  for (const use of [() => volume.refresh(), () => open()])
    await expect(use()).rejects.toThrow(/has no images.*its disk is mounted/);
});

it('keeps its mark where and how the first release reads it, which takes any other for none', async () => {
  const { volume, open } = await volumeIn(new MemoryStore(), undefined, 1);
  const local = new MemoryLocalState();
  await open({ local });
  const keyring = new Keyring(parseRecoveryKey(volume.keys.recoveryKey()) as Uint8Array, '');
  const sealed = (await local.get(`mark-${volume.id}`)) ?? new Uint8Array();
  expect(await unseal(testPlatform, keyring.key('mark'), sealed)).toBeInstanceOf(Uint8Array);
});

it('keeps the mark of a process that has seen more than the one which saves last', async () => {
  const { store, open } = await newVolume();
  const local = new MemoryLocalState();
  const [mount, command] = [await open({ local }), await open({ local })];
  const restore = backUp(store);
  await command.mkdir('/lost');
  await command.commit();
  restore();
  for (const name of ['/one', '/two']) {
    await mount.mkdir(name);
    await mount.commit();
  }
  await expect(open({ local })).rejects.toMatchObject({ code: 'rolled-back' });
  await open({ local, acceptRollback: true });
  await mount.mkdir('/three');
  await mount.commit();
  expect(await namesIn(await open({ local }))).toEqual(['one', 'three', 'two']);
});
