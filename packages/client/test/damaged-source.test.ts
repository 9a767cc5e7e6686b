import { randomBytes } from 'node:crypto';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { copyStore } from '@ffs/stores';
import { describe, expect, test } from 'vitest';
import { createSession, openSession } from '../src/index.ts';

const DAY = 86_400_000;

describe('a backup follows a repack whose new image is damaged in the source', () => {
  test.each([
    ['commit', 'corrupt', 'backup', 'a write', 20_000],
    ['commit', 'corrupt', 'backup', 'a collection', 20_000],
    ['data', 'corrupt', 'backup', 'forgetting at once', 1_500_000],
    ['data', 'missing', 'backup', 'a write', 1_500_000],
    ['data', 'missing', 'source', 'a write', 1_500_000],
  ])(
    '%s image %s: its older images let a repair heal the %s, after %s',
    async (role, how, healed, after, size) => {
      let days = 0;
      const now = () => Date.now() + days * DAY;
      const device = { platform: { ...testPlatform, now }, openPool: async () => undefined };
      const [source, backup] = ['/source', '/backup'].map((address) =>
        Object.assign(new MemoryStore({ local: true }), { address, listsIndex: true, now }),
      );
      const settings = { redundancy: { data: 1, parity: 0 }, retention: { hours: 0, days: 0, months: 0 } };
      const { volume } = await createSession(device, source, 'password', { settings });
      const content = randomBytes(size);
      await volume.writeFile('/kept', content);
      await volume.writeFile('/junk', randomBytes(3 * size));
      await volume.commit();
      await copyStore(source, backup);
      await volume.remove('/junk');
      await volume.commit();
      for (days of [9, 18]) await volume.upkeep?.collect();
      const [repacked] = (await volume.images())
        .filter(({ locator }) => !backup.files.has(locator))
        .sort((a, b) => (b.size ?? 0) - (a.size ?? 0));
      expect(repacked.role).toBe(role);
      if (how === 'missing') source.files.delete(repacked.locator);
      else source.files.get(repacked.locator)?.bytes.fill(0, size / 2, size / 2 + 50);
      await copyStore(source, backup);
      if (healed === 'source') await copyStore(backup, source);

      const open = async () =>
        (await openSession(device, healed === 'source' ? source : backup, { password: 'password' })).volume;
      const unrepaired = await open();
      await unrepaired.mkdir('/new');
      if (after === 'forgetting at once') {
        const forgetting = unrepaired.upkeep?.collect({ graceMs: 0, forget: ['/new'] });
        await expect(forgetting).rejects.toMatchObject({ code: 'damaged', next: 'repair' });
      } else await (after === 'a write' ? unrepaired.commit() : unrepaired.upkeep?.collect());
      expect(await (await open()).upkeep?.repair()).toMatchObject({ ok: true, lostFiles: [] });
      const repaired = await open();
      expect(await repaired.check({ readData: true })).toMatchObject({ ok: true });
      const pieces: Uint8Array[] = [];
      for await (const piece of repaired.read('/kept')) pieces.push(piece);
      expect(content.equals(Buffer.concat(pieces))).toBe(true);
    },
  );
});

test('a backup keeps its own state while the newest commit of its source is corrupt', async () => {
  let time = Date.now();
  const now = () => ++time;
  const device = { platform: testPlatform, openPool: async () => undefined };
  const [source, backup] = ['/source', '/backup'].map((address) =>
    Object.assign(new MemoryStore({ local: true }), { address, listsIndex: true, now }),
  );
  const settings = { redundancy: { data: 1, parity: 0 } };
  const { volume } = await createSession(device, source, 'password', { settings });
  await copyStore(source, backup);
  await volume.writeFile('/first', randomBytes(20_000));
  await volume.commit();
  const [{ name, bytes }] = [...source.files.values()].slice(-1);
  bytes.fill(0, 10_000, 10_050);
  expect((await copyStore(source, backup)).unreadable).toEqual([name]);
  expect(backup.files.has(name)).toBe(false);
  // A later commit may need what is sound in it.
  await volume.writeFile('/second', randomBytes(10));
  await volume.commit();
  expect((await copyStore(source, backup)).unreadable).toEqual([name]);
  expect(backup.files.has(name)).toBe(true);
});
