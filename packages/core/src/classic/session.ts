import type { Activity } from '../api/volume.ts';
import { inParallel, Mutex } from '../async.ts';
import { sumOf } from '../collections.ts';
import { FfsError, refusal } from '../errors.ts';
import { type Album, BadImage } from './album.ts';
import type { Part } from './content.ts';
import { LARGE_IMAGE_BYTES } from './image.ts';
import type { Table } from './search.ts';
import { TableKeeper } from './table-keeper.ts';
import { type Node, Tree } from './tree.ts';

const BESIDE_NATIVE =
  'the account also holds native images, so its classic volume is read-only; write to the native volume';

/**
 * The state of an opened classic volume, and the order of its writes: new images, then the table, then
 * deletions. Changes and commits take turns; reads never wait for them.
 */
export class Session {
  readonly album: Album;
  readonly keeper: TableKeeper;
  tree: Tree;

  readonly #turn = new Mutex();
  readonly #readOnly: string | undefined;
  /** Nodes with parts that may be unstored, and nodes with open handles. Both may have lost their name. */
  readonly #unstored = new Set<Node>();
  readonly #handles = new Map<Node, number>();
  #bufferedBytes = 0;
  #isDirty = false;
  #isClosed = false;
  #failure: Error | undefined;

  constructor(album: Album, table: Table, readOnly: string | undefined) {
    this.album = album;
    this.keeper = new TableKeeper(album, table);
    this.tree = new Tree(album, table.inodes);
    this.#readOnly = readOnly;
  }

  get readOnly(): string | undefined {
    const isBesideNative = this.album.hasNativeImages && !this.album.site.store.traits.choosesNames;
    return this.#readOnly ?? (isBesideNative ? BESIDE_NATIVE : undefined);
  }

  activity(): Activity {
    const parts = [...this.#unstored].flatMap((node) => node.content.unstored);
    return {
      dirty: this.#isDirty,
      pendingBytes: sumOf(parts, (part) => part.length),
      uploadedBytes: this.album.uploadedBytes,
      failure: this.#failure,
    };
  }

  /** Runs a read. An image may be missing because another writer replaced it, so then it looks again. */
  async reading<T>(task: (tree: Tree) => Promise<T>): Promise<T> {
    const { tree } = this;
    try {
      return await task(tree);
    } catch (error) {
      if (!(error instanceof BadImage) || error.problem !== 'missing') throw error;
      await this.refresh();
      if (this.tree === tree) throw error;
      return task(this.tree);
    }
  }

  requireWritable(path: string): void {
    const reason = this.#isClosed ? 'the volume is closed' : this.readOnly;
    if (reason) throw refusal('EROFS', path, reason);
  }

  /** Runs a change in its turn. The task calls `changed` if it made one. */
  changing<T>(path: string, task: (tree: Tree) => Promise<T>): Promise<T> {
    return this.#turn.run(async () => {
      this.requireWritable(path);
      // Nothing can be merged later, so start from the newest table where looking is cheap.
      if (this.album.site.store.traits.local && this.#unstored.size === 0) await this.#catchUp();
      return task(this.tree);
    });
  }

  changed(node: Node): void {
    this.#isDirty ||= this.tree.has(node);
  }

  /** Changes a node's content, within `changing`. It first makes room, so that a failure changes nothing. */
  async edit(node: Node, change: () => Promise<void>): Promise<void> {
    const { partBytes } = this.album;
    if (this.#bufferedBytes > partBytes * 1.5) await this.#store(this.#unstored);
    else if (node.content.unstored.length > 1) {
      // A file that is written from start to end never comes back to a part that it has filled.
      const newest = node.content.unstored.at(-1);
      await this.#store([node], (part) => part !== newest && part.buffer.length >= partBytes);
    }
    const before = node.content.bufferedBytes;
    this.#unstored.add(node);
    await change();
    this.#bufferedBytes += node.content.bufferedBytes - before;
    this.changed(node);
  }

  retain(node: Node): void {
    this.#handles.set(node, (this.#handles.get(node) ?? 0) + 1);
  }

  release(node: Node): void {
    const left = (this.#handles.get(node) ?? 1) - 1;
    if (left > 0) this.#handles.set(node, left);
    else {
      this.#handles.delete(node);
      node.content.release();
      this.#dropIfUnreachable(node);
    }
  }

  /** Takes a node that has lost its name out of the table. Open handles go on working. */
  discard(node: Node): void {
    this.tree.forget(node);
    this.#isDirty = true;
    this.#dropIfUnreachable(node);
  }

  #dropIfUnreachable(node: Node): void {
    if (this.tree.has(node) || this.#handles.has(node)) return;
    if (this.#unstored.delete(node)) this.#bufferedBytes -= node.content.bufferedBytes;
  }

  async #store(nodes: Iterable<Node>, wanted: (part: Part) => boolean = () => true): Promise<void> {
    const jobs = [...nodes].flatMap((node) =>
      node.content.unstored.filter(wanted).map((part) => ({ node, part })),
    );
    if (jobs.length === 0) return;
    const run = ({ node, part }: (typeof jobs)[number]) => node.content.store(part, this.#handles.has(node));
    const small = jobs.filter(({ part }) => part.length <= LARGE_IMAGE_BYTES);
    const large = jobs.filter(({ part }) => part.length > LARGE_IMAGE_BYTES);
    try {
      await this.#uploading(async () => {
        await inParallel(small, this.album.site.store.traits.parallelUploads, run);
        await inParallel(large, 1, run);
      });
    } finally {
      for (const node of this.#unstored) if (node.content.unstored.length === 0) this.#unstored.delete(node);
      this.#bufferedBytes = sumOf(this.#unstored, (node) => node.content.bufferedBytes);
    }
  }

  async #uploading(task: () => Promise<void>): Promise<void> {
    try {
      await task();
      this.#failure = undefined;
    } catch (error) {
      if (error instanceof Error) this.#failure = error;
      throw error;
    }
  }

  commit(): Promise<void> {
    return this.#turn.run(async () => {
      if (!this.#isDirty) return;
      for (const node of await this.tree.encodeFolders()) this.#unstored.add(node);
      await this.#store([...this.#unstored].filter((node) => this.tree.has(node)));
      await this.#uploading(async () => {
        if (await this.keeper.findNewer()) {
          const message =
            'Another program has changed this classic volume, which takes one writer at a time. These changes were not stored: open the volume again and repeat them.';
          throw new FfsError('EBUSY', message);
        }
        this.requireWritable('/');
        await this.keeper.publish(this.tree.inodes());
      });
      this.#isDirty = false;
      await this.#sweep();
    });
  }

  #sweep(): Promise<void> {
    return this.keeper.sweep([...this.#handles.keys()].flatMap((node) => node.content.ids));
  }

  refresh(): Promise<boolean> {
    return this.#turn.run(() => this.#catchUp());
  }

  async #catchUp(): Promise<boolean> {
    const table = this.#isDirty ? undefined : await this.keeper.findNewer();
    if (!table) return false;
    this.keeper.accept(table);
    this.tree = new Tree(this.album, table.inodes, this.tree);
    return true;
  }

  /** Deletes the uploads that no table came to name. */
  close(): Promise<void> {
    return this.#turn.run(async () => {
      if (this.#isClosed) return;
      this.#isClosed = true;
      if (this.album.uploadedBytes > 0) await this.keeper.sweep([]);
    });
  }
}
