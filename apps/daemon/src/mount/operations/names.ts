import { hasPictureName, specialTypeOf } from '@ffs/client';
import { nameToBytes } from '@ffs/core';
import { type Context, SET_GROUP_ID } from '../context.ts';
import { Refusal } from '../errno.ts';
import type { Inode } from '../inode.ts';
import type { Request } from '../protocol/replies.ts';
import type { Device, Maker, RenameMode } from '../protocol/requests.ts';

/** Looking up, making, moving and removing names. */
export function nameOperations(context: Context) {
  const { kernel, inodes, view } = context;
  const placeOf = (parent: Inode, name: string) => view.forWriting(inodes.childPath(parent, name));

  async function replyMade(request: Request, parent: Inode, name: string): Promise<void> {
    const stat = await view.stat(inodes.childPath(parent, name));
    if (!stat) throw new Refusal('ESTALE');
    context.replyEntry(request, await inodes.enter(parent, name, stat), stat);
  }

  return {
    async lookup(request: Request, parentNumber: number, name: string) {
      const parent = inodes.get(parentNumber);
      const stat = await view.stat(inodes.childPath(parent, name));
      if (stat) context.replyEntry(request, await inodes.enter(parent, name, stat), stat);
      else kernel.replyEntry(request, undefined);
    },

    async mkdir(request: Request, parentNumber: number, name: string, maker: Maker) {
      const parent = inodes.get(parentNumber);
      const { files, path } = await placeOf(parent, name);
      await files.mkdir(
        path,
        context.newAttributes(parent, { ...maker, mode: maker.mode | (parent.mode & SET_GROUP_ID) }),
      );
      await replyMade(request, parent, name);
    },

    async mknod(request: Request, parentNumber: number, name: string, maker: Maker, device: Device) {
      const parent = inodes.get(parentNumber);
      const { files, path } = await placeOf(parent, name);
      const [type, attributes] = [specialTypeOf(maker.mode), context.newAttributes(parent, maker)];
      if (!type) await (await files.create(path, attributes)).close();
      else if (files.makeSpecial) await files.makeSpecial(path, { type, ...device }, attributes);
      else throw new Refusal('EPERM');
      await replyMade(request, parent, name);
    },

    async symlink(request: Request, parentNumber: number, name: string, target: string, maker: Maker) {
      const parent = inodes.get(parentNumber);
      const { files, path } = await placeOf(parent, name);
      await files.symlink(path, target, context.newAttributes(parent, maker));
      await replyMade(request, parent, name);
    },

    async readlink(request: Request, number: number) {
      const inode = inodes.get(number);
      const stat = inode.removed ? inode.remains() : (await inodes.locate(inode)).stat;
      kernel.replyData(request, [nameToBytes(stat.target ?? '')]);
    },

    async link(request: Request, number: number, parentNumber: number, name: string) {
      const [inode, parent] = [inodes.get(number), inodes.get(parentNumber)];
      const { files, path } = await placeOf(parent, name);
      const existing = await view.forReading((await inodes.locate(inode)).path);
      if (existing.tag !== '') throw new Refusal('EXDEV');
      await files.link(existing.path, path);
      const stat = await files.stat(path);
      if (!stat) throw new Refusal('ESTALE');
      // A copy that shared its id with another file gets one of its own when it is linked.
      inode.id = stat.id;
      context.replyEntry(request, inodes.hand(inode, parent, name, stat), stat);
    },

    async remove(request: Request, parentNumber: number, name: string, isFolder: boolean) {
      const parent = inodes.get(parentNumber);
      const { files, path } = await placeOf(parent, name);
      await files.remove(path, { isFolder });
      parent.unlink(name);
      kernel.replyStatus(request, 0);
    },

    async rename(
      request: Request,
      fromNumber: number,
      fromName: string,
      toNumber: number,
      toName: string,
      mode: RenameMode,
    ) {
      const [from, to] = [inodes.get(fromNumber), inodes.get(toNumber)];
      const [{ files, path }, target] = [await placeOf(from, fromName), await placeOf(to, toName)];
      if (mode !== 'exchange') await files.rename(path, target.path, { overwrite: mode === 'replace' });
      else if (files.exchange) await files.exchange(path, target.path);
      else throw new Refusal('EINVAL');
      const moved = from.detach(fromName);
      const swapped = mode === 'exchange' && to.detach(toName);
      if (swapped) from.attach(fromName, swapped);
      to.unlink(toName);
      if (moved) to.attach(toName, moved);
      // Programs such as rsync write under a passing name.
      if (moved && !hasPictureName(fromName)) context.pictures?.note(moved);
      kernel.replyStatus(request, 0);
    },
  };
}
