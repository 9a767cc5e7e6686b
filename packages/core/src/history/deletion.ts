import { addressOf } from '../blocks/ref.ts';
import type { Draft } from '../engine/engine.ts';
import { refusal } from '../errors.ts';
import { pathOf, splitPath } from '../paths.ts';
import { conflictStem, type Shown } from '../tree/conflicts.ts';
import { isDirectory } from '../tree/entry.ts';
import { type Tree, WorkingTree } from '../tree/working-tree.ts';
import { findDeleted } from './deleted.ts';
import { pastStates } from './past-states.ts';
import { namesThrough } from './renames.ts';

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
    const upTo = (moment: string) =>
      states.slice(states.findIndex(({ state }) => state.name === moment)).map(({ tree }) => tree);
    const listed = await findDeleted(draft, draft.state);
    const chosen = new Set(paths.map(pathOf));
    for (const { path, stat, moment } of listed.filter(({ path }) => !chosen.has(path))) {
      const last = new WorkingTree(draft.trees, upTo(moment)[0]);
      const entry = (await last.find(splitPath(path)))?.entry;
      if (entry) deletion.#spared.add(entry.id);
      if (stat.kind !== 'directory') continue;
      for await (const { entry } of allBelow(last, splitPath(path))) deletion.#spared.add(entry.id);
    }
    for (const names of paths) {
      const moment = listed.find(({ path }) => path === pathOf(names))?.moment;
      if (moment === undefined)
        throw refusal(
          (await tree.find(names)) ? 'EEXIST' : 'ENOENT',
          pathOf(names),
          'it is not among the deleted',
        );
      await deletion.#addPath(draft, upTo(moment), names);
    }
    return deletion;
  }

  /** An editor saves a new file over the old, so those that it followed directly count as the same file. */
  async #addPath({ trees }: Draft, states: Tree[], names: string[]): Promise<void> {
    const trail = await namesThrough(trees, states, names);
    let last: Shown | undefined;
    for (const [i, state] of states.entries()) {
      const tree = new WorkingTree(trees, state);
      const shown = await tree.find(trail[i]);
      if (last && shown?.entry.kind !== last.entry.kind) return;
      if (!shown) continue;
      if (!last && this.#spared.has(shown.entry.id) && !sharesItsId(shown))
        throw refusal(
          'EEXIST',
          pathOf(names),
          'it is the same file as one under another name, which must be deleted for good together with it',
        );
      last = shown;
      this.#add(shown);
      if (!isDirectory(shown.entry)) continue;
      for await (const below of allBelow(tree, trail[i])) this.#add(below);
      return;
    }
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
