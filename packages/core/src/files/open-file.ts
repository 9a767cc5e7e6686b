import type { Attributes, FileHandle, Stat } from '../api/files.ts';
import type { ByteRange } from '../api/store.ts';
import { ignore, Mutex } from '../async.ts';
import { concat } from '../bytes.ts';
import { refusal } from '../errors.ts';
import type { Shown } from '../tree/conflicts.ts';
import type { Entry } from '../tree/entry.ts';
import { checkedAttributes, checkRange, checkSize, holesIn, statOf } from './attributes.ts';
import { FileContent } from './content.ts';
import { naming, type WriteContext } from './context.ts';
import { Readahead } from './readahead.ts';

/** What all handles on one file share. */
export class OpenFile {
  path: string;
  /** Its attributes are current; its data is as last entered in the tree. */
  readonly entry: Entry;
  /** The version in the tree that this one continues. */
  base: Entry;
  /** `superseded` when another writer has changed or removed it. */
  standing: 'named' | 'linked' | 'superseded' | 'removed';
  isChanged = false;
  handles = 0;
  readonly content: FileContent;
  readonly #context: WriteContext;
  readonly #changes = new Mutex();

  constructor(context: WriteContext, path: string, { entry, link }: Shown) {
    this.#context = context;
    this.path = path;
    this.base = entry;
    this.entry = { ...entry };
    this.standing = link ? 'linked' : 'named';
    this.content = new FileContent(context, entry);
  }

  stat(): Stat {
    const stat = statOf(this.entry, this.standing === 'linked');
    stat.size = this.content.size;
    stat.holeBytes = holesIn(stat.size, this.content.filledBytes);
    if (this.standing === 'removed') stat.links = 0;
    return stat;
  }

  update(patch: Partial<Entry>): void {
    Object.assign(this.entry, patch).ctime = this.#context.trees.blocks.platform.now();
    this.entry.device = this.#context.device();
    this.isChanged = true;
  }

  edit(change: (content: FileContent) => Promise<void>): Promise<void> {
    if (this.entry.special) throw refusal('EINVAL', this.path, 'a pipe, socket or device has no contents');
    return this.#changes.run(async () => {
      // Marked first, since a change that fails part way has still changed the file.
      this.update({
        mtime: this.#context.trees.blocks.platform.now(),
        thumbnail: undefined,
        origin: undefined,
        media: undefined,
      });
      await change(this.content).catch((error) => Promise.reject(naming(this.path, error)));
    });
  }

  freeMemory(): Promise<void> {
    return this.#changes.run(() => this.content.sealAll(this.#context));
  }

  /** The entry that the tree should now have. The file counts as unchanged from here on. */
  takeEntry(): Promise<Entry> {
    return this.#changes.run(async () => {
      const data = await this.content.finish(this.#context, this.handles > 0);
      Object.assign(this.entry, data, { dot: this.#context.dot(), placed: undefined });
      this.isChanged = false;
      return { ...this.entry };
    });
  }
}

export interface HandleOwner {
  context: WriteContext;
  afterWrite(): Promise<void> | undefined;
  release(file: OpenFile): Promise<void>;
}

export class Handle implements FileHandle {
  readonly #file: OpenFile;
  readonly #owner: HandleOwner;
  #readahead: Readahead | undefined;
  #isClosed = false;

  constructor(file: OpenFile, owner: HandleOwner) {
    this.#file = file;
    this.#owner = owner;
    file.handles++;
  }

  #requireWritable(): void {
    if (this.#isClosed) throw refusal('EINVAL', this.#file.path, 'the handle is closed');
    this.#owner.context.requireWritable(this.#file.path);
  }

  stat(): Stat {
    return this.#file.stat();
  }

  isSuperseded(): boolean {
    return this.#file.standing === 'superseded';
  }

  async read(offset: number, length: number): Promise<Uint8Array> {
    return concat(await this.readPieces(offset, length), this.#owner.context.trees.blocks.platform.allocate);
  }

  async readPieces(offset: number, length: number): Promise<Uint8Array[]> {
    const { content, path } = this.#file;
    checkRange(path, offset, length);
    this.#readahead ??= new Readahead(content, this.#owner.context.readaheadBytes);
    await this.#readahead.before(offset, offset + length);
    this.#readahead.openAhead();
    return content.readPieces(offset, length).catch((error) => Promise.reject(naming(path, error)));
  }

  chunkAt(offset: number): Promise<ByteRange | undefined> {
    // A failure is left for the read to report.
    return this.#file.content.chunkAt(offset).catch(ignore);
  }

  async write(offset: number, data: Uint8Array): Promise<void> {
    const { context } = this.#owner;
    this.#requireWritable();
    checkRange(this.#file.path, offset);
    checkSize(this.#file.path, offset + data.length);
    if (data.length === 0) return;
    await context.room(data.length);
    // A rekey may have taken over the journal during that wait, and nobody would read this change.
    context.requireWritable(this.#file.path);
    await this.#file.edit((content) => content.write(context, offset, data));
    await this.#owner.afterWrite();
  }

  async truncate(size: number): Promise<void> {
    this.#requireWritable();
    checkSize(this.#file.path, size);
    await this.#file.edit((content) => content.truncate(size));
  }

  async punchHole(offset: number, length: number): Promise<void> {
    const { context } = this.#owner;
    this.#requireWritable();
    checkRange(this.#file.path, offset, length);
    await context.room(0);
    context.requireWritable(this.#file.path);
    await this.#file.edit((content) => content.punchHole(context, offset, offset + length));
  }

  async seek(offset: number, sought: 'data' | 'hole'): Promise<number> {
    const { content, path } = this.#file;
    checkRange(path, offset);
    const found = sought === 'data' ? content.nextData(offset) : content.nextHole(offset);
    return found.catch((error) => Promise.reject(naming(path, error)));
  }

  async setAttributes(attributes: Partial<Attributes>): Promise<void> {
    this.#requireWritable();
    this.#file.update(checkedAttributes(this.#file.path, attributes));
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    await this.#owner.release(this.#file);
  }
}
