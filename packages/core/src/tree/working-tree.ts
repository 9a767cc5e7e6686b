import type { BTrees, Root } from '../blocks/btree.ts';
import { type Dot, sameDot } from '../dot.ts';
import { damage, refusal } from '../errors.ts';
import { pathOf } from '../paths.ts';
import {
  byPrecedence,
  conflictName,
  conflictStem,
  distinctVersions,
  isConflictCopy,
  type Shown,
} from './conflicts.ts';
import { totalsOf } from './directory.ts';
import { type Entry, isDirectory, linkTo, mediaOf, restamped, sameContent, versionsCodec } from './entry.ts';
import { Folder, type Forest } from './folder.ts';
import { Table } from './table.ts';

/** A whole stored tree of files: the versions of its top folder, and its link table. */
export interface Tree {
  root: Entry[];
  links?: Root;
}

/** A name that is about to be changed. Conflict copies that it had have become names of their own. */
export interface Slot {
  folder: Folder;
  name: string;
  shown: Shown | undefined;
}

/** A stored tree with the changes to it that are not yet written. Changes must be made one at a time. */
export class WorkingTree {
  root: Folder;
  readonly links: Table<Entry>;
  readonly #stored: Tree;
  readonly #forest: Forest;
  readonly #editedLinks = new Map<string, Entry>();
  readonly #redatedLinks = new Map<string, Entry>();

  constructor(trees: BTrees, tree: Tree) {
    const [top] = tree.root.toSorted(byPrecedence);
    if (!top || !isDirectory(top)) throw damage('A stored tree has no top folder.');
    this.#stored = tree;
    this.#forest = { trees, weight: 0 };
    this.root = new Folder(this.#forest, top);
    this.links = new Table(trees, versionsCodec, tree.links);
  }

  get isChanged(): boolean {
    return this.root.isChanged || this.links.isChanged;
  }

  get storedLinks(): Root {
    return this.#stored.links;
  }

  get weight(): number {
    return this.#forest.weight;
  }

  /** A folder that is yet to be given a place in this tree. */
  detachedFolder(entry: Entry): Folder {
    return new Folder(this.#forest, entry);
  }

  async #descend(names: string[], depth: number): Promise<Folder | 'ENOENT' | 'ENOTDIR'> {
    let folder = this.root;
    for (let i = 0; i < depth; i++) {
      const next = folder.loadedSubfolder(names[i]) ?? (await folder.subfolder(names[i]));
      if (!next) return (await this.#lookUp(folder, names[i])) ? 'ENOTDIR' : 'ENOENT';
      folder = next;
    }
    return folder;
  }

  /** The folder that the first `depth` names lead to. */
  async folder(names: string[], depth = names.length): Promise<Folder> {
    const folder = await this.#descend(names, depth);
    if (typeof folder === 'string') throw refusal(folder, pathOf(names));
    return folder;
  }

  async find(names: string[]): Promise<Shown | undefined> {
    if (names.length === 0) return { name: '', entry: this.root.entry };
    const folder = await this.#descend(names, names.length - 1);
    return typeof folder === 'string'
      ? undefined
      : (await this.#lookUp(folder, names[names.length - 1]))?.shown;
  }

  /** `original` is the stored name that shows this one: itself, unless it is a conflict copy. */
  async #lookUp(folder: Folder, name: string): Promise<{ shown: Shown; original: string } | undefined> {
    const versions = await folder.versions(name);
    if (versions.length === 1 && versions[0].kind !== 'link') {
      return { shown: { name, entry: versions[0] }, original: name };
    }
    if (versions.length > 0) return { shown: (await this.show(folder, name, versions))[0], original: name };
    const stem = conflictStem(name);
    if (stem === undefined) return undefined;
    for await (const [original, others] of folder.children(stem)) {
      if (!original.startsWith(stem)) break;
      const shown = (await this.show(folder, original, others)).find((copy) => copy.name === name);
      if (shown) return { shown, original };
    }
    return undefined;
  }

  /** What a stored name shows as: itself, and then its conflict copies. */
  async show(folder: Folder, name: string, versions: Entry[]): Promise<Shown[]> {
    const all: Shown[] = [];
    for (const version of distinctVersions(versions)) {
      const isLink = version.kind === 'link';
      const entries = isLink ? distinctVersions(await this.links.get(version.id)) : [version];
      if (entries.length === 0) throw damage('A hard link has lost its file.');
      for (const [i, entry] of entries.entries()) {
        const shownName = all.length === 0 ? name : conflictName(name, entry);
        if (all.length > 0 && (await folder.versions(shownName)).length > 0) continue;
        all.push({ name: shownName, entry, link: isLink && i === 0 ? version : undefined });
      }
    }
    return all;
  }

  /** `names` must not be empty. */
  async slot(names: string[], dot: Dot): Promise<Slot> {
    const folder = await this.folder(names, names.length - 1);
    const name = names[names.length - 1];
    const found = await this.#lookUp(folder, name);
    if (found) await this.#separateCopies(folder, found.original, dot);
    return { folder, name, shown: found?.shown };
  }

  async #separateCopies(folder: Folder, name: string, dot: Dot): Promise<void> {
    const versions = await folder.versions(name);
    const [winner, ...copies] = await this.show(folder, name, versions);
    if (copies.length === 0) return;
    const kept = isDirectory(winner.entry) ? versions.filter(isDirectory) : [winner.link ?? winner.entry];
    folder.set(name, kept, folder.loadedSubfolder(name));
    for (const copy of copies) folder.set(copy.name, [restamped(copy.link ?? copy.entry, dot)]);
    for (const { entry, link } of [winner, ...copies]) if (link) this.links.set(link.id, [entry]);
  }

  /** Replaces the version of a hard-linked file that its names show. */
  async updateLinked(entry: Entry): Promise<void> {
    const [old, ...others] = distinctVersions(await this.links.get(entry.id));
    if (!old) return;
    this.links.set(entry.id, [{ ...entry, names: old.names }, ...others]);
    const sameMedia = JSON.stringify(mediaOf(old)) === JSON.stringify(mediaOf(entry));
    if (!sameContent(old, entry) || !sameMedia || this.#editedLinks.has(entry.id))
      this.#editedLinks.set(entry.id, entry);
  }

  /**
   * Sets fields of the file that `names` shows, which may be a conflict copy. No dot changes but the top folder's, so
   * that another writer's edit, move or deletion wins with no conflict.
   */
  async annotate(names: string[], fields: Partial<Entry>): Promise<void> {
    const folder = await this.folder(names, names.length - 1);
    const found = await this.#lookUp(folder, names[names.length - 1]);
    if (!found) throw refusal('ENOENT', pathOf(names));
    const { entry, link } = found.shown;
    const isShown = ({ kind, id, dot }: Entry) =>
      kind === 'file' && id === entry.id && sameDot(dot, entry.dot);
    const rewrite = (version: Entry) => (isShown(version) ? { ...version, ...fields } : version);
    if (!link && (await folder.versions(found.original)).some(isShown))
      return folder.annotate(found.original, rewrite);
    this.links.set(entry.id, (await this.links.get(entry.id)).map(rewrite));
    if (!link) return;
    if (this.#editedLinks.has(entry.id)) this.#editedLinks.set(entry.id, rewrite(entry));
    else if (fields.media) this.#redatedLinks.set(entry.id, rewrite(entry));
  }

  /** Gives the new number of names. The count is no edit, since every merge counts again. */
  async countName(id: string, change: number, namedAt: number | undefined): Promise<number> {
    const versions = await this.links.get(id);
    const names = (versions[0]?.names ?? 0) + change;
    this.links.set(id, names > 0 ? versions.map((version) => ({ ...version, names, namedAt })) : []);
    return names;
  }

  /** The paths of conflict copies, at most `limit`. */
  async conflicts(limit: number): Promise<string[]> {
    const linksConflict = [...(await this.links.withPrefix('')).values()].some(
      (versions) => versions.length > 1,
    );
    const paths: string[] = [];
    const visit = async (folder: Folder, names: string[]) => {
      const { conflicts, links } = totalsOf(folder.entry);
      if (!folder.isChanged && conflicts === 0 && !(linksConflict && links > 0)) return;
      for await (const [name, versions] of folder.children()) {
        if (paths.length >= limit) return;
        for (const shown of await this.show(folder, name, versions)) {
          if (isConflictCopy(shown.name, shown.entry)) paths.push(pathOf([...names, shown.name]));
        }
        const subfolder = versions.some(isDirectory) && (await folder.subfolder(name));
        if (subfolder) await visit(subfolder, [...names, name]);
      }
    };
    await visit(this.root, []);
    return paths.slice(0, limit);
  }

  /** Writes the changes, and gives the new tree. Go on with a new `WorkingTree` of that. */
  async write(dot: Dot): Promise<Tree> {
    // An edit must beat a concurrent delete under any of the file's names, so it counts as adding them all.
    const areStale = this.#editedLinks.size + this.#redatedLinks.size > 0;
    for (const name of areStale ? await this.root.linkNames() : []) {
      const { id } = name.link;
      const [edited, redated] = [this.#editedLinks.get(id), this.#redatedLinks.get(id)];
      if (edited) await name.folder.replaceLink(name, [linkTo(edited, dot)]);
      else if (redated) {
        await name.folder.annotate(name.name, (version) =>
          version.kind === 'link' && version.id === id ? { ...version, media: mediaOf(redated) } : version,
        );
      }
    }
    const root = this.root.isChanged ? [await this.root.write(dot)] : this.#stored.root;
    return { root, links: await this.links.write() };
  }
}
