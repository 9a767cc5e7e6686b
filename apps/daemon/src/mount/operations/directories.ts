import { TYPE_BITS, typeBitsOf } from '@ffs/client';
import type { Context } from '../context.ts';
import { Refusal } from '../errno.ts';
import { type Inode, numberOf } from '../inode.ts';
import type { Listing, Request } from '../protocol/replies.ts';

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

  return {
    async opendir(request: Request, number: number) {
      const descriptor = context.newDescriptor();
      opened.set(descriptor, { inode: inodes.get(number) });
      if (!kernel.replyOpen(request, descriptor, 0)) opened.delete(descriptor);
    },

    async readdir(request: Request, descriptor: number, offset: number, bytes: number) {
      const folder = opened.get(descriptor);
      if (!folder) throw new Refusal('EBADF');
      if (offset === 0 || !folder.listing) folder.listing = await list(folder.inode);
      kernel.replyDirectory(request, bytes, offset, folder.listing);
    },

    async releasedir(request: Request, descriptor: number) {
      opened.delete(descriptor);
      kernel.replyStatus(request, 0);
    },
  };
}
