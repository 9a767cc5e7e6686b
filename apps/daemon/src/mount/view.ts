import { type DirectoryEntry, type Files, hasCode, type Stat, type WritableFiles } from '@ffs/core';
import { Refusal } from './errno.ts';
import type { Snapshots } from './snapshots.ts';

const SNAPSHOTS = '/.snapshots';

/** Where a path of the mount really is. `tag` tells a past state from the present and from all others. */
export interface Place<Tree = Files> {
  files: Tree;
  path: string;
  tag: string;
}

export interface ViewOptions {
  files: Files;
  /** The same tree, unless the mount is read-only. */
  writable: WritableFiles | undefined;
  /** The folder of the volume that is the mount's root. */
  subdir: string;
  snapshots: Snapshots | undefined;
}

/** The tree that a mount shows: one folder of a volume, and its past under `/.snapshots`. */
export class View {
  #options: ViewOptions;

  constructor(options: ViewOptions) {
    this.#options = options;
  }

  switchTo(options: ViewOptions): void {
    this.#options = options;
  }

  async stat(path: string): Promise<Stat | undefined> {
    try {
      const snapshots = this.#mayBePast(path) && (await this.#snapshots());
      if (!snapshots) return await this.#options.files.stat(this.#inVolume(path));
      if (path === SNAPSHOTS) return await snapshots.stat();
      const place = await this.#past(snapshots, path);
      const stat = await place?.files.stat(place.path);
      return place && stat && tagged(stat, place.tag);
    } catch (error) {
      if (hasCode(error, 'ENOTDIR', 'ENOENT')) return undefined;
      throw error;
    }
  }

  async *list(path: string): AsyncIterable<Pick<DirectoryEntry, 'name' | 'kind' | 'id'>> {
    const snapshots = path === SNAPSHOTS && (await this.#snapshots());
    if (snapshots) {
      for (const name of await snapshots.names()) yield { name, kind: 'directory', id: name };
      return;
    }
    const place = await this.forReading(path);
    for await (const entry of place.files.list(place.path)) yield tagged(entry, place.tag);
  }

  /** `/.snapshots` itself stands for the root. */
  async forReading(path: string): Promise<Place> {
    const snapshots = this.#mayBePast(path) && (await this.#snapshots());
    if (!snapshots) return { files: this.#options.files, path: this.#inVolume(path), tag: '' };
    if (path === SNAPSHOTS) return { files: this.#options.files, path: this.#inVolume('/'), tag: SNAPSHOTS };
    const place = await this.#past(snapshots, path);
    if (!place) throw new Refusal('ENOENT');
    return place;
  }

  async forWriting(path: string): Promise<Place<WritableFiles>> {
    const files = this.#options.writable;
    if (!files || (this.#mayBePast(path) && (await this.#snapshots()))) throw new Refusal('EROFS');
    return { files, path: this.#inVolume(path), tag: '' };
  }

  #inVolume(path: string): string {
    const { subdir } = this.#options;
    if (subdir === '/') return path;
    return path === '/' ? subdir : subdir + path;
  }

  #mayBePast(path: string): boolean {
    return path.startsWith(SNAPSHOTS) && (path.length === SNAPSHOTS.length || path[SNAPSHOTS.length] === '/');
  }

  /** A stored file of that name is the user's own, and wins. */
  async #snapshots(): Promise<Snapshots | undefined> {
    const { files, snapshots } = this.#options;
    return snapshots && !(await files.stat(this.#inVolume(SNAPSHOTS))) ? snapshots : undefined;
  }

  async #past(snapshots: Snapshots, path: string): Promise<Place | undefined> {
    const [name, ...rest] = path.slice(SNAPSHOTS.length + 1).split('/');
    const state = await snapshots.open(name);
    return state && { ...state, path: this.#inVolume(`/${rest.join('/')}`) };
  }
}

/** A file keeps its id in every state, but tools such as `diff` take equal inodes for equal contents. */
export function tagged<T extends Stat>(stat: T, tag: string): T {
  return tag === '' ? stat : { ...stat, id: `${tag}/${stat.id}` };
}
