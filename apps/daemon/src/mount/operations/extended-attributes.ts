import { nameToBytes } from '@ffs/core';
import type { Context } from '../context.ts';
import { Refusal } from '../errno.ts';
import type { Request } from '../protocol/replies.ts';

const isMac = process.platform === 'darwin';
const [XATTR_CREATE, XATTR_REPLACE] = isMac ? [2, 4] : [1, 2];

/** Access lists and capabilities would promise rules that this filesystem does not enforce. */
export function isSupported(name: string): boolean {
  return isMac || name.startsWith('user.') || name.startsWith('trusted.');
}

export function extendedAttributeOperations({ kernel, inodes, view }: Context) {
  async function attributesOf(number: number): Promise<Map<string, Uint8Array>> {
    const found = await inodes.find(inodes.get(number));
    if (!found) return new Map();
    const { files, path } = await view.forReading(found.path);
    return files.extendedAttributes(path);
  }

  async function forChanging(number: number, name: string) {
    if (!isSupported(name)) throw new Refusal('ENOTSUP');
    const inode = inodes.get(number);
    const { files, path } = await view.forWriting((await inodes.locate(inode)).path);
    const set = async (value: Uint8Array | undefined) => {
      await files.setExtendedAttribute(path, name, value);
      inode.ctime = (await files.stat(path))?.ctime ?? inode.ctime;
    };
    return { set, old: (await files.extendedAttributes(path)).get(name) };
  }

  /** No room asks how much is needed. */
  function replyWithin(request: Request, room: number, value: Uint8Array): void {
    if (room === 0) kernel.replyNumber(request, value.length);
    else if (value.length > room) throw new Refusal('ERANGE');
    else kernel.replyData(request, [value]);
  }

  return {
    async getxattr(request: Request, number: number, name: string, room: number, position: number) {
      const value = (await attributesOf(number)).get(name);
      if (!value) throw new Refusal('ENOATTR');
      // macOS reads a resource fork in parts.
      const inParts = name === 'com.apple.ResourceFork' && room > 0;
      replyWithin(request, room, inParts ? value.subarray(position, position + room) : value);
    },

    async listxattr(request: Request, number: number, room: number) {
      const names = [...(await attributesOf(number)).keys()].filter(isSupported);
      replyWithin(request, room, nameToBytes(names.map((name) => `${name}\0`).join('')));
    },

    async setxattr(
      request: Request,
      number: number,
      name: string,
      value: Uint8Array,
      flags: number,
      position: number,
    ) {
      const { set, old } = await forChanging(number, name);
      if (old && flags & XATTR_CREATE) throw new Refusal('EEXIST');
      if (!old && flags & XATTR_REPLACE) throw new Refusal('ENOATTR');
      if (position > (old?.length ?? 0)) throw new Refusal('EINVAL');
      const whole = old && position > 0 ? Buffer.concat([old.subarray(0, position), value]) : value;
      await set(whole);
      kernel.replyStatus(request, 0);
    },

    async removexattr(request: Request, number: number, name: string) {
      const { set, old } = await forChanging(number, name);
      if (!old) throw new Refusal('ENOATTR');
      await set(undefined);
      kernel.replyStatus(request, 0);
    },
  };
}
