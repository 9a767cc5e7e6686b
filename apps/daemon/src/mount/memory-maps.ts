import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:fs';
import { nameToBytes } from '@ffs/core';
import type { Context } from './context.ts';

/**
 * Has the kernel hand over what programs have changed through memory maps, which it would keep for half a minute.
 * Other processes ask first: this one could not be killed while it waited for its own replies.
 */
export async function writeBackMaps(mountPoint: string, { openFiles, kernel }: Context): Promise<void> {
  // A map keeps its file open.
  const inodes = [
    ...new Set(
      [...openFiles.values()].flatMap(({ inode, flags }) => (flags & constants.O_RDWR ? [inode] : [])),
    ),
  ];
  if (inodes.length === 0) return;
  // The first command starts the writes for all files. Closing a file waits for its own, unless it has gone meanwhile.
  const child = spawn('/bin/sh', ['-c', 'sync -f "$0"; xargs -0 head -c 0', mountPoint], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.stdin
    .on('error', () => {})
    .end(nameToBytes(inodes.map((inode) => `${mountPoint}${inode.path() ?? ''}\0`).join('')));
  await once(child, 'exit');
  // No path leads to a file that has lost its name, or into a mount that was detached while in use.
  await kernel.emptyPageCaches(inodes.map(({ number }) => number));
}
