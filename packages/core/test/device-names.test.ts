import { describe, expect, it } from 'vitest';
import { createVolume, openVolume } from '../src/index.ts';
import { MemoryStore, testPlatform } from './support/index.ts';
import { namesIn, newVolume, PASSWORD, type TestVolume, text, textOf } from './support/volumes.ts';

const NOON = Date.UTC(2025, 2, 4, 12);
const platform = { ...testPlatform, now: () => NOON };

/** Each device writes its own name to the path. Gives the conflict copy. */
async function conflictBetween({ volume, open }: TestVolume, path: string, names: string[]) {
  const devices = await Promise.all(names.map((deviceName) => open({ deviceName, platform })));
  for (const [i, device] of devices.entries()) await device.writeFile(path, text(names[i]));
  for (const device of devices) await device.commit();
  for (const device of [volume, ...devices]) await device.refresh();
  for (const device of devices) expect(await namesIn(device)).toEqual(await namesIn(volume));
  return (await volume.status()).conflicts[0];
}

describe("a device's name", () => {
  it('is in history, and with the date in the name of the copy that it wrote', async () => {
    const test = await newVolume();
    const { volume } = test;
    const copy = await conflictBetween(test, '/a.txt', ['laptop', "Zoë's pc.lan"]);
    const author = await textOf(volume, copy);
    expect(copy.replace(/[0-9a-f]{8}/, 'TAG')).toBe(`/a (conflict ${author} 2025-03-04 TAG).txt`);
    expect(await volume.originalOf?.(copy)).toBe('/a.txt');
    const log = await volume.history.log();
    expect(log.map(({ device }) => device).sort()).toEqual(["Zoë's pc.lan", 'laptop']);

    await volume.writeFile('/a.txt', text('edited again'));
    expect((await volume.status()).conflicts).toEqual([copy]);
    await volume.remove(copy);
    expect((await volume.status()).conflicts).toEqual([]);
  });

  it.each([150, 200, 251])(
    'fits beside a name of %d bytes, and the copy is forgotten with it',
    async (length) => {
      const test = await newVolume();
      const path = `/${'n'.repeat(length)}.txt`;
      const copy = await conflictBetween(test, path, ['é'.repeat(32), '😀'.repeat(16)]);
      expect(text(copy.slice(1)).length).toBeLessThanOrEqual(255);
      expect(await test.volume.originalOf?.(copy)).toBe(path);
      await test.volume.writeFile(path, text('edited again'));
      await test.volume.history.forget(path);
      expect(await namesIn(test.volume)).toEqual([]);
    },
  );

  it('is that of the writer whose open file went beside another', async () => {
    const { open } = await newVolume();
    const [ours, theirs] = [await open({ deviceName: 'ours' }), await open({ deviceName: 'theirs' })];
    await theirs.writeFile('/log', text('first'));
    await theirs.commit();
    await ours.refresh();
    const handle = await ours.open('/log');
    await theirs.writeFile('/log', text('second'));
    await theirs.commit();
    await ours.refresh();
    await handle.write(0, text('late'));
    await handle.close();
    expect((await ours.status()).conflicts).toEqual([expect.stringMatching(/^\/log \(conflict ours /)]);
  });

  it.each(['../x', 'a\nb', 'a (b)', ' a', 'x'.repeat(65), '\ud800', 'a\u202eb'])(
    'cannot be %j',
    async (deviceName) => {
      await expect((await newVolume()).open({ deviceName })).rejects.toMatchObject({ code: 'usage' });
    },
  );

  it('stays out of format 1, where a name like that of such a copy is no conflict', async () => {
    const store = new MemoryStore();
    await createVolume(store, PASSWORD, { platform, formatVersion: 1 });
    const volume = await openVolume(store, { password: PASSWORD }, { platform, deviceName: 'laptop' });
    await volume.writeFile('/a (conflict laptop 2025-03-04 01234567).txt', text('a'));
    await volume.commit();
    expect((await volume.status()).conflicts).toEqual([]);
    expect((await volume.history?.log())?.map(({ device }) => device)).toEqual([undefined]);
  });
});
