import { constants } from 'node:fs';
import { type FileHandle, hasCode, type Stat } from '@ffs/core';
import type { Context, OpenFile } from '../context.ts';
import { Refusal } from '../errno.ts';
import { type Inode, isVersion, type Version } from '../inode.ts';
import { cacheUse, isForWriting, isScattered, readAround, sendAhead } from '../page-cache.ts';
import { KEEP_CACHE, type Request } from '../protocol/replies.ts';
import type { Allocation, Lent, Maker } from '../protocol/requests.ts';
import { tagged } from '../view.ts';
import { withoutPrivileges } from './attributes.ts';

const versionOf = ({ size, mtime, ctime }: Stat): Version => ({ size, mtime, ctime });

/**
 * Whether another device has changed the size since the kernel was told, or the file since it was opened. Every
 * opening is then refused until the kernel has looked again, or it would take the old end for the file's.
 */
const isOutdated = ({ handles, size }: Inode, stat: Stat) =>
  handles ? handles.at(-1)?.isSuperseded?.() : size !== stat.size;

/** Opening, reading, writing and closing files. */
export function contentOperations(context: Context, sync: () => Promise<void>) {
  const { kernel, inodes, view, openFiles } = context;

  function keepOpen(inode: Inode, handle: FileHandle, flags: number): number {
    const descriptor = context.newDescriptor();
    openFiles.set(descriptor, { inode, handle, flags, isWritten: false, reads: 0, readTo: 0 });
    inode.handles = [...(inode.handles ?? []), handle];
    if (isForWriting(flags)) inode.writers++;
    // The next opening then empties the cache, which also writes out what was changed through a memory map.
    if (inode.writers > 0) inode.cachedVersion = undefined;
    return descriptor;
  }

  function fileOf(descriptor: number): OpenFile {
    const file = openFiles.get(descriptor);
    if (!file) throw new Refusal('EBADF');
    return file;
  }

  function isHeld(handle: FileHandle, inode: Inode): boolean {
    return inode.handles?.includes(handle) ?? false;
  }

  async function close(descriptor: number): Promise<void> {
    const { inode, handle, flags, isWritten } = fileOf(descriptor);
    openFiles.delete(descriptor);
    if (isForWriting(flags)) inode.writers--;
    ({ size: inode.size, mtime: inode.mtime, ctime: inode.ctime } = handle.stat());
    inode.handles?.splice(inode.handles.indexOf(handle), 1);
    if (inode.handles?.length === 0) inode.handles = undefined;
    if (!isHeld(handle, inode)) await handle.close();
    if (isWritten) context.pictures?.note(inode);
  }

  async function openAt(pathInMount: string, inode: Inode, flags: number): Promise<FileHandle | undefined> {
    const writes = isForWriting(flags);
    const { files, path, tag } = await (writes ? view.forWriting(pathInMount) : view.forReading(pathInMount));
    try {
      const handle = await files.open(path);
      const stat = tagged(handle.stat(), tag);
      if (inode.matches(stat) && !isOutdated(inode, stat)) return handle;
      await handle.close();
    } catch (error) {
      if (!hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR', 'EINVAL')) throw error;
    }
    return undefined;
  }

  async function openHandle(inode: Inode, flags: number): Promise<FileHandle> {
    // Most files have one name and are not open yet, which spares a search.
    const path = inode.names.length === 1 && !inode.handles ? inode.path() : (await inodes.find(inode))?.path;
    const handle = path === undefined ? undefined : await openAt(path, inode, flags);
    if (handle) return handle;
    // A file with no name left can still be opened again through /proc/self/fd.
    const held = inode.removed ? inode.handles?.at(-1) : undefined;
    if (!held) throw new Refusal('ESTALE');
    return held;
  }

  /** The handle through which `caller` is about to change a file's contents. */
  async function forChanging(descriptor: number, caller: number): Promise<FileHandle> {
    const file = fileOf(descriptor);
    const { inode, handle } = file;
    file.isWritten = true;
    if (caller !== 0 && withoutPrivileges(inode.mode) !== inode.mode) {
      inode.mode = withoutPrivileges(inode.mode);
      await handle.setAttributes({ mode: inode.mode });
    }
    return handle;
  }

  return {
    async open(request: Request, number: number, flags: number) {
      const inode = inodes.get(number);
      const handle = await openHandle(inode, flags);
      if (context.sendsAhead && !isForWriting(flags)) await sendAhead(kernel, inode, handle);
      const version = versionOf(handle.stat());
      const keepCache = isVersion(inode.cachedVersion, version) ? KEEP_CACHE : 0;
      inode.cachedVersion = version;
      const descriptor = keepOpen(inode, handle, flags);
      if (inode.filling) await inode.filling;
      if (!kernel.replyOpen(request, descriptor, keepCache | cacheUse(flags, inode))) await close(descriptor);
    },

    async create(request: Request, parentNumber: number, name: string, maker: Maker, flags: number) {
      const parent = inodes.get(parentNumber);
      const { files, path } = await view.forWriting(inodes.childPath(parent, name));
      const handle = await files.create(path, context.newAttributes(parent, maker)).catch((error) => {
        // Another device has made it since the kernel looked. After ESTALE the kernel opens that one.
        throw hasCode(error, 'EEXIST') && !(flags & constants.O_EXCL) ? new Refusal('ESTALE') : error;
      });
      const stat = handle.stat();
      const inode = await inodes.enter(parent, name, stat);
      const descriptor = keepOpen(inode, handle, flags);
      if (kernel.replyCreate(request, context.show(inode, stat), descriptor, cacheUse(flags, inode))) return;
      inodes.forget(inode.number, 1);
      await close(descriptor);
    },

    async read(request: Request, descriptor: number, offset: number, length: number) {
      const file = fileOf(descriptor);
      const { handle } = file;
      const readsAround = isScattered(file, offset, length);
      file.readTo = offset + length;
      file.reads++;
      try {
        const around = readsAround ? await readAround(kernel, file, offset, length) : undefined;
        const pieces = around ?? (await handle.readPieces?.(offset, length));
        kernel.replyData(request, pieces ?? [await handle.read(offset, length)]);
      } finally {
        file.reads--;
      }
    },

    async write(request: Request, descriptor: number, offset: number, lent: Lent, caller: number) {
      const inode = openFiles.get(descriptor)?.inode;
      try {
        const handle = await forChanging(descriptor, caller);
        // Not always, since a write with RWF_NOAPPEND looks the same.
        const findsEnd = lent.isAppended && offset >= (inode?.formerSize ?? Infinity);
        const place = findsEnd ? handle.stat().size : offset;
        if (inode && findsEnd && place === offset) inode.formerSize = undefined;
        await handle.write(place, lent.data);
      } catch (error) {
        // The kernel drops the pages, and the program may never hear of it.
        if (inode && lent.isMapped && !context.lostPages.has(inode)) {
          context.lostPages.set(inode, inode.path() ?? 'a file');
          // It must outlast the kernel's memory, to learn when the file is removed or written anew.
          inode.lookups++;
        }
        throw error;
      } finally {
        lent.giveBack();
      }
      // The kernel sends no fsync of its own after a write past its cache.
      if (lent.isSynced) await sync();
      kernel.replyNumber(request, lent.data.length);
    },

    /** A store cannot set room aside, so only the size and the zeros take effect. */
    async allocate(request: Request, descriptor: number, range: Allocation, caller: number) {
      const handle = await forChanging(descriptor, caller);
      if (!handle.punchHole) throw new Refusal('ENOTSUP');
      if (!range.keepsSize && range.end > handle.stat().size) await handle.truncate(range.end);
      if (range.zeroes) await handle.punchHole(range.offset, range.end - range.offset);
      kernel.replyStatus(request, 0);
    },

    async seek(request: Request, descriptor: number, offset: number, sought: 'data' | 'hole') {
      const { handle } = fileOf(descriptor);
      const { size } = handle.stat();
      if (offset < 0 || offset >= size) throw new Refusal('ENXIO');
      const found = (await handle.seek?.(offset, sought)) ?? (sought === 'data' ? offset : size);
      if (sought === 'data' && found >= size) throw new Refusal('ENXIO');
      kernel.replyNumber(request, found);
    },

    async release(request: Request, descriptor: number) {
      await close(descriptor);
      kernel.replyStatus(request, 0);
    },
  };
}
