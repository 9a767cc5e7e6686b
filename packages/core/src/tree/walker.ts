import { type BTrees, childOf, type Item, type Node, type Root } from '../blocks/btree.ts';
import { addressOf, type Ref } from '../blocks/ref.ts';
import { decode } from '../encoding/codec.ts';
import { type FfsError, hasCode } from '../errors.ts';
import { joinPath } from '../paths.ts';
import { Unmapped } from '../segments/segment-reader.ts';
import { conflictName, distinctVersions } from './conflicts.ts';
import { versionsIn } from './directory.ts';
import { type Entry, isDirectory, versionsCodec } from './entry.ts';
import { Table } from './table.ts';
import type { Tree } from './working-tree.ts';

export interface Visitor {
  /** Called for every block that the trees reach; for data, once for each node that refers to it. */
  block(ref: Ref, role: 'node' | 'data' | 'thumbnail', path: string): void | Promise<void>;
  /** Leaves out a file or folder. */
  skips?(path: string): boolean;
  /** Leaves out all that is not a folder. */
  skipsContents?: boolean;
  /** Leaves out a node, with all below it. */
  skipsNode?(ref: Ref): boolean;
  /** Another copy of a node that cannot be read, if there is one. */
  spareNode?(ref: Ref): Promise<Node | undefined>;
  /** Called for a node that cannot be read. Without it the walk fails. */
  unreadable?(error: FfsError, path: string): void;
  /** In place of `unreadable` for a folder's timeline, whose loss costs no file. */
  unreadableTimeline?(error: FfsError, path: string): void;
}

type FollowLink = (id: string, path: string, isCopy: boolean) => Promise<void>;

/** Visits every block below the roots that it is given, and skips the nodes that it has visited before. */
export class Walker {
  readonly #trees: BTrees;
  readonly #visitor: Visitor;
  readonly #visited = new Set<string>();

  constructor(trees: BTrees, visitor: Visitor) {
    this.#trees = trees;
    this.#visitor = visitor;
  }

  async btree(
    root: Root,
    path: string,
    onItem?: (item: Item) => void | Promise<void>,
    unreadable = this.#visitor.unreadable,
  ): Promise<void> {
    if (!root || this.#visited.has(addressOf(root)) || this.#visitor.skipsNode?.(root)) return;
    this.#visited.add(addressOf(root));
    await this.#visitor.block(root, 'node', path);
    const node = await this.#trees.node(root).catch(async (error) => {
      const spare = hasCode(error, 'damaged') ? await this.#visitor.spareNode?.(root) : undefined;
      return spare ?? this.#report(error, path, unreadable);
    });
    for (const item of node?.items ?? []) {
      await (node?.height === 0 ? onItem?.(item) : this.btree(childOf(item), path, onItem, unreadable));
    }
  }

  #report(error: unknown, path: string, unreadable = this.#visitor.unreadable): undefined {
    if (!hasCode(error, 'damaged') || !unreadable) throw error;
    unreadable(error, path);
  }

  async tree({ root, links }: Tree): Promise<void> {
    const table = new Table(this.#trees, versionsCodec, links);
    const named = new Set<string>();
    const followLink = async (id: string, path: string, isCopy: boolean) => {
      named.add(id);
      const versions = await table.get(id).catch((error) => this.#report(error, path));
      // A device that was long away has moved a name of a file that was deleted and collected meanwhile.
      if (versions?.length === 0) this.#report(new Unmapped(), path);
      await this.#versions(versions ?? [], path, undefined, isCopy);
    };
    for (const entry of root) await this.entry(entry, '/', followLink);
    await this.btree(links, '(hard links)', async ({ key, value }) => {
      if (named.has(key)) return;
      for (const entry of decode(versionsCodec, value)) await this.entry(entry, `(hard link ${key})`);
    });
  }

  /** Visits the versions of one name, each under the path that a listing shows for it. */
  async #versions(
    versions: Entry[],
    path: string,
    followLink?: FollowLink,
    areCopies = false,
  ): Promise<void> {
    const shown = distinctVersions(versions);
    for (const version of versions) {
      const isCopy = areCopies || shown.indexOf(version) > 0;
      if (version.kind === 'link') await followLink?.(version.id, path, isCopy);
      else
        await this.entry(
          version,
          isCopy ? path.replace(/[^/]*$/, (name) => conflictName(name, version)) : path,
          followLink,
        );
    }
  }

  async entry(entry: Entry, path: string, followLink?: FollowLink) {
    if (this.#visitor.skips?.(path) || (this.#visitor.skipsContents && !isDirectory(entry))) return;
    if (entry.thumbnail) await this.#visitor.block(entry.thumbnail, 'thumbnail', path);
    for (const { ref } of entry.chunks ?? []) await this.#visitor.block(ref, 'data', path);
    if (entry.timeline) await this.btree(entry.timeline, path, undefined, this.#visitor.unreadableTimeline);
    if (!entry.tree) return;
    await this.btree(entry.tree, path, async (item) => {
      if (!isDirectory(entry)) return this.#visitor.block(childOf(item), 'data', path);
      await this.#versions(versionsIn(item), joinPath(path, item.key), followLink);
    });
  }
}
