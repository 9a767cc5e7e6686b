import { expect, test } from 'vitest';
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
