import { constants } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { createVolume } from '@ffs/core';
import { MemoryStore, testPlatform } from '@ffs/core/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Addon } from '../../src/mount/binding/addon.ts';
import { Context } from '../../src/mount/context.ts';
import { Refusal } from '../../src/mount/errno.ts';
import { ROOT_INODE } from '../../src/mount/inode.ts';
import { contentOperations } from '../../src/mount/operations/contents.ts';
import { nameOperations } from '../../src/mount/operations/names.ts';
import { KEEP_CACHE, Kernel } from '../../src/mount/protocol/replies.ts';
import { View } from '../../src/mount/view.ts';

/** A file that the mount made with 10,000 bytes, and another device then replaced. */
async function replacedFile(size: number) {
  const volume = await createVolume(new MemoryStore(), 'password', { platform: testPlatform });
  onTestFinished(() => volume.close());
  const delivered = () => vi.fn((..._: unknown[]) => true);
  const names = [
    'fillPageCache',
    'replyCreate',
    'replyEntry',
    'replyNumber',
    'replyStatus',
    'replyOpen',
    'replyData',
    'fillPages',
  ];
  const kernel = Object.fromEntries(names.map((name) => [name, delivered()])) as unknown as Kernel;
  const view = new View({ files: volume, subdir: '/', writable: volume, snapshots: undefined });
  const root = await view.stat('/');
  if (!root) throw new Error('The volume has no root.');
  const context = new Context(kernel, view, root, undefined, true);
  const operations = contentOperations(context, () => volume.sync());

  await operations.create(1, ROOT_INODE, 'file', { mode: 0o644, uid: 0, gid: 0 }, constants.O_WRONLY);
  const [[, { number: inode }, descriptor]] = vi.mocked(kernel.replyCreate).mock.calls;
  await operations.write(2, descriptor, 0, { data: new Uint8Array(10_000), giveBack() {} }, 0);
  await operations.release(3, descriptor);
  await volume.writeFile('/file', Buffer.alloc(size, 1));
  const open = (flags = constants.O_RDONLY) => operations.open(4, inode, flags);
  const lookUp = () => nameOperations(context).lookup(4, ROOT_INODE, 'file');
  return { volume, kernel, inode, operations, open, lookUp };
}

test('the first opening of a small file hands over its present contents', async () => {
  const { kernel, inode, open } = await replacedFile(10_000);
  await open();
  expect(kernel.fillPageCache).toHaveBeenCalledExactlyOnceWith(inode, Buffer.alloc(10_000, 1));
  expect(kernel.replyOpen).toHaveBeenCalledExactlyOnceWith(4, expect.any(Number), KEEP_CACHE);
});

test('a file that another device has cut is handed over only once the kernel has looked again', async () => {
  const { kernel, inode, open, lookUp } = await replacedFile(5000);
  await expect(open()).rejects.toEqual(new Refusal('ESTALE'));
  await expect(open(constants.O_WRONLY | constants.O_APPEND)).rejects.toEqual(new Refusal('ESTALE'));
  expect(kernel.fillPageCache).not.toHaveBeenCalled();
  await lookUp();
  await open();
  expect(kernel.fillPageCache).toHaveBeenCalledExactlyOnceWith(inode, Buffer.alloc(5000, 1));
});

test('an append goes after what another device added, though the kernel still names the old end', async () => {
  const { volume, kernel, operations, open, lookUp } = await replacedFile(12_000);
  await lookUp();
  await open(constants.O_WRONLY | constants.O_APPEND);
  const [[, descriptor]] = vi.mocked(kernel.replyOpen).mock.calls;
  await operations.write(
    5,
    descriptor,
    10_000,
    { data: Uint8Array.of(2), isAppended: true, giveBack() {} },
    0,
  );
  const handle = await volume.open('/file');
  expect([...(await handle.read(10_000, 5000))]).toEqual([...Buffer.alloc(2000, 1), 2]);
});

test('a write with RWF_NOAPPEND stays in its place in a file that was resized', async () => {
  const { volume, kernel, operations, open, lookUp } = await replacedFile(12_000);
  await lookUp();
  await open(constants.O_WRONLY | constants.O_APPEND);
  const [[, descriptor]] = vi.mocked(kernel.replyOpen).mock.calls;
  await operations.write(5, descriptor, 1, { data: Uint8Array.of(2), isAppended: true, giveBack() {} }, 0);
  expect([...(await (await volume.open('/file')).read(0, 3))]).toEqual([1, 2, 1]);
});

test('a scattered read hands over the other whole pages of its chunk, and a writer waits for that', async () => {
  const { kernel, inode, operations, open, lookUp } = await replacedFile(100_000);
  await lookUp();
  await open();
  const [[, descriptor]] = vi.mocked(kernel.replyOpen).mock.calls;
  let filled = () => {};
  vi.mocked(kernel.fillPages).mockReturnValue(
    new Promise<void>((resolve) => {
      filled = resolve;
    }),
  );
  const reading = operations.read(5, descriptor, 8192, 4096);
  await vi.waitFor(() => expect(kernel.fillPages).toHaveBeenCalledWith(inode, expect.anything()));
  const [[, parts]] = vi.mocked(kernel.fillPages).mock.calls;
  expect(parts.map(({ offset, bytes }) => [offset, offset + bytes.length])).toEqual([
    [0, 8192],
    [12_288, 98_304],
  ]);

  const opening = open(constants.O_RDWR);
  await setImmediate();
  expect(kernel.replyOpen).toHaveBeenCalledOnce();
  expect(kernel.replyData).not.toHaveBeenCalled();
  filled();
  await Promise.all([reading, opening]);
  await operations.read(6, descriptor, 40_960, 4096);
  expect(kernel.fillPages).toHaveBeenCalledOnce();
});

test('the cache is not kept for a file that a writer has, or has had', async () => {
  const { kernel, operations, open, lookUp } = await replacedFile(100_000);
  await lookUp();
  await open(constants.O_RDWR);
  const { calls } = vi.mocked(kernel.replyOpen).mock;
  await open();
  await operations.release(5, calls[0][1]);
  await open();
  await open();
  expect(calls.map(([, , flags]) => flags)).toEqual([0, 0, 0, KEEP_CACHE]);
});

test('filling pages takes one thread of the pool at most', async () => {
  let filled = (_: boolean) => {};
  const notify = vi.fn(
    () =>
      new Promise<boolean>((resolve) => {
        filled = resolve;
      }),
  );
  const kernel = new Kernel({ notify, sendFrom() {} } as unknown as Addon);
  const fill = (inode: number) => kernel.fillPages(inode, [{ offset: 0, bytes: new Uint8Array(4096) }]);
  const first = fill(2);
  await fill(3);
  expect(notify).toHaveBeenCalledOnce();
  filled(true);
  await first;
  void fill(3);
  expect(notify).toHaveBeenCalledTimes(2);
});
