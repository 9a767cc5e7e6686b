import { describe, expect, it, vi } from 'vitest';
import { createVolume, FfsError, openVolume, type Store, unlock } from '../src/index.ts';
import { uploadSample } from './classic/sample.ts';
import { PASSWORD as CLASSIC_PASSWORD, PhotoHost, sampleStore } from './classic/support.ts';
import { MemoryLocalState, MemoryStore, testPlatform as platform } from './support/index.ts';
import { filesOfKind } from './support/internals.ts';
import { newVolume, PASSWORD } from './support/volumes.ts';

describe('a failure to unlock', () => {
  it('tells a wrong password from a store with no images', async () => {
    const { store, open } = await newVolume();
    await expect(open({ password: 'wrong' })).rejects.toMatchObject({
      code: 'no-volume',
      reason: 'wrong-password',
    });
    store.files.clear();
    await store.put('holiday', new Uint8Array(9), { name: 'holiday.png' });
    await expect(open()).rejects.toMatchObject({ code: 'no-volume', reason: 'no-images' });
  });

  it('tells a host whose images are missing from a password or share that has just gone', async () => {
    const test = await newVolume();
    const { token } = await test.volume.shares.create('/');
    const get = test.store.get.bind(test.store);
    const gone = filesOfKind(test, 'slot', 'share').map(({ locator }) => locator);
    test.store.get = (locator, range) => get(gone.includes(locator) ? 'gone' : locator, range);
    await expect(test.open()).rejects.toMatchObject({ reason: 'wrong-password' });
    await expect(test.openShare(token)).rejects.toMatchObject({ reason: 'share-gone' });
    test.store.get = () => Promise.reject(new FfsError('image-missing', '404'));
    for (const open of [() => test.open(), () => test.openShare(token)])
      await expect(open()).rejects.toMatchObject({ code: 'unreachable', reason: 'images-missing' });
  });
});

async function sampleAccount() {
  const host = new PhotoHost();
  await uploadSample(host);
  return host;
}

describe.each<[string, () => MemoryStore | Promise<MemoryStore>]>([
  ['a folder', sampleStore],
  ['a photo host', sampleAccount],
])('a classic volume in %s', (_, classicStore) => {
  const secret = { password: CLASSIC_PASSWORD };

  it('is not looked for where this machine has used a native one, unless it is asked for', async () => {
    const [store, local] = [await classicStore(), new MemoryLocalState()];
    await createVolume(new MemoryStore(), CLASSIC_PASSWORD, { platform, local });
    await expect(unlock(store, secret, { platform, local })).rejects.toMatchObject({
      code: 'no-volume',
      next: 'search-classic',
    });
    expect(store.counts.gets).toBe(0);
    expect((await unlock(store, secret, { platform, local, format: 'classic' })).format).toBe('classic');
  });

  it('is looked for with the same requests, whether or not the password opens it', async () => {
    const store = await classicStore();
    const get = vi.spyOn(store, 'get');
    expect((await unlock(store, secret, { platform })).format).toBe('classic');
    const whenRight = get.mock.calls.splice(0);
    await expect(unlock(store, { password: 'wrong' }, { platform })).rejects.toMatchObject({
      reason: 'wrong-password',
    });
    expect(get.mock.calls).toEqual(whenRight);
  });
});

describe('a new volume', () => {
  const plant = (store: Store, salt: string) => store.put(`01${salt}${'a'.repeat(110)}`, new Uint8Array(1));
  const ZEROS = '0'.repeat(32);

  it.each([false, true])('says when it joins a salt (asked for a new one: %s)', async (newSalt) => {
    const [store, onJoinSalt] = [new MemoryStore(), vi.fn()];
    await plant(store, ZEROS);
    await createVolume(store, PASSWORD, { platform, onJoinSalt, newSalt });
    expect(onJoinSalt.mock.calls).toEqual(newSalt ? [] : [[ZEROS, 1]]);
    const withZeros = [...store.files.values()].filter(({ label }) => label.slice(2).startsWith(ZEROS));
    expect(withZeros.length).toBe(newSalt ? 1 : store.files.size);
    await openVolume(store, { password: PASSWORD }, { platform });
  });

  it('takes no salt that unlocking might not try', async () => {
    const store = new MemoryStore();
    for (const digit of '1234') await plant(store, digit.repeat(32));
    await expect(createVolume(store, PASSWORD, { platform, newSalt: true })).rejects.toThrow('4 salts');
  });
});
