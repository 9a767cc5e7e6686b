import { joinPath, type Stat } from '@ffs/core';
import { Refusal } from './errno.ts';
import { Inode, isVersion, numberOf, ROOT_INODE } from './inode.ts';
import { Claims, numberAfter } from './inode-numbers.ts';
import type { View } from './view.ts';

export interface Located {
  path: string;
  stat: Stat;
}

/** The kernel would keep inodes until the machine's memory is full, so it is asked to drop those beyond. */
const MOST_INODES = 100_000;

/** Has the kernel forget those of these inodes that are not in use. */
export type Evict = (inodes: Inode[]) => Promise<unknown>;

const isLinked = ({ kind, links }: Stat) => kind !== 'directory' && links > 1;

/**
 * The inodes that the kernel holds. Another device may move or replace a file at any time; ESTALE then
 * makes the kernel look the path up again.
 */
export class InodeTable {
  readonly #view: View;
  readonly #inodes = new Map<number, Inode>();
  /** The inode that all names of a hard-linked file share, by its id. Its number need not be the id's own. */
  readonly #linked = new Map<string, Inode>();
  readonly #claims = new Claims();
  readonly #evict: Evict;
  readonly #most: number;
  #untilEviction = 0;
  /** Set while the kernel is being asked to drop inodes. */
  evicting: Promise<unknown> | undefined;

  constructor(view: View, root: Stat, evict: Evict, most = MOST_INODES) {
    this.#view = view;
    this.#evict = evict;
    this.#most = most;
    this.#inodes.set(ROOT_INODE, new Inode(ROOT_INODE, root));
  }

  get(number: number): Inode {
    const inode = this.#inodes.get(number);
    if (!inode) throw new Refusal('ESTALE');
    return inode;
  }

  childPath(parent: Inode, name: string): string {
    const path = parent.path();
    if (path === undefined) throw new Refusal(parent.removed ? 'ENOENT' : 'ESTALE');
    return joinPath(path, name);
  }

  /** A path that still leads to this inode. */
  async find(inode: Inode): Promise<Located | undefined> {
    for (const name of inode.number === ROOT_INODE ? [undefined] : inode.names) {
      const path = inode.path(name);
      const stat = path === undefined ? undefined : await this.#view.stat(path);
      if (path === undefined || !stat || !inode.matches(stat)) continue;
      if (!(await this.#isSuperseded(inode, { path, stat }))) return { path, stat };
    }
    return undefined;
  }

  async locate(inode: Inode): Promise<Located> {
    const found = await this.find(inode);
    if (!found) throw new Refusal(inode.removed ? 'ENOENT' : 'ESTALE');
    return found;
  }

  /** The inode of what stands under this name, counted as handed to the kernel. */
  async enter(parent: Inode, name: string, stat: Stat): Promise<Inode> {
    const open = parent.children?.get(name);
    if (open?.handles && (await this.#isSuperseded(open, { path: this.childPath(parent, name), stat }))) {
      parent.detach(name);
    }
    const own = numberOf(stat.id);
    const first = () => this.#linked.get(stat.id)?.number ?? own;
    let number = first();
    for (;;) {
      const known = parent.children?.get(name);
      if (known?.matches(stat)) return this.hand(known, parent, name, stat);
      const other = this.#inodes.get(number);
      if (!other) {
        const needsClaim = stat.kind !== 'directory' && (number === own || !this.#claims.isFull);
        if (needsClaim && !this.#claims.take(number, stat)) {
          number = numberAfter(number, stat);
          continue;
        }
        const inode = new Inode(number, stat);
        this.#inodes.set(number, inode);
        if (this.#inodes.size > this.#most && --this.#untilEviction <= 0) this.#evictOldest();
        return this.hand(inode, parent, name, stat);
      }
      const relation = await this.#relate(other, parent, { path: this.childPath(parent, name), stat });
      if (this.#inodes.get(number) !== other) {
        number = first();
        continue;
      }
      if (relation === 'moved') other.dropNames();
      if (relation !== 'different') return this.hand(other, parent, name, stat);
      number = numberAfter(number, stat);
    }
  }

  #evictOldest(): void {
    if (this.evicting) return;
    this.#untilEviction = this.#most / 10;
    const oldest: Inode[] = [];
    const count = this.#inodes.size - this.#most + this.#untilEviction;
    for (const inode of this.#inodes.values()) if (oldest.push(inode) >= count) break;
    // What the kernel keeps goes to the back of the line.
    for (const inode of oldest) {
      this.#inodes.delete(inode.number);
      this.#inodes.set(inode.number, inode);
    }
    // A folder can go only after its files, which came later.
    const unused = oldest.reverse().filter(({ number, handles }) => !handles && number !== ROOT_INODE);
    this.evicting = this.#evict(unused).finally(() => {
      this.evicting = undefined;
    });
  }

  hand(inode: Inode, parent: Inode, name: string, stat: Stat): Inode {
    if (isLinked(stat) && this.#linked.get(stat.id) !== inode) {
      // Its other names would go on leading to an earlier inode, with a size and a cache of its own.
      this.#linked.get(stat.id)?.dropNames();
      this.#linked.set(stat.id, inode);
    }
    parent.attach(name, inode);
    inode.lookups++;
    return inode;
  }

  forget(number: number, count: number): void {
    const inode = this.#inodes.get(number);
    if (!inode || number === ROOT_INODE) return;
    inode.lookups -= count;
    if (inode.lookups > 0) return;
    inode.dropNames();
    this.#inodes.delete(number);
    if (this.#linked.get(inode.id) === inode) this.#linked.delete(inode.id);
    if (inode.kind !== 'directory') this.#claims.renew(number, inode);
  }

  /**
   * An open file keeps its contents when another device edits or moves it. The new version then needs an inode of
   * its own, as if it had been renamed into place, or the page cache would mix the two.
   */
  async #isSuperseded(inode: Inode, { path, stat }: Located): Promise<boolean> {
    const handle = inode.handles?.at(-1);
    if (handle?.isSuperseded?.()) return true;
    const held = handle?.stat();
    if (!handle || !held || isVersion(held, stat)) return false;
    // A write here may have come between the two looks.
    const again = await this.#view.stat(path);
    return isVersion(held, handle.stat()) && !(again && isVersion(held, again));
  }

  /** One id under two names is a hard link, a move by another device, or a copy from a restore or a merge. */
  async #relate(other: Inode, parent: Inode, met: Located): Promise<'linked' | 'moved' | 'different'> {
    const { stat } = met;
    if (other.removed || other.id !== stat.id || other.kind !== stat.kind || parent.isWithin(other)) {
      return 'different';
    }
    if (await this.#isSuperseded(other, met)) return 'different';
    const found = await this.find(other);
    if (!found)
      return other.handles || stat.kind === 'directory' || isVersion(other, stat) ? 'moved' : 'different';
    return isLinked(stat) && isLinked(found.stat) ? 'linked' : 'different';
  }
}
