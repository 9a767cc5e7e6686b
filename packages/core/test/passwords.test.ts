import { describe, expect, it, vi } from 'vitest';
import { parseLabel } from '../src/images/label.ts';
import { addChaff, createVolume, type FfsError, openVolume, sealWithPassword, unlock } from '../src/index.ts';
import { addSlots, PasswordKey } from '../src/keys/slots.ts';
import { backUp, HookedStore, hostDown } from './support/hooked-store.ts';
import { MemoryLocalState, MemoryStore, testPlatform as platform } from './support/index.ts';
import { engineOf, filesOfKind } from './support/internals.ts';
import { type Native, newVolume, PASSWORD as P1, type TestVolume, volumeIn } from './support/volumes.ts';

const [P2, P3] = ['the second', 'the third'];

/** The passwords that lead to the master key. It writes nothing, so it hides no fault. */
async function opening({ store }: TestVolume): Promise<string[]> {
  const found: string[] = [];
  for (const password of [P1, P2, P3]) {
    await unlock(store, { password }, { platform }).then(
      () => found.push(password),
      (error) => expect(error).toMatchObject({ code: 'no-volume' }),
    );
  }
  return found;
}

const refuseDeletes = (call: string) => call === 'delete' && Promise.reject(hostDown());

describe('a password change while the host refuses deletes', () => {
  it.each([P2, P3])('names what still opens, and a change to "%s" then ends it', async (last) => {
    const test = await volumeIn(new HookedStore());
    const { store, volume } = test;
    const [{ id }] = await volume.keys.passwords();
    store.before = refuseDeletes;
    for (const password of [P2, last]) {
      await expect(volume.keys.changePassword(password)).rejects.toMatchObject({
        reason: 'passwords-remain',
        message: expect.stringContaining(id),
      });
    }
    expect((await volume.keys.passwords())[0]).toMatchObject({ id, removed: true });
    store.unhook();
    await volume.keys.changePassword(last);
    expect([await opening(test), (await volume.keys.passwords()).length]).toEqual([[last], 1]);
  });

  it('can be repeated from the old password by a new session', async () => {
    const test = await volumeIn(new HookedStore());
    test.store.before = refuseDeletes;
    await expect(test.volume.keys.changePassword(P2)).rejects.toThrow('still open');
    test.store.unhook();
    await (await test.open()).keys.changePassword(P2);
    expect(await opening(test)).toEqual([P2]);
  });
});

describe('two sessions that change one password', () => {
  it('tell the second, and only the first counts', async () => {
    const test = await newVolume();
    const second = await test.open();
    await test.volume.keys.changePassword(P2);
    await expect(second.keys.changePassword(P3)).rejects.toMatchObject({ reason: 'password-changed' });
    expect(await opening(test)).toEqual([P2]);
  });

  it('tell the second although its listing lags', async () => {
    const test = await newVolume();
    const second = await test.open();
    const stale = Object.assign(new MemoryStore(), { files: new Map(test.store.files) });
    await test.volume.keys.changePassword(P2);
    test.store.list = () => stale.list();
    await expect(second.keys.changePassword(P3)).rejects.toMatchObject({ reason: 'password-changed' });
  });

  it.each([1, 2, 3, 4, 5])('never both succeed when one runs at write %i of the other', async (step) => {
    const test = await volumeIn(new HookedStore());
    const second = await test.open();
    const outcomeOf = (change: Promise<void>) => change.catch((error: FfsError) => error.reason ?? error);
    let inner: Promise<unknown> = Promise.resolve('never ran');
    let writes = 0;
    test.store.before = () => {
      if (++writes !== step) return;
      inner = outcomeOf(second.keys.changePassword(P3));
      return inner;
    };
    const outcomes = [await outcomeOf(test.volume.keys.changePassword(P2)), await inner];
    const told = outcomes.filter(Boolean);
    expect(told).toEqual([expect.stringMatching(/^password/)]);
    expect(await opening(test)).toEqual([P2, P3].filter((_, i) => outcomes[i] !== 'password-changed'));
  });

  it('that each remove one of the last two are told that none is left, and can set one', async () => {
    const test = await volumeIn(new HookedStore());
    await test.volume.keys.addPassword(P2);
    const onWarning = vi.fn();
    const first = await openVolume(test.store, { password: P1 }, { platform, onWarning });
    const keys = first.keys ?? expect.unreachable();
    const [a, b] = await keys.passwords();
    test.store.before = () => {
      test.store.unhook();
      return test.volume.keys.removePassword(b.id);
    };
    await keys.removePassword(a.id);
    expect(await opening(test)).toEqual([]);
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('only the recovery key'), 'set-password');
    await keys.addPassword(P3);
    expect(await opening(test)).toEqual([P3]);
  });

  it('do not include one that has removed its own password', async () => {
    const test = await newVolume();
    const [{ id }] = await test.volume.keys.passwords();
    await test.volume.keys.addPassword(P2);
    await test.volume.keys.removePassword(id);
    await test.volume.keys.changePassword(P3);
    expect(await opening(test)).toEqual([P2, P3]);
  });
});

describe.each(['changePassword', 'addPassword'] as const)('%s is not done', (set) => {
  it('when it is cancelled during its uploads', async () => {
    const test = await volumeIn(new HookedStore());
    const cancel = new AbortController();
    test.store.afterPut = () => cancel.abort();
    await expect(test.volume.keys[set](P2, cancel)).rejects.toMatchObject({ code: 'cancelled' });
    expect(await opening(test)).toEqual([P1]);
    await test.volume.keys[set](P2);
    expect(await opening(test)).toContain(P2);
  });

  it('when uploads fail although they were stored', async () => {
    const test = await volumeIn(new HookedStore());
    test.store.afterPut = () => Promise.reject(hostDown());
    await expect(test.volume.keys[set](P2)).rejects.toThrow('down');
    expect(await opening(test)).toEqual([P1]);
  });

  it('when the host goes away half way, once the next commit is stored', async () => {
    const test = await volumeIn(new HookedStore());
    let writes = 0;
    test.store.before = () => ++writes > 1 && Promise.reject(hostDown());
    await expect(test.volume.keys[set](P2)).rejects.toMatchObject({ reason: 'passwords-remain' });
    test.store.unhook();
    await test.volume.commit();
    expect(await opening(test)).toEqual([P1]);
  });
});

describe('a removed password whose images come back', () => {
  async function copiedBack() {
    const test = await newVolume();
    const copyBack = backUp(test.store);
    await test.volume.keys.changePassword(P2);
    await test.volume.upkeep.collect({ graceMs: 0 });
    copyBack();
    await test.open({ password: P2, readOnly: true });
    expect(await opening(test)).toEqual([P1, P2]);
    return test;
  }

  it.each<[string, (test: TestVolume) => Promise<unknown>]>([
    ['opens the volume', (test) => test.open({ password: P2 })],
    ['opens it with that password', (test) => test.open()],
    [
      'has it open',
      async ({ volume }) => {
        await volume.refresh();
        await volume.mkdir('/a');
        await volume.commit();
      },
    ],
  ])('is deleted again, with a warning, by a writer that %s', async (_, write) => {
    const test = await copiedBack();
    await write(test);
    expect([await opening(test), test.warnings]).toEqual([
      [P2],
      [expect.stringContaining('removed password')],
    ]);
  });

  it('stays if the password that replaced it has been lost', async () => {
    const test = await newVolume();
    await test.volume.keys.addPassword(P3);
    const [earlier, copyBack] = [filesOfKind(test, 'slot'), backUp(test.store)];
    await test.volume.keys.changePassword(P2);
    for (const slot of filesOfKind(test, 'slot'))
      if (!earlier.includes(slot)) test.store.files.delete(slot.locator);
    copyBack();
    await test.open();
    expect(await opening(test)).toEqual([P1, P3]);
  });

  it('is deleted again after several further changes', async () => {
    const test = await newVolume();
    const copyBack = backUp(test.store);
    for (const password of [P2, P3]) await test.volume.keys.changePassword(password);
    copyBack();
    await test.open();
    expect(await opening(test)).toEqual([P3]);
  });

  it('stays if no other password is left', async () => {
    const test = await newVolume();
    await test.volume.keys.addPassword(P3);
    const [removed, copyBack] = [await test.volume.keys.passwords(), backUp(test.store)];
    await test.volume.keys.addPassword(P2);
    for (const { id } of removed) await test.volume.keys.removePassword(id);
    const newer = filesOfKind(test, 'slot');
    copyBack();
    for (const { locator } of newer) test.store.files.delete(locator);
    await test.open();
    expect(await opening(test)).toEqual([P1, P3]);
  });

  it('does not count as another password, and can be set again', async () => {
    const test = await copiedBack();
    const { id } =
      (await test.volume.keys.passwords()).find(({ current }) => current) ?? expect.unreachable();
    await expect(test.volume.keys.removePassword(id)).rejects.toMatchObject({ code: 'EBUSY' });
    await test.volume.keys.addPassword(P1);
    await test.open();
    expect(await opening(test)).toEqual([P1, P2]);
  });
});

describe('a password that was not UTF-8', () => {
  const garbled = Buffer.from([0xef, 0xe0, 0xf0, 0xee, 0xeb, 0xfc]).toString();

  it.each([garbled, 'half \ud83d a pair'])('is refused wherever one is set', async (password) => {
    const { store, volume } = await newVolume();
    const attempts = [
      () => createVolume(store, password, { platform }),
      () => createVolume(store, password, { platform, format: 'classic' }),
      () => volume.keys.addPassword(password),
      () => volume.keys.changePassword(password),
      () => volume.keys.rekey(password),
      () => volume.shares.create('/', { password }),
      () => sealWithPassword(platform, password, new Uint8Array(1)),
    ];
    for (const attempt of attempts) await expect(attempt()).rejects.toThrow('not valid UTF-8');
    await volume.keys.addPassword('\u043f\u0430\u0440\u043e\u043b\u044c \u{1f511}');
  });

  it('still opens its volume, with a warning, and can be changed', async () => {
    const test = await newVolume();
    const { environment } = await engineOf(test);
    await addSlots(environment, await PasswordKey.derive(platform, garbled, environment.keyring.salt), 0);
    const volume = await test.open({ password: garbled });
    expect(test.warnings).toEqual([expect.stringContaining('not valid UTF-8')]);
    await volume.keys.changePassword(P2);
    await expect(test.open({ password: garbled })).rejects.toMatchObject({ code: 'no-volume' });
  });
});

it('the master key tells chaff from a volume that was never written to', async () => {
  const { store, volume, open } = await newVolume();
  const keys = [await addChaff(store, 0, { platform }), volume.keys.recoveryKey()];
  const opened: Native[] = await Promise.all(keys.map((password) => open({ password })));
  expect(opened.map(({ keys }) => keys.isMarkedAsChaff())).toEqual([true, false]);
});

it('a change of password that could not be recorded is recorded by the next process on its machine', async () => {
  const test = await volumeIn(new HookedStore());
  const local = new MemoryLocalState();
  const bringBack = backUp(test.store);
  let hasDeleted = false;
  test.store.before = (call) => {
    hasDeleted ||= call === 'delete';
    if (hasDeleted && call === 'put') throw hostDown();
  };
  await (await test.open({ local })).keys.changePassword(P2);
  test.store.unhook();
  await test.open({ local, password: P2 });
  bringBack();
  await test.open({ password: P2 });
  expect(await opening(test)).toEqual([P2]);
});

it.each(['repair', 'upgrade'] as const)('a password that is changed during %s stays gone', async (job) => {
  const test = await volumeIn(new HookedStore(), undefined, job === 'upgrade' ? 1 : 2);
  const { store, volume } = test;
  const [{ id }] = await volume.keys.passwords();
  const [slot] = (await volume.images()).filter(({ role }) => role === 'key');
  if (job === 'repair') store.files.delete(slot.locator);
  const other = await test.open();
  const { keyring } = (await engineOf(test)).environment;
  const put = store.put.bind(store);
  let changing: Promise<void> | undefined;
  vi.spyOn(store, 'put').mockImplementation(async (label, ...rest) => {
    const parsed = parseLabel(label);
    const own = parsed && keyring.recognise(parsed);
    if (own?.kind === 'slot' && own.dot.writer === id) {
      changing ??= volume.keys.changePassword(P2);
      await changing;
    }
    return put(label, ...rest);
  });
  await other.upkeep[job]();
  expect(await opening(test)).toEqual([P2]);
});
