import { type FileHandle, type FileKind, joinPath, type Stat } from '@ffs/core';

export type Version = Pick<Stat, 'size' | 'mtime' | 'ctime'>;

/** Some programs keep a file's size and `mtime` when they edit it, but none can keep its `ctime`. */
export const isVersion = (a: Version | undefined, b: Version) =>
  a?.size === b.size && a.mtime === b.mtime && a.ctime === b.ctime;

export interface Name {
  parent: Inode;
  name: string;
}

/** A file or folder that the kernel knows. The kernel speaks of inodes and a volume of paths; this joins them. */
export class Inode {
  readonly number: number;
  readonly kind: FileKind;
  id: string;
  readonly special: Stat['special'];
  /** As last seen. */
  mode!: number;
  uid!: number;
  gid!: number;
  links!: number;
  mtime!: number;
  ctime!: number;
  target: string | undefined;
  /** What the kernel takes it to be, unless the file is open. */
  size: number;
  /** The least size that it had before a change while it was closed. The kernel takes that in some time after it is told. */
  formerSize: number | undefined;
  /** How often the kernel has been told of it and has not forgotten. */
  lookups = 0;
  /** Its last name was removed through this mount. */
  removed = false;
  /** The names under which the kernel has met it. Only hard links have several. */
  names: Name[] = [];
  children: Map<string, Inode> | undefined;
  /** The newest comes last. */
  handles: FileHandle[] | undefined;
  /** How many of its descriptors are open for writing. */
  writers = 0;
  /** Identifies the contents that the kernel may still have in its page cache. Unknown once a writer has had it. */
  cachedVersion: Version | undefined;
  /** Set while pages are being put in that cache. Whatever may change the file waits for it. */
  filling: Promise<unknown> | undefined;

  constructor(number: number, stat: Stat) {
    this.number = number;
    this.kind = stat.kind;
    this.id = stat.id;
    this.special = stat.special;
    this.size = stat.size;
    this.remember(stat);
  }

  /** Folders merge by path, so a folder is whichever one stands in its place. */
  matches(stat: Stat): boolean {
    return stat.kind === this.kind && (stat.id === this.id || stat.kind === 'directory');
  }

  remember(stat: Stat): void {
    if (!this.handles && stat.size !== this.size)
      this.formerSize = Math.min(this.formerSize ?? Infinity, this.size);
    this.mode = stat.mode;
    this.uid = stat.uid;
    this.gid = stat.gid;
    this.links = stat.links;
    this.mtime = stat.mtime;
    this.ctime = stat.ctime;
    this.target = stat.target;
    this.size = stat.size;
  }

  /**
   * What is left to say of it once it is removed. It may be a working directory or an open pipe, or a program may have
   * reached it just before something was renamed over it.
   */
  remains(): Stat {
    const { kind, id, special, mode, uid, gid, size, mtime, target } = this;
    const times = { atime: mtime, mtime, ctime: Date.now(), birthtime: mtime };
    return {
      kind,
      id,
      special,
      mode,
      uid,
      gid,
      size,
      target,
      links: 0,
      ...times,
      hasThumbnail: false,
      position: '',
    };
  }

  /** Undefined once it, or a folder above it, has no name left. */
  path(name: Name | undefined = this.names[0]): string | undefined {
    if (this.number === ROOT_INODE) return '/';
    const parent = name?.parent.path();
    return parent && joinPath(parent, name.name);
  }

  isWithin(ancestor: Inode): boolean {
    return this === ancestor || (this.names[0]?.parent.isWithin(ancestor) ?? false);
  }

  attach(name: string, child: Inode): void {
    if (this.children?.get(name) === child) return;
    this.detach(name);
    this.children ??= new Map();
    this.children.set(name, child);
    child.names = [{ parent: this, name }, ...child.names];
  }

  detach(name: string): Inode | undefined {
    const child = this.children?.get(name);
    if (!child) return undefined;
    this.children?.delete(name);
    child.names = child.names.filter((other) => other.parent !== this || other.name !== name);
    return child;
  }

  /** Detaches a name that no longer exists in the volume. */
  unlink(name: string): void {
    const child = this.detach(name);
    if (child) child.removed = child.kind === 'directory' || --child.links <= 0;
  }

  dropNames(): void {
    for (const { parent, name } of this.names) parent.detach(name);
  }
}

export const ROOT_INODE = 1;

/** Spreads a text over 52 bits. Inode numbers come from ids this way, so they are the same in every mount. */
export function numberOf(text: string): number {
  let [high, low] = [0x811c9dc5, 0x2545f491];
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x9e3779b1) ^ (high >>> 15);
    high = Math.imul(high ^ unit, 0x85ebca6b) ^ (low >>> 13);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0) + ROOT_INODE + 1;
}
