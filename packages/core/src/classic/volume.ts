import type { CheckReport, ImageInfo, LongTask, Status, Volume } from '../api/volume.ts';
import { utf8 } from '../bytes.ts';
import { sumOf } from '../collections.ts';
import { deriveKey } from '../crypto/sealing.ts';
import { Album } from './album.ts';
import { checkTable } from './check.ts';
import { listedBytes } from './image.ts';
import { MAX_TIME } from './records.ts';
import type { Session } from './session.ts';
import { imagesOf } from './table-keeper.ts';
import { ClassicWritableFiles } from './writable-files.ts';

const WEAK_FORMAT =
  'The classic format does not slow down password guessing: anyone with one image can try passwords as fast as a machine can hash them. Use a long random password, or move to a native volume.';

export class ClassicVolume extends ClassicWritableFiles implements Volume {
  readonly format = 'classic';
  readonly id: string;
  readonly behind: Volume['behind'];
  readonly history = undefined;
  readonly shares = undefined;
  readonly keys = undefined;
  readonly upkeep = undefined;

  constructor(session: Session, id: string, behind: Volume['behind']) {
    super(session);
    this.id = id;
    this.behind = behind;
  }

  get readOnly(): string | undefined {
    return this.session.readOnly;
  }

  localKey(purpose: string): Uint8Array {
    return deriveKey(utf8(this.session.album.site.password), `local use ${purpose}`, utf8(this.id));
  }

  sync(): Promise<void> {
    return this.commit();
  }

  refresh(): Promise<boolean> {
    return this.session.refresh();
  }

  /** A classic volume writes nothing to a journal, so a dead one holds nothing to publish. */
  async recover(): Promise<void> {}

  activity() {
    return this.session.activity();
  }

  async status({ gains = false } = {}): Promise<Status> {
    const { nodes } = this.session.tree;
    const files = nodes.filter((node) => !node.isDirectory);
    const images = await this.images();
    const own = images.filter((image) => image.role !== 'other');
    return {
      files: files.length,
      directories: nodes.length - files.length - 1,
      logicalBytes: sumOf(files, (file) => file.content.size),
      storedBytes: sumOf(own, listedBytes),
      images: own.length,
      storeImages: images.length,
      ...(gains && { gains: { deduplicatedBytes: 0, compressedBytes: 0 } }),
      conflicts: [],
      time: Math.min(MAX_TIME, Math.max(0, this.session.keeper.table.time)),
      warnings: [WEAK_FORMAT],
      next: 'import-classic',
    };
  }

  async images(): Promise<ImageInfo[]> {
    const { album, keeper, tree } = this.session;
    const data = new Set(tree.nodes.flatMap((node) => node.content.ids));
    return album.images.map((image) => {
      if (image.name === keeper.table.image.name) return { ...image, label: image.name, role: 'commit' };
      // The original program gives its photos no title, so the id stands in for a label.
      return data.has(image.name)
        ? { ...image, label: image.name, role: 'data' }
        : { ...image, role: 'other' };
    });
  }

  async check(options: LongTask & { readData?: boolean } = {}): Promise<CheckReport> {
    await this.refresh();
    const { album, keeper } = this.session;
    const { table } = keeper;
    const uncached = new Album(album.site, [], 0);
    await uncached.list();
    const report = await checkTable(uncached, table, options);
    // A commit during the check deletes the images that it has replaced, which is no damage.
    const needed = new Set(imagesOf(keeper.table));
    if (report.badImages.some(({ id }) => !needed.has(id))) return this.check(options);
    if (this.behind) report.problems.push(`This may not be the newest state: ${this.readOnly}.`);
    return { ...report, ok: report.ok && !this.behind };
  }

  close(): Promise<void> {
    return this.session.close();
  }
}
