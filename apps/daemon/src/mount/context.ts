import { typeBitsOf } from '@ffs/client';
import type { Attributes, FileHandle, Stat } from '@ffs/core';
import type { Addon, EntryFields, Request } from './binding/addon.ts';
import type { ReceiveBuffers } from './binding/receive-buffers.ts';
import type { Inode } from './inode.ts';
import { InodeTable } from './inode-table.ts';
import type { Pictures } from './pictures.ts';
import type { View } from './view.ts';

/** How long the kernel may trust a name or an attribute, and so how late it sees another device's change. */
const CACHE_SECONDS = 1;
/** A folder's own size would make `du` count its contents twice. */
const FOLDER_BYTES = 4096;

export const SET_USER_ID = 0o4000;
export const SET_GROUP_ID = 0o2000;

export type Owner = Pick<Attributes, 'uid' | 'gid'>;

export interface OpenFile {
  inode: Inode;
  handle: FileHandle;
  isWritten?: boolean;
}

/** What the operations of one mount share. */
export class Context {
  readonly inodes: InodeTable;
  readonly openFiles = new Map<number, OpenFile>();
  readonly #entry: EntryFields = new Float64Array(12);
  #lastDescriptor = 0;

  constructor(
    readonly kernel: Addon,
    readonly buffers: ReceiveBuffers,
    readonly view: View,
    root: Stat,
    /** Whom every file belongs to. Undefined shows the stored owners. */
    readonly owner: Owner | undefined,
    /** Whether small files are read as they are opened. On a remote store that could be a needless download. */
    readonly sendsAhead: boolean,
    readonly pictures?: Pictures,
  ) {
    this.inodes = new InodeTable(view, root);
  }

  newDescriptor(): number {
    return ++this.#lastDescriptor;
  }

  /** After the view has switched to another volume. A file that this lacks keeps its old handle. */
  async reopenFiles(): Promise<void> {
    for (const [descriptor, file] of this.openFiles) {
      const { inode, handle: old } = file;
      const path = inode.path();
      const place = path && (await this.view.forReading(path).catch(() => undefined));
      const handle = place && (await place.files.open(place.path).catch(() => undefined));
      if (!handle) continue;
      if (this.openFiles.has(descriptor) && inode.matches(handle.stat())) {
        file.handle = handle;
        inode.handles?.splice(inode.handles.indexOf(old), 1, handle);
      } else await handle.close();
    }
  }

  /** The result is overwritten by the next call. */
  fieldsOf(inode: Inode, stat: Stat): EntryFields {
    inode.remember(stat);
    const isFolder = stat.kind === 'directory';
    const { uid, gid } = this.owner ?? stat;
    const fields = this.#entry;
    fields[0] = inode.number;
    fields[1] = typeBitsOf(stat) | stat.mode;
    // One link tells `find` that a folder's count of subfolders is unknown.
    fields[2] = inode.removed ? 0 : isFolder ? 1 : stat.links;
    fields[3] = uid;
    fields[4] = gid;
    fields[5] = isFolder ? FOLDER_BYTES : stat.size;
    fields[6] = stat.atime;
    fields[7] = stat.mtime;
    fields[8] = stat.ctime;
    fields[9] = CACHE_SECONDS;
    fields[10] = stat.special?.major ?? 0;
    fields[11] = stat.special?.minor ?? 0;
    return fields;
  }

  replyEntry(request: Request, inode: Inode, stat: Stat): void {
    if (!this.kernel.replyEntry(request, this.fieldsOf(inode, stat))) this.inodes.forget(inode.number, 1);
  }

  replyAbsent(request: Request): void {
    this.#entry.fill(0)[9] = CACHE_SECONDS;
    this.kernel.replyEntry(request, this.#entry);
  }

  /** The attributes of something new in `parent`. The kernel has already applied the umask. */
  newAttributes(parent: Inode, mode: number, uid: number, gid: number): Partial<Attributes> {
    return { mode: mode & 0o7777, uid, gid: parent.mode & SET_GROUP_ID ? parent.gid : gid };
  }
}
