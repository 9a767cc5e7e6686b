import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rm, symlink, writeFile } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { text } from 'node:stream/consumers';
import { onWindows } from '@ffs/core/disk';
import { hasErrno } from '../private-files.ts';

/** The smaller of Linux's and macOS's limits on a socket's path. */
const MAX_SOCKET_PATH = 103;

/** Calls `use` with a name for the socket that is short enough, through a passing symlink if need be. */
async function withShortPath<T>(path: string, use: (path: string) => Promise<T>): Promise<T> {
  // Windows has named pipes instead, outside the filesystem. Each socket has a random name.
  if (onWindows) return use(`\\\\.\\pipe\\ffs-${basename(path)}`);
  if (Buffer.byteLength(path) <= MAX_SOCKET_PATH) return use(path);
  const link = `/tmp/ffs-${randomBytes(8).toString('hex')}`;
  await symlink(dirname(path), link);
  try {
    return await use(join(link, basename(path)));
  } finally {
    await rm(link);
  }
}

/**
 * Answers short questions with JSON. That somebody listens also proves that a process lives: unlike
 * a process id, a socket is never reused, and means the same after a reboot and inside a container.
 */
export async function listen(
  path: string,
  answer: (question: string) => Promise<unknown>,
): Promise<() => Promise<void>> {
  const server = createServer((socket) => {
    socket.on('error', () => socket.destroy());
    socket.once('data', async (question) =>
      socket.end(JSON.stringify((await answer(`${question}`)) ?? null)),
    );
  });
  await withShortPath(path, (short) => once(server.listen(short), 'listening'));
  server.unref();
  // Others find it by listing the folder.
  if (onWindows) await writeFile(path, '');
  return async () => {
    server.close();
    await rm(path, { force: true });
  };
}

async function reach(path: string): Promise<Socket | undefined> {
  try {
    return await withShortPath(path, async (short) => {
      const socket = connect(short);
      await once(socket, 'connect');
      return socket;
    });
  } catch (error) {
    if (hasErrno(error, 'ENOENT', 'ECONNREFUSED')) return undefined;
    throw error;
  }
}

/** In doubt a process counts as living, since its journal must then be left alone. */
export async function isListening(path: string): Promise<boolean> {
  return reach(path).then(
    (socket) => socket?.destroy() !== undefined,
    () => true,
  );
}

/** Undefined if nobody listens, the process ends, or `signal` aborts. */
export async function ask<T>(path: string, question: string, signal?: AbortSignal): Promise<T | undefined> {
  try {
    const socket = await reach(path);
    if (!socket) return undefined;
    if (signal) addAbortSignal(signal, socket);
    socket.write(question);
    return JSON.parse(await text(socket)) ?? undefined;
  } catch {
    return undefined;
  }
}
