import { TYPE_BITS, typeBitsOf } from '@ffs/client';
import type { Context } from '../context.ts';
import { Refusal } from '../errno.ts';
import { type Inode, numberOf } from '../inode.ts';
import { endOfPage, type Listing, type Request, type Shown } from '../protocol/replies.ts';
import { SNAPSHOTS_ID } from '../snapshots.ts';

/** A folder is listed whole when reading starts, so that removing entries meanwhile makes it skip none. */
export function directoryOperations(context: Context) {
  const { kernel, inodes, view } = context;
  const opened = new Map<number, { inode: Inode; listing?: Listing }>();

  async function list(inode: Inode): Promise<Listing> {
    const { path } = await inodes.locate(inode);
    const listing: Listing = {
      names: ['.', '..'],
      numbers: [inode.number, (inode.names[0]?.parent ?? inode).number],
      modes: [TYPE_BITS.directory, TYPE_BITS.directory],
    };
    for await (const stat of view.list(path)) {
      const { name, id } = stat;
      const known = inode.children?.get(name);
      listing.names.push(name);
      listing.numbers.push(known?.id === id ? known.number : numberOf(id));
      listing.modes.push(typeBitsOf(stat));
    }
    return listing;
  }

  async function listed(descriptor: number, offset: number) {
    const folder = opened.get(descriptor);
    if (!folder) throw new Refusal('EBADF');
    if (offset === 0 || !folder.listing) folder.listing = await list(folder.inode);
    return { inode: folder.inode, listing: folder.listing };
  }

  /** As a lookup would, unless the kernel knows the name already. A failure is left for a lookup to report. */
  async function introduce(parent: Inode, name: string): Promise<Shown | undefined> {
    if (name === '.' || name === '..' || parent.children?.has(name)) return undefined;
    try {
      const stat = await view.stat(inodes.childPath(parent, name));
      return stat && context.show(await inodes.enter(parent, name, stat), stat);
    } catch {
      return undefined;
    }
  }

  return {
    async opendir(request: Request, number: number) {
      const descriptor = context.newDescriptor();
      opened.set(descriptor, { inode: inodes.get(number) });
      if (!kernel.replyOpen(request, descriptor, 0)) opened.delete(descriptor);
    },

    async readdir(request: Request, descriptor: number, offset: number, room: number) {
      const { listing } = await listed(descriptor, offset);
      kernel.replyDirectory(request, listing, offset, endOfPage(listing, offset, room, false));
    },

    async readdirplus(request: Request, descriptor: number, offset: number, room: number) {
      const { inode, listing } = await listed(descriptor, offset);
      const end = endOfPage(listing, offset, room, true);
      const shown: (Shown | undefined)[] = [];
      for (let index = offset; index < end; index++) {
        // Each past state would have to be opened.
        shown.push(inode.id === SNAPSHOTS_ID ? undefined : await introduce(inode, listing.names[index]));
      }
      if (kernel.replyDirectory(request, listing, offset, end, shown)) return;
      for (const entry of shown) if (entry) inodes.forget(entry.number, 1);
    },

    async releasedir(request: Request, descriptor: number) {
      opened.delete(descriptor);
      kernel.replyStatus(request, 0);
    },
  };
}
