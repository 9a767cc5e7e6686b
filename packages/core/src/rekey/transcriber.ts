import type { LongTask } from '../api/volume.ts';
import { ignore } from '../async.ts';
import { childOf, type Item, type Root } from '../blocks/btree.ts';
import { addressOf, movedTo, type Ref, refCodec } from '../blocks/ref.ts';
import { encode } from '../encoding/codec.ts';
import type { JobEngine, StateReader } from '../engine/engine.ts';
import { throwIfCancelled } from '../errors.ts';
import { naming } from '../files/context.ts';
import type { Stream } from '../images/image-entry.ts';
import { joinPath } from '../paths.ts';
import { versionsIn } from '../tree/directory.ts';
import { type Entry, isDirectory, versionsCodec } from '../tree/entry.ts';
import type { Tree } from '../tree/working-tree.ts';

const PREFETCHED_CHUNKS = 48;

/** Copies trees from one volume to another under fresh keys. What two trees share, their copies share. */
export class Transcriber {
  readonly #source: StateReader;
  readonly #target: JobEngine;
  readonly #task: LongTask;
  readonly #total: number;
  readonly #copies = new Map<string, Ref>();
  #done = 0;

  constructor(source: StateReader, target: JobEngine, task: LongTask, totalBytes: number) {
    this.#source = source;
    this.#target = target;
    this.#task = task;
    this.#total = totalBytes;
  }

  async tree({ root, links }: Tree): Promise<Tree> {
    return {
      root: await this.#entries(root, '/'),
      links: await this.#btree(links, (items) => this.#children(items, '(hard links)')),
    };
  }

  /** A tree whose values refer to nothing. */
  plainTree(root: Root, stream?: Stream): Promise<Root> {
    return this.#btree(root, async (items) => items.map(({ value }) => value), stream);
  }

  async #btree(
    root: Root,
    copyLeaf: (items: Item[]) => Promise<Uint8Array[]>,
    stream?: Stream,
  ): Promise<Root> {
    if (!root) return undefined;
    let copy = this.#copies.get(addressOf(root));
    if (copy) return copy;
    const { height, items } = await this.#source.trees.node(root);
    const values = height === 0 ? await copyLeaf(items) : [];
    for (const item of height > 0 ? items : []) {
      values.push(encode(refCodec, (await this.#btree(childOf(item), copyLeaf, stream)) as Ref));
    }
    await this.#target.outbox.room();
    copy = await this.#target.trees.write(
      {
        height,
        items: items.map(({ key }, i) => ({ key, value: values[i] })),
      },
      stream,
    );
    this.#copies.set(addressOf(root), copy);
    return copy;
  }

  async #children(items: Item[], path: string): Promise<Uint8Array[]> {
    const values: Uint8Array[] = [];
    for (const item of items) {
      values.push(encode(versionsCodec, await this.#entries(versionsIn(item), joinPath(path, item.key))));
    }
    return values;
  }

  async #entries(entries: Entry[], path: string): Promise<Entry[]> {
    const copies: Entry[] = [];
    for (const entry of entries)
      copies.push(await this.#entry(entry, path).catch((error) => Promise.reject(naming(path, error))));
    return copies;
  }

  async #entry(entry: Entry, path: string): Promise<Entry> {
    const copyChunks = async (items: Item[]) =>
      (await this.#data(items.map(childOf))).map((ref) => encode(refCodec, ref));
    const refs = await this.#data(entry.chunks?.map(({ ref }) => ref) ?? []);
    return {
      ...entry,
      chunks: entry.chunks?.map(({ offset }, i) => ({ offset, ref: refs[i] })),
      tree: await this.#btree(
        entry.tree,
        isDirectory(entry) ? (items) => this.#children(items, path) : copyChunks,
      ),
      timeline: await this.plainTree(entry.timeline, 'timeline'),
      thumbnail: entry.thumbnail && (await this.#thumbnail(entry.thumbnail)),
    };
  }

  async #thumbnail(ref: Ref): Promise<Ref> {
    const copy =
      this.#copies.get(addressOf(ref)) ??
      (await this.#target.trees.blocks.write('thumbnails', await this.#source.trees.blocks.read(ref)));
    this.#copies.set(addressOf(ref), copy);
    return copy;
  }

  /** The target's index knows what an earlier attempt has copied. */
  async #data(refs: Ref[]): Promise<Ref[]> {
    const { index, outbox } = this.#target;
    const { blocks } = this.#source.trees;
    const copies: Ref[] = [];
    for (const [i, ref] of refs.entries()) {
      throwIfCancelled(this.#task.signal);
      let copy = await index.find(ref.hash);
      if (!copy) {
        if (refs.length > 1)
          await blocks.reader
            .prefetch(refs.slice(i, i + (i % 16 === 0 ? PREFETCHED_CHUNKS : 1)))
            .catch(ignore);
        await outbox.room();
        copy = await index.store(await blocks.read(ref));
        this.#done = Math.min(this.#done + ref.length, this.#total);
        this.#task.onProgress?.({ step: 'Copying under new keys', done: this.#done, total: this.#total });
      }
      copies.push(movedTo(copy, ref));
    }
    return copies;
  }
}
