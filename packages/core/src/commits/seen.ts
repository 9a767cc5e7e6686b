import type { BTrees, Changes, Root } from '../blocks/btree.ts';
import { diffTrees, type IsCollected } from '../blocks/btree-diff.ts';
import { refCodec } from '../blocks/ref.ts';
import { clockCodec, type Dot, dotCodec, type Witness } from '../dot.ts';
import { decode, type Extensible, encode, list, record } from '../encoding/codec.ts';
import { hasCode } from '../errors.ts';

const MOST_RECENT = 192;
const KEPT_RECENT = 64;

/** The highest clock seen of every writer there has been: of recent ones here, and of the rest in a tree. */
export interface Clocks extends Extensible {
  recent: Dot[];
  tree?: Root;
  /** No clock in the tree is higher. It rises whenever the tree grows, so it also tells that across a rekey. */
  treeClock: number;
}

export const NO_CLOCKS: Clocks = { recent: [], treeClock: 0 };
export const clocksCodec = record<Clocks>({
  recent: [1, list(dotCodec)],
  tree: [2, refCodec, 'optional'],
  treeClock: [3, clockCodec],
});

const clockIn = (value: Uint8Array | undefined) => (value ? decode(clockCodec, value) : 0);

export function withDots(clocks: Clocks, dots: Dot[]): Clocks {
  const highest = new Map<string, number>();
  for (const { writer, clock } of [...clocks.recent, ...dots]) {
    highest.set(writer, Math.max(clock, highest.get(writer) ?? 0));
  }
  return { ...clocks, recent: [...highest].map(([writer, clock]) => ({ writer, clock })) };
}

export class Seen implements Witness {
  readonly #trees: BTrees;
  readonly #clocks: Clocks;
  readonly #recent: Map<string, number>;

  constructor(trees: BTrees, clocks: Clocks) {
    this.#trees = trees;
    this.#clocks = clocks;
    this.#recent = new Map(clocks.recent.map(({ writer, clock }) => [writer, clock]));
  }

  /** Needs no download, and may wrongly say no for an old dot. */
  hasRecently(dot: Dot): boolean {
    return (this.#recent.get(dot.writer) ?? 0) >= dot.clock;
  }

  async has(dot: Dot): Promise<boolean> {
    if (this.hasRecently(dot)) return true;
    if (dot.clock > this.#clocks.treeClock) return false;
    try {
      return clockIn(await this.#trees.get(this.#clocks.tree, dot.writer)) >= dot.clock;
    } catch (error) {
      // Only what has been seen is ever dropped or deleted, so "no" is the safe answer.
      if (hasCode(error, 'damaged')) return false;
      throw error;
    }
  }
}

/** `b` may be so old that parts of its tree have been collected. */
export async function mergeClocks(
  trees: BTrees,
  a: Clocks,
  b: Clocks,
  isCollected?: IsCollected,
): Promise<Clocks> {
  const changes: Changes = new Map();
  let treeClock = Math.max(a.treeClock, b.treeClock);
  for await (const { key, ...values } of diffTrees(trees, { a: a.tree, b: b.tree, isCollected })) {
    const lacking = clockIn(values.b) > clockIn(values.a) ? a : b;
    if (lacking === a) changes.set(key, values.b);
    treeClock = Math.max(treeClock, lacking.treeClock + 1);
  }
  const tree = await trees.apply(a.tree, changes);
  return withDots({ ...a, tree, treeClock }, b.recent);
}

/** Moves old writers to the tree. Those in `pinned` stay, so that finding the heads needs no download. */
export async function spillClocks(trees: BTrees, clocks: Clocks, pinned: Set<string>): Promise<Clocks> {
  const movable = clocks.recent.filter(({ writer }) => !pinned.has(writer)).sort((a, b) => b.clock - a.clock);
  if (movable.length <= MOST_RECENT) return clocks;
  const moved = movable.slice(KEPT_RECENT);
  const changes: Changes = new Map();
  for (const { writer, clock } of moved) {
    changes.set(writer, encode(clockCodec, Math.max(clock, clockIn(await trees.get(clocks.tree, writer)))));
  }
  return {
    ...clocks,
    recent: clocks.recent.filter(({ writer }) => !changes.has(writer)),
    tree: await trees.apply(clocks.tree, changes),
    treeClock: Math.max(clocks.treeClock + 1, moved[0].clock),
  };
}
