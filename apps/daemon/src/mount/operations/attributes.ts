import { constants } from 'node:fs';
import { type Context, SET_GROUP_ID, SET_USER_ID } from '../context.ts';
import { Refusal } from '../errno.ts';
import type { Inode } from '../inode.ts';
import type { Request } from '../protocol/replies.ts';
import type { Change } from '../protocol/requests.ts';

/** A file's mode after somebody other than root has changed its contents, or anybody its owner. */
export function withoutPrivileges(mode: number): number {
  return mode & ~(mode & constants.S_IXGRP ? SET_USER_ID | SET_GROUP_ID : SET_USER_ID);
}

export function attributeOperations(context: Context) {
  const { kernel, inodes, view } = context;

  async function getattr(request: Request, number: number): Promise<void> {
    const inode = inodes.get(number);
    const stat =
      inode.handles?.at(-1)?.stat() ?? (inode.removed ? inode.remains() : (await inodes.locate(inode)).stat);
    kernel.replyAttributes(request, context.show(inode, stat));
  }

  async function change(inode: Inode, { descriptor, size, attributes: changes }: Change) {
    const hasChanges = Object.keys(changes).length > 0;
    const given = descriptor === undefined ? undefined : context.openFiles.get(descriptor)?.handle;
    const found = given ? undefined : await inodes.find(inode);
    if (found) {
      const { files, path } = await view.forWriting(found.path);
      if (size !== undefined) {
        const handle = await files.open(path);
        await handle.truncate(size).finally(() => handle.close());
      }
      if (hasChanges) await files.setAttributes(path, changes);
      return;
    }
    const handle = given ?? inode.handles?.at(-1);
    if (!handle) throw new Refusal(inode.removed ? 'ENOENT' : 'ESTALE');
    if (size !== undefined) await handle.truncate(size);
    if (hasChanges) await handle.setAttributes(changes);
  }

  return {
    getattr,

    async setattr(request: Request, number: number, wanted: Change) {
      const inode = inodes.get(number);
      const { attributes, size, caller } = wanted;
      const { uid, gid } = attributes;
      const losesPrivileges = uid !== undefined || gid !== undefined || (size !== undefined && caller !== 0);
      if (losesPrivileges && inode.kind === 'file' && withoutPrivileges(inode.mode) !== inode.mode) {
        attributes.mode ??= withoutPrivileges(inode.mode);
      }
      await change(inode, wanted);
      if (size === 0 && context.lostPages.delete(inode)) inode.lookups--;
      if (inode.filling) await inode.filling;
      await getattr(request, number);
      // The kernel takes in the size that it has set before it lets anybody write.
      if (size !== undefined) inode.formerSize = undefined;
    },
  };
}
