import { expect, test, vi } from 'vitest';
import { MemoryStore } from '../support/memory-store.ts';
import { create, PhotoHost } from './support.ts';

test.each([
  { store: new MemoryStore(), problem: 'corrupt' },
  { store: new PhotoHost(), problem: 'corrupt' },
  { store: new PhotoHost(), problem: 'missing' },
])('a check finds a table that has become $problem since the volume was opened', async (given) => {
  const { store, problem } = given;
  const volume = await create(store);
  // The damage then lies beyond the head, by which another writer's table is known.
  for (let index = 0; index < 150; index++) await volume.mkdir(`/${index}`);
  await volume.commit();
  expect((await volume.check()).ok).toBe(true);
  const [id, table] = [...store.files].at(-1) ?? expect.unreachable();
  if (problem === 'missing') store.files.delete(id);
  else table.bytes = table.bytes.slice(0, -1000);
  expect(await volume.check()).toMatchObject({
    ok: false,
    badImages: [{ id, problem }],
    lostFiles: [{ path: '/' }],
  });
});

test('a check finds that the table is deleted although the host still serves it', async () => {
  const store = new PhotoHost();
  const volume = await create(store);
  const [id, { bytes }] = [...store.files].at(-1) ?? expect.unreachable();
  const get = store.get.bind(store);
  vi.spyOn(store, 'get').mockImplementation(async (at) => (at === id ? { bytes, whole: true } : get(at)));
  store.files.delete(id);
  expect(await volume.check()).toMatchObject({ ok: false, badImages: [{ id, problem: 'missing' }] });
});

test.each(['list', 'get'] as const)('a commit during a check’s %s is not taken for damage', async (call) => {
  const store = new PhotoHost();
  const volume = await create(store);
  await volume.mkdir('/a');
  await volume.commit();
  await volume.mkdir('/b');
  const [list, get] = [store.list.bind(store), store.get.bind(store)];
  if (call === 'get')
    vi.spyOn(store, call).mockImplementationOnce((at) => volume.commit().then(() => get(at)));
  else
    vi.spyOn(store, call).mockImplementationOnce(async function* () {
      yield* list();
      await volume.commit();
    });
  expect(await volume.check()).toMatchObject({ ok: true, badImages: [] });
  expect(volume.activity().dirty).toBe(false);
});
