import type { BTrees, Item } from '../blocks/btree.ts';
import type { Dot } from '../dot.ts';
import { byPrecedence } from './conflicts.ts';
import { contentsOf, subfoldersOf, totalsOf, versionsIn, withChildren } from './directory.ts';
import { type Entry, isDirectory } from './entry.ts';

const MOST_LISTED = 4096;

/** What the folders of one tree share. */
export interface Forest {
  trees: BTrees;
  /** How many folders and changes are in memory. */
  weight: number;
  /** What the latest listing has decoded, since whoever lists a folder usually looks its names up next. */
  listed?: { folder: Folder; versions: Map<string, Entry[]> };
}

export interface LinkName {
  folder: Folder;
  name: string;
  link: Entry;
}

/** A stored folder with the changes to it that are not yet written. */
export class Folder {
  /** The fields that follow from its contents are the stored ones, but for `subfolders`. */
  entry: Entry;
  isChanged = false;
  /** Whether it has a change other than an annotation, and so needs a new dot. */
  #isEdited = false;
  #parent: Folder | undefined;
  readonly #forest: Forest;
  readonly #storedSubfolders: number | undefined;
  readonly #changes = new Map<string, Entry[]>();
  readonly #loaded = new Map<string, Folder>();
  /** A name is usually looked up several times in a row. */
  #lastRead: { name: string; versions: Entry[] } | undefined;

  constructor(forest: Forest, entry: Entry, parent?: Folder) {
    this.#forest = forest;
    this.entry = entry;
    this.#storedSubfolders = entry.subfolders;
    this.#parent = parent;
    forest.weight++;
  }

  /** A loaded subfolder has the latest word on its own attributes. */
  #current(name: string, stored: () => Entry[]): Entry[] {
    const versions = this.#changes.get(name) ?? stored();
    const loaded = this.#loaded.get(name);
    if (loaded === undefined || !loaded.#isEdited) return versions;
    return [loaded.entry, ...versions.filter((entry) => !isDirectory(entry))];
  }

  async versions(name: string): Promise<Entry[]> {
    const { tree } = this.entry;
    let stored = this.#lastRead?.name === name ? this.#lastRead.versions : undefined;
    if (this.#forest.listed?.folder === this) stored ??= this.#forest.listed.versions.get(name);
    if (!stored && tree && !this.#changes.has(name)) {
      const value = await this.#forest.trees.get(tree, name);
      stored = value ? versionsIn({ key: name, value }) : [];
      this.#lastRead = { name, versions: stored };
    }
    return this.#current(name, () => stored ?? []);
  }

  loadedSubfolder(name: string): Folder | undefined {
    return this.#loaded.get(name);
  }

  async subfolder(name: string): Promise<Folder | undefined> {
    const stored = this.#loaded.has(name) ? [] : await this.versions(name);
    // The name may have been loaded, moved or removed while its entry was fetched.
    let folder = this.#loaded.get(name);
    const entry = (this.#changes.get(name) ?? stored).filter(isDirectory).sort(byPrecedence)[0];
    if (!folder && entry) {
      folder = new Folder(this.#forest, entry, this);
      this.#loaded.set(name, folder);
    }
    return folder;
  }

  /** Every name from `from` on, in order, with its versions. */
  async *children(from = ''): AsyncGenerator<[string, Entry[]]> {
    const changed = [...this.#changes.keys()].filter((name) => name >= from).sort();
    let next = 0;
    const added = (before?: string) => {
      const first = next;
      while (next < changed.length && (before === undefined || changed[next] < before)) next++;
      return changed
        .slice(first, next)
        .map((name): [string, Entry[]] => [name, this.#current(name, () => [])]);
    };
    const listed = new Map<string, Entry[]>();
    this.#forest.listed = { folder: this, versions: listed };
    const decoded = (item: Item) => {
      const versions = versionsIn(item);
      if (listed.size < MOST_LISTED) listed.set(item.key, versions);
      return versions;
    };
    for await (const items of this.#forest.trees.scan(this.entry.tree, from)) {
      for (const item of items) {
        if (item.key < from) continue;
        if (next < changed.length) for (const child of added(item.key)) if (child[1].length > 0) yield child;
        if (changed[next] === item.key) next++;
        const versions = this.#current(item.key, () => decoded(item));
        if (versions.length > 0) yield [item.key, versions];
      }
    }
    for (const child of added()) if (child[1].length > 0) yield child;
  }

  async isEmpty(): Promise<boolean> {
    return (await this.children().next()).done === true;
  }

  /** Whether anything lies more than `depth` names below. Stored folders with too few folders for that are not read. */
  async isDeeperThan(depth: number): Promise<boolean> {
    if (!this.isChanged && totalsOf(this.entry).directories < depth) return false;
    for await (const [name, versions] of this.children()) {
      if (depth === 0) return true;
      if (versions.some(isDirectory) && (await (await this.subfolder(name))?.isDeeperThan(depth - 1)))
        return true;
    }
    return false;
  }

  /** Every name of a hard link at or below this folder. Stored folders with none are not read. */
  async linkNames(found: LinkName[] = []): Promise<LinkName[]> {
    if (!this.isChanged && totalsOf(this.entry).links === 0) return found;
    for await (const [name, versions] of this.children()) {
      const ids = new Set<string>();
      for (const link of versions) {
        if (link.kind === 'link' && !ids.has(link.id)) found.push({ folder: this, name, link });
        if (link.kind === 'link') ids.add(link.id);
      }
      const directory = versions.find(isDirectory);
      if (directory && (this.#loaded.has(name) || totalsOf(directory).links > 0)) {
        await (await this.subfolder(name))?.linkNames(found);
      }
    }
    return found;
  }

  markChanged(): void {
    for (let folder: Folder | undefined = this; folder && !folder.#isEdited; folder = folder.#parent) {
      folder.isChanged = true;
      folder.#isEdited = true;
    }
  }

  /** Rewrites a name's versions as no edit: this folder and those above it keep their dots. */
  async annotate(name: string, rewrite: (version: Entry) => Entry): Promise<void> {
    this.#changes.set(name, (await this.versions(name)).map(rewrite));
    this.#forest.weight++;
    for (let folder: Folder | undefined = this; folder; folder = folder.#parent) folder.isChanged = true;
  }

  /** Sets a name's versions. If one is a folder that is loaded, pass it, or its changes are forgotten. */
  set(name: string, versions: Entry[], subfolder?: Folder): void {
    this.#changes.set(name, versions);
    if (subfolder) {
      subfolder.#parent = this;
      this.#loaded.set(name, subfolder);
    } else this.#loaded.delete(name);
    this.#forest.weight++;
    this.markChanged();
  }

  /** Notes that a name was set at this time, which added a subfolder (1), removed one (-1) or did neither. */
  touch(time: number, addedFolders: number): void {
    if (addedFolders === 0 && this.entry.mtime === time && this.entry.ctime === time) return;
    const before = addedFolders === 0 ? undefined : subfoldersOf(this.entry);
    this.entry = { ...this.entry, mtime: time, ctime: time };
    if (before !== undefined) this.entry.subfolders = before + addedFolders;
  }

  /** Swaps the names of one hard link for something else, and leaves the name's other versions alone. */
  async replaceLink({ name, link }: LinkName, replacements: Entry[]): Promise<void> {
    const others = (await this.versions(name)).filter(
      (entry) => entry.kind !== 'link' || entry.id !== link.id,
    );
    this.set(name, [...others, ...replacements], this.#loaded.get(name));
  }

  /** Writes the changes at and below this folder, and gives its new entry. This folder stays as it is. */
  async write(dot: Dot): Promise<Entry> {
    if (!this.isChanged) return this.entry;
    const children = new Map(this.#changes);
    for (const [name, folder] of this.#loaded) {
      if (!folder.isChanged) continue;
      const written = await folder.write(dot);
      const updated = (entry: Entry) => (folder.#isEdited ? written : { ...entry, ...contentsOf(written) });
      children.set(
        name,
        (await this.versions(name)).map((entry) => (isDirectory(entry) ? updated(entry) : entry)),
      );
    }
    return withChildren(
      this.#forest.trees,
      { ...this.entry, dot, subfolders: this.#storedSubfolders },
      children,
    );
  }
}
