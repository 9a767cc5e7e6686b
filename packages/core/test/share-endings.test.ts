import { describe, expect, it } from 'vitest';
import { openVolume, unlock } from '../src/index.ts';
import { backUp, HookedStore, hostDown } from './support/hooked-store.ts';
import { MemoryLocalState, testPlatform as platform } from './support/index.ts';
import { filesOfKind } from './support/internals.ts';
import { namesIn, newVolume, type TestVolume, text, volumeIn } from './support/volumes.ts';

async function add(volume: TestVolume['volume'], path: string): Promise<void> {
  await volume.writeFile(path, text(path));
  await volume.commit();
}

describe('a share is not made', () => {
  async function expectNone(test: TestVolume): Promise<void> {
    expect(await test.volume.shares.list()).toEqual([]);
    await add(test.volume, '/later');
    expect([await (await test.open()).shares.list(), filesOfKind(test, 'share')]).toEqual([[], []]);
  }

  it.each([1, 2])('when it is cancelled at upload %i', async (step) => {
    const test = await volumeIn(new HookedStore());
    const cancel = new AbortController();
    let uploads = 0;
    test.store.afterPut = () => ++uploads === step && cancel.abort();
    const { signal } = cancel;
    await expect(test.volume.shares.create('/', { signal })).rejects.toMatchObject({ code: 'cancelled' });
    await expectNone(test);
  });

  it.each([
    ['before', 1],
    ['before', 2],
    ['afterPut', 1],
    ['afterPut', 2],
  ] as const)('when the host fails (%s, from write %i on)', async (hook, step) => {
    const test = await volumeIn(new HookedStore());
    let writes = 0;
    test.store[hook] = () => ++writes >= step && Promise.reject(hostDown());
    await expect(test.volume.shares.create('/', { follow: true })).rejects.toThrow('down');
    test.store.unhook();
    await expectNone(test);
    await test.volume.shares.create('/', { password: 'the retry has one' });
    expect(await test.volume.shares.list()).toMatchObject([{ hasPassword: true }]);
  });
});

it.each([true, false])('a commit just after a revocation revives no share (follow: %s)', async (follow) => {
  const { volume, open, openShare } = await newVolume();
  const { id, token } = await volume.shares.create('/', { follow });
  const unaware = await open();
  await volume.shares.revoke(id);
  await add(unaware, '/secret');
  await expect(openShare(token)).rejects.toMatchObject({ reason: 'share-gone' });
});

it.each(['revocation', 'commit'])('a share is updated while another device makes a %s', async (event) => {
  const { store, volume, open, openShare } = await volumeIn(new HookedStore());
  const { id, token } = await volume.shares.create('/', { follow: true });
  const unaware = await open();
  let uploads = 0;
  store.before = async (call) => {
    if (call !== 'put' || ++uploads < 2) return;
    store.unhook();
    await volume.refresh();
    await (event === 'revocation' ? volume.shares.revoke(id) : add(volume, '/other'));
  };
  await add(unaware, '/new');
  const shown = await openShare(token).then(namesIn, ({ reason }) => reason);
  expect(shown).toEqual(event === 'revocation' ? 'share-gone' : expect.arrayContaining(['new']));
});

it.each([true, false])(
  'a commit in the midst of a revocation revives no share (follow: %s)',
  async (follow) => {
    const { store, volume, open, openShare } = await volumeIn(new HookedStore());
    const { id, token } = await volume.shares.create('/', { follow });
    const unaware = await open();
    let adding: Promise<void> | undefined;
    // The revocation is stored only once the other device has begun to upload the share, and ends before that does.
    store.before = (call) =>
      call === 'put' &&
      new Promise<void>((resume) => {
        let uploads = 0;
        store.before = (call) => {
          if (call !== 'put' || ++uploads < 2) return;
          store.unhook();
          resume();
          return revoking;
        };
        adding = add(unaware, '/secret');
      });
    const revoking: Promise<void> = volume.shares.revoke(id);
    await revoking;
    await adding;
    await expect(openShare(token)).rejects.toMatchObject({ reason: 'share-gone' });
  },
);

it('a revocation that could not be stored is stored by a second try', async () => {
  const { store, volume, open, openShare } = await volumeIn(new HookedStore());
  const { id, token } = await volume.shares.create('/', { follow: true });
  store.before = (call) => call === 'put' && Promise.reject(hostDown());
  await expect(volume.shares.revoke(id)).rejects.toThrow('down');
  store.unhook();
  await volume.shares.revoke(id);
  await expect(volume.shares.revoke(id)).rejects.toMatchObject({ code: 'ENOENT' });
  await add(await open(), '/secret');
  await expect(openShare(token)).rejects.toMatchObject({ reason: 'share-gone' });
});

describe('a revoked share whose images come back', () => {
  async function revoked() {
    const [test, local] = [await newVolume(), new MemoryLocalState()];
    const volume = await test.open({ local });
    await add(volume, '/old');
    const { id, token } = await volume.shares.create('/', { follow: true });
    const copyBack = backUp(test.store);
    await volume.shares.revoke(id);
    const revocation = filesOfKind(test, 'commit').at(-1) ?? expect.unreachable();
    copyBack();
    expect(await namesIn(await test.openShare(token))).toEqual(['old']);
    return { ...test, local, id, token, revocation };
  }

  it('is deleted again by the next writer, which says so', async () => {
    const { open, openShare, warnings, id, token } = await revoked();
    await open();
    expect(warnings).toEqual([expect.stringContaining(`revoked share ${id}`)]);
    await expect(openShare(token)).rejects.toMatchObject({ reason: 'share-gone' });
  });

  it('stays revoked for every device after one that saw it accepts a rollback', async () => {
    const { store, open, openShare, local, token, revocation } = await revoked();
    store.files.delete(revocation.locator);
    await open({ local, acceptRollback: true });
    const other = await open();
    await add(other, '/secret');
    expect(await other.shares.list()).toEqual([]);
    await expect(openShare(token)).rejects.toMatchObject({ reason: 'share-gone' });
  });

  it('stays revoked after the loss of the commit that revoked it is accepted', async () => {
    const { open, openShare, local, token, revocation } = await revoked();
    revocation.bytes = revocation.bytes.subarray(0, 500);
    const volume = await open({ local, salvage: true });
    await volume.upkeep.repair({ acceptLoss: true });
    await add(volume, '/secret');
    await expect(openShare(token)).rejects.toMatchObject({ reason: 'share-gone' });
  });

  it('shows nothing new while the commit that revoked it is cut short, even from a device with no mark', async () => {
    const { open, openShare, warnings, token, revocation } = await revoked();
    revocation.bytes = revocation.bytes.subarray(0, 500);
    await add(await open(), '/secret');
    expect(await namesIn(await openShare(token))).toEqual(['old']);
    expect(warnings).toContainEqual(expect.stringContaining('not updated'));
  });
});

describe("a share's reader", () => {
  it('knows the name of what is shared', async () => {
    const { volume, openShare } = await newVolume();
    await volume.mkdir('/private/Trip', { parents: true });
    const shown = async (path: string, follow: boolean) =>
      (await openShare((await volume.shares.create(path, { follow })).token)).shared;
    expect(await shown('/private/Trip', true)).toEqual({ name: 'Trip', follow: true });
    expect(await shown('/', false)).toEqual({ name: '', follow: false });
  });

  it('learns of the revocation, also where short listings hide deletions', async () => {
    const { store, volume, openShare } = await newVolume();
    const { id, token } = await volume.shares.create('/');
    for (let i = 0; i < 120; i++) await store.put('holiday', new Uint8Array(1));
    store.skewMs = 3_600_000;
    const share = await openShare(token);
    expect(await share.refresh()).toBe(false);
    await volume.shares.revoke(id);
    await expect(share.refresh()).rejects.toMatchObject({ code: 'no-volume', reason: 'share-gone' });
  });

  it('notices an older image once it has seen the newer', async () => {
    const test = await newVolume();
    const { store, volume, warnings } = test;
    const { token: shareToken } = await volume.shares.create('/', { follow: true });
    const options = {
      platform,
      local: new MemoryLocalState(),
      onWarning: (text: string) => warnings.push(text),
    };
    const reader = await openVolume(store, { shareToken }, options);
    const copyBack = backUp(store);
    await add(volume, '/new');
    expect(await reader.refresh()).toBe(true);
    const [newer] = filesOfKind(test, 'share');
    copyBack();
    expect(await namesIn(await openVolume(store, { shareToken }, options))).toEqual(['new']);

    store.files.delete(newer.locator);
    expect([await reader.refresh(), await namesIn(reader)]).toEqual([false, ['new']]);
    expect(warnings).toEqual([expect.stringContaining('older version')]);
    const unlocked = await unlock(store, { shareToken }, options);
    await expect(unlocked.open()).rejects.toMatchObject({ code: 'rolled-back' });
    expect(await namesIn(await unlocked.open({ acceptRollback: true }))).toEqual([]);
  });

  it('takes a merge that keeps the earlier content for no replay', async () => {
    const { store, volume, open } = await newVolume();
    await volume.mkdir('/shared');
    await add(volume, '/shared/a');
    const { token: shareToken } = await volume.shares.create('/shared/a', { follow: true });
    const [editor, remover] = [await open(), await open()];
    await editor.writeFile('/shared/a', text('edited'));
    // These put the removal's clock well ahead of the edit's.
    for (let i = 0; i < 4; i++) await add(remover, `/${i}`);
    await remover.remove('/shared/a');
    await remover.commit();
    const options = { platform, local: new MemoryLocalState() };
    await openVolume(store, { shareToken }, options);
    await editor.commit();
    await remover.refresh();
    await add(remover, '/last');
    expect(await namesIn(await openVolume(store, { shareToken }, options))).toEqual(['a']);
  });
});
