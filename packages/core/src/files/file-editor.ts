import type {
  Attributes,
  Content,
  FileHandle,
  Media,
  RemoveOptions,
  SparseContent,
  Special,
  Stat,
  WritableFiles,
  WriteOptions,
} from '../api/files.ts';
import type { Ref } from '../blocks/ref.ts';
import { standsForBytes } from '../byte-names.ts';
import { KIB } from '../bytes.ts';
import { FfsError, ignoring, needsFormat2, refusal, throwIfCancelled } from '../errors.ts';
import { pathOf, splitPath, utf8Length } from '../paths.ts';
import { LEASE_MS } from '../time.ts';
import { type Entry, type FileData, isDirectory, restamped } from '../tree/entry.ts';
import {
  checkedAttributes,
  checkedSpecial,
  checkOrigin,
  checkSize,
  newEntry,
  originOf,
  withExtendedAttribute,
  withOrigin,
} from './attributes.ts';
import { chunksIn } from './chunks.ts';
import { FileContent } from './content.ts';
import { naming, requireFormat2, requireStorable, type WriteContext } from './context.ts';
import { FileReader } from './file-reader.ts';
import { checkedMedia } from './media.ts';
import {
  addLink,
  exchangeNames,
  freeSlot,
  makeFolders,
  moveName,
  placeFile,
  removeName,
  setName,
  slotAt,
} from './names.ts';
import { PendingWrite } from './pending-write.ts';
import { storeIfSmall } from './small-file.ts';
import { isIntact } from './stored-data.ts';

const MOST_THUMBNAIL_BYTES = 64 * KIB;
const MOST_TARGET_BYTES = 4095;
/** Content that comes in one piece still has to wait for the store now and then. */
const LONGEST_WRITE = 4096 * KIB;

/** The changing half of a native volume. */
export class FileEditor extends FileReader implements WritableFiles {
  get #platform() {
    return this.workspace.context.trees.blocks.platform;
  }

  #namesToChange(path: string): string[] {
    const names = splitPath(path);
    this.workspace.context.requireWritable(path);
    requireStorable(this.workspace.context, path);
    return names;
  }

  #locked<T>(path: string, change: () => Promise<T>): Promise<T> {
    // A rekey may have taken over the journal during a wait for room, and nobody would read this change.
    this.workspace.context.requireWritable(path);
    return this.workspace.locked(change).catch((error) => Promise.reject(naming(path, error)));
  }

  /** Checks the arguments, waits for room, and gives what makes the entry once the tree is locked. */
  async #prepare(path: string, kind: 'file' | 'directory' | 'symlink', given: Partial<Attributes>) {
    const { context } = this.workspace;
    const names = this.#namesToChange(path);
    const attributes = checkedAttributes(path, given);
    await context.room(0);
    const make = () => {
      const entry = newEntry(this.#platform, kind, context.dot(), attributes);
      if (!isDirectory(entry)) entry.device = context.device();
      return entry;
    };
    return { names, make };
  }

  writeFile(path: string, content: Content, options?: WriteOptions): Promise<void> {
    return this.writeSparseFile(path, content, options);
  }

  async writeSparseFile(path: string, content: SparseContent, options: WriteOptions = {}): Promise<void> {
    const { workspace } = this;
    checkSize(path, options.sizeHint ?? 0);
    checkOrigin(path, options.origin);
    const { names, make } = await this.#prepare(path, 'file', options);
    const media =
      options.media && workspace.context.format() > 1 ? checkedMedia(path, options.media) : undefined;
    // A place that cannot take the file is refused before any content is read.
    await workspace.tree.folder(names, names.length - 1);
    if ((await workspace.tree.find(names))?.entry.kind === 'directory') throw refusal('EISDIR', path);
    const write = new PendingWrite(names);
    const began = this.#platform.now();
    workspace.pendingWrites.add(write);
    try {
      const thumbnail = options.thumbnail && (await this.#storeThumbnail(path, options.thumbnail));
      const data = await this.#storeContent(path, content, options, write);
      await this.#locked(path, async () => {
        throwIfCancelled(write.voided.signal);
        if (write.metCollection || this.#platform.now() - began >= LEASE_MS)
          await this.#requireUncollected(path, data, thumbnail);
        await placeFile(
          workspace,
          names,
          withOrigin(Object.assign(make(), data, { thumbnail, media }), options.origin),
          write,
        );
      });
    } finally {
      workspace.pendingWrites.delete(write);
    }
  }

  async isIntact(path: string): Promise<boolean> {
    const { entry } = await this.require(path);
    return entry.kind !== 'file' || isIntact(this.workspace.context.trees, entry);
  }

  async setOrigin(path: string, origin: string, ctime: number): Promise<void> {
    const names = this.#namesToChange(path);
    checkOrigin(path, origin);
    await this.#locked(path, async () => {
      const { file, entry } = await this.require(path);
      if (file || entry.kind !== 'file' || entry.ctime !== ctime) return;
      await this.workspace.tree.annotate(names, { origin: withOrigin(entry, origin).origin });
    });
  }

  async #storeContent(
    path: string,
    content: SparseContent,
    options: WriteOptions,
    write: PendingWrite,
  ): Promise<FileData> {
    const shared = this.workspace.context;
    const context: WriteContext = options.verify
      ? { ...shared, storeChunk: (plain, hash) => shared.storeChunk(plain, hash, true) }
      : shared;
    let announced = options.sizeHint ?? (content instanceof Uint8Array ? content.length : 0);
    await context.room(announced);
    throwIfCancelled(options.signal);
    const small = content instanceof Uint8Array && (await storeIfSmall(context, content));
    if (small) return small;
    const file = new FileContent(context, { size: 0 });
    for await (const piece of content instanceof Uint8Array ? [content] : content) {
      if (typeof piece === 'number') {
        checkSize(path, piece);
        checkSize(path, file.size + piece);
        await file.truncate(file.size + piece);
        announced += piece;
        continue;
      }
      for (let at = 0; at < piece.length; at += LONGEST_WRITE) {
        const part = piece.subarray(at, at + LONGEST_WRITE);
        throwIfCancelled(options.signal);
        throwIfCancelled(write.voided.signal);
        await context.room(Math.max(0, file.size + part.length - announced));
        await file.write(context, file.size, part);
        announced = Math.max(announced, file.size);
      }
    }
    return file.finish(context);
  }

  async #requireUncollected(path: string, data: FileData, thumbnail: Ref | undefined): Promise<void> {
    const { trees } = this.workspace.context;
    const isWhole = async () => {
      for await (const { ref } of chunksIn(trees, data))
        if (!(await trees.blocks.reader.isStored(ref))) return false;
      return !thumbnail || trees.blocks.reader.isStored(thumbnail);
    };
    if (!this.workspace.mayShowFreed && (await isWhole().catch(ignoring('damaged')))) return;
    const message = `${path}: its start was collected while it was being written. Write it again.`;
    throw new FfsError('EBUSY', message, { path, reason: 'collected-meanwhile' });
  }

  #storeThumbnail(path: string, thumbnail: Uint8Array): Promise<Ref> {
    if (thumbnail.length > MOST_THUMBNAIL_BYTES) throw refusal('E2BIG', path, 'a thumbnail may take 64 KiB');
    return this.workspace.context.trees.blocks.write('thumbnails', thumbnail);
  }

  async create(path: string, attributes: Partial<Attributes> = {}): Promise<FileHandle> {
    const { workspace } = this;
    const { names, make } = await this.#prepare(path, 'file', attributes);
    return this.#locked(path, async () => {
      const slot = await freeSlot(workspace, names);
      const entry = make();
      setName(workspace, slot, entry);
      return this.handleOn(workspace.openFiles.open(pathOf(names), { name: slot.name, entry }));
    });
  }

  async mkdir(path: string, options: Partial<Attributes> & { parents?: boolean } = {}): Promise<void> {
    const { workspace } = this;
    const { names, make } = await this.#prepare(path, 'directory', options);
    await this.#locked(path, async () => {
      if (options.parents) await makeFolders(workspace, names, make);
      else setName(workspace, await freeSlot(workspace, names), make());
    });
  }

  async symlink(path: string, target: string, attributes: Partial<Attributes> = {}): Promise<void> {
    const size = utf8Length(target);
    if (size > MOST_TARGET_BYTES) throw refusal('ENAMETOOLONG', path, 'the target is too long');
    if (!standsForBytes(target)) throw refusal('EILSEQ', path, 'the target is not valid UTF-8');
    if (size === 0 || target.includes('\0'))
      throw refusal('EINVAL', path, 'the target is empty or holds NUL');
    const { names, make } = await this.#prepare(path, 'symlink', attributes);
    requireStorable(this.workspace.context, path, target, 'a target');
    await this.#locked(path, async () => {
      setName(this.workspace, await freeSlot(this.workspace, names), { ...make(), target, size });
    });
  }

  async makeSpecial(path: string, given: Special, attributes: Partial<Attributes> = {}): Promise<void> {
    const special = checkedSpecial(path, given);
    const { names, make } = await this.#prepare(path, 'file', attributes);
    requireFormat2(this.workspace.context, 'EPERM', path, `a ${special.type.replace('-', ' ')}`);
    await this.#locked(path, async () => {
      setName(this.workspace, await freeSlot(this.workspace, names), { ...make(), special });
    });
  }

  async link(existing: string, path: string): Promise<void> {
    const names = this.#namesToChange(path);
    await this.#locked(path, () => addLink(this.workspace, splitPath(existing), names));
  }

  async rename(from: string, to: string, { overwrite = true } = {}): Promise<void> {
    const names = this.#namesToChange(from);
    await this.#locked(from, async () => {
      if (!overwrite) await freeSlot(this.workspace, splitPath(to));
      await moveName(this.workspace, names, splitPath(to));
    });
  }

  async exchange(first: string, second: string): Promise<void> {
    const names = this.#namesToChange(first);
    await this.#locked(first, () => exchangeNames(this.workspace, names, splitPath(second)));
  }

  async remove(path: string, options: RemoveOptions = {}): Promise<void> {
    const names = this.#namesToChange(path);
    await this.#locked(path, () => removeName(this.workspace, names, options));
  }

  async setAttributes(path: string, attributes: Partial<Attributes>): Promise<void> {
    const checked = checkedAttributes(path, attributes);
    await this.#update(path, () => checked);
  }

  setExtendedAttribute(path: string, name: string, value: Uint8Array | undefined): Promise<void> {
    return this.#update(path, (entry) => {
      requireStorable(this.workspace.context, path, name, "an attribute's name");
      return withExtendedAttribute(path, entry, name, value);
    });
  }

  async setThumbnail(path: string, thumbnail: Uint8Array): Promise<void> {
    this.#namesToChange(path);
    await this.workspace.context.room(0);
    const ref = await this.#storeThumbnail(path, thumbnail);
    await this.#update(path, () => ({ thumbnail: ref }));
  }

  async setMedia(path: string, media: Media): Promise<void> {
    this.#namesToChange(path);
    if (this.workspace.context.format() < 2) throw needsFormat2('Keeping the capture time of a picture');
    await this.#update(path, ({ kind }) => {
      if (kind !== 'file') throw refusal('EINVAL', path, 'only a file can be a picture or video');
      return { media: checkedMedia(path, media) };
    });
  }

  async setDerived(
    path: string,
    { thumbnail, media }: Pick<WriteOptions, 'thumbnail' | 'media'>,
    read: Stat,
  ): Promise<boolean> {
    const names = this.#namesToChange(path);
    const patch: Partial<Entry> = {};
    if (media && this.workspace.context.format() > 1) patch.media = checkedMedia(path, media);
    await this.workspace.context.room(0);
    if (thumbnail) patch.thumbnail = await this.#storeThumbnail(path, thumbnail);
    return this.#locked(path, async () => {
      if ((await this.stat(path))?.kind !== 'file') return false;
      const { file, entry } = await this.require(path);
      if (entry.id !== read.id || entry.ctime !== read.ctime || (file?.stat() ?? entry).size !== read.size)
        return false;
      if (file?.isChanged) {
        file.update(patch);
        return true;
      }
      // Of two entries with one dot, a merge takes the later one's. Any later, and a conflict copy's name would change.
      const ctime = entry.ctime + 1;
      const fields = { ...patch, ctime, origin: withOrigin({ ...entry, ctime }, originOf(entry)).origin };
      await this.workspace.tree.annotate(names, fields);
      // A write through a handle takes no lock.
      if (file && !file.isChanged) Object.assign(file.entry, fields);
      return true;
    });
  }

  async #update(path: string, patchFor: (entry: Entry) => Partial<Entry>): Promise<void> {
    const names = this.#namesToChange(path);
    await this.#locked(path, () => this.#patch(path, names, patchFor));
  }

  async #patch(path: string, names: string[], patchFor: (entry: Entry) => Partial<Entry>): Promise<void> {
    const { workspace } = this;
    const { file, entry, shown } = await this.require(path);
    if (file) return file.update(patchFor(entry));
    const changed = withOrigin(
      { ...entry, ...patchFor(entry), ctime: this.#platform.now() },
      originOf(entry),
    );
    if (isDirectory(entry)) {
      const folder = await workspace.tree.folder(names);
      folder.entry = changed;
      return folder.markChanged();
    }
    const { folder, name } = await slotAt(workspace, names, 'EISDIR');
    const stamped = restamped({ ...changed, device: workspace.context.device() }, workspace.context.dot());
    if (shown.link) await workspace.tree.updateLinked(stamped);
    else folder.set(name, [stamped]);
  }
}
