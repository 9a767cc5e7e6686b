import { expect, test } from 'vitest';
import { MemoryStore, testPlatform as platform } from '../../core/test/support/index.ts';
import { createVolume, openVolume, type Store } from '../src/index.ts';

function ownStore(): Store {
  const memory = new MemoryStore();
  return {
    address: memory.address,
    traits: memory.traits,
    put: (...call) => memory.put(...call),
    get: (locator, range) => memory.get(locator, range),
    list: (...call) => memory.list(...call),
    delete: (...call) => memory.delete(...call),
    space: () => memory.space(),
  };
}

test.each([
  ['is frozen', Object.freeze(ownStore())],
  ["has fields named like a pool's", { ...ownStore(), definition: 'its own', report: 'its own' }],
])("a program's own store works if it %s", async (_, store) => {
  const volume = await createVolume(store, 'a password', { platform });
  await volume.mkdir('/made');
  await volume.commit();
  await volume.close();
  const again = await openVolume(store, { password: 'a password' }, { platform });
  expect(await again.stat('/made')).toMatchObject({ kind: 'directory' });
});
