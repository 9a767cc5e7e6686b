import { MIB } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import { sameDot } from '../dot.ts';
import { isWithin, namesIn, pathOf } from '../paths.ts';
import { conflictName, distinctVersions, type Shown } from '../tree/conflicts.ts';
import { type Entry, isDirectory, restamped } from '../tree/entry.ts';
import type { WorkingTree } from '../tree/working-tree.ts';
import { newEntry } from './attributes.ts';
import type { WriteContext } from './context.ts';
import { OpenFile } from './open-file.ts';

const MOST_DIRTY_BYTES = 64 * MIB;
const WRITES_PER_COUNT = 32;

/** A file's data stays while it is open, but a writer elsewhere makes a new file of it. */
const isSameVersion = (a: Entry, b: Entry | undefined) => a.id === b?.id && sameDot(a.dot, b.dot);

const namesOf = (file: OpenFile) => namesIn(file.path);

/** Keeps open files in step with the tree. Whatever takes a tree runs with that tree locked. */
export class OpenFiles {
  readonly #context: WriteContext;
  readonly #all = new Set<OpenFile>();
  /** Named files by path, and linked ones by id. */
  readonly #current = new Map<string, OpenFile>();
  readonly #metCollection = new WeakSet<OpenFile>();
  readonly #onRevived: () => void;
  #writes = 0;

  /** `onRevived` is called when a file comes back into the tree that a collection may not have seen there. */
  constructor(context: WriteContext, onRevived: () => void) {
    this.#context = context;
    this.#onRevived = onRevived;
  }

  afterCollection(): void {
    for (const file of this.#all) this.#metCollection.add(file);
  }

  get isChanged(): boolean {
    for (const file of this.#all) if (file.isChanged && file.standing !== 'removed') return true;
    return false;
  }

  get count(): number {
    return this.#all.size;
  }

  get dirtyBytes(): number {
    return sumOf(this.#all, (file) => file.content.dirtyBytes);
  }

  at(path: string, shown?: Shown): OpenFile | undefined {
    return this.#current.get(shown?.link ? shown.link.id : path);
  }

  open(path: string, shown: Shown): OpenFile {
    let file = this.at(path, shown);
    if (!file) {
      file = new OpenFile(this.#context, path, shown);
      this.#all.add(file);
      this.#current.set(shown.link ? shown.link.id : path, file);
    }
    return file;
  }

  #unregister(file: OpenFile): void {
    if (file.standing === 'named') this.#current.delete(file.path);
    else if (file.standing === 'linked') this.#current.delete(file.entry.id);
  }

  #become(file: OpenFile, standing: OpenFile['standing'], path = file.path): void {
    this.#unregister(file);
    file.standing = standing;
    file.path = path;
    if (standing === 'named') this.#current.set(path, file);
    else if (standing === 'linked') this.#current.set(file.entry.id, file);
  }

  /** Many files with a little each could otherwise take any amount of memory. */
  limitMemory(): Promise<void> | undefined {
    if (++this.#writes % WRITES_PER_COUNT !== 0 || this.dirtyBytes <= MOST_DIRTY_BYTES) return undefined;
    return Promise.all([...this.#all].map((file) => file.freeMemory())).then(() => {});
  }

  forgetIfUnused(file: OpenFile): void {
    if (file.handles > 0 || (file.isChanged && file.standing !== 'removed') || !this.#all.delete(file))
      return;
    this.#unregister(file);
  }

  /** `entry` is what now stands at `to`. */
  moved(from: string, to: string, entry: Entry): void {
    for (const file of this.#all) {
      if (file.standing === 'removed' || !isWithin(file.path, from)) continue;
      if (file.path === from && file.standing === 'superseded') continue;
      if (file.path === from && file.standing === 'named') {
        file.base = entry;
        file.entry.namedAt = entry.namedAt;
      }
      this.#become(file, file.standing, to + file.path.slice(from.length));
    }
  }

  removed(path: string): void {
    for (const file of this.#all) {
      // A superseded file is not the one that stands at its path.
      if (file.standing === 'named' && isWithin(file.path, path)) this.#become(file, 'removed');
    }
  }

  /** The file at `path` has entered the link table as `entry`. */
  linked(path: string, entry: Entry): void {
    const file = this.#current.get(path);
    if (!file) return;
    file.base = entry;
    file.entry.id = entry.id;
    this.#become(file, 'linked');
  }

  recounted(id: string, names: number, namedAt: number | undefined): void {
    const file = this.#current.get(id);
    if (file) Object.assign(file.entry, { names, namedAt });
    if (file && names <= 0) this.#become(file, 'removed');
  }

  async enterAll(tree: WorkingTree): Promise<void> {
    for (const file of this.#all) await this.enter(tree, file);
  }

  /** Enters what was written to a file in the tree. */
  async enter(tree: WorkingTree, file: OpenFile): Promise<void> {
    if (file.isChanged && file.standing !== 'removed') {
      if (file.standing === 'superseded') await this.#rehome(tree, file);
      const slot =
        file.standing === 'named' ? await tree.slot(namesOf(file), this.#context.dot()) : undefined;
      if (!slot) await tree.links.get(file.entry.id);
      file.base = await file.takeEntry();
      if (slot) slot.folder.set(slot.name, [restamped(file.base, file.base.dot)]);
      else await tree.updateLinked(file.base);
    }
    this.forgetIfUnused(file);
  }

  /** An edit beats a delete, and replaces only the version that it saw: it goes beside any other. */
  async #rehome(tree: WorkingTree, file: OpenFile): Promise<void> {
    const { platform } = this.#context.trees.blocks;
    const names: string[] = [];
    const wanted = namesOf(file);
    for (const [i, name] of wanted.entries()) {
      const isLast = i === wanted.length - 1;
      names.push(name);
      for (let found = await tree.find(names); found; found = await tree.find(names)) {
        const isOwn =
          !found.link && isSameVersion(file.base, found.entry) && !this.#current.has(pathOf(names));
        if (isLast ? isOwn : isDirectory(found.entry)) break;
        const version = names[i] === name ? file.base : newEntry(platform, 'file', file.base.dot, {});
        const { device, ctime } = file.entry;
        names[i] = conflictName(name, { ...version, device: isLast ? device : undefined, ctime });
      }
      if (isLast || (await tree.find(names))) continue;
      const parent = await tree.folder(names, i);
      parent.set(names[i], [newEntry(platform, 'directory', this.#context.dot(), {})]);
      parent.touch(platform.now(), 1);
    }
    this.#become(file, 'named', pathOf(names));
    if (this.#metCollection.delete(file)) this.#onRevived();
  }

  /** Finds out which files another writer's changes have replaced. */
  async afterMerge(tree: WorkingTree): Promise<void> {
    for (const file of this.#all) {
      if (file.standing !== 'named' && file.standing !== 'linked') continue;
      const current = async () =>
        file.standing === 'linked'
          ? distinctVersions(await tree.links.get(file.entry.id))[0]
          : (await tree.find(namesOf(file)))?.entry;
      const entry = await current().catch(() => undefined);
      if (isSameVersion(file.base, entry)) file.entry.names = entry?.names;
      else this.#become(file, 'superseded');
    }
  }
}
