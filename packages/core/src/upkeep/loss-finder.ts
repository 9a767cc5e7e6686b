import type { CheckReport } from '../api/volume.ts';
import type { BTrees, Root } from '../blocks/btree.ts';
import { addressOf, type Ref } from '../blocks/ref.ts';
import { hasCode, throwIfCancelled } from '../errors.ts';
import { Walker } from '../tree/walker.ts';
import type { Tree } from '../tree/working-tree.ts';

/** Finds the files that cannot be read. One that several states share is reported for the first. */
export class LossFinder {
  readonly lostFiles: CheckReport['lostFiles'] = [];
  /** The addresses of the data blocks and thumbnails that cannot be read. */
  readonly lostBlocks = new Set<string>();
  hasLostTimeline = false;
  bytesRead = 0;
  readonly #trees: BTrees;
  readonly #isSurelyThere: (ref: Ref) => Promise<boolean>;
  readonly #walker: Walker;
  readonly #reported = new Set<string>();
  #at: string | undefined;

  /** Blocks that are not surely there are read. */
  constructor(trees: BTrees, signal: AbortSignal | undefined, isSurelyThere: (ref: Ref) => Promise<boolean>) {
    this.#trees = trees;
    this.#isSurelyThere = isSurelyThere;
    this.#walker = new Walker(trees, {
      block: async (ref, role, path) => {
        throwIfCancelled(signal);
        if (role !== 'node' && (await this.isLost(ref)) && role === 'data')
          this.#report(path, addressOf(ref));
      },
      unreadable: (_, path) => this.#report(path, `in ${this.#at}`),
      unreadableTimeline: () => {
        this.hasLostTimeline = true;
      },
    });
  }

  async isLost(ref: Ref): Promise<boolean> {
    if (this.lostBlocks.has(addressOf(ref))) return true;
    try {
      if (await this.#isSurelyThere(ref)) return false;
      await this.#trees.blocks.read(ref);
      this.bytesRead += ref.length;
      return false;
    } catch (error) {
      if (!hasCode(error, 'damaged')) throw error;
      this.lostBlocks.add(addressOf(ref));
      return true;
    }
  }

  #report(path: string, block: string): void {
    const last = this.lostFiles.at(-1);
    const isKnown = this.#reported.has(`${block} ${path}`) || (last?.path === path && last.at === this.#at);
    this.#reported.add(`${block} ${path}`);
    if (!isKnown) this.lostFiles.push(this.#at === undefined ? { path } : { path, at: this.#at });
  }

  search(tree: Tree, at?: string): Promise<void> {
    this.#at = at;
    return this.#walker.tree(tree);
  }

  /** Whether every node of a table can be read. `onValue` gets the values of those that can. */
  async isWhole(root: Root, onItem?: Parameters<Walker['btree']>[2]): Promise<boolean> {
    let isWhole = true;
    const unreadable = () => {
      isWhole = false;
    };
    await new Walker(this.#trees, { block() {}, unreadable }).btree(root, '', onItem);
    return isWhole;
  }
}
