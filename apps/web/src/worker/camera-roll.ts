import { hasCode, joinPath, type MediaItem, type Stat, type Volume } from '@ffs/core';
import { monthOf, PHOTOS_FOLDER } from '../photos/dates.ts';
import { readerOf, readPicture } from './thumbnail.ts';

/** A phone gives such a file a new time whenever it is picked, so it could not be found again by that. */
const UNDATED = 'Undated';
/** Disks round modification times, FAT the most. */
const TIME_STEP_MS = 2000;

export interface Copy {
  path: string;
  stat: Stat;
}

interface Placement {
  /** The names that lead to its folder. */
  folders: string[];
  /** The file that has its contents, if there is one. */
  copy?: Copy;
  /** To be called once it has been written. */
  added(path: string): void;
}

/** Finds where each photo of one batch belongs, and whether the volume has it already under any name. */
export class CameraRoll {
  readonly #volume: Volume;
  readonly #months = new Map<string, MediaItem[]>();
  readonly #folders = new Map<string, { path: string; size: number; taken?: number }[]>();

  constructor(volume: Volume) {
    this.#volume = volume;
  }

  async place(file: File): Promise<Placement> {
    const { media } = await readPicture(file, { thumbnail: false });
    const taken = media?.taken ?? file.lastModified;
    const month = monthOf({ ...media, taken });
    const folders = [PHOTOS_FOLDER, media?.taken === undefined ? UNDATED : month];
    const beside = await this.#filesIn(`/${folders.join('/')}`);
    // A camera's uncompressed files all have one size, and each comparison reads the file.
    const isAlike = (other: (typeof beside)[number]) =>
      other.size === file.size && (media?.taken === undefined || (other.taken ?? taken) === taken);
    const candidates = [
      ...beside.filter(isAlike),
      ...(await this.#photosOf(month)).filter((item) => Math.abs(item.taken - taken) <= TIME_STEP_MS),
    ];
    let copy: Copy | undefined;
    for (const { path } of candidates) copy ??= await this.#copyAt(path, file);
    return { folders, copy, added: (path) => beside.push({ path, size: file.size, taken }) };
  }

  async stillHas({ path, stat }: Copy): Promise<boolean> {
    const now = await this.#volume.stat(path);
    return now?.id === stat.id && now.ctime === stat.ctime && (await this.#volume.isIntact?.(path)) !== false;
  }

  /** It goes by hashes, so no photo is downloaded. One that is lost or cannot be compared is stored again. */
  async #copyAt(path: string, file: File): Promise<Copy | undefined> {
    const volume = this.#volume;
    const compare = async () => {
      const stat = await volume.stat(path);
      const holds =
        stat?.size === file.size &&
        (await volume.hasContent?.(path, readerOf(file))) === true &&
        (await volume.isIntact?.(path)) !== false;
      return holds ? { path, stat } : undefined;
    };
    return compare().catch((error) =>
      hasCode(error, 'unreachable', 'restricted') ? Promise.reject(error) : undefined,
    );
  }

  async #photosOf(month: string): Promise<MediaItem[]> {
    const unlessDamaged = (error: unknown) => (hasCode(error, 'damaged') ? [] : Promise.reject(error));
    const items =
      this.#months.get(month) ?? (await this.#volume.mediaIn?.('/', month).catch(unlessDamaged)) ?? [];
    this.#months.set(month, items);
    return items;
  }

  async #filesIn(folder: string) {
    let files = this.#folders.get(folder);
    if (files) return files;
    files = [];
    if ((await this.#volume.stat(folder))?.kind === 'directory')
      for await (const { name, size, media } of this.#volume.list(folder))
        files.push({ path: joinPath(folder, name), size, taken: media?.taken });
    this.#folders.set(folder, files);
    return files;
  }
}
