import type { DirectoryEntry, FileHandle, Files, Stat } from '../api/files.ts';
import type { ByteRange } from '../api/store.ts';
import { MIB } from '../bytes.ts';
import { hasCode, refusal } from '../errors.ts';
import { splitPath } from '../paths.ts';
import { ClassicHandle } from './handle.ts';
import type { Session } from './session.ts';
import { type Node, statOf } from './tree.ts';

const PIECE_BYTES = MIB;

/** Reads a classic volume's tree. */
export class ClassicFiles implements Files {
  protected readonly session: Session;

  constructor(session: Session) {
    this.session = session;
  }

  #node(path: string): Promise<Node> {
    return this.session.reading((tree) => tree.get(splitPath(path)));
  }

  async stat(path: string): Promise<Stat | undefined> {
    try {
      return statOf(await this.#node(path));
    } catch (error) {
      if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
      throw error;
    }
  }

  async *list(path: string): AsyncIterable<DirectoryEntry> {
    yield* await this.session.reading(async (tree) => {
      const folder = await tree.folder(splitPath(path));
      return [...folder.entries.keys()].sort().flatMap((name) => {
        const node = tree.child(folder, name);
        return node ? { name, ...statOf(node) } : [];
      });
    });
  }

  async open(path: string): Promise<FileHandle> {
    return new ClassicHandle(this.session, await this.#file(path), path);
  }

  async #file(path: string): Promise<Node> {
    const node = await this.#node(path);
    if (node.isDirectory) throw refusal('EISDIR', path);
    return node;
  }

  async *read(
    path: string,
    { start = 0, end = Infinity }: Partial<ByteRange> = {},
  ): AsyncIterable<Uint8Array> {
    const node = await this.#file(path);
    const handle = new ClassicHandle(this.session, node, path);
    try {
      for (let at = start, { content } = node; at < end; ) {
        const piece = await handle.read(at, Math.min(PIECE_BYTES, end - at));
        // A handle follows another writer's commit, but a stream must not join two versions.
        const isReplaced = node.content !== content && node.content.ids.join() !== content.ids.join();
        if (isReplaced && at > start)
          throw refusal('EBUSY', path, 'it changed while it was being read. Try again');
        content = node.content;
        if (isReplaced) continue;
        at += PIECE_BYTES;
        if (piece.length > 0) yield piece;
        if (piece.length < PIECE_BYTES) return;
      }
    } finally {
      await handle.close();
    }
  }

  async extendedAttributes(path: string): Promise<Map<string, Uint8Array>> {
    await this.#node(path);
    return new Map();
  }

  async thumbnail(path: string): Promise<undefined> {
    await this.#node(path);
  }

  async imagesOf(path: string): Promise<string[]> {
    return (await this.#node(path)).content.ids;
  }
}
