import { constants } from 'node:fs';
import type { Context } from '../context.ts';
import { errnoOf, needsExplaining, Refusal } from '../errno.ts';
import { ROOT_INODE } from '../inode.ts';
import { PathLock } from '../path-lock.ts';
import type { Request } from '../protocol/replies.ts';
import type { Handlers } from '../protocol/requests.ts';
import type { Space } from '../space.ts';
import { attributeOperations } from './attributes.ts';
import { contentOperations } from './contents.ts';
import { directoryOperations } from './directories.ts';
import { extendedAttributeOperations, isSupported } from './extended-attributes.ts';
import { nameOperations } from './names.ts';

const BLOCK_BYTES = 4096;
const NOT_SUPPORTED = new Refusal('ENOTSUP');

/** It answers the request, or throws before it has. */
type Operation<Rest extends unknown[]> = (request: Request, ...rest: Rest) => Promise<void>;

export interface Services {
  started(): void;
  sync(): Promise<void>;
  /** Covers memory maps too, and fails with ENODATA if the store lacks something even then. */
  syncAll(): Promise<void>;
  space(): Promise<Space>;
  /** Told of failures that an errno does not explain. */
  onError(error: unknown): void;
}

export function handlersOf(context: Context, services: Services): Handlers {
  const { kernel, inodes } = context;
  const lock = new PathLock();

  function refuse(request: Request, error: unknown): void {
    const errno = errnoOf(error);
    if (needsExplaining(errno, error)) services.onError(error);
    kernel.replyStatus(request, errno);
  }

  const atOnce =
    <Rest extends unknown[]>(operation: Operation<Rest>) =>
    (request: Request, ...rest: Rest) =>
      void operation(request, ...rest).catch((error) => refuse(request, error));
  const locking =
    (alone: boolean) =>
    <Rest extends unknown[]>(operation: Operation<Rest>) =>
    async (request: Request, ...rest: Rest) => {
      const turn = lock.enter(alone);
      if (turn) await turn;
      try {
        await operation(request, ...rest);
      } catch (error) {
        refuse(request, error);
      }
      lock.leave();
    };
  const [usingPaths, changingPaths] = [locking(false), locking(true)];

  const names = nameOperations(context);
  const attributes = attributeOperations(context);
  const contents = contentOperations(context, services.sync);
  const directories = directoryOperations(context);
  const extended = extendedAttributeOperations(context);
  const getxattr = usingPaths(extended.getxattr);

  return {
    started: services.started,
    lookup: usingPaths(names.lookup),
    forget: (number, count) => inodes.forget(number, count),
    mkdir: usingPaths(names.mkdir),
    mknod: usingPaths(names.mknod),
    symlink: usingPaths(names.symlink),
    readlink: usingPaths(names.readlink),
    link: usingPaths(names.link),
    remove: changingPaths(names.remove),
    rename: changingPaths(names.rename),
    getattr: usingPaths(attributes.getattr),
    setattr: usingPaths(attributes.setattr),
    open: usingPaths(contents.open),
    create: usingPaths(contents.create),
    read: atOnce(contents.read),
    write: atOnce(contents.write),
    allocate: atOnce(contents.allocate),
    seek: atOnce(contents.seek),
    release: atOnce(contents.release),
    opendir: atOnce(async (request, number: number, flags: number) => {
      // This is how a command asks a mount that has no socket. During an fsync the kernel would keep the folder locked.
      if (number === ROOT_INODE && flags & constants.O_SYNC) await services.syncAll();
      await directories.opendir(request, number);
    }),
    readdir: usingPaths(directories.readdir),
    readdirplus: usingPaths(directories.readdirplus),
    releasedir: atOnce(directories.releasedir),
    // Linux asks for a file's capabilities before its first write, so this refusal is worth a short cut.
    getxattr: (request, number, name, room, position) =>
      isSupported(name) ? getxattr(request, number, name, room, position) : refuse(request, NOT_SUPPORTED),
    listxattr: usingPaths(extended.listxattr),
    removexattr: usingPaths(extended.removexattr),
    setxattr: usingPaths(extended.setxattr),
    fsync: atOnce(async (request) => {
      await services.sync();
      kernel.replyStatus(request, 0);
    }),
    statfs: atOnce(async (request) => {
      const { totalBytes, freeBytes } = await services.space();
      kernel.replySpace(request, BLOCK_BYTES, totalBytes / BLOCK_BYTES, freeBytes / BLOCK_BYTES);
    }),
  };
}
