import { type Files, joinPath, type Volume } from '@ffs/core';
import { isWithin, nameOf, parentOf, splitExtension } from '../../paths.ts';

/** How far to look for a folder that another device has moved. */
const MOST_FOLDERS_SEARCHED = 2000;
const MOST_NAME_BYTES = 255;
const MOST_CLASSIC_NAME_BYTES = 128;

/** A folder, wherever it goes. `path` is where it was last seen. */
export interface Folder {
  id: string | undefined;
  path: string;
}

/** A name in a folder. */
export interface Spot {
  folder: Folder;
  name: string;
}

/** A selection of search results may hold both a folder and something in it. */
export function outermost<Item>(items: Item[], pathOf: (item: Item) => string): Item[] {
  const all = new Set(items.map(pathOf));
  const isBelowAnother = (path: string): boolean =>
    path !== '/' && (all.has(parentOf(path)) || isBelowAnother(parentOf(path)));
  return items.filter((item) => !isBelowAnother(pathOf(item)));
}

const bytesOf = (name: string) => new TextEncoder().encode(name).length;

function numbered(name: string, copy: number, mostBytes: number): string {
  const parts = splitExtension(name);
  // What follows the dot in “Dr. …” may leave no room for the number.
  const [stem, extension] = bytesOf(parts[1]) > mostBytes / 2 ? [name, ''] : parts;
  const letters = [...stem];
  const whole = () => `${letters.join('')} (${copy})${extension}`;
  while (bytesOf(whole()) > mostBytes) letters.pop();
  return whole();
}

/** Follows the folders that steps refer to through renames, this tab's and other devices'. */
export class Places {
  readonly #files: Files;
  readonly #mostNameBytes: number;
  readonly #folders: Folder[] = [];

  constructor(volume: Volume) {
    this.#files = volume;
    this.#mostNameBytes = volume.format === 'classic' ? MOST_CLASSIC_NAME_BYTES : MOST_NAME_BYTES;
  }

  async folder(path: string): Promise<Folder> {
    const id = (await this.#files.stat(path))?.id;
    const known = this.#folders.findLast((folder) => folder.id === id && folder.path === path);
    if (known) return known;
    const folder = { id, path };
    this.#folders.push(folder);
    return folder;
  }

  async spot(path: string): Promise<Spot> {
    return { folder: await this.folder(parentOf(path)), name: nameOf(path) };
  }

  moved(from: string, to: string): void {
    for (const folder of this.#folders) {
      if (isWithin(folder.path, from)) folder.path = to + folder.path.slice(from.length);
    }
  }

  /** Where that very folder is now. */
  async whereIs({ id, path }: Folder): Promise<string | undefined> {
    if (path === '/') return '/';
    if (id === undefined) return undefined;
    return (await this.#files.stat(path))?.id === id ? path : this.#search(id);
  }

  /** Where the folder is now. If it is gone, another folder at its last path stands in for it. */
  async find(folder: Folder): Promise<string | undefined> {
    const found = await this.whereIs(folder);
    if (found) folder.path = found;
    else {
      const stat = await this.#files.stat(folder.path);
      if (stat?.kind !== 'directory') return undefined;
      folder.id = stat.id;
    }
    return folder.path;
  }

  async #search(id: string): Promise<string | undefined> {
    const paths = ['/'];
    for (let next = 0; next < Math.min(paths.length, MOST_FOLDERS_SEARCHED); next++) {
      for await (const entry of this.#files.list(paths[next])) {
        if (entry.kind !== 'directory') continue;
        const path = joinPath(paths[next], entry.name);
        if (entry.id === id) return path;
        paths.push(path);
      }
    }
    return undefined;
  }

  /** `path`, or if that is taken, the first of `name (2)`, `name (3)` and so on that is not. */
  async free(path: string): Promise<string> {
    let free = path;
    for (let copy = 2; await this.#files.stat(free); copy++) {
      free = joinPath(parentOf(path), numbered(nameOf(path), copy, this.#mostNameBytes));
    }
    return free;
  }
}
