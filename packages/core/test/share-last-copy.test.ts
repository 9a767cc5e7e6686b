import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { createVolume, openVolume } from '../src/index.ts';
import { MemoryStore, testPlatform as platform } from './support/index.ts';
import { bytesOf } from './support/volumes.ts';

test('a repair keeps the last copy of a file in the image of its share', async () => {
  const store = new MemoryStore({ imageBytes: 4096 });
  const settings = { redundancy: { data: 1, parity: 0 } };
  const volume = await createVolume(store, 'password', { platform, settings });
  const content = randomBytes(5000);
  await volume.writeFile('/shared', content);
  await volume.commit();
  const share = await volume.shares?.create('/shared');
  // Enough commits to move the file from a commit into a data image.
  for (let i = 0; i < 10; i++) {
    await volume.writeFile(`/${i}`, randomBytes(5000));
    await volume.commit();
  }
  for (const { locator, role } of await volume.images()) if (role === 'data') store.files.delete(locator);

  const damaged = await openVolume(store, { password: 'password' }, { platform });
  expect(await damaged.upkeep?.repair()).toMatchObject({ ok: false });
  const received = await openVolume(store, { shareToken: share?.token ?? '' }, { platform });
  expect(content.equals(await bytesOf(received, '/shared'))).toBe(true);
});
