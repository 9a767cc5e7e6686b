// A writable mount with --no-trace has no journal folder through which commands would find it. Its name in the mount
// table tells whose it is, and on Linux a socket of that name, which is on no disk, outlasts that entry.

import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { stateDirectory } from '@ffs/machine';
import { ffsMounts, isStale, SOURCE } from './mount-point.ts';

const isLinux = process.platform === 'linux';

const digest = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** Of this user's mounts that take changes without a journal. A classic volume's is called just that. */
export const ownSource = () => `${SOURCE.withoutJournal}-${digest(stateDirectory())}`;

const ownPrefix = (mountPoint?: string) => `${ownSource()}-${mountPoint ? digest(mountPoint) : ''}`;

export const newTracelessSource = (mountPoint: string) =>
  ownPrefix(mountPoint) + randomBytes(4).toString('hex');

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

/** Where one of them, or a mount of a classic volume, has died with all that it had not uploaded. */
export async function deadWithoutJournal(only?: string): Promise<string[]> {
  const dead: string[] = [];
  for (const { source, path } of await ffsMounts())
    if (source.startsWith(ownSource()) && path === (only ?? path) && (await isStale(path))) dead.push(path);
  return dead;
}

/** Whether one has lost its folder (that one, if given), but still serves programs or uploads. */
export async function hasDetachedTracelessMount(mountPoint?: string): Promise<boolean> {
  const sockets = isLinux ? await readFile('/proc/net/unix', 'latin1').catch(() => '') : '';
  const running = sockets.match(new RegExp(`(?<= @)${ownPrefix(mountPoint)}\\w+`, 'g')) ?? [];
  const attached = new Set((await ffsMounts()).map(({ source }) => source));
  return running.some((source) => !attached.has(source));
}
