import { createVolume, type Stat } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test } from 'vitest';
import { type Inode, ROOT_INODE } from '../../src/mount/inode.ts';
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
