import { expect, it, vi } from 'vitest';
import { FfsError } from '../src/index.ts';
import { MemoryJournal, MemoryStore } from './support/index.ts';
import { Random } from './support/random.ts';
import { bytesOf, sha256, text, textOf, volumeIn } from './support/volumes.ts';

const away = () => Promise.reject(new FfsError('unreachable', 'The store is down.'));

it('keeps versions and copies from them with no upload, and one commit stores them all', async () => {
  const { store, open } = await volumeIn(new MemoryStore());
  const volume = await open();
  const { puts } = store.counts;
  const names = [];
  for (const content of ['first', 'second']) {
    await volume.writeFile('/a', text(content));
    names.push(await volume.history.keepPresent(content));
  }
  expect(await volume.history.keepPresent('unchanged')).toBe(names[1]);
  await (await volume.history.at(names[0])).copyToPresent('/a', '/new/b');
  expect(store.counts.puts).toBe(puts);

  await volume.commit({ message: 'copied' });
  const other = await open();
  expect(await textOf(other, '/new/b')).toBe('first');
  expect((await other.history.log()).slice(0, 3)).toMatchObject([
    { message: 'copied' },
    { message: 'second', name: names[1] },
    { message: 'first', name: names[0] },
  ]);
});

it('needs no commit to sync to a journal that takes everything, though the store is local', async () => {
  const { store, open } = await volumeIn(new MemoryStore({ imageBytes: 300_000, local: true }));
  const journal = Object.assign(new MemoryJournal(), { takesEverything: true });
  const [volume, content] = [await open({ journal }), new Random('everything').bytes(1_000_000)];
  await volume.writeFile('/a', content);
  await expect.poll(() => volume.activity().uploadedBytes).toBeGreaterThan(500_000);
  const put = vi.spyOn(store, 'put').mockImplementation(away);
  await volume.sync();
  await volume.close();
  put.mockRestore();

  await (await open()).recover(journal);
  expect(sha256(await bytesOf(await open(), '/a'))).toBe(sha256(content));
});
