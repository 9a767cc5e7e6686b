import { describe, expect, it } from 'vitest';
import type { FileHandle } from '../src/index.ts';
import { MemoryJournal } from './support/index.ts';
import { filesOfKind } from './support/internals.ts';
import { Random } from './support/random.ts';
import { namesIn, newVolume, text, textOf, treeOf } from './support/volumes.ts';

const random = new Random('overlaps');
const BLOCK = 262_144;
const NO_VERSIONS = { hours: 0, days: 0, months: 0 };
const NEW_PASSWORD = 'the new password';

describe('calls on one file', () => {
  it('lose nothing when they overlap its last close, however they interleave', async () => {
    const { volume, open } = await newVolume();
    await volume.writeFile('/file', text('old'));
    for (let ticks = 10; ticks < 50; ticks++) {
      const closeSoon = async (handle: FileHandle) => {
        for (let i = 10; i < ticks; i++) await undefined;
        await handle.close();
      };
      const earlier = await volume.open('/file');
      const [handle] = await Promise.all([volume.open('/file'), closeSoon(earlier)]);
      await handle.write(0, text(`n${ticks}`));
      await volume.sync();
      expect(await textOf(await open(), '/file')).toBe(`n${ticks}`);
      await Promise.all([volume.setAttributes('/file', { uid: ticks }), closeSoon(handle)]);
      expect((await volume.stat('/file'))?.uid).toBe(ticks);
    }
  });

  it('keep a write to a superseded file when the newer one is replaced', async () => {
    const { volume, open } = await newVolume();
    await volume.writeFile('/file', text('old'));
    await volume.commit();
    const [handle, other] = [await volume.open('/file'), await open()];
    await other.writeFile('/file', text('theirs'));
    await other.commit();
    await volume.refresh();
    await handle.write(0, text('our'));
    await volume.writeFile('/file', text('newest'));
    await volume.commit();
    expect(await Promise.all((await namesIn(volume)).map((name) => textOf(volume, `/${name}`)))).toEqual([
      'newest',
      'our',
    ]);
  });

  it('hold up no commit when the file is damaged, or a move of it is refused', async () => {
    const test = await newVolume({}, { imageBytes: 300_000 });
    await test.volume.writeFile('/big', random.bytes(6 * BLOCK));
    await test.volume.commit();
    await test.volume.mkdir('/d'.repeat(600), { parents: true });
    await test.volume.commit();
    const { bytes } = filesOfKind(test, 'commit')[1];
    bytes.fill(7, 200, bytes.length - 100);
    const volume = await test.open();
    await expect((await volume.open('/big')).write(5 * BLOCK, random.bytes(BLOCK))).rejects.toMatchObject({
      path: '/big',
    });
    await volume.mkdir('/e'.repeat(600), { parents: true });
    await (await volume.create(`${'/d'.repeat(600)}/file`)).write(0, text('x'));
    await expect(volume.rename('/d', `${'/e'.repeat(600)}/d`)).rejects.toMatchObject({
      code: 'ENAMETOOLONG',
    });
    await volume.commit();
    expect((await (await test.open()).status()).files).toBe(2);
  });

  it('merge when four devices keep all its extended attributes', async () => {
    const { volume, open } = await newVolume();
    await volume.writeFile('/file', text('x'));
    await volume.setExtendedAttribute('/file', 'user.large', random.bytes(65_500));
    await volume.commit();
    for (const device of [await open(), await open(), await open(), await open()]) {
      await device.setAttributes('/file', { mode: 0o600 });
      await device.commit();
    }
    expect((await (await open()).extendedAttributes('/file')).get('user.large')).toHaveLength(65_500);
  });
});

describe('upkeep', () => {
  it.each(['corrupt', 'missing'])('stores a %s image again before its stripe is replaced', async (harm) => {
    const { store, volume, open } = await newVolume(
      { redundancy: { data: 4, parity: 1 }, retention: NO_VERSIONS },
      { imageBytes: 300_000 },
    );
    for (let i = 0; i < 9; i++) await volume.writeFile(`/${i}`, random.bytes(BLOCK));
    await volume.commit();
    for (const [label] of [await volume.imagesOf('/0'), await volume.imagesOf('/4')]) {
      const file =
        [...store.files.values()].find((candidate) => candidate.label === label) ?? expect.unreachable();
      if (harm === 'corrupt') file.bytes[5000] ^= 1;
      else store.files.delete(file.locator);
    }
    const collector = await open();
    for (const path of ['/1', '/2', '/5', '/6']) await collector.remove(path);
    await collector.upkeep.collect({ graceMs: 0 });
    expect(await collector.check({ readData: true })).toMatchObject({ ok: true, lostFiles: [] });
  });

  it("leaves alone another device's commit that comes during a repair", async () => {
    const test = await newVolume({}, { imageBytes: 300_000 });
    for (let i = 0; i < 3; i++) await test.volume.writeFile(`/${i}`, random.bytes(BLOCK));
    await test.volume.commit();
    test.store.files.delete(filesOfKind(test, 'data')[0].locator);
    const [repairer, other] = [await test.open(), await test.open()];
    await other.writeFile('/precious', text('x'));
    const get = test.store.get.bind(test.store);
    const onProgress = () => {
      test.store.get = (...request) => {
        test.store.get = get;
        return other.commit().then(() => get(...request));
      };
    };
    await repairer.upkeep.repair({ acceptLoss: true, onProgress });
    expect(await namesIn(await test.open())).toEqual(['1', '2', 'precious']);
  });

  it('keeps a share whole when a writer has not heard of a collection', async () => {
    const { volume, open, openShare } = await newVolume(
      { retention: NO_VERSIONS },
      { imageBytes: 1_100_000 },
    );
    await volume.mkdir('/shared');
    for (let i = 0; i < 12; i++)
      await volume.writeFile(`${i % 2 ? '/shared' : ''}/${i}`, random.bytes(BLOCK));
    const { token } = await volume.shares.create('/shared');
    for (let i = 0; i < 12; i += 2) await volume.remove(`/${i}`);
    await volume.commit();
    const unaware = await open();
    await volume.upkeep.collect({ graceMs: 0 });
    for (let i = 0; i < 4; i++) {
      await unaware.mkdir(`/more ${i}`);
      await unaware.commit();
    }
    expect((await treeOf(await openShare(token))).size).toBe(6);
  });
});

describe('a rekey', () => {
  it('that is resumed takes along what was written to either volume meanwhile', async () => {
    const { volume, open } = await newVolume();
    const onRecoveryKey = () => expect.unreachable('killed');
    await expect(volume.keys.rekey(NEW_PASSWORD, { onRecoveryKey })).rejects.toThrow('killed');
    for (const [path, writer] of [
      ['/old', await open()],
      ['/new', await open({ password: NEW_PASSWORD })],
    ] as const) {
      await writer.writeFile(path, random.bytes(2000));
      await writer.commit();
    }
    await (await open()).keys.rekey(NEW_PASSWORD);
    expect([...(await treeOf(await open({ password: NEW_PASSWORD }))).keys()]).toEqual(['/new', '/old']);
  });

  it('ends the commits of a device that still has the old volume open', async () => {
    const { store, volume, open } = await newVolume();
    const device = await open();
    await volume.keys.rekey(NEW_PASSWORD);
    await device.mkdir('/late');
    await expect(device.refresh()).rejects.toThrow('rekeyed');
    const { puts } = store.counts;
    await expect(device.commit()).rejects.toThrow('rekeyed');
    expect(store.counts.puts).toBe(puts);
  });
});

describe('a journal', () => {
  it.each<[string, (journal: MemoryJournal) => void]>([
    [
      'has a flipped bit',
      (journal) => [...journal.segments.values()].map((bytes) => bytes.set([~bytes[3]], 3)),
    ],
    ['lacks a segment', (journal) => journal.segments.clear()],
    [
      'cannot be read',
      (journal) => Object.assign(journal, { read: () => Promise.reject(new Error('EMFILE')) }),
    ],
  ])('that %s is not taken for published', async (_, harm) => {
    const { volume, open } = await newVolume();
    await volume.mkdir('/earlier');
    await volume.commit();
    const journal = new MemoryJournal();
    const mount = await open({ journal });
    await mount.writeFile('/precious', text('x'));
    await mount.sync();
    const harmed = journal.copy();
    harm(harmed);
    await expect((await open()).recover(harmed)).rejects.toThrow(/corrupt|journal|EMFILE/);
  });
});
