import { FfsError } from '@ffs/core';
import { MemoryJournal, Random } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { namesIn, POOL, volumeIn, write } from './pool-fixture.ts';

const DAY = 86_400_000;

test('a commit whose uploads were collected on its way is not confirmed while a member is away', async () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
  const { hosts, first, open } = await volumeIn(POOL);
  const journal = Object.assign(new MemoryJournal(), { takesEverything: true });
  const { volume } = await open(POOL, { prepare: async () => ({ journal }) });
  // Too large for the commit's own image.
  const content = new Random('late').bytes(2_200_000);
  await volume.writeFile('/late', content);

  const list = vi.spyOn(hosts.at('/b'), 'list');
  let uploads = 0;
  for (const store of hosts.stores.values()) {
    const put = store.put.bind(store);
    store.put = async (...upload) => {
      if (++uploads !== 2) return put(...upload);
      for (const days of [2, 8]) {
        vi.advanceTimersByTime(days * DAY);
        await first.volume.upkeep?.collect();
      }
      list.mockImplementation(() => {
        throw new FfsError('unreachable', 'Away.');
      });
      return put(...upload);
    };
  }
  await expect(volume.commit()).rejects.toThrow('cannot be confirmed');
  await expect(volume.commit()).rejects.toThrow('cannot be confirmed');

  list.mockRestore();
  vi.advanceTimersByTime(DAY);
  await volume.commit();
  const reader = (await open(POOL)).volume;
  expect(reader.behind).toBeUndefined();
  expect(await reader.check({ readData: true })).toMatchObject({ ok: true });
  expect(await reader.stat('/late')).toMatchObject({ size: content.length });
});

test('a journal whose base is on another member waits for the whole pool', async () => {
  const { hosts, open } = await volumeIn(POOL, { data: 1, parity: 1 });
  const { files } = hosts.at('/a');
  const before = new Map(files);
  const journal = new MemoryJournal();
  const mount = await open(POOL, { prepare: async () => ({ journal }) });
  await write(mount, '/stored');
  await mount.volume.mkdir('/synced');
  await mount.volume.sync();
  files.clear();
  for (const [name, file] of before) files.set(name, file);

  const lone = await open('/a', { joinPool: () => false });
  await expect(lone.volume.recover(journal)).rejects.toThrow('that a journal builds on cannot be found');
  await (await open(POOL)).volume.recover(journal);
  expect(await namesIn(await open(POOL))).toEqual(['first', 'stored', 'synced']);
});
