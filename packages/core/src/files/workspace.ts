import { Mutex } from '../async.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import type { WriteContext } from './context.ts';
import { OpenFiles } from './open-files.ts';
import type { PendingWrite } from './pending-write.ts';

/** How many folders and changes may gather in memory before they are written as blocks. */
const MOST_WEIGHT = 50_000;

/** A tree of files being worked on: what is stored, what has changed, and what is open. */
export class Workspace {
  readonly context: WriteContext;
  readonly openFiles: OpenFiles;
  readonly pendingWrites = new Set<PendingWrite>();
  tree: WorkingTree;
  /** Whether a collection that is not merged may have freed blocks which the map and the index still show. */
  mayShowFreed = false;
  /** Whether the changes bring in blocks that were last known to be in use before a collection. */
  usesOlderBlocks = false;
  readonly #lock = new Mutex();
  /** Whether `#stored` has changes that `takeChanges` has not given out. */
  #isAhead = false;
  #isTrimming = false;
  #stored: Tree;

  constructor(context: WriteContext, tree: Tree) {
    this.context = context;
    this.openFiles = new OpenFiles(context, () => {
      this.usesOlderBlocks = true;
    });
    this.#stored = tree;
    this.tree = new WorkingTree(context.trees, tree);
  }

  get isChanged(): boolean {
    return this.#isAhead || this.tree.isChanged || this.openFiles.isChanged;
  }

  /** Changes go one at a time. Reads take no lock. */
  locked<T>(change: () => Promise<T>): Promise<T> {
    this.trim();
    return this.#lock.run(change);
  }

  /** While a change is under way, `isChanged` may not show it. */
  get isIdle(): boolean {
    return this.#lock.isIdle;
  }

  /** Bounds the memory that loaded folders and changes take. */
  trim(): void {
    if (this.tree.weight < MOST_WEIGHT || this.#isTrimming) return;
    this.#isTrimming = true;
    // After a failure the changes are still in memory, and the next commit reports the cause.
    const done = () => {
      this.#isTrimming = false;
    };
    this.#lock.run(() => this.#write()).then(done, done);
  }

  async #write(): Promise<void> {
    if (this.tree.isChanged) {
      this.#stored = await this.tree.write(this.context.dot());
      this.#isAhead = true;
    }
    this.tree = new WorkingTree(this.context.trees, this.#stored);
  }

  /** The tree with every change to it written, but for those to open files. */
  written(): Promise<Tree> {
    return this.locked(async () => {
      if (this.tree.isChanged) await this.#write();
      return this.#stored;
    });
  }

  /** With the lock held: writes every change, and gives the tree unless there was none. */
  async takeChanges(): Promise<Tree | undefined> {
    await this.openFiles.enterAll(this.tree);
    if (this.tree.isChanged) await this.#write();
    const changed = this.#isAhead ? this.#stored : undefined;
    this.#isAhead = false;
    return changed;
  }

  /** With the lock held, and after `takeChanges`: goes on from another tree. */
  async switchTo(tree: Tree): Promise<void> {
    const before = this.tree;
    this.#stored = tree;
    this.tree = new WorkingTree(this.context.trees, tree);
    await this.openFiles.afterMerge(this.tree);
    for (const write of this.pendingWrites) await write.afterMerge(before, this.tree);
  }

  afterCollection(): void {
    for (const write of this.pendingWrites) write.metCollection = true;
    this.openFiles.afterCollection();
  }
}
