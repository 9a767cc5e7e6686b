import { LRUCache } from 'lru-cache';
import { equalBytes, KIB } from '../bytes.ts';
import { compareText, partitionPoint, sumOf } from '../collections.ts';
import { atMost, bytes, byteText, decode, encode, list, tuple } from '../encoding/codec.ts';
import { damage } from '../errors.ts';
import type { Stream } from '../images/image-entry.ts';
import type { Blocks } from './blocks.ts';
import type { Apart } from './parts.ts';
import { addressOf, type Ref, refCodec } from './ref.ts';

const NODE_BYTES = 16 * KIB;
const MAX_HEIGHT = 16;

export interface Item {
  key: string;
  value: Uint8Array;
}

/** A leaf has height 0. An inner node's items are the first key of each child and its reference. */
export interface Node {
  height: number;
  items: Item[];
}

/** A key's new value; undefined removes it. */
export type Changes = Map<string, Uint8Array | undefined>;
/** How new nodes are written. */
interface Layout {
  nodeBytes?: number;
  stream?: Stream;
}
/** The root of a copy-on-write B-tree. An empty tree has none. */
export type Root = Ref | undefined;

const nodeCodec = tuple<Node>({
  height: atMost(MAX_HEIGHT, 'tree height'),
  items: list(tuple<Item>({ key: byteText, value: bytes })),
});

const sizeOf = (item: Item) => item.key.length + item.value.length + 3;
export const childOf = (item: Item) => decode(refCodec, item.value);

export function sameRoot(a: Root, b: Root): boolean {
  return a && b ? equalBytes(a.hash, b.hash) : a === b;
}

export function decodeNode(plain: Uint8Array): Node {
  const node = decode(nodeCodec, plain);
  const { items } = node;
  if (items.length === 0 || items.some((item, i) => i > 0 && items[i - 1].key >= item.key)) {
    throw damage('A stored tree is out of order.');
  }
  return node;
}

/** The item whose subtree may hold `key`. */
function indexFor(items: Item[], key: string): number {
  return Math.max(0, partitionPoint(items.length, (i) => items[i].key <= key) - 1);
}

/** Reads and writes B-trees from text keys to bytes. */
export class BTrees {
  readonly blocks: Blocks;
  readonly #nodes: LRUCache<string, { hash: Uint8Array; size: number; node: Promise<Node> }>;
  /** Keys are often asked for in order. */
  #lastLeaf: { root: Ref; items: Item[] } | undefined;

  readonly #apartIn: (value: Uint8Array) => Apart[];

  /** `apartIn` says what of a leaf's value is not to be compressed with the keys. It may throw for other trees. */
  constructor(blocks: Blocks, cacheBytes: number, apartIn: (value: Uint8Array) => Apart[] = () => []) {
    this.#apartIn = apartIn;
    this.blocks = blocks;
    // A decoded node takes a few times its stored size.
    this.#nodes = new LRUCache({ maxSize: cacheBytes, sizeCalculation: ({ size }) => size * 3 + 512 });
  }

  node(ref: Ref): Promise<Node> {
    const address = addressOf(ref);
    const cached = this.#nodes.get(address);
    if (cached && equalBytes(cached.hash, ref.hash)) return cached.node;
    const node = this.blocks.read(ref).then(decodeNode);
    this.#remember(ref, node);
    node.catch(() => this.#nodes.delete(address));
    return node;
  }

  /** The next read of this node goes to the store. */
  forget(ref: Ref): void {
    this.#nodes.delete(addressOf(ref));
    this.#lastLeaf = undefined;
  }

  #remember(ref: Ref, node: Promise<Node>): void {
    this.#nodes.set(addressOf(ref), { hash: new Uint8Array(ref.hash), size: ref.size, node });
  }

  async child(parent: Node, item: Item): Promise<Node> {
    const child = await this.node(childOf(item));
    if (child.height !== parent.height - 1) throw damage('A stored tree is out of shape.');
    return child;
  }

  async get(root: Root, key: string): Promise<Uint8Array | undefined> {
    if (!root) return undefined;
    let items = this.#lastLeaf?.root === root ? this.#lastLeaf.items : undefined;
    if (!items || key < items[0].key || key > items[items.length - 1].key) {
      let node = await this.node(root);
      while (node.height > 0) node = await this.child(node, node.items[indexFor(node.items, key)]);
      items = node.items;
      this.#lastLeaf = { root, items };
    }
    const item = items[indexFor(items, key)];
    return item.key === key ? item.value : undefined;
  }

  /** The nodes from the root to the leaf where `key` is or would be. */
  async pathTo(root: Root, key: string): Promise<Ref[]> {
    if (!root) return [];
    const { height, items } = await this.node(root);
    return [root, ...(height > 0 ? await this.pathTo(childOf(items[indexFor(items, key)]), key) : [])];
  }

  /** Items in order, a leaf at a time, starting with the last whose key is at most `from`. */
  async *scan(root: Root, from = ''): AsyncGenerator<Item[]> {
    // A loop, since a generator for each level would cost more than the search does.
    const above: { parent: Node; index: number }[] = [];
    for (let node = root && (await this.node(root)); node; ) {
      const index = indexFor(node.items, from);
      if (node.height > 0) above.push({ parent: node, index });
      else yield node.items.slice(index);
      const next = above.pop();
      if (!next) return;
      const { parent } = next;
      node = await this.child(parent, parent.items[next.index]);
      if (++next.index < parent.items.length) above.push(next);
    }
  }

  /** The items whose keys start with `prefix`. */
  async *withPrefix(root: Root, prefix: string): AsyncGenerator<Item> {
    for await (const items of this.scan(root, prefix)) {
      for (const item of items) {
        if (item.key.startsWith(prefix)) yield item;
        else if (item.key > prefix) return;
      }
    }
  }

  /** A tree with the changes made, which shares every node that they do not touch. */
  async apply(
    root: Root,
    changes: Changes,
    onReplaced?: (old: Item) => void,
    layout: Layout = {},
  ): Promise<Root> {
    if (changes.size === 0) return root;
    const sorted = [...changes].sort(([a], [b]) => compareText(a, b));
    let { height, items } = root ? await this.node(root) : { height: 0, items: [] as Item[] };
    items = await this.#changed({ height, items }, sorted, layout, onReplaced);
    while (height > 0 && items.length === 1) {
      const only = childOf(items[0]);
      ({ height, items } = await this.node(only));
      if (height === 0 || items.length > 1) return only;
    }
    if (items.length === 0) return undefined;
    do items = await this.#writeLevel(height++, items, layout);
    while (items.length > 1);
    return childOf(items[0]);
  }

  /** The items that a node has after the changes. */
  async #changed(
    node: Node,
    changes: [string, Uint8Array | undefined][],
    layout: Layout,
    onReplaced?: (old: Item) => void,
  ) {
    const result: Item[] = [];
    let next = 0;
    if (node.height === 0) {
      for (const [key, value] of changes) {
        while (next < node.items.length && node.items[next].key < key) result.push(node.items[next++]);
        if (node.items[next]?.key === key) {
          const old = node.items[next++];
          onReplaced?.(old);
        }
        if (value) result.push({ key, value });
      }
      return result.concat(node.items.slice(next));
    }
    for (const [i, item] of node.items.entries()) {
      const bound = node.items[i + 1]?.key;
      const first = next;
      while (next < changes.length && (bound === undefined || changes[next][0] < bound)) next++;
      if (next === first) result.push(item);
      else {
        const items = await this.#changed(
          await this.child(node, item),
          changes.slice(first, next),
          layout,
          onReplaced,
        );
        for (const written of await this.#writeLevel(node.height - 1, items, layout)) result.push(written);
      }
    }
    return result;
  }

  /** Writes items as nodes of even size, and gives the items that point at those. */
  async #writeLevel(height: number, items: Item[], layout: Layout): Promise<Item[]> {
    const { nodeBytes = NODE_BYTES, stream } = layout;
    const total = sumOf(items, sizeOf);
    const target = total / Math.ceil(total / nodeBytes);
    const pointers: Item[] = [];
    for (let start = 0, end = 0; start < items.length; start = end) {
      for (let size = 0; end < items.length && size < target; end++) size += sizeOf(items[end]);
      const ref = await this.write({ height, items: items.slice(start, end) }, stream);
      pointers.push({ key: items[start].key, value: encode(refCodec, ref) });
    }
    return pointers;
  }

  async write(node: Node, stream: Stream = 'metadata'): Promise<Ref> {
    const plain = encode(nodeCodec, node);
    // Decoded afresh, or its values would keep the buffers of all its earlier versions alive.
    const decoded = decodeNode(plain);
    const ref = await this.blocks.write(stream, plain, undefined, this.#apart(decoded, plain));
    this.#remember(ref, Promise.resolve(decoded));
    return ref;
  }

  #apart({ height, items }: Node, plain: Uint8Array): Apart[] {
    const inNode = ({ value }: Item) => {
      const at = value.byteOffset - plain.byteOffset;
      return this.#apartIn(value).map(({ start, end, group }) => ({
        start: at + start,
        end: at + end,
        group,
      }));
    };
    try {
      return height === 0 ? items.flatMap(inNode) : [];
    } catch {
      return [];
    }
  }
}
