import {
  accessTo,
  openSession,
  recordPool,
  type Session,
  sealAccess,
  stretchingOnce,
  unsealAccess,
} from '@ffs/client';
import { createVolume, openVolume } from '@ffs/core';
import { testPlatform } from '@ffs/core/testing';
import { startSimulator } from '@ffs/flickr-sim';
import { formatPool, isPooled, listImages, openStore } from '@ffs/stores';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connectDirectly, pairThrough } from '../src/worker/direct.ts';
import { StoreWatch } from '../src/worker/store-watch.ts';
import { contentsOf } from './support.ts';

const options = { platform: testPlatform };
const visitor = { onWait() {}, confirmMembers: async () => false };
const refusal = (message: RegExp) => ({ message: expect.stringMatching(message) });

/** A volume on Flickr, made on a computer, which pairs a phone. */
async function paired({ isPrivate = false, accounts = 1 } = {}) {
  const sim = await startSimulator();
  onTestFinished(() => sim.close());
  const signIns = [sim, ...Array.from({ length: accounts - 1 }, () => sim.addAccount())];
  const memberCredentials = Object.fromEntries(
    signIns.map(({ userId, env }) => [`flickr:as:${userId}`, env]),
  );
  const members = Object.keys(memberCredentials).map((address) => ({ address }));
  const store = await openStore(accounts > 1 ? formatPool({ name: 'two', members }) : 'flickr:', {
    env: { ...sim.env, XDG_CONFIG_HOME: '/nonexistent' },
    flickr: { private: isPrivate },
    memberCredentials,
  });
  onTestFinished(() => store.close?.());
  const volume = await createVolume({ ...store, prove: undefined }, 'first', options);
  if (isPooled(store)) await recordPool(store, volume);
  const pairing = await sealAccess(testPlatform, volume, 'first', await accessTo(store));
  const publicSource = await store.publicSource?.();

  async function unlock(password: string, sealed = pairing) {
    const stretch = vi.fn(testPlatform.stretch);
    const source = { kind: 'paired', pairing: sealed, publicSource, isNew: true } as const;
    const platform = stretchingOnce({ ...testPlatform, stretch });
    const connection = await connectDirectly(
      source,
      { password },
      platform,
      visitor,
      new StoreWatch(() => {}),
    );
    const session = await openSession(connection.device, connection.store, { password }).catch((error) => {
      throw connection.explain?.(error) ?? error;
    });
    const renewed = (await connection.pair?.(session))?.pairing;
    const renewFor = async (next: string) => (await connection.pair?.(session, next))?.pairing;
    return { ...session, renewFor, store: session.store, renewed, warning: connection.warning, stretch };
  }
  return { sim, store, volume, keys: volume.keys as NonNullable<typeof volume.keys>, pairing, unlock };
}

test.each([{ isPrivate: false }, { isPrivate: true }, { accounts: 2 }])(
  'a phone writes after one key derivation, and no credential is in the link or the store: %o',
  async (kind) => {
    const { sim, store, pairing, unlock } = await paired(kind);
    const phone = await unlock('first');
    expect([phone.renewed, phone.stretch.mock.calls.length]).toEqual([pairing, 1]);
    expect(phone.store.traits.partOfPool).toBeUndefined();
    await phone.volume.writeFile('/a', Buffer.from('from the phone'));
    await phone.volume.commit();
    const computer = await openVolume(store, { password: 'first' }, options);
    expect(await contentsOf(computer)).toEqual({ '/a': 'from the phone' });
    expect(new Set(sim.photos().map(({ isPublic }) => isPublic))).toEqual(new Set([!kind.isPrivate]));

    const link = Buffer.from(pairing, 'base64url');
    expect(link.includes(sim.env.FFS_FLICKR_TOKEN_SECRET)).toBe(false);
    for (const { locator } of (await listImages(store)).images) {
      const image = Buffer.from((await store.get(locator)).bytes);
      expect([sim.env.FFS_FLICKR_TOKEN_SECRET, link.subarray(-40)].some((part) => image.includes(part))).toBe(
        false,
      );
    }
  },
);

test('a private volume stays private on a phone, although the account has a public one too', async () => {
  const { sim, store, unlock } = await paired({ isPrivate: true });
  const other = await openStore('flickr:', { env: { ...sim.env, XDG_CONFIG_HOME: '/nonexistent' } });
  onTestFinished(() => other.close?.());
  const [{ locator }] = (await listImages(store)).images;
  await other.put('1'.repeat(19), (await store.get(locator)).bytes);
  const shown = () => sim.photos().filter(({ isPublic }) => isPublic).length;
  const before = shown();
  const phone = await unlock('first');
  await phone.volume.writeFile('/a', Buffer.from('from the phone'));
  await phone.volume.commit();
  expect(before).toBeGreaterThan(0);
  expect(shown()).toBe(before);
});

test('a phone that has the keys to one member of a pool writes, frees nothing, and pairs no other', async () => {
  const { store, volume, unlock } = await paired({ accounts: 2 });
  const [[address, keys]] = Object.entries((await accessTo(store)).credentials);
  const access = { address, credentials: { [address]: keys } };
  const phone = await unlock('first', await sealAccess(testPlatform, volume, 'first', access));
  await phone.volume.writeFile('/a', Buffer.from('from the phone'));
  await phone.volume.commit();
  await expect(phone.volume.upkeep?.collect({ graceMs: 0 })).rejects.toMatchObject(refusal(/only a part/));
  await expect(pairThrough(phone as unknown as Session, 'first', access)).rejects.toMatchObject(
    refusal(/only a part/),
  );
  expect(await contentsOf(await openVolume(store, { password: 'first' }, options))).toEqual({
    '/a': 'from the phone',
  });
});

test('only its password and the recovery key open a pairing, and a cut one says so', async () => {
  const { keys, pairing, unlock } = await paired({ isPrivate: true });
  await expect(unlock('wrong')).rejects.toMatchObject(refusal(/not the password with which/));
  for (const cut of [pairing.slice(0, -4), pairing.slice(0, 2), `${pairing}.`])
    await expect(unlock('first', cut)).rejects.toMatchObject(refusal(/cut short/));
  expect((await unlock(keys.recoveryKey())).renewed).toBe(pairing);
});

test('a password that is changed on the device opens its pairing from then on', async () => {
  const { unlock } = await paired({ isPrivate: true });
  const phone = await unlock('first');
  await phone.volume.keys?.changePassword('second');
  const renewed = await phone.renewFor('second');
  await expect(unlock('first', renewed)).rejects.toMatchObject(refusal(/not the password with which/));
  expect((await unlock('second', renewed)).store.traits.writable).toBe(true);
});

test('a new password of a public volume opens the pairing, and renews it', async () => {
  const { keys, unlock } = await paired();
  await keys.changePassword('second');
  await expect(unlock('wrong')).rejects.toMatchObject({ reason: 'wrong-password' });
  const { store, renewed = '' } = await unlock('second');
  expect(store.traits.writable).toBe(true);
  expect(await unsealAccess(testPlatform, 'first', renewed)).toBeUndefined();
  expect(await unsealAccess(testPlatform, 'second', renewed)).toBeDefined();
});

test('after a rekey, a device reads until the old password has opened its keys once', async () => {
  const { keys, unlock } = await paired();
  const { recoveryKey } = await keys.rekey('second');
  const reader = await unlock('second');
  expect([reader.store.traits.writable, reader.warning]).toEqual([false, expect.stringMatching(/only read/)]);
  await expect(unlock('first')).rejects.toMatchObject(refusal(/Now type the present one/));
  const { store, renewed = '' } = await unlock('second');
  expect(store.traits.writable).toBe(true);
  expect(await unsealAccess(testPlatform, recoveryKey, renewed)).toBeDefined();
});
