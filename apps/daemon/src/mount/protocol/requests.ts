import { constants as fileFlags } from 'node:fs';
import { constants } from 'node:os';
import type { Attributes } from '@ffs/core';
import type { Addon } from '../binding/addon.ts';
import { greeting, LARGEST_WRITE } from './handshake.ts';
import { isMac, Message, unpackDevice } from './message.ts';
import type { Kernel, Request } from './replies.ts';

/** The mode that something new is to have, and who asks for it. The kernel has already applied the umask. */
export type Maker = Pick<Attributes, 'mode' | 'uid' | 'gid'>;

export interface Change {
  attributes: Partial<Attributes>;
  size: number | undefined;
  descriptor: number | undefined;
  caller: number;
}

/** Data that still lies where it arrived. */
export interface Lent {
  data: Uint8Array;
  /** Whether the write is one with `O_SYNC` or `O_DSYNC`. */
  isSynced?: boolean;
  /** Whether it is one with `O_APPEND`. Never on macOS, which writes whole pages back through any descriptor. */
  isAppended?: boolean;
  /** Whether the kernel is writing back what was changed through a memory map. */
  isMapped?: boolean;
  giveBack(): void;
}

export type RenameMode = 'replace' | 'keep' | 'exchange';

/** Inodes and open files are named by their numbers. */
export interface Handlers {
  started(): void;
  forget(inode: number, count: number): void;
  lookup(request: Request, parent: number, name: string): void;
  getattr(request: Request, inode: number): void;
  setattr(request: Request, inode: number, change: Change): void;
  readlink(request: Request, inode: number): void;
  symlink(request: Request, parent: number, name: string, target: string, maker: Maker): void;
  mknod(request: Request, parent: number, name: string, maker: Maker, device: Device): void;
  mkdir(request: Request, parent: number, name: string, maker: Maker): void;
  remove(request: Request, parent: number, name: string, isFolder: boolean): void;
  rename(request: Request, from: number, name: string, to: number, toName: string, mode: RenameMode): void;
  link(request: Request, inode: number, parent: number, name: string): void;
  open(request: Request, inode: number, flags: number): void;
  create(request: Request, parent: number, name: string, maker: Maker, flags: number): void;
  read(request: Request, descriptor: number, offset: number, length: number): void;
  write(request: Request, descriptor: number, offset: number, lent: Lent, caller: number): void;
  allocate(request: Request, descriptor: number, range: Allocation, caller: number): void;
  seek(request: Request, descriptor: number, offset: number, sought: 'data' | 'hole'): void;
  release(request: Request, descriptor: number): void;
  fsync(request: Request): void;
  opendir(request: Request, inode: number, flags: number): void;
  readdir(request: Request, descriptor: number, offset: number, room: number): void;
  readdirplus: Handlers['readdir'];
  releasedir(request: Request, descriptor: number): void;
  statfs(request: Request): void;
  /** Only macOS gives a position, for resource forks. */
  getxattr(request: Request, inode: number, name: string, room: number, position: number): void;
  setxattr(
    request: Request,
    inode: number,
    name: string,
    value: Uint8Array,
    flags: number,
    position: number,
  ): void;
  listxattr(request: Request, inode: number, room: number): void;
  removexattr(request: Request, inode: number, name: string): void;
}

export type Device = ReturnType<typeof unpackDevice>;

export interface Allocation {
  offset: number;
  end: number;
  zeroes: boolean;
  keepsSize: boolean;
}

const { EINVAL, ENOSYS, EOPNOTSUPP } = constants.errno;
const MESSAGE_BYTES = LARGEST_WRITE + 4096;
const MOST_SPARE = 4;
/** Where the header has the request's id, its inode and its caller, and where the body starts, in words. */
const [ID, INODE, UID, GID, BODY] = [2, 4, 6, 7, 10];
const XATTR_WORDS = isMac ? 4 : 2;
const RENAME_MODES: Record<number, RenameMode | undefined> = {
  0: 'replace',
  2: 'exchange',
  [isMac ? 4 : 1]: 'keep',
};
const [KEEP_SIZE, PUNCH_HOLE, ZERO_RANGE] = [1, 2, 16];
const SEEK_DATA = 3;
const WRITE_CACHE = 1;

/** The byte that follows this many words of the body. */
const past = (words: number) => (BODY + words) * 4;

const makerIn = ({ words }: Message, mode: number): Maker => ({ mode, uid: words[UID], gid: words[GID] });

function changeIn(message: Message): Change {
  const { words } = message;
  const given = words[BODY];
  // A double holds milliseconds to the microsecond. Cutting, not rounding, keeps the second.
  const timeAt = (seconds: number, nanoseconds: number) =>
    message.long(BODY + seconds) * 1e3 + Math.floor(words[BODY + nanoseconds] / 1e3) / 1e3;
  const attributes: Partial<Attributes> = {};
  if (given & 1) attributes.mode = words[BODY + 17] & 0o7777;
  if (given & 2) attributes.uid = words[BODY + 19];
  if (given & 4) attributes.gid = words[BODY + 20];
  if (given & 16) attributes.atime = timeAt(8, 14);
  if (given & 32) attributes.mtime = timeAt(10, 15);
  return {
    attributes,
    size: given & 8 ? message.long(BODY + 4) : undefined,
    descriptor: given & 64 ? message.long(BODY + 2) : undefined,
    caller: words[UID],
  };
}

/** Gives what the binding calls when a request has arrived. */
export function dispatcher(addon: Addon, kernel: Kernel, on: Handlers): () => void {
  const spare: Message[] = [];
  let current = new Message(MESSAGE_BYTES);
  addon.receiveInto(current.bytes);

  function lend(start: number, length: number): Lent {
    const lent = current;
    current = spare.pop() ?? new Message(MESSAGE_BYTES);
    addon.receiveInto(current.bytes);
    return {
      data: lent.bytes.subarray(start, start + length),
      isSynced: (lent.words[BODY + 8] & (fileFlags.O_SYNC | fileFlags.O_DSYNC)) !== 0,
      isAppended: !isMac && (lent.words[BODY + 8] & fileFlags.O_APPEND) !== 0,
      isMapped: (lent.words[BODY + 5] & WRITE_CACHE) !== 0,
      giveBack: () => void (spare.length < MOST_SPARE && spare.push(lent)),
    };
  }

  function rename(id: Request, m: Message, hasFlags: boolean): unknown {
    const [start, mode] = [past(hasFlags ? 4 : 2), RENAME_MODES[hasFlags ? m.words[BODY + 2] : 0]];
    if (!mode) return kernel.replyStatus(id, EINVAL);
    return on.rename(id, m.long(INODE), m.nameAt(start), m.long(BODY), m.nameAt(m.after(start)), mode);
  }

  function allocate(id: Request, m: Message): unknown {
    const [offset, mode] = [m.long(BODY + 2), m.words[BODY + 6]];
    if (isMac || mode & ~(KEEP_SIZE | PUNCH_HOLE | ZERO_RANGE)) return kernel.replyStatus(id, EOPNOTSUPP);
    const range = {
      offset,
      end: offset + m.long(BODY + 4),
      zeroes: (mode & (PUNCH_HOLE | ZERO_RANGE)) !== 0,
      keepsSize: (mode & KEEP_SIZE) !== 0,
    };
    return on.allocate(id, m.long(BODY), range, m.words[UID]);
  }

  return () => {
    const m = current;
    const { words } = m;
    const id = m.long(ID);
    const inode = m.long(INODE);
    switch (words[1]) {
      case 1:
        return on.lookup(id, inode, m.nameAt(past(0)));
      case 2:
        return on.forget(inode, m.long(BODY));
      case 3:
        return on.getattr(id, inode);
      case 4:
        return on.setattr(id, inode, changeIn(m));
      case 5:
        return on.readlink(id, inode);
      case 6:
        return on.symlink(id, inode, m.nameAt(past(0)), m.nameAt(m.after(past(0))), makerIn(m, 0o777));
      case 8:
        return on.mknod(id, inode, m.nameAt(past(4)), makerIn(m, words[BODY]), unpackDevice(words[BODY + 1]));
      case 9:
        return on.mkdir(id, inode, m.nameAt(past(2)), makerIn(m, words[BODY]));
      case 10: // unlink
        return on.remove(id, inode, m.nameAt(past(0)), false);
      case 11: // rmdir
        return on.remove(id, inode, m.nameAt(past(0)), true);
      case 12:
        return rename(id, m, isMac);
      case 13:
        return on.link(id, m.long(BODY), inode, m.nameAt(past(2)));
      case 14:
        return on.open(id, inode, words[BODY]);
      case 15:
        return on.read(id, m.long(BODY), m.long(BODY + 2), words[BODY + 4]);
      case 16:
        return on.write(id, m.long(BODY), m.long(BODY + 2), lend(past(10), words[BODY + 4]), words[UID]);
      case 17:
        return on.statfs(id);
      case 18:
        return on.release(id, m.long(BODY));
      case 20: // of a file
      case 30: // of a folder
        return on.fsync(id);
      case 21: {
        const start = m.after(past(XATTR_WORDS));
        const value = new Uint8Array(m.bytes.subarray(start, start + words[BODY]));
        const position = isMac ? words[BODY + 2] : 0;
        return on.setxattr(id, inode, m.nameAt(past(XATTR_WORDS)), value, words[BODY + 1], position);
      }
      case 22:
        return on.getxattr(id, inode, m.nameAt(past(XATTR_WORDS)), words[BODY], isMac ? words[BODY + 2] : 0);
      case 23:
        return on.listxattr(id, inode, words[BODY]);
      case 24:
        return on.removexattr(id, inode, m.nameAt(past(0)));
      case 26:
        kernel.minor = words[BODY + 1];
        kernel.replyWords(id, greeting(kernel.minor, words[BODY + 2], words[BODY + 3]));
        return on.started();
      case 27:
        return on.opendir(id, inode, words[BODY]);
      case 28:
        return on.readdir(id, m.long(BODY), m.long(BODY + 2), words[BODY + 4]);
      case 29:
        return on.releasedir(id, m.long(BODY));
      case 35:
        return on.create(id, inode, m.nameAt(past(4)), makerIn(m, words[BODY + 1]), words[BODY]);
      case 36: // An interrupted request is answered like any other.
        return;
      case 38: // destroy
        return kernel.replyStatus(id, 0);
      case 42:
        for (let i = 0, at = BODY + 2; i < words[BODY]; i++, at += 4) on.forget(m.long(at), m.long(at + 2));
        return;
      case 43:
        return allocate(id, m);
      case 44:
        return on.readdirplus(id, m.long(BODY), m.long(BODY + 2), words[BODY + 4]);
      case 45:
        return rename(id, m, true);
      case 46:
        return on.seek(id, m.long(BODY), m.long(BODY + 2), words[BODY + 4] === SEEK_DATA ? 'data' : 'hole');
      default:
        // The kernel then stops asking: it keeps locks, checks access and copies ranges by itself.
        return kernel.replyStatus(id, ENOSYS);
    }
  };
}
