import { MIB } from '../bytes.ts';
import { damage, FfsError } from '../errors.ts';
import type { Album } from './album.ts';
import { sealImage } from './image.ts';
import { encodeTable, type Inode, MAX_RECORD_BYTES } from './records.ts';
import { HEAD, markOf, readNamedTable, searchNewest, TABLE_NAME, type Table } from './search.ts';

export function imagesOf(table: Table): string[] {
  return [table.image.name, ...table.inodes.flatMap((inode) => inode.images)];
}

/** Knows which table is the volume's, notices another writer's, and replaces it in a safe order. */
export class TableKeeper {
  readonly #album: Album;
  #table: Table;
  /** Images that are known not to be a newer table. */
  readonly #examined: Set<string>;
  /** Tables whose upload failed, and which the store may hold all the same. */
  readonly #attempts = new Set<string>();
  #lastTime: number;
  /** Until listings show the table, other clients open the one before, and need its images. */
  #isListed = true;

  constructor(album: Album, table: Table) {
    this.#album = album;
    this.#table = table;
    this.#lastTime = table.time;
    this.#examined = new Set(album.images.map((image) => image.name));
    album.adopt(imagesOf(table));
  }

  get table(): Table {
    return this.#table;
  }

  /** A table that another writer has stored since this one. */
  async findNewer(): Promise<Table | undefined> {
    const table = await (this.#table.image.name === TABLE_NAME
      ? this.#readIfReplaced()
      : this.#searchRecent());
    if (!table || !this.#attempts.has(table.mark)) return table;
    this.#album.adopt([table.image.name]);
    this.#examined.add(table.image.name);
    return undefined;
  }

  async #readIfReplaced(): Promise<Table | undefined> {
    const { site } = this.#album;
    const { image, mark } = this.#table;
    if ((await markOf(site, (await site.store.get(image.locator, HEAD)).bytes)) === mark) return undefined;
    const table = await readNamedTable(site, image);
    if (typeof table !== 'string') return table;
    throw damage('The inode table was replaced by one that does not open. Restore the file "i" from a copy.');
  }

  async #searchRecent(): Promise<Table | undefined> {
    const { time } = this.#table;
    const recent = await this.#album.list(this.#table.image.time);
    // Listings may date an image a little otherwise than its upload did.
    const image = this.#album.find(this.#table.image.name) ?? this.#table.image;
    const unknown = recent.filter(({ name, time }) => time >= image.time && !this.#examined.has(name));
    const strangers = unknown.filter(({ name }) => !this.#album.owns(name));
    const { table } = await searchNewest(this.#album.site, strangers, true);
    if (table && (table.image.time > image.time || table.time > time)) return table;
    for (const { name } of unknown) this.#examined.add(name);
    return undefined;
  }

  /** Goes on from another writer's table. What that writer dropped is for it to delete. */
  accept(table: Table): void {
    this.#album.disown(imagesOf(this.#table));
    this.#album.adopt(imagesOf(table));
    this.#examined.add(this.#table.image.name);
    this.#table = table;
    this.#lastTime = table.time;
  }

  /** Every image of `inodes` must be stored already. */
  async publish(inodes: Inode[]): Promise<void> {
    const { site } = this.#album;
    const data = encodeTable(inodes);
    if (data.length > MAX_RECORD_BYTES) {
      const message = `The inode table would pass ${MAX_RECORD_BYTES / MIB} MiB.`;
      throw new FfsError('full', message, { next: 'import-classic' });
    }
    // Tables that a host dates to the same second are ordered by this time, so it must rise.
    const time = Math.max(site.platform.now(), this.#lastTime + 1);
    this.#lastTime = time;
    const png = await sealImage(site, { time, data });
    const mark = await markOf(site, png);
    this.#attempts.add(mark);
    const image = await this.#album.put(png, TABLE_NAME);
    this.#attempts.clear();
    this.#examined.add(this.#table.image.name);
    this.#table = { image, time, mark, inodes };
    this.#isListed = false;
  }

  /** Deletes the images that neither the table nor `inUse` has. A failure only leaves them for later. */
  async sweep(inUse: Iterable<string>): Promise<void> {
    if (this.#attempts.size > 0) return;
    const { warn } = this.#album.site;
    try {
      this.#isListed ||= await this.#album.waitUntilListed();
      if (this.#isListed) await this.#album.deleteAllBut(new Set([...imagesOf(this.#table), ...inUse]));
      else
        warn(
          'The change is stored, but the store does not list it yet. Until it does, others see the old state.',
        );
    } catch (error) {
      if (!(error instanceof FfsError)) throw error;
      warn(`The volume is whole, but images that it no longer needs were not deleted. ${error.message}`);
    }
  }
}
