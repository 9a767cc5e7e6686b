import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:fs';
import { nameToBytes } from '@ffs/core';
import type { OpenFile } from './context.ts';

/**
 * Has the kernel hand over what programs have changed through memory maps, which it would keep for half a minute.
 * Other processes ask for that: this one could not be killed while it waited for its own replies.
 */
export async function writeBackMaps(mountPoint: string, openFiles: Iterable<OpenFile>): Promise<void> {
  // A map keeps its file open.
  const paths = new Set(
    [...openFiles].flatMap(({ inode, flags }) => (flags & constants.O_RDWR ? [inode.path() ?? ''] : [])),
  );
  if (paths.size === 0) return;
  // The first command starts the writes for all files. Closing a file waits for its own, unless it has gone meanwhile.
  const child = spawn('/bin/sh', ['-c', 'sync -f "$0"; xargs -0 head -c 0', mountPoint], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.stdin
    .on('error', () => {})
    .end(nameToBytes([...paths].map((path) => `${mountPoint}${path}\0`).join('')));
  await once(child, 'exit');
}
