import type {
  Attributes,
  Content,
  FileHandle,
  RemoveOptions,
  WritableFiles,
  WriteOptions,
} from '../api/files.ts';
import { Mutex } from '../async.ts';
import { isWellFormed } from '../byte-names.ts';
import { MIB } from '../bytes.ts';
import { refusal, throwIfCancelled } from '../errors.ts';
import { isWithin, joinPath, MAX_DEPTH, pathOf, splitPath, tooDeep, utf8Length } from '../paths.ts';
import { ClassicFiles } from './files.ts';
import { ClassicHandle, checkSize, setTimes } from './handle.ts';
import { countHiddenEdit, type Folder, type Node, type Tree } from './tree.ts';

const MAX_NAME_BYTES = 128;
const NO_NUMBER = -1;
const PIECE_BYTES = 4 * MIB;
/** A writer that dies leaves its uploads behind, so a long run of files is committed now and then. */
const CHECKPOINT = { bytes: 64 * MIB, files: 200, localFiles: 5000 };

/** Where a name is, or would be. */
interface Place {
  folder: Folder;
  name: string;
  node: Node | undefined;
}

async function locate(tree: Tree, path: string, ifRoot: 'EEXIST' | 'EISDIR' | 'EBUSY'): Promise<Place> {
  const names = splitPath(path);
  const name = names.pop();
  if (name === undefined) throw refusal(ifRoot, path);
  const folder = await tree.folder(names);
  return { folder, name, node: tree.child(folder, name) };
}

function checkNewName(name: string, path: string): void {
  if (!isWellFormed(name)) throw refusal('EILSEQ', path);
  if (utf8Length(name) <= MAX_NAME_BYTES) return;
  throw refusal('ENAMETOOLONG', path, `a name in a classic volume may have at most ${MAX_NAME_BYTES} bytes`);
}

async function locateFile(tree: Tree, path: string): Promise<Place> {
  const place = await locate(tree, path, 'EISDIR');
  if (place.node?.isDirectory) throw refusal('EISDIR', path);
  if (!place.node) checkNewName(place.name, path);
  return place;
}

async function isDeeperThan(tree: Tree, node: Node, path: string, depth: number): Promise<boolean> {
  if (!node.isDirectory) return false;
  const folder = await tree.enter(node, path);
  for (const name of folder.entries.keys()) {
    const child = tree.child(folder, name);
    if (child && (depth === 0 || (await isDeeperThan(tree, child, joinPath(path, name), depth - 1))))
      return true;
  }
  return false;
}

async function subtree(tree: Tree, node: Node, path: string, depth = 0): Promise<Node[]> {
  if (!node.isDirectory) return [node];
  if (depth > MAX_DEPTH) throw refusal('ENAMETOOLONG', path, `deeper than ${MAX_DEPTH} folders`);
  const folder = await tree.enter(node, path);
  const below: Node[][] = [];
  for (const name of folder.entries.keys()) {
    const child = tree.child(folder, name);
    if (child) below.push(await subtree(tree, child, joinPath(path, name), depth + 1));
  }
  return [node, ...below.flat()];
}

async function requireEmpty(tree: Tree, node: Node, path: string): Promise<void> {
  if (node.isDirectory && (await tree.enter(node, path)).entries.size > 0) throw refusal('ENOTEMPTY', path);
}

/** Changes a classic volume's tree. Each change checks and fetches all it needs before it alters anything. */
export class ClassicWritableFiles extends ClassicFiles implements WritableFiles {
  /** Each stream holds up to an image in memory, so they are written one at a time. */
  readonly #streams = new Mutex();
  #sinceCommit = { bytes: 0, files: 0 };

  async commit(): Promise<void> {
    await this.session.commit();
    this.#sinceCommit = { bytes: 0, files: 0 };
  }

  async writeFile(path: string, content: Content, options: WriteOptions = {}): Promise<void> {
    checkSize(content instanceof Uint8Array ? content.length : (options.sizeHint ?? 0), path);
    const { bytes, files } = this.#sinceCommit;
    const { local } = this.session.album.site.store.traits;
    if (bytes >= CHECKPOINT.bytes || files >= (local ? CHECKPOINT.localFiles : CHECKPOINT.files))
      await this.commit();
    const size = await this.#streams.run(() => this.#writeWhole(path, content, options));
    this.#sinceCommit.bytes += size;
    this.#sinceCommit.files++;
  }

  async #writeWhole(path: string, content: Content, options: WriteOptions): Promise<number> {
    const { session } = this;
    const draft = await session.changing(path, async (tree) => {
      await locateFile(tree, path);
      return tree.make(false, NO_NUMBER);
    });
    const handle = new ClassicHandle(session, draft, path);
    try {
      for await (const piece of content instanceof Uint8Array ? [content] : content) {
        for (let at = 0; at < piece.length; at += PIECE_BYTES) {
          throwIfCancelled(options.signal);
          await handle.write(draft.content.size, piece.subarray(at, at + PIECE_BYTES));
        }
      }
      throwIfCancelled(options.signal);
      await session.changing(path, async (tree) => {
        const { folder, name, node } = await locateFile(tree, path);
        setTimes(draft, { ...options, birthtime: options.birthtime ?? node?.created }, path);
        // The directory keeps its image when the new file takes over the old one's number.
        draft.number = node?.number ?? tree.nextNumber();
        if (node) {
          countHiddenEdit(node, draft);
          session.discard(node);
          tree.insert(draft);
        } else tree.attach(folder, name, draft);
        session.changed(draft);
      });
      return draft.content.size;
    } finally {
      await handle.close();
    }
  }

  #add(tree: Tree, place: Place, path: string, isDirectory: boolean, attributes: Partial<Attributes>): Node {
    if (place.node) throw refusal('EEXIST', path);
    checkNewName(place.name, path);
    const node = tree.make(isDirectory, tree.nextNumber());
    setTimes(node, attributes, path);
    tree.attach(place.folder, place.name, node);
    this.session.changed(node);
    return node;
  }

  create(path: string, attributes: Partial<Attributes> = {}): Promise<FileHandle> {
    return this.session.changing(path, async (tree) => {
      const node = this.#add(tree, await locate(tree, path, 'EEXIST'), path, false, attributes);
      return new ClassicHandle(this.session, node, path);
    });
  }

  mkdir(path: string, options: Partial<Attributes> & { parents?: boolean } = {}): Promise<void> {
    return this.session.changing(path, async (tree) => {
      if (options.parents) {
        const names = splitPath(path);
        let existing = 0;
        while (existing < names.length && (await tree.find(names.slice(0, existing + 1)))) existing++;
        if (existing === names.length && (await tree.get(names)).isDirectory) return;
        for (const name of names.slice(existing)) checkNewName(name, path);
        for (let depth = existing + 1; depth < names.length; depth++) {
          this.#add(tree, await locate(tree, pathOf(names.slice(0, depth)), 'EEXIST'), path, true, {});
        }
      }
      this.#add(tree, await locate(tree, path, 'EEXIST'), path, true, options);
    });
  }

  rename(from: string, to: string, { overwrite = true } = {}): Promise<void> {
    return this.session.changing(from, async (tree) => {
      const source = await locate(tree, from, 'EBUSY');
      const target = await locate(tree, to, 'EBUSY');
      if (!source.node) throw refusal('ENOENT', from);
      if (target.node && !overwrite) throw refusal('EEXIST', to);
      if (source.node === target.node) return;
      const [fromPath, toPath] = [from, to].map((path) => pathOf(splitPath(path)));
      if (isWithin(toPath, fromPath)) throw refusal('EINVAL', to, 'a folder cannot be moved into itself');
      if (isWithin(fromPath, toPath)) throw refusal('ENOTEMPTY', to);
      checkNewName(target.name, to);
      const depth = splitPath(to).length;
      if (depth > splitPath(from).length && (await isDeeperThan(tree, source.node, from, MAX_DEPTH - depth)))
        throw tooDeep(to);
      if (target.node) {
        if (target.node.isDirectory !== source.node.isDirectory) {
          throw refusal(target.node.isDirectory ? 'EISDIR' : 'ENOTDIR', to);
        }
        await requireEmpty(tree, target.node, to);
        this.session.discard(target.node);
      }
      tree.detach(source.folder, source.name);
      tree.attach(target.folder, target.name, source.node);
      this.session.changed(source.node);
    });
  }

  remove(path: string, { recursive, isFolder }: RemoveOptions = {}): Promise<void> {
    return this.session.changing(path, async (tree) => {
      const { folder, name, node } = await locate(tree, path, 'EBUSY');
      if (!node) throw refusal('ENOENT', path);
      if (isFolder === !node.isDirectory) throw refusal(isFolder ? 'ENOTDIR' : 'EISDIR', path);
      if (!recursive) await requireEmpty(tree, node, path);
      for (const doomed of await subtree(tree, node, path)) this.session.discard(doomed);
      tree.detach(folder, name);
    });
  }

  setAttributes(path: string, attributes: Partial<Attributes>): Promise<void> {
    return this.session.changing(path, async (tree) => {
      const node = await tree.get(splitPath(path));
      if (setTimes(node, attributes, path)) this.session.changed(node);
    });
  }

  async #refuse(path: string, things: string): Promise<never> {
    this.session.requireWritable(path);
    throw refusal('ENOTSUP', path, `a classic volume cannot hold ${things}; use a native volume`);
  }

  symlink(path: string): Promise<void> {
    return this.#refuse(path, 'symlinks');
  }

  link(_existing: string, path: string): Promise<void> {
    return this.#refuse(path, 'hard links');
  }

  setExtendedAttribute(path: string): Promise<void> {
    return this.#refuse(path, 'extended attributes');
  }

  setThumbnail(path: string): Promise<void> {
    return this.#refuse(path, 'thumbnails');
  }
}
