import { ignore } from '../async.ts';
import { type Entry, isDirectory, sameContent } from '../tree/entry.ts';
import type { WorkingTree } from '../tree/working-tree.ts';

const isAlike = (a: Entry, b: Entry | undefined) =>
  b !== undefined && ((isDirectory(a) && isDirectory(b)) || sameContent(a, b));

/** A `writeFile` that is still reading its content. It must not replace what other writers store meanwhile. */
export class PendingWrite {
  /** Whether another writer has removed the folder that the file is to go in. */
  lostFolder = false;
  /** Whether a collection has run since it began. That sees no file that uses its blocks. */
  metCollection = false;
  /** Aborts if blocks that it has written may have been dropped. */
  readonly voided = new AbortController();
  #arrived: Entry | undefined;
  /** Whether its place could not be read after a merge, so that anything may have arrived. */
  #isUnsure = false;

  constructor(private readonly names: string[]) {}

  async afterMerge(before: WorkingTree, after: WorkingTree): Promise<void> {
    const entryIn = async (tree: WorkingTree, names: string[]) =>
      (await tree.find(names).catch(ignore))?.entry;
    const shown = await after.find(this.names).catch(() => {
      this.#isUnsure = true;
    });
    const entry = shown?.entry;
    if (entry && !isAlike(entry, await entryIn(before, this.names))) this.#arrived = entry;
    const parent = this.names.slice(0, -1);
    if (!(await entryIn(after, parent)) && (await entryIn(before, parent))) this.lostFolder = true;
  }

  /** Whether a merge brought this entry after the write began. */
  hasMissed(entry: Entry): boolean {
    return this.#isUnsure || isAlike(entry, this.#arrived);
  }
}
