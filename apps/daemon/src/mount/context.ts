import { typeBitsOf } from '@ffs/client';
import type { Attributes, FileHandle, Stat } from '@ffs/core';
import type { Inode } from './inode.ts';
import { InodeTable } from './inode-table.ts';
import type { Pictures } from './pictures.ts';
import type { Kernel, Request, Shown } from './protocol/replies.ts';
import type { Maker } from './protocol/requests.ts';
import type { View } from './view.ts';

/** A folder's own size would make `du` count its contents twice. */
const FOLDER_BYTES = 4096;

export const SET_USER_ID = 0o4000;
export const SET_GROUP_ID = 0o2000;

export type Owner = Pick<Attributes, 'uid' | 'gid'>;

export interface OpenFile {
  inode: Inode;
  handle: FileHandle;
  /** As given to `open`. */
  flags: number;
  isWritten: boolean;
  /** How many reads are under way, and where the last ended. */
  reads: number;
  readTo: number;
}

const isSameVersion = (a: Stat, b: Stat) => a.size === b.size && a.mtime === b.mtime;

/** What the operations of one mount share. */
export class Context {
  readonly inodes: InodeTable;
  readonly openFiles = new Map<number, OpenFile>();
  /** Files that lack a change which was made through a memory map, with the path that each had. */
  readonly lostPages = new Map<Inode, string>();
  #lastDescriptor = 0;

  constructor(
    readonly kernel: Kernel,
    readonly view: View,
    root: Stat,
    /** Whom every file belongs to. Undefined shows the stored owners. */
    readonly owner: Owner | undefined,
    /** Whether small files are read as they are opened. On a remote store that could be a needless download. */
    readonly sendsAhead: boolean,
    readonly pictures?: Pictures,
  ) {
    this.inodes = new InodeTable(view, root, (inodes) => this.#evict(inodes));
  }

  #evict(inodes: Inode[]): Promise<unknown> {
    if (this.kernel.canPrune) return this.kernel.prune(inodes.map(({ number }) => number));
    // A program whose working directory had its name dropped would take that folder for deleted.
    const names = inodes.flatMap((inode) => (inode.kind === 'directory' ? [] : inode.names));
    return this.kernel.dropNames(names.map(({ parent, name }) => ({ parent: parent.number, name })));
  }

  newDescriptor(): number {
    return ++this.#lastDescriptor;
  }

  /** After the view has switched to another volume. A file that this lacks, or has in another version, keeps its old handle. */
  async reopenFiles(): Promise<void> {
    for (const [descriptor, file] of this.openFiles) {
      const { inode, handle: old } = file;
      const path = inode.path();
      const place = path && (await this.view.forReading(path).catch(() => undefined));
      const handle = place && (await place.files.open(place.path).catch(() => undefined));
      if (!handle) continue;
      const stat = handle.stat();
      if (this.openFiles.has(descriptor) && inode.matches(stat) && isSameVersion(stat, old.stat())) {
        file.handle = handle;
        inode.handles?.splice(inode.handles.indexOf(old), 1, handle);
      } else await handle.close();
    }
  }

  show(inode: Inode, stat: Stat): Shown {
    inode.remember(stat);
    const isFolder = stat.kind === 'directory';
    const { uid, gid } = this.owner ?? stat;
    const size = isFolder ? FOLDER_BYTES : stat.size;
    // One link tells `find` that a folder's count of subfolders is unknown.
    const links = isFolder ? 2 + (stat.subfolders ?? -1) : stat.links;
    return {
      number: inode.number,
      mode: typeBitsOf(stat) | stat.mode,
      links: inode.removed ? 0 : links,
      uid,
      gid,
      size,
      usedBytes: size - (stat.holeBytes ?? 0),
      atime: stat.atime,
      mtime: stat.mtime,
      ctime: Math.max(stat.ctime, stat.namedAt ?? -Infinity),
      special: stat.special,
    };
  }

  replyEntry(request: Request, inode: Inode, stat: Stat): void {
    if (!this.kernel.replyEntry(request, this.show(inode, stat))) this.inodes.forget(inode.number, 1);
  }

  /** The attributes of something new in `parent`. */
  newAttributes(parent: Inode, { mode, uid, gid }: Maker): Partial<Attributes> {
    return { mode: mode & 0o7777, uid, gid: parent.mode & SET_GROUP_ID ? parent.gid : gid };
  }
}
