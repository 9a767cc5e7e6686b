import { constants } from 'node:fs';
import { createVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Addon } from '../../src/mount/binding/addon.ts';
import { ReceiveBuffers } from '../../src/mount/binding/receive-buffers.ts';
import { Context } from '../../src/mount/context.ts';
import { ROOT_INODE } from '../../src/mount/inode.ts';
import { contentOperations } from '../../src/mount/operations/contents.ts';
import { View } from '../../src/mount/view.ts';

test.each([
  ['keeps its pages', 10_000, 1],
  ['drops the pages beyond an end that another device has cut off', 5000, 0],
])('the first opening of a file that the mount made %s', async (_, size, keepCache) => {
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  const delivered = () => vi.fn((..._: unknown[]) => true);
  const names = ['receiveInto', 'fillPageCache', 'replyCreate', 'replyWritten', 'replyStatus', 'replyOpen'];
  const kernel = Object.fromEntries(names.map((name) => [name, delivered()])) as unknown as Addon;
  const view = new View({ files: volume, subdir: '/', writable: volume, snapshots: undefined });
  const root = await view.stat('/');
  if (!root) throw new Error('The volume has no root.');
  const operations = contentOperations(
    new Context(kernel, new ReceiveBuffers(kernel), view, root, undefined, true),
  );

  await operations.create(1, ROOT_INODE, 'file', 0o644, 0, 0, constants.O_WRONLY);
  const [[, [inode], descriptor]] = vi.mocked(kernel.replyCreate).mock.calls;
  await operations.write(2, descriptor, 0, 0, 10_000, 0);
  await operations.release(3, descriptor);
  await volume.writeFile('/file', Buffer.alloc(size, 1));
  await operations.open(4, inode, constants.O_RDONLY);
  expect(kernel.replyOpen).toHaveBeenCalledExactlyOnceWith(4, expect.any(Number), keepCache);
});
