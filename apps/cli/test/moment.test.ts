import { buffer } from 'node:stream/consumers';
import { createVolume, type History } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { formatExactTime, momentOf } from '../src/history/moment.ts';

test('a time as the log shows it gives that version, also in the hour that autumn repeats', async () => {
  vi.stubEnv('TZ', 'Europe/Helsinki');
  onTestFinished(() => void vi.unstubAllEnvs());
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  const history = volume.history as History;
  const dates = ['2021-10-30T00:15:00Z', '2021-10-31T00:30:00Z', '2021-10-31T01:15:00Z'];
  for (const date of dates) {
    await volume.writeFile('/a', Buffer.from(date));
    await volume.commit({ date: Date.parse(date) });
  }
  for (const date of dates) {
    const past = await history.at(await momentOf(history, formatExactTime(Date.parse(date))));
    expect(String(await buffer(past.read('/a')))).toBe(date);
  }
});
