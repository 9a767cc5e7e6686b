import { type BTrees, childOf, type Item, type Root } from '../blocks/btree.ts';
import type { Ref } from '../blocks/ref.ts';

/** A node that cannot be read. It held keys from `first` up to `end`. A root has none of the three. */
export interface Gap {
  first?: string;
  end?: string;
  height?: number;
}

/** Reads trees of which some nodes may be gone. */
export class SurvivingBlocks {
  readonly #trees: BTrees;

  constructor(trees: BTrees) {
    this.#trees = trees;
  }

  isThere(ref: Ref): Promise<boolean> {
    return this.#trees.blocks.reader.isStored(ref);
  }

  async remains(
    root: Root,
    canRead = (ref: Ref) => this.isThere(ref),
    gap: Gap = {},
    found = { items: [] as Item[], gaps: [] as Gap[] },
  ) {
    if (root && !(await canRead(root))) found.gaps.push(gap);
    else if (root) {
      const { height, items } = await this.#trees.node(root);
      for (const [i, item] of items.entries()) {
        const below = { first: item.key, end: items[i + 1]?.key ?? gap.end, height: height - 1 };
        if (height === 0) found.items.push(item);
        else await this.remains(childOf(item), canRead, below, found);
      }
    }
    return found;
  }

  async *itemsIn(root: Root, { first = '', end }: Gap): AsyncGenerator<Item> {
    for await (const items of this.#trees.scan(root, first)) {
      for (const item of items) {
        if (end !== undefined && item.key >= end) return;
        if (item.key >= first) yield item;
      }
    }
  }
}
