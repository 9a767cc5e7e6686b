import type { BTrees, Changes, Root } from '../blocks/btree.ts';
import { diffTrees, type IsCollected } from '../blocks/btree-diff.ts';
import { type Dot, dotKey, survivors, type Witness } from '../dot.ts';
import { type Codec, decode, encode } from '../encoding/codec.ts';

/** A stored map from keys to their concurrent versions, with the changes not yet written. */
export class Table<T extends { dot: Dot }> {
  readonly #trees: BTrees;
  readonly #codec: Codec<T[]>;
  readonly #root: Root;
  readonly #changes = new Map<string, T[]>();

  constructor(trees: BTrees, codec: Codec<T[]>, root: Root) {
    this.#trees = trees;
    this.#codec = codec;
    this.#root = root;
  }

  get isChanged(): boolean {
    return this.#changes.size > 0;
  }

  #decode(value: Uint8Array | undefined): T[] {
    return value ? decode(this.#codec, value) : [];
  }

  async get(key: string): Promise<T[]> {
    return this.#changes.get(key) ?? this.#decode(await this.#trees.get(this.#root, key));
  }

  /** No versions removes the key. */
  set(key: string, versions: T[]): void {
    this.#changes.set(key, versions);
  }

  async withPrefix(prefix: string): Promise<Map<string, T[]>> {
    const found = new Map<string, T[]>();
    for await (const { key, value } of this.#trees.withPrefix(this.#root, prefix))
      found.set(key, this.#decode(value));
    for (const [key, versions] of this.#changes) {
      if (versions.length === 0) found.delete(key);
      else if (key.startsWith(prefix)) found.set(key, versions);
    }
    return found;
  }

  /** The root of a tree with the changes. This table stays as it is. */
  write(): Promise<Root> {
    const changes: Changes = new Map();
    for (const [key, versions] of this.#changes) {
      changes.set(key, versions.length > 0 ? encode(this.#codec, versions) : undefined);
    }
    return this.#trees.apply(this.#root, changes);
  }

  /** Takes in another writer's table. This one must have no changes. */
  async merge(other: Root, ours: Witness, theirs: Witness, isCollected?: IsCollected): Promise<void> {
    for await (const { key, a, b } of diffTrees(this.#trees, { a: this.#root, b: other, isCollected })) {
      const kept = await survivors(
        [
          { items: this.#decode(a), seen: ours },
          { items: this.#decode(b), seen: theirs },
        ],
        (version) => dotKey(version.dot),
        (version) => version.dot,
      );
      if (!a || !b || kept.length > 0) this.set(key, kept);
    }
  }
}
