// A writable mount with --no-trace has no journal folder through which commands would find it. Its name in the mount
// table tells whose it is, and on Linux a socket of that name, which is on no disk, outlasts that entry.

import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { stateDirectory } from '@ffs/machine';
import { ffsMounts, SOURCE } from './mount-point.ts';

const isLinux = process.platform === 'linux';

const ownPrefix = () =>
  `${SOURCE.withoutJournal}-${createHash('sha256').update(stateDirectory()).digest('hex').slice(0, 8)}-`;

export const newTracelessSource = () => ownPrefix() + randomBytes(4).toString('hex');

/** Shows that this process lives, and tells nothing else. */
export function markAsRunning(source: string, onError: (error: unknown) => void): void {
  if (!isLinux) return;
  createServer((socket) => socket.destroy())
    .on('error', onError)
    .listen(`\0${source}`)
    .unref();
}

/** Where this user has such mounts, alive or not. */
export async function tracelessMountPoints(): Promise<string[]> {
  return (await ffsMounts()).filter(({ source }) => source.startsWith(ownPrefix())).map(({ path }) => path);
}

/** Whether one has lost its folder, but still serves programs or uploads. */
export async function hasDetachedTracelessMount(): Promise<boolean> {
  const sockets = isLinux ? await readFile('/proc/net/unix', 'latin1').catch(() => '') : '';
  const running = sockets.match(new RegExp(`(?<= @)${ownPrefix()}\\w+`, 'g')) ?? [];
  const attached = new Set((await ffsMounts()).map(({ source }) => source));
  return running.some((source) => !attached.has(source));
}
