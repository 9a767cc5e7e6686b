import { type BTrees, childOf, type Node, type Root, sameRoot } from '../blocks/btree.ts';
import type { DedupIndex } from '../blocks/dedup-index.ts';
import { movedTo, type Ref } from '../blocks/ref.ts';
import { addTo } from '../collections.ts';
import { compareDots, type Dot, sameDot, type Witness } from '../dot.ts';
import { decode } from '../encoding/codec.ts';
import { chunksIn, withChunks } from '../files/chunks.ts';
import { versionsIn } from '../tree/directory.ts';
import { dataOf, type Entry, isDirectory, sameContent, versionsCodec } from '../tree/entry.ts';
import type { Tree } from '../tree/working-tree.ts';
import { type Gap, SurvivingBlocks } from './surviving-blocks.ts';

export interface Mending {
  trees: BTrees;
  index: DedupIndex;
  /** The tree that the store holds, and what it has seen. */
  present: Tree;
  seen: Witness;
  /** What the tree under repair has seen. */
  own: Witness;
  /** Whether `present` has every commit that the tree under repair was built on. */
  hasBase: boolean;
  /** The dot that a change has in the mended tree. */
  carriedDot(dot: Dot): Promise<Dot>;
  /** Stores a lost block again, if its bytes are at hand. */
  restore(ref: Ref): Promise<Ref | undefined>;
}

/** Makes a file of the tree under repair whole, from the store's version of it and from spare blocks. */
export class FileMender {
  readonly #with: Mending;
  readonly #blocks: SurvivingBlocks;
  readonly #tree: Tree;
  #byId: Promise<Map<string, Entry[]>> | undefined;

  constructor(mending: Mending, tree: Tree) {
    this.#with = mending;
    this.#blocks = new SurvivingBlocks(mending.trees);
    this.#tree = tree;
  }

  /** The store's version of a file or folder, wherever it has been moved from. */
  async counterpart(entry: Entry, samePath: Entry[]): Promise<Entry | undefined> {
    const near = samePath.find(({ id, kind }) => id === entry.id && kind === entry.kind);
    return near ?? (await this.#storedWithId(entry.id)).at(-1);
  }

  async #storedWithId(id: string): Promise<Entry[]> {
    this.#byId ??= this.#indexPresent();
    return (await this.#byId).get(id) ?? [];
  }

  /**
   * The stored version that an edit started from, if that is certain. The sides of a conflict share one id, even once
   * they have names of their own, but an edit replaces only the one that it starts from.
   */
  async #edited(entry: Entry): Promise<Entry | undefined> {
    const { seen, own, hasBase } = this.#with;
    if (!hasBase) return undefined;
    const held = await this.#heldWithId(entry.id);
    const [stored, ...others] = (await this.#storedWithId(entry.id)).filter(
      ({ dot }) => !held.some((other) => sameDot(other.dot, dot)),
    );
    if (!stored || !(await own.has(stored.dot)) || compareDots(stored.dot, entry.dot) > 0) return undefined;
    if (others.some((other) => !sameContent(other, stored))) return undefined;
    // A side that has just been given its own name has a new dot.
    for (const other of held)
      if (!sameContent(other, entry) && !(await seen.has(other.dot))) return undefined;
    return stored;
  }

  /** The files with an id in what is left of the tree under repair. */
  async #heldWithId(id: string): Promise<Entry[]> {
    const held: Entry[] = [];
    const add = async (versions: Entry[], below: Root) => {
      held.push(...versions.filter((entry) => entry.id === id && entry.kind === 'file'));
      for (const { value } of (await this.#blocks.remains(below)).items) {
        const children = decode(versionsCodec, value);
        await add(children, children.find(isDirectory)?.tree);
      }
    };
    await add([], this.#tree.root.find(isDirectory)?.tree);
    await add([], this.#tree.links);
    return held;
  }

  async #indexPresent(): Promise<Map<string, Entry[]>> {
    const { root, links } = this.#with.present;
    const byId = new Map<string, Entry[]>();
    const add = async (versions: Entry[]) => {
      for (const entry of versions) if (entry.kind !== 'link') addTo(byId, entry.id, entry);
      for await (const item of this.#blocks.itemsIn(versions.find(isDirectory)?.tree, {}))
        await add(versionsIn(item));
    };
    await add(root);
    for await (const { value } of this.#blocks.itemsIn(links, {})) await add(decode(versionsCodec, value));
    return byId;
  }

  async mend(entry: Entry, samePath: Entry[]): Promise<{ file: Entry; isWhole: boolean }> {
    const { trees, index, restore } = this.#with;
    const thumbnail =
      entry.thumbnail && (await this.#blocks.isThere(entry.thumbnail)) ? entry.thumbnail : undefined;
    let isTreeThere = true;
    const { items, gaps } = await this.#blocks.remains(entry.tree, async (node) => {
      if (await this.#blocks.isThere(node)) return true;
      isTreeThere = false;
      return (await trees.blocks.readShelved(node)) !== undefined;
    });
    const chunks = new Map<number, Ref | undefined>(entry.chunks?.map(({ offset, ref }) => [offset, ref]));
    for (const item of items) chunks.set(Number.parseInt(item.key, 16), childOf(item));
    const gone: [number, Ref][] = [];
    for (const [offset, ref] of chunks)
      if (ref && !(await this.#blocks.isThere(ref))) gone.push([offset, ref]);
    if (gone.length === 0 && isTreeThere) return { file: { ...entry, thumbnail }, isWhole: true };

    const stored = await this.counterpart(entry, samePath);
    if (stored && sameDot(stored.dot, entry.dot))
      return { file: { ...entry, ...dataOf(stored), thumbnail: stored.thumbnail }, isWhole: true };
    let isWhole = true;
    for (const [offset, ref] of gone) {
      const { value: near } = stored ? await chunksIn(trees, stored, offset, offset + 1).next() : {};
      const found = sameRoot(near?.ref, ref)
        ? near.ref
        : ((await index.find(ref.hash)) ?? (await restore(ref)));
      chunks.set(offset, found && movedTo(found, ref));
      isWhole &&= found !== undefined;
    }
    // A gap does not say what it held, so only the very version that was edited can fill it.
    const edited = gaps.length > 0 ? await this.#edited(entry) : undefined;
    for (const gap of gaps) {
      const node = edited?.tree && (await this.#nodeLike(edited.tree, gap));
      isWhole &&= node !== undefined;
      for await (const item of this.#blocks.itemsIn(node, {})) {
        const offset = Number.parseInt(item.key, 16);
        if (offset < entry.size) chunks.set(offset, childOf(item));
      }
    }
    return {
      file: { ...entry, ...(await withChunks(trees, {}, chunks)), thumbnail, origin: undefined },
      isWhole,
    };
  }

  /** A rekey keeps the shape of each tree, so a node's copy has its height and its first key. */
  async #nodeLike(root: Ref, { first, height }: Gap): Promise<Root> {
    if (first === undefined) return root;
    for (const ref of await this.#with.trees.pathTo(root, first)) {
      const node: Node = await this.#with.trees.node(ref);
      if (node.height === height && node.items[0].key === first) return ref;
    }
    return undefined;
  }
}
