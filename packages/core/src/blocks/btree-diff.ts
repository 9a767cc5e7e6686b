import { equalBytes } from '../bytes.ts';
import { hasCode } from '../errors.ts';
import { type BTrees, childOf, type Item, type Node, type Root, sameRoot } from './btree.ts';
import type { Ref } from './ref.ts';

export interface ItemDifference {
  key: string;
  a: Uint8Array | undefined;
  b: Uint8Array | undefined;
}

/** Whether a block that cannot be read was dropped by a collector, and so is no damage. */
export type IsCollected = (ref: Ref) => Promise<boolean>;

/** What is left to compare of one tree, next item last. */
type Cursor = { item: Item; parent: Node }[];

function push(cursor: Cursor, node: Node | undefined): void {
  if (node) for (const item of node.items.toReversed()) cursor.push({ item, parent: node });
}

/**
 * The keys whose values differ, in order. Subtrees that both sides share are not read. A node of `b`
 * that has been collected counts as unchanged: it was published, so `a` has seen all it held.
 */
export async function* diffTrees(
  trees: BTrees,
  roots: { a: Root; b: Root; isCollected?: IsCollected },
): AsyncGenerator<ItemDifference> {
  if (sameRoot(roots.a, roots.b)) return;
  const unlessCollected = (ref: Ref) => async (error: unknown) => {
    if (hasCode(error, 'damaged') && (await roots.isCollected?.(ref))) return undefined;
    throw error;
  };
  const a: Cursor = [];
  const b: Cursor = [];
  push(a, roots.a && (await trees.node(roots.a)));
  push(b, roots.b && (await trees.node(roots.b).catch(unlessCollected(roots.b))));
  if (roots.b && b.length === 0) return;

  let skipsA = false;
  while (a.length > 0 || b.length > 0) {
    const [x, y] = [a.at(-1), b.at(-1)];
    const tied = x && y && x.item.key === y.item.key;
    const aLeads = x && (!y || (tied ? x.parent.height >= y.parent.height : x.item.key < y.item.key));
    if (tied || !aLeads) skipsA = false;
    if (tied && x.parent.height === y.parent.height) {
      const isLeaf = x.parent.height === 0;
      const same = isLeaf
        ? equalBytes(x.item.value, y.item.value)
        : sameRoot(childOf(x.item), childOf(y.item));
      if (isLeaf && !same) yield { key: x.item.key, a: x.item.value, b: y.item.value };
      if (isLeaf || same) {
        a.pop();
        b.pop();
        continue;
      }
    }
    if (x && aLeads) {
      a.pop();
      if (x.parent.height > 0) push(a, await trees.child(x.parent, x.item));
      else if (!skipsA) yield { key: x.item.key, a: x.item.value, b: undefined };
    } else if (y) {
      b.pop();
      if (y.parent.height === 0) yield { key: y.item.key, a: undefined, b: y.item.value };
      else {
        const child = await trees.child(y.parent, y.item).catch(unlessCollected(childOf(y.item)));
        skipsA = !child;
        push(b, child);
      }
    }
  }
}
