import type { Deleted } from '../api/volume.ts';
import { toArray } from '../async.ts';
import { addressOf } from '../blocks/ref.ts';
import type { Draft } from '../engine/engine.ts';
import { refusal } from '../errors.ts';
import { isWithin, pathOf, splitPath } from '../paths.ts';
import { conflictStem, type Shown } from '../tree/conflicts.ts';
import { isDirectory } from '../tree/entry.ts';
import { WorkingTree } from '../tree/working-tree.ts';
import { findDeleted } from './deleted.ts';
import { pastStates } from './past-states.ts';

async function* childrenOf(tree: WorkingTree, names: string[]): AsyncGenerator<Shown> {
  const folder = await tree.folder(names);
  for await (const [name, versions] of folder.children()) yield* await tree.show(folder, name, versions);
}

async function* allBelow(tree: WorkingTree, names: string[]): AsyncGenerator<Shown> {
  const folders = [names];
  for (const folder of folders) {
    for await (const shown of childrenOf(tree, folder)) {
      yield shown;
      if (isDirectory(shown.entry)) folders.push([...folder, shown.name]);
    }
  }
}

/** A hard link or a conflict copy has the id of the names beside it. */
const sharesItsId = ({ link, name }: Shown) => link !== undefined || conflictStem(name) !== undefined;

/** Paths below a folder, and whether they are all that it holds. */
interface Parts {
  paths: string[][];
  isAll: boolean;
}

/**
 * Deleted files and folders that are to go for good. They are known by id, so they go under every name that they
 * had, and nothing else goes that once had their name or lay in them.
 */
export class Deletion {
  readonly #ids = new Set<string>();
  /** Names of files that live on under other names, each as `ID NAME`. */
  readonly #names = new Set<string>();
  /** The ids in the present, and those of the deleted files that were not chosen. */
  readonly #spared = new Set<string>();
  /** By a folder's tree, since most folders are the same in many states. */
  readonly #known = new Map<string, Parts>();

  static async of(draft: Draft, paths: string[][]): Promise<Deletion> {
    const deletion = new Deletion();
    const { tree } = draft.workspace;
    for await (const { entry } of allBelow(tree, [])) deletion.#spared.add(entry.id);
    const states = await pastStates(draft);
    const hidden: Deleted[] = [];
    const listed = await findDeleted(draft, draft.state, undefined, (one) => hidden.push(one));
    /** What a listed path last held: itself first. */
    async function* heldBy({ path, moment }: Deleted): AsyncGenerator<Shown> {
      const past = states.find(({ state }) => state.name === moment);
      const last = past && new WorkingTree(draft.trees, past.tree);
      const shown = await last?.find(splitPath(path));
      if (shown) yield shown;
      if (last && shown && isDirectory(shown.entry)) yield* allBelow(last, splitPath(path));
    }
    const chosen = new Set(paths.map(pathOf));
    const isFileElsewhere = ({ path, stat }: Deleted) =>
      stat.kind !== 'directory' && ![...chosen].some((top) => isWithin(path, top));
    for (const other of [...listed, ...hidden.filter(isFileElsewhere)].filter(
      ({ path }) => !chosen.has(path),
    ))
      for await (const { entry } of heldBy(other)) deletion.#spared.add(entry.id);
    for (const path of chosen) {
      const deleted = listed.find((one) => one.path === path);
      if (!deleted)
        throw refusal(
          (await tree.find(splitPath(path))) ? 'EEXIST' : 'ENOENT',
          path,
          'it is not among the deleted',
        );
      const [top, ...below] = await toArray(heldBy(deleted));
      if (!top || (deletion.#spared.has(top.entry.id) && !sharesItsId(top)))
        throw refusal(
          'EEXIST',
          path,
          'it is the same file as one under another name, which must be deleted for good together with it',
        );
      for (const shown of [top, ...below]) deletion.#add(shown);
    }
    return deletion;
  }

  #add(shown: Shown): void {
    const { id } = shown.entry;
    if (!this.#spared.has(id)) this.#ids.add(id);
    else if (sharesItsId(shown)) this.#names.add(`${id} ${shown.name}`);
  }

  #has(shown: Shown): boolean {
    const { id } = shown.entry;
    return this.#ids.has(id) || (sharesItsId(shown) && this.#names.has(`${id} ${shown.name}`));
  }

  /** What to remove below a folder of a past state or a share. */
  async partsOf(tree: WorkingTree, names: string[] = []): Promise<Parts> {
    const root = (await tree.folder(names)).entry.tree;
    const key = root ? addressOf(root) : '';
    const known = this.#known.get(key);
    if (known) return known;
    const parts: Parts = { paths: [], isAll: true };
    for await (const shown of childrenOf(tree, names)) {
      const below = isDirectory(shown.entry) ? await this.partsOf(tree, [...names, shown.name]) : undefined;
      const goes = this.#has(shown) && (below?.isAll ?? true);
      parts.isAll &&= goes;
      for (const path of goes ? [[]] : (below?.paths ?? [])) parts.paths.push([shown.name, ...path]);
    }
    this.#known.set(key, parts);
    return parts;
  }

  /** Whether a frozen share has nothing else. That of one file has a folder of its own around it. */
  async isAllOf(share: WorkingTree): Promise<boolean> {
    const { paths, isAll } = await this.partsOf(share);
    const { id } = share.root.entry;
    return isAll && (this.#ids.has(id) || (paths.length > 0 && !this.#spared.has(id)));
  }
}
