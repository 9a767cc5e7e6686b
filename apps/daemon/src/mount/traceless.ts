// A writable mount with --no-trace has no journal folder through which commands would find it. Its name in the mount
// table tells whose it is, and on Linux a socket of that name, which is on no disk, outlasts that entry.

import { createHash, randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { stateDirectory } from '@ffs/machine';
import { ffsMounts, isStale, SOURCE } from './mount-point.ts';

const isLinux = process.platform === 'linux';

/** What the socket says at once, and what it adds if the mount ends with everything stored. */
const [RUNNING, STORED] = ['?', '!'];
/** Any user can connect. */
const MOST_WATCHERS = 64;

const digest = (text: string) => createHash('sha256').update(text).digest('hex').slice(0, 8);

/** Of this user's mounts that take changes without a journal. A classic volume's is called just that. */
export const ownSource = () => `${SOURCE.withoutJournal}-${digest(stateDirectory())}`;

const ownPrefix = (mountPoint?: string) => `${ownSource()}-${mountPoint ? digest(mountPoint) : ''}`;

export const newTracelessSource = (mountPoint: string) =>
  ownPrefix(mountPoint) + randomBytes(4).toString('hex');

/** Shows that this process lives and whether it ends well, and tells nothing else. */
export function markAsRunning(source: string, onError: (error: unknown) => void): void {
  if (!isLinux) return;
  const watchers = new Set<Socket>();
  const server = createServer((socket) => {
    watchers.add(socket);
    socket.on('error', () => {}).on('close', () => watchers.delete(socket));
    socket.resume().unref().write(RUNNING);
  });
  server.maxConnections = MOST_WATCHERS;
  server.on('error', onError).listen(`\0${source}`).unref();
  process.on('exit', (status) => {
    if (status === 0) for (const socket of watchers) socket.write(STORED);
  });
}

/** Waits for the end of the mount of that name, and tells whether it failed. One without such a socket gives no sign. */
export async function endsInFailure(source: string | undefined, signal: AbortSignal): Promise<boolean> {
  if (!isLinux || !source?.startsWith(SOURCE.withoutJournal)) return false;
  let heard = '';
  await new Promise((resolve) =>
    connect({ path: `\0${source}`, signal })
      .on('data', (data) => {
        heard += data;
      })
      .on('error', () => {})
      .on('close', resolve),
  );
  return heard === RUNNING;
}

/** Where this user has such mounts, alive or not. */
export async function tracelessMountPoints(): Promise<string[]> {
  return (await ffsMounts()).filter(({ source }) => source.startsWith(ownPrefix())).map(({ path }) => path);
}

/** Where one of them, or a mount of a classic volume, has died with all that it had not uploaded. */
export async function deadWithoutJournal(only?: string): Promise<string[]> {
  const dead: string[] = [];
  // A folder that is asked about may have been mounted with another state folder.
  const prefix = only === undefined ? ownSource() : `${SOURCE.withoutJournal}-`;
  for (const { source, path } of await ffsMounts())
    if (source.startsWith(prefix) && path === (only ?? path) && (await isStale(path))) dead.push(path);
  return dead;
}

/** The names of those whose process runs (for that folder, if given). */
export async function runningTracelessMounts(mountPoint?: string): Promise<string[]> {
  const sockets = isLinux ? await readFile('/proc/net/unix', 'latin1').catch(() => '') : '';
  return [...new Set(sockets.match(new RegExp(`(?<= @)${ownPrefix(mountPoint)}\\w+`, 'g')))];
}

/** The names of those that have lost their folder (that one, if given), but still serve programs or upload. */
export async function detachedTracelessMounts(mountPoint?: string): Promise<string[]> {
  const running = await runningTracelessMounts(mountPoint);
  const attached = new Set((await ffsMounts()).map(({ source }) => source));
  return running.filter((source) => !attached.has(source));
}
