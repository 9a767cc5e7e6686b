import { createVolume, type Stat } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { type Inode, ROOT_INODE } from '../../src/mount/inode.ts';
import { Claims } from '../../src/mount/inode-numbers.ts';
import { InodeTable } from '../../src/mount/inode-table.ts';
import { View } from '../../src/mount/view.ts';

test('however many files are visited, the kernel is asked to keep only the latest and the open ones', async () => {
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  const handle = await volume.create('/open');
  const view = new View({ files: volume, subdir: '/', writable: volume, snapshots: undefined });
  const held = new Set<Inode>();
  const evict = async (inodes: Inode[]) => {
    await Promise.resolve();
    for (const inode of inodes) if (held.delete(inode)) table.forget(inode.number, 1);
  };
  const table = new InodeTable(view, (await view.stat('/')) as Stat, evict, 100);
  const root = table.get(ROOT_INODE);
  const open = await table.enter(root, 'open', handle.stat());
  open.handles = [handle];
  held.add(open);
  for (let index = 0; index < 1000; index++) {
    held.add(await table.enter(root, `${index}`, { ...handle.stat(), id: `${index}` }));
    await table.evicting;
    expect(root.children?.size).toBeLessThanOrEqual(110);
  }
  expect([root.children?.has('open'), root.children?.has('950')]).toEqual([true, true]);
});

/** `copy` is an earlier version of `a`, restored beside it, and `b` is a hard link to `a`. */
async function filesWithOneId() {
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  await volume.writeFile('/a', Buffer.from('old'));
  await volume.commit();
  await volume.history?.createSnapshot('earlier');
  await volume.writeFile('/a', Buffer.from('newer'));
  await volume.link('/a', '/b');
  await volume.history?.restoreAll([{ moment: 'earlier', path: '/a', target: '/copy' }], {
    overwrite: false,
  });
  const view = new View({ files: volume, subdir: '/', writable: volume, snapshots: undefined });
  const table = new InodeTable(view, (await view.stat('/')) as Stat, async () => {});
  const root = table.get(ROOT_INODE);
  const lookUp = async (name: string) => table.enter(root, name, (await view.stat(`/${name}`)) as Stat);
  return { volume, table, root, lookUp };
}

test('a restored copy never gets the number of a file that was forgotten, which gets it back', async () => {
  const { table, lookUp } = await filesWithOneId();
  const { number } = await lookUp('a');
  table.forget(number, 1);
  expect((await lookUp('copy')).number).not.toBe(number);
  expect((await lookUp('b')).number).toBe(number);
});

test('nor that of a file which has lost the only name that the kernel knew', async () => {
  const { volume, root, lookUp } = await filesWithOneId();
  const { number } = await lookUp('a');
  await volume.remove('/a');
  root.unlink('a');
  expect((await lookUp('copy')).number).not.toBe(number);
});

test.each([
  ['the size and time of the original', 0],
  ['the number of another restored copy that was edited', 1],
])('a restored copy is told apart though it would have %s', async (_, earlierCopies) => {
  const { volume, table, root } = await filesWithOneId();
  const original = (await volume.stat('/a')) as Stat;
  const copy = { ...original, links: 1, ctime: original.ctime - 1 };
  const numbers = [];
  for (const [i, stat] of [original, ...Array(earlierCopies).fill(copy), copy].entries()) {
    const inode = await table.enter(root, `name ${i}`, stat);
    inode.remember({ ...stat, size: stat.size + i });
    numbers.push(inode.number);
    table.forget(inode.number, 1);
  }
  expect(new Set(numbers).size).toBe(numbers.length);
});

test('no number is given out once there is no room to remember it', () => {
  const claims = new Claims(2);
  expect([2, 3, 4, 2].map((number) => claims.take(number, { size: 1, mtime: 1, ctime: 1 }))).toEqual([
    true,
    true,
    false,
    true,
  ]);
});

test('the names of a hard link share one inode, though it was edited and its number was taken', async () => {
  const { volume, table, lookUp } = await filesWithOneId();
  const copy = await lookUp('copy');
  const linked = await lookUp('a');
  table.forget(copy.number, 1);
  const handle = await volume.open('/a');
  await handle.truncate(99).finally(() => handle.close());
  expect(await lookUp('b')).toBe(linked);
});

test('they also share the inode that follows one which another device replaced while it was open', async () => {
  const { volume, lookUp } = await filesWithOneId();
  const old = await lookUp('a');
  await lookUp('b');
  old.handles = [Object.assign(await volume.open('/a'), { isSuperseded: () => true })];
  const next = await lookUp('a');
  old.handles = undefined;
  expect(next).not.toBe(old);
  expect(await lookUp('b')).toBe(next);
});
