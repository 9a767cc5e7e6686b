import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { UploadQueue } from '../../src/flickr/upload-queue.ts';

it('lets the next large upload send while earlier ones await their answers, and small ones at once', async () => {
  const queue = new UploadQueue();
  const started = new Map<string, { sent(): void; fail(): void }>();
  for (const name of ['a', 'b', 'c', 'd', 'e', 'commit']) {
    const upload = (sent: () => void) => new Promise((_, fail) => started.set(name, { sent, fail }));
    queue.inTurn(name === 'commit' ? 50_000 : 16_000_000, upload).catch(() => {});
  }
  expect([...started.keys()]).toEqual(['a', 'b', 'commit']);
  started.get('a')?.sent();
  started.get('a')?.fail();
  started.get('b')?.fail();
  await nextTurn();
  expect([...started.keys()]).toEqual(['a', 'b', 'commit', 'c', 'd']);
});
