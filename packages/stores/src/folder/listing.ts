import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type StoredImage, throwIfCancelled } from '@ffs/core';
import { codeOf } from '../contract/failures.ts';
import { findLabel } from '../names/find-label.ts';
import { labelFromName } from '../names/image-names.ts';
import { isTemporary } from '../names/temporary.ts';
import { readRange } from './disk.ts';

const PARALLEL_STATS = 256;
/** The errors for a file that was just deleted, a broken link or another user's file. */
const SKIPPED = ['ENOENT', 'ELOOP', 'ENOTDIR', 'EACCES'];

const loadPlatform = async () => (await import('@ffs/core/node')).nodePlatform;

/** Lists a folder's regular files, and remembers the labels that it had to look for inside them. */
export class FolderListing {
  readonly #folder: string;
  readonly #maxImageBytes: number;
  #known = new Map<string, StoredImage>();

  constructor(folder: string, maxImageBytes: number) {
    this.#folder = folder;
    this.#maxImageBytes = maxImageBytes;
  }

  /** Newest first. */
  async read(signal?: AbortSignal): Promise<StoredImage[]> {
    const names = (await readdir(this.#folder)).filter((name) => !isTemporary(name));
    const images = new Map<string, StoredImage>();
    for (let start = 0; start < names.length; start += PARALLEL_STATS) {
      throwIfCancelled(signal);
      const files = await Promise.all(
        names.slice(start, start + PARALLEL_STATS).map((name) => this.#stat(name)),
      );
      // One at a time, since a label may take a whole decoded image.
      for (const file of files) if (file) images.set(file.name, await this.#labelled(file));
    }
    this.#known = images;
    return [...images.values()].map((image) => ({ ...image })).sort((a, b) => b.time - a.time);
  }

  async #stat(name: string) {
    try {
      const stats = await stat(join(this.#folder, name));
      return stats.isFile() ? { name, size: stats.size, time: Math.floor(stats.mtimeMs) } : undefined;
    } catch (error) {
      // A folder that can be read but not searched must not look empty.
      await stat(`${this.#folder}/.`);
      if (SKIPPED.includes(codeOf(error) ?? '')) return undefined;
      throw error;
    }
  }

  async #labelled(file: { name: string; size: number; time: number }): Promise<StoredImage> {
    const known = this.#known.get(file.name);
    if (known?.size === file.size && known.time === file.time) return known;
    const read = (end: number) => readRange(join(this.#folder, file.name), { start: 0, end });
    const label = await findLabel({ ...file, read }, this.#maxImageBytes, loadPlatform).catch((error) => {
      if (SKIPPED.includes(codeOf(error) ?? '')) return labelFromName(file.name);
      throw error;
    });
    return { ...file, label, locator: file.name };
  }
}
