import { describe, expect, it } from 'vitest';
import { JournalKeeper } from '../src/commits/journal-keeper.ts';
import { addChaff, createVolume } from '../src/index.ts';
import { readPayload } from '../src/png/layout.ts';
import { Parcel } from '../src/segments/parcel.ts';
import { DyingStore } from './support/dying-store.ts';
import { MemoryJournal, MemoryStore, testPlatform } from './support/index.ts';
import { engineOf, filesOfKind } from './support/internals.ts';
import { Random } from './support/random.ts';
import { newVolume, PASSWORD, text, textOf, volumeIn } from './support/volumes.ts';

const random = new Random('keys');

describe('keys', () => {
  it('open a volume by any of its passwords or its recovery key, and by nothing else', async () => {
    const { volume, open, store } = await newVolume();
    await volume.keys.addPassword('caf\u00e9');
    await open({ password: 'cafe\u0301' });
    const recovered = await open({ password: volume.keys.recoveryKey() });
    await recovered.keys.changePassword('the new one');
    const writes = store.counts.puts + store.counts.deletes;
    for (const password of [PASSWORD, 'caf\u00e9', 'the new one '])
      await expect(open({ password })).rejects.toMatchObject({ code: 'no-volume' });
    const [only] = await (await open({ password: 'the new one' })).keys.passwords();
    await expect(recovered.keys.removePassword(only.id)).rejects.toMatchObject({ code: 'EBUSY' });
    await expect(createVolume(store, 'the new one', { platform: testPlatform })).rejects.toMatchObject({
      code: 'EEXIST',
    });
    expect(store.counts.puts + store.counts.deletes).toBe(writes);
  });

  it('tell a wrong password from damaged slots and from a later format', async () => {
    const test = await newVolume();
    const [first, second] = filesOfKind(test, 'slot');
    first.bytes[140] ^= 1;
    await test.open();
    second.bytes[140] ^= 1;
    await expect(test.open()).rejects.toMatchObject({ code: 'damaged' });
    for (const file of test.store.files.values()) file.label = `04${file.label.slice(2)}`;
    await expect(test.open()).rejects.toMatchObject({ code: 'newer-format' });
  });

  it.each([
    ['writeFeatures', 'EROFS'],
    ['readFeatures', 'newer-format'],
  ])('respect unknown %s', async (field, code) => {
    const test = await newVolume();
    const engine = await engineOf(test);
    const { replica } = engine;
    replica.amend({ [field]: [...replica.state[field as 'readFeatures'], 'teleport'] });
    await engine.publisher.rearrange({ removed: new Set(), leftover: new Parcel() });
    await expect(test.open().then((volume) => volume.mkdir('/x'))).rejects.toMatchObject({ code });
    // This volume was opened before the feature came.
    await expect(test.volume.upkeep.collect({ graceMs: 0 })).rejects.toMatchObject({ code });
    await expect(test.volume.upkeep.repair()).rejects.toMatchObject({ code });
  });

  it.each(['writeFeatures', 'readFeatures'])('leave a journal with unknown %s alone', async (field) => {
    const [test, journal] = [await newVolume(), new MemoryJournal()];
    const { replica, publisher } = await engineOf(test, { journal });
    replica.amend({ [field]: [...replica.state[field as 'readFeatures'], 'teleport'] });
    await new JournalKeeper(replica, publisher).sync();
    await expect(test.volume.recover(journal)).rejects.toMatchObject({ code: 'newer-format' });
    await test.volume.mkdir('/x');
  });

  it('end a changed password, even one that an interrupted change had set twice', async () => {
    const { store, volume, open } = await volumeIn(new DyingStore());
    expect(await store.lasts({ deletesLeft: 0 }, () => volume.keys.changePassword(PASSWORD))).toBe(false);
    await (await open()).keys.changePassword('the new one');
    await expect(open()).rejects.toMatchObject({ code: 'no-volume' });
  });

  it('refuse a password that opens a volume under another salt', async () => {
    const [{ store, volume }, joined] = [await newVolume(), await newVolume()];
    await joined.volume.keys.changePassword('taken');
    for (const [name, file] of joined.store.files)
      store.files.set(`joined ${name}`, { ...file, locator: `joined ${name}` });
    for (const set of ['addPassword', 'changePassword', 'rekey'] as const)
      await expect(volume.keys[set]('taken')).rejects.toMatchObject({ code: 'EEXIST' });
  });
});

describe('what the host sees', () => {
  it('is the same refusal whether or not other volumes exist', async () => {
    const { store, open, volume } = await newVolume();
    await volume.writeFile('/file', text('mine'));
    await volume.commit();
    const refusal = () => open({ password: 'a guess' }).catch(String);
    const [alone, count] = [await refusal(), store.files.size];
    const chaffKey = await addChaff(store, 100_000, { platform: testPlatform });
    expect(await refusal()).toBe(alone);
    await (await open({ password: chaffKey })).keys.destroy();
    expect([store.files.size, await textOf(await open(), '/file')]).toEqual([count, 'mine']);
    // That a store is empty is plain to anyone who lists it.
    store.files.clear();
    expect(await refusal()).toMatch(/has no images/);
  });

  it.each([1, 2])('is no run of bytes in two images, whatever was copied (at %i+1)', async (data) => {
    const everStored: Uint8Array[] = [];
    class Archive extends MemoryStore {
      override put(label: string, png: Uint8Array) {
        everStored.push(png);
        return super.put(label, png);
      }
    }
    const { volume } = await volumeIn(new Archive({ imageBytes: 16_384 }), {
      redundancy: { data, parity: 1 },
    });
    for (let i = 0; i < 10; i++) {
      for (const name of ['a', 'b', 'c'])
        await volume.writeFile(`/${name}${i % 3}`, random.bytes(i < 2 ? 6000 : 600));
      await volume.commit();
    }
    await volume.shares.create('/');
    await volume.history.forget('/a0');
    await volume.upkeep.collect({ graceMs: 0 });
    await volume.keys.rekey(PASSWORD);

    const [PREFIX, RUN] = [17, 12];
    const owners = new Map<string, number>();
    const payloads = await Promise.all(
      everStored.map(async (png) => Buffer.from(await readPayload(testPlatform, png))),
    );
    for (const [i, payload] of payloads.entries()) {
      for (let at = PREFIX; at + RUN <= payload.length; at += RUN)
        owners.set(payload.toString('latin1', at, at + RUN), i);
    }
    let shared = 0;
    for (const [i, payload] of payloads.entries()) {
      for (let at = PREFIX; at + RUN <= payload.length; at++)
        shared += +((owners.get(payload.toString('latin1', at, at + RUN)) ?? i) !== i);
    }
    expect([payloads.length > 40, shared]).toEqual([true, 0]);
  });
});
