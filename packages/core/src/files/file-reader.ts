import type { DirectoryEntry, FileHandle, Files, MediaItem, MediaMonth, Stat } from '../api/files.ts';
import type { ByteRange } from '../api/store.ts';
import type { Ref } from '../blocks/ref.ts';
import { MIB, toHex } from '../bytes.ts';
import { hasCode, refusal } from '../errors.ts';
import { joinPath, pathOf, splitPath } from '../paths.ts';
import type { Shown } from '../tree/conflicts.ts';
import { totalsOf } from '../tree/directory.ts';
import { type Entry, isDirectory } from '../tree/entry.ts';
import { checkRange, statOf } from './attributes.ts';
import { chunksIn } from './chunks.ts';
import { originalName } from './conflict-copies.ts';
import { FileContent } from './content.ts';
import { naming } from './context.ts';
import { mediaIn, mediaMonths } from './media.ts';
import { Handle, type HandleOwner, type OpenFile } from './open-file.ts';
import { streamContent } from './readahead.ts';
import { readIfSmall } from './small-file.ts';
import { hasContent } from './stored-data.ts';
import type { Workspace } from './workspace.ts';

/** Reading through a short hole is cheaper than starting the readahead again. */
const LEAST_HOLE = 4 * MIB;
/** A range ends here, so that reading can start before a huge file's whole list of chunks is fetched. */
const LONG_RANGE = 1024 * MIB;

interface Found {
  path: string;
  shown: Shown;
  file: OpenFile | undefined;
  /** With what has been set through open handles. */
  entry: Entry;
}

/** The reading half of a native volume, a past state or a share. */
export class FileReader implements Files {
  protected readonly workspace: Workspace;
  readonly #owner: HandleOwner;
  /** The last path that `stat` found. Finding it again needs no download. */
  #justFound: string | undefined;

  constructor(workspace: Workspace) {
    this.workspace = workspace;
    const { context, openFiles } = workspace;
    const release = async (file: OpenFile) => {
      file.handles--;
      if (file.handles > 0) return;
      // A call that holds the lock may have found the file, and be about to use it.
      if (file.isChanged || !workspace.isIdle)
        await workspace.locked(() => openFiles.enter(workspace.tree, file));
      else openFiles.forgetIfUnused(file);
    };
    this.#owner = { context, release, afterWrite: () => openFiles.limitMemory() };
  }

  async #find(given: string): Promise<Found | undefined> {
    const names = splitPath(given);
    const path = pathOf(names);
    const { openFiles, tree } = this.workspace;
    this.workspace.trim();
    const named = openFiles.at(path);
    if (named) return { path, shown: { name: '', entry: named.base }, file: named, entry: named.entry };
    const shown = await tree.find(names).catch((error) => Promise.reject(naming(path, error)));
    const file = shown && openFiles.at(path, shown);
    return shown && { path, shown, file, entry: file?.entry ?? shown.entry };
  }

  protected async require(path: string): Promise<Found> {
    const found = await this.#find(path);
    if (found) return found;
    const names = splitPath(path);
    await this.workspace.tree.folder(names, names.length - 1);
    throw refusal('ENOENT', path);
  }

  async #requireFile(path: string): Promise<Found> {
    const found = await this.require(path);
    if (isDirectory(found.entry)) throw refusal('EISDIR', path);
    if (found.entry.kind === 'symlink') throw refusal('EINVAL', path, 'is a symbolic link');
    return found;
  }

  protected handleOn(file: OpenFile): FileHandle {
    return new Handle(file, this.#owner);
  }

  async stat(path: string): Promise<Stat | undefined> {
    const found = await this.#find(path);
    if (found) this.#justFound = path;
    return found && (found.file?.stat() ?? statOf(found.entry, !!found.shown.link));
  }

  async *list(given: string): AsyncGenerator<DirectoryEntry> {
    const names = splitPath(given);
    const path = pathOf(names);
    const { openFiles, tree } = this.workspace;
    this.workspace.trim();
    try {
      const folder = await tree.folder(names);
      for await (const [name, versions] of folder.children()) {
        const isPlain = versions.length === 1 && versions[0].kind !== 'link';
        const all: Shown[] = isPlain
          ? [{ name, entry: versions[0] }]
          : await tree.show(folder, name, versions);
        for (const shown of all) {
          const file = openFiles.at(joinPath(path, shown.name), shown);
          yield Object.assign(file?.stat() ?? statOf(shown.entry, !!shown.link), { name: shown.name });
        }
      }
    } catch (error) {
      throw naming(path, error);
    }
  }

  async fingerprintOf(folder: string): Promise<string | undefined> {
    const { tree, isChanged } = this.workspace;
    if (isChanged) return undefined;
    const { entry } = await tree.folder(splitPath(folder));
    const roots = [entry.tree, totalsOf(entry).links > 0 ? tree.storedLinks : undefined];
    return roots.map((root) => (root ? toHex(root.hash.subarray(0, 16)) : '')).join();
  }

  async open(path: string): Promise<FileHandle> {
    // Found once without the lock, so that downloads hold up no other call.
    if (path !== this.#justFound) await this.#requireFile(path);
    this.#justFound = undefined;
    return this.workspace.locked(async () => {
      const found = await this.#requireFile(path);
      return this.handleOn(found.file ?? this.workspace.openFiles.open(found.path, found.shown));
    });
  }

  async *read(path: string, range: Partial<ByteRange> = {}): AsyncGenerator<Uint8Array> {
    checkRange(path, range.start ?? 0, range.end);
    const { context } = this.workspace;
    const { file, entry } = await this.#requireFile(path);
    try {
      const isWhole = !file && !range.start && (range.end ?? Infinity) >= entry.size;
      const small = isWhole && readIfSmall(context.trees.blocks, entry);
      if (small) yield small;
      else
        yield* streamContent(file?.content ?? new FileContent(context, entry), range, context.readaheadBytes);
    } catch (error) {
      throw naming(path, error);
    }
  }

  async *dataRanges(path: string): AsyncGenerator<ByteRange> {
    const { file, entry } = await this.#requireFile(path);
    if (file || entry.inline) return yield { start: 0, end: file?.content.size ?? entry.size };
    let range: ByteRange | undefined;
    try {
      for await (const { offset, end } of chunksIn(this.workspace.context.trees, entry)) {
        if (
          range &&
          offset >= range.end &&
          (offset - range.end >= LEAST_HOLE || offset - range.start >= LONG_RANGE)
        ) {
          yield range;
          range = undefined;
        }
        range ??= { start: offset, end: offset };
        range.end = Math.min(entry.size, Math.max(range.end, end));
      }
    } catch (error) {
      throw naming(path, error);
    }
    if (range) yield range;
  }

  async hasContent(
    path: string,
    read: (position: number, length: number) => Promise<Uint8Array>,
    skipHole?: (position: number) => number,
  ): Promise<boolean> {
    const { entry, file } = await this.require(path);
    const { trees } = this.workspace.context;
    return entry.kind === 'file' && !file?.isChanged && hasContent(trees, entry, read, skipHole);
  }

  async extendedAttributes(path: string): Promise<Map<string, Uint8Array>> {
    return new Map((await this.require(path)).entry.xattrs?.map(({ name, value }) => [name, value]));
  }

  async thumbnail(path: string): Promise<Uint8Array | undefined> {
    const { thumbnail } = (await this.require(path)).entry;
    const { blocks } = this.workspace.context.trees;
    return thumbnail && blocks.read(thumbnail).catch((error) => Promise.reject(naming(path, error)));
  }

  async mediaMonths(path: string): Promise<MediaMonth[]> {
    return mediaMonths(this.workspace.context.trees, await this.workspace.written(), path);
  }

  async mediaIn(path: string, month: string): Promise<MediaItem[]> {
    return mediaIn(this.workspace.context.trees, await this.workspace.written(), path, month).catch((error) =>
      Promise.reject(naming(path, error)),
    );
  }

  async imagesOf(path: string): Promise<string[]> {
    const { trees } = this.workspace.context;
    const { reader } = trees.blocks;
    const { entry, path: canonical } = await this.require(path);
    // A tiny file's bytes are in its folder's own blocks.
    const parent =
      entry.inline && (await this.workspace.tree.folder(splitPath(canonical).slice(0, -1))).entry.tree;
    const refs = parent ? await trees.pathTo(parent, splitPath(canonical).at(-1) ?? '') : [];
    const labels = new Set<string>();
    const add = async (ref: Ref) => {
      for (const { image } of await reader.places(ref)) {
        await reader.fetcher.lookFor([image]);
        for (const upload of reader.fetcher.uploadsOf(image)) labels.add(upload.image.label);
      }
    };
    for (const ref of refs.slice(-1)) await add(ref);
    if (!isDirectory(entry)) for await (const { ref } of chunksIn(trees, entry)) await add(ref);
    return [...labels];
  }

  async availabilityOf(path: string): Promise<'stored' | 'rebuildable' | 'lost'> {
    const { trees } = this.workspace.context;
    const { blocks } = trees;
    const tried = new Set<string>();
    try {
      for await (const { ref } of chunksIn(trees, (await this.#requireFile(path)).entry)) {
        if (await blocks.reader.isStored(ref)) continue;
        // If one block of a missing image can be rebuilt, they all can.
        const images = String((await blocks.reader.places(ref)).flatMap(({ image }) => image.ids));
        if (!tried.has(images)) await blocks.read(ref);
        tried.add(images);
      }
    } catch (error) {
      if (hasCode(error, 'damaged')) return 'lost';
      throw error;
    }
    return tried.size > 0 ? 'rebuildable' : 'stored';
  }

  async originalOf(copy: string): Promise<string | undefined> {
    const names = splitPath(copy);
    const name = await originalName(this.workspace.tree, names);
    return name && pathOf([...names.slice(0, -1), name]);
  }
}
