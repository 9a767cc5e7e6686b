import type { Stat } from '../api/files.ts';
import { concat, MIB, totalLength, utf8 } from '../bytes.ts';
import { FfsError, refusal } from '../errors.ts';
import { joinPath, pathOf } from '../paths.ts';
import type { Album } from './album.ts';
import { Content } from './content.ts';
import {
  type Entry,
  encodeDirectory,
  type Inode,
  MAX_RECORD_BYTES,
  parseDirectory,
  ROOT,
} from './records.ts';

const INODE_NUMBERS = 2 ** 32;

export interface Node extends Omit<Inode, 'length' | 'images'> {
  content: Content;
  /** The format has no time of change. This is added to `modified`, to show an edit that has kept it. */
  hiddenEdits?: number;
}

/** For `next`, which takes the place of `old`. */
export function countHiddenEdit(old: Node | undefined, next: Node): void {
  if (old?.modified !== next.modified || old.content.size !== next.content.size) next.hiddenEdits = 0;
  else next.hiddenEdits = (old.hiddenEdits ?? 0) + Number(old.content.ids.join() !== next.content.ids.join());
}

/** A directory whose entries have been read. */
export interface Folder {
  node: Node;
  entries: Map<string, Entry>;
}

export function statOf(node: Node): Stat {
  return {
    kind: node.isDirectory ? 'directory' : 'file',
    id: String(node.number),
    size: node.isDirectory ? 0 : node.content.size,
    mode: node.isDirectory ? 0o755 : 0o644,
    uid: 0,
    gid: 0,
    mtime: node.modified,
    atime: node.accessed,
    ctime: node.modified + (node.hiddenEdits ?? 0),
    birthtime: node.created,
    links: 1,
    hasThumbnail: false,
    position: '',
  };
}

function brokenFolder(path: string, problem: string): FfsError {
  const message = `The folder ${path} is damaged: ${problem}. Restore the images from a copy.`;
  return new FfsError('damaged', message, { path });
}

/** The inodes of one table, with the changes made since. Directories are read when they are first entered. */
export class Tree {
  readonly #album: Album;
  readonly #nodes = new Map<number, Node>();
  readonly #folders = new Map<number, Folder>();
  readonly #changed = new Set<Folder>();
  /** Inodes whose one name has been seen. A second name would be a cycle or a hard link. */
  readonly #named = new Set([ROOT]);
  #lastNumber = ROOT;

  /** Files that `previous` has too keep their node, so that open handles follow them. */
  constructor(album: Album, inodes: readonly Inode[], previous?: Tree) {
    this.#album = album;
    for (const { length, images, ...fields } of inodes) {
      const node = { ...fields, content: new Content(album, length, images) };
      const old = previous ? previous.#nodes.get(node.number) : undefined;
      countHiddenEdit(old, node);
      const isSameFile = old && !old.isDirectory && !node.isDirectory && old.created === node.created;
      this.#nodes.set(node.number, isSameFile ? Object.assign(old, node) : node);
      this.#lastNumber = Math.max(this.#lastNumber, node.number);
    }
  }

  get nodes(): Node[] {
    return [...this.#nodes.values()];
  }

  has(node: Node): boolean {
    return this.#nodes.get(node.number) === node;
  }

  child({ entries }: Folder, name: string): Node | undefined {
    const entry = entries.get(name);
    return entry && this.#nodes.get(entry.inode);
  }

  /** Undefined if nothing is there. */
  async find(names: readonly string[]): Promise<Node | undefined> {
    let node = this.#nodes.get(ROOT);
    let path = '/';
    for (const name of names) {
      if (!node) break;
      node = this.child(await this.enter(node, path), name);
      path = joinPath(path, name);
    }
    return node;
  }

  async get(names: readonly string[]): Promise<Node> {
    const node = await this.find(names);
    if (!node) throw refusal('ENOENT', pathOf(names));
    return node;
  }

  async folder(names: readonly string[]): Promise<Folder> {
    return this.enter(await this.get(names), pathOf(names));
  }

  async enter(node: Node, path: string): Promise<Folder> {
    if (!node.isDirectory) throw refusal('ENOTDIR', path);
    const known = this.#folders.get(node.number);
    if (known) return known;
    const pieces: Uint8Array[] = [];
    for (const id of node.content.ids) {
      pieces.push(await this.#album.read(id, path));
      if (totalLength(pieces) > MAX_RECORD_BYTES) {
        throw brokenFolder(path, `it is larger than ${MAX_RECORD_BYTES / MIB} MiB`);
      }
    }
    return this.#folders.get(node.number) ?? this.#admit(node, pieces, path);
  }

  #admit(node: Node, pieces: Uint8Array[], path: string): Folder {
    const entries = pieces.length > 0 ? parseDirectory(concat(pieces), path) : new Map<string, Entry>();
    const children = new Set<number>();
    for (const [name, { inode }] of entries) {
      const subject = `${JSON.stringify(name)} is inode ${inode}`;
      if (!this.#nodes.has(inode)) throw brokenFolder(path, `${subject}, which the table lacks`);
      if (this.#named.has(inode) || children.has(inode)) {
        throw brokenFolder(path, `${subject}, which has another name or forms a cycle`);
      }
      children.add(inode);
    }
    for (const inode of children) this.#named.add(inode);
    const folder = { node, entries };
    this.#folders.set(node.number, folder);
    return folder;
  }

  nextNumber(): number {
    do this.#lastNumber = (this.#lastNumber + 1) % INODE_NUMBERS;
    while (this.#nodes.has(this.#lastNumber));
    return this.#lastNumber;
  }

  /** A node that is not in the tree yet. */
  make(isDirectory: boolean, number: number): Node {
    const now = this.#album.site.platform.now();
    const times = { created: now, accessed: now, modified: now };
    return { number, isDirectory, ...times, content: new Content(this.#album) };
  }

  insert(node: Node): void {
    this.#nodes.set(node.number, node);
    this.#named.add(node.number);
  }

  attach(folder: Folder, name: string, node: Node): void {
    this.insert(node);
    folder.entries.set(name, { inode: node.number, bytes: utf8(name) });
    this.#touch(folder);
  }

  detach(folder: Folder, name: string): void {
    folder.entries.delete(name);
    this.#touch(folder);
  }

  forget(node: Node): void {
    const folder = this.#folders.get(node.number);
    if (folder) this.#changed.delete(folder);
    this.#folders.delete(node.number);
    this.#nodes.delete(node.number);
  }

  #touch(folder: Folder): void {
    folder.node.modified = this.#album.site.platform.now();
    this.#changed.add(folder);
  }

  /** Gives each changed directory its new content, and returns them for storing. */
  async encodeFolders(): Promise<Node[]> {
    const folders = [...this.#changed];
    for (const { node, entries } of folders) {
      node.content = new Content(this.#album);
      if (entries.size === 0) continue;
      const data = encodeDirectory(entries.values());
      if (data.length > MAX_RECORD_BYTES) {
        throw new FfsError(
          'full',
          `A folder has ${entries.size} entries, too many for a classic volume. Move some out.`,
        );
      }
      await node.content.write(0, data, '/');
    }
    this.#changed.clear();
    return folders.map((folder) => folder.node);
  }

  /** Every node's content must be stored. */
  inodes(): Inode[] {
    return this.nodes.map(({ content, ...fields }) => {
      return { ...fields, length: fields.isDirectory ? 0 : content.size, images: content.ids };
    });
  }
}
