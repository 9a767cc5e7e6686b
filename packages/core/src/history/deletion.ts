import type { Deleted, Leftover } from '../api/volume.ts';
import { addressOf } from '../blocks/ref.ts';
import type { NamedRoot, ShareRecord } from '../commits/named-roots.ts';
import type { Draft } from '../engine/engine.ts';
import { FfsError, throwIfCancelled } from '../errors.ts';
import { statOf } from '../files/attributes.ts';
import { removeName } from '../files/names.ts';
import type { Workspace } from '../files/workspace.ts';
import { joinPath, splitPath } from '../paths.ts';
import { totalsOf } from '../tree/directory.ts';
import { type Entry, isDirectory } from '../tree/entry.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { type Item, keyOf, parentOf, traceDeleted } from './deleted.ts';
import { versionOf } from './differences.ts';
import { type Cut, rewritePast } from './forget.ts';

/** What goes from below a folder, whether that is all it holds, and what stays although it might be expected to go. */
interface Sifted {
  going: string[][];
  isAll: boolean;
  staying: Item[];
}

const itemOf = (path: string, entry: Entry): Item => ({ path, stat: statOf(entry, false) });

/** Takes exactly these items out of the past, and looks through all of it for whatever is like them. */
class Deletion implements Cut {
  readonly leftovers = new Map<string, Leftover>();
  readonly #draft: Draft;
  readonly #keys: Set<string>;
  readonly #ids: Set<string>;
  readonly #paths: Set<string>;
  readonly #names: string[];
  /** Most folders are the same in many states. */
  readonly #sifted = new Map<string, Sifted>();

  /** `spared` is what belongs to the items, and was not chosen. */
  constructor(draft: Draft, items: Item[], spared: Item[]) {
    this.#draft = draft;
    this.#keys = new Set(items.map(keyOf));
    this.#ids = new Set([...items, ...spared].map(({ stat }) => stat.id));
    const paths = new Set(items.map(({ path }) => path));
    this.#paths = paths;
    this.#names = [...paths].flatMap((path) => (paths.has(parentOf(path)) ? [] : splitPath(path).slice(-1)));
  }

  #isAtTheirPlace(path: string): boolean {
    return path !== '' && (this.#paths.has(path) || this.#isAtTheirPlace(parentOf(path)));
  }

  async #sift(
    stored: Tree,
    path: string,
    tree = new WorkingTree(this.#draft.trees, stored),
    names: string[] = [],
  ) {
    const folder = await tree.folder(names);
    const roots = [folder.entry.tree, totalsOf(folder.entry).links > 0 ? stored.links : undefined];
    const key = `${roots.map((root) => root && addressOf(root))} ${path}`;
    const known = this.#sifted.get(key);
    if (known) return known;
    const sifted: Sifted = { going: [], isAll: true, staying: [] };
    for await (const [storedName, versions] of folder.children()) {
      for (const { name, entry } of await tree.show(folder, storedName, versions)) {
        const item = itemOf(joinPath(path, name), entry);
        const below: Sifted | undefined = isDirectory(entry)
          ? await this.#sift(stored, item.path, tree, [...names, name])
          : undefined;
        const goes = this.#keys.has(keyOf(item)) && (below?.isAll ?? true);
        sifted.isAll &&= goes;
        for (const inner of goes ? [[]] : (below?.going ?? [])) sifted.going.push([name, ...inner]);
        if (goes) continue;
        const isAlike = this.#ids.has(entry.id) || this.#isAtTheirPlace(item.path);
        for (const staying of below?.staying.length ? below.staying : isAlike ? [item] : [])
          sifted.staying.push(staying);
      }
    }
    this.#sifted.set(key, sifted);
    return sifted;
  }

  #note(path: string, where: Leftover['where'], { stat }: Item): void {
    const key = `${where} ${path}`;
    const isSameFile = this.#ids.has(stat.id) || this.leftovers.get(key)?.isSameFile === true;
    this.leftovers.set(key, { path, where, isSameFile });
  }

  /** Call it last. Another file of the present is no leftover, whatever its name, and nor is its past. */
  async lookAtPresent(): Promise<void> {
    const { staying } = await this.#sift(this.#draft.state, '/');
    for (const item of staying) {
      const isSameFile = this.#ids.has(item.stat.id);
      if (isSameFile) this.#note(item.path, 'present', item);
      if (isSameFile || !this.leftovers.get(`history ${item.path}`)?.isSameFile)
        this.leftovers.delete(`history ${item.path}`);
    }
  }

  async ends(named: NamedRoot, { path }: ShareRecord): Promise<boolean> {
    if (named.root.length === 0) return false;
    if (this.#keys.has(keyOf(itemOf(path, named.root[0])))) return (await this.#sift(named, path)).isAll;
    // The share of one file has a folder of its own around it.
    const file = await new WorkingTree(this.#draft.trees, named).find(splitPath(path).slice(-1));
    return (
      !!file &&
      !isDirectory(file.entry) &&
      this.#keys.has(keyOf(itemOf(path, file.entry))) &&
      totalsOf(named.root[0]).files === 1
    );
  }

  async remove(named: NamedRoot, past: Workspace): Promise<string[]> {
    const { share } = named;
    const { going, staying } = await this.#sift(named, share?.path ?? '/');
    for (const names of going) await removeName(past, names, { recursive: true });
    for (const item of staying) this.#note(share?.path ?? item.path, share ? 'link' : 'history', item);
    return this.#names;
  }
}

/** See `History.deleteForGood`. */
export async function deleteForGood(
  draft: Draft,
  rows: Deleted[],
  signal?: AbortSignal,
): Promise<Leftover[]> {
  const traces = await traceDeleted(draft, draft.state, signal);
  const [items, spared]: Item[][] = [[], []];
  for (const row of rows) {
    const trace = traces.get(row.path);
    if (
      !trace ||
      keyOf(trace.row) !== keyOf(row) ||
      trace.row.moment !== row.moment ||
      trace.row.stat.size !== row.stat.size
    ) {
      const message =
        'The deleted files have changed since they were listed, so nothing was removed. Look at them again.';
      throw new FfsError('EBUSY', message, { path: row.path });
    }
    const chosen = new Set(row.earlier.map(({ stat }) => versionOf(stat)));
    for (const item of trace.last) items.push(item);
    for (const item of trace.earlier) (chosen.has(versionOf(item.stat)) ? items : spared).push(item);
  }
  const deletion = new Deletion(draft, items, spared);
  const finish = await rewritePast(draft, deletion);
  await deletion.lookAtPresent();
  throwIfCancelled(signal);
  finish();
  return [...deletion.leftovers.values()];
}
