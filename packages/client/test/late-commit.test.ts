import { FfsError } from '@ffs/core';
import { MemoryJournal, Random } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { POOL, volumeIn } from './pool-fixture.ts';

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
