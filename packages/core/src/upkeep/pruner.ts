import { type BTrees, childOf, type Item, type Root } from '../blocks/btree.ts';
import { addressOf, type Ref } from '../blocks/ref.ts';
import type { Dot } from '../dot.ts';
import { decode } from '../encoding/codec.ts';
import { withChunks } from '../files/chunks.ts';
import { annotatedName } from '../tree/conflicts.ts';
import { contentsOf, emptied, totalsOf, versionsIn, withChildren } from '../tree/directory.ts';
import { type Entry, isDirectory, versionsCodec } from '../tree/entry.ts';
import { Table } from '../tree/table.ts';
import type { Tree } from '../tree/working-tree.ts';
import type { LossFinder } from './loss-finder.ts';

/** `isWhole` is false for a file that has holes where blocks were lost. */
interface Pruned {
  entry: Entry;
  isWhole: boolean;
}

/** Rewrites trees without what cannot be read. Whatever lost nothing stays the very same object. */
export class Pruner {
  readonly #trees: BTrees;
  readonly #finder: LossFinder;
  readonly #dot: () => Dot;
  readonly #folders = new Map<string, Entry | undefined>();

  constructor(trees: BTrees, finder: LossFinder, dot: () => Dot) {
    this.#trees = trees;
    this.#finder = finder;
    this.#dot = dot;
  }

  async itemsOf(root: Root): Promise<{ items: Item[]; isWhole: boolean }> {
    const items: Item[] = [];
    return { items, isWhole: await this.#finder.isWhole(root, (item) => void items.push(item)) };
  }

  async tree(tree: Tree): Promise<Tree> {
    const { items, isWhole } = await this.itemsOf(tree.links);
    const table = new Table(this.#trees, versionsCodec, undefined);
    const linked = new Set<string>();
    let isSame = isWhole;
    for (const { key, value } of items) {
      const versions = decode(versionsCodec, value);
      const pruned = await Promise.all(versions.map((version) => this.entry(version, linked)));
      const kept = pruned.filter((file) => file.isWhole).map((file) => file.entry);
      isSame &&= kept.length === versions.length && kept.every((entry, i) => entry === versions[i]);
      if (kept.length > 0) linked.add(key);
      table.set(key, kept);
    }
    const root: Entry[] = [];
    for (const top of tree.root) root.push((await this.entry(top, linked)).entry);
    if (isSame && root.every((top, i) => top === tree.root[i])) return tree;
    return { root, links: isSame ? tree.links : await table.write() };
  }

  /** `linked` has the ids of the hard-linked files that remain. */
  async entry(entry: Entry, linked: Set<string>): Promise<Pruned> {
    if (entry.kind === 'link') return { entry, isWhole: linked.has(entry.id) };
    if (!isDirectory(entry)) return this.#file(entry);
    const { tree, timeline } = entry;
    const key =
      tree && totalsOf(entry).links === 0 && `${addressOf(tree)} ${timeline && addressOf(timeline)}`;
    const rebuilt =
      key && this.#folders.has(key) ? this.#folders.get(key) : await this.#folder(entry, linked);
    if (key) this.#folders.set(key, rebuilt);
    return { entry: rebuilt ? { ...entry, ...contentsOf(rebuilt), dot: this.#dot() } : entry, isWhole: true };
  }

  async #file(entry: Entry): Promise<Pruned> {
    const { items, isWhole: isListed } = await this.itemsOf(entry.tree);
    const all = [
      ...(entry.chunks ?? []),
      ...items.map((item) => ({ offset: Number.parseInt(item.key, 16), ref: childOf(item) })),
    ];
    const kept = new Map<number, Ref>();
    for (const { offset, ref } of all) if (!(await this.#finder.isLost(ref))) kept.set(offset, ref);
    const isWhole = isListed && kept.size === all.length;
    const lostThumbnail = entry.thumbnail && (await this.#finder.isLost(entry.thumbnail));
    if (isWhole && !lostThumbnail) return { entry, isWhole };
    const data = isWhole ? {} : await withChunks(this.#trees, {}, kept);
    return {
      entry: { ...entry, ...data, thumbnail: undefined, origin: undefined, dot: this.#dot() },
      isWhole,
    };
  }

  /** Undefined if it lost nothing. */
  async #folder(folder: Entry, linked: Set<string>): Promise<Entry | undefined> {
    const { items, isWhole } = await this.itemsOf(folder.tree);
    const children = new Map<string, Entry[]>();
    const remnants = new Map<string, Entry[]>();
    let isSame = isWhole && (await this.#finder.isWhole(folder.timeline));
    for (const item of items) {
      const kept: Entry[] = [];
      for (const version of versionsIn(item)) {
        const { entry, isWhole } = await this.entry(version, linked);
        isSame &&= isWhole && entry === version;
        if (isWhole) kept.push(entry);
        else if (entry.chunks || entry.tree) remnants.set(annotatedName(item.key, 'damaged'), [entry]);
      }
      if (kept.length > 0) children.set(item.key, kept);
    }
    return isSame
      ? undefined
      : withChildren(this.#trees, emptied(folder), new Map([...remnants, ...children]));
  }
}
