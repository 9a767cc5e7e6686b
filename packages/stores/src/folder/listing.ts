import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { labelOfPath, type StoredImage, throwIfCancelled } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import { codeOf } from '../contract/failures.ts';
import { findLabel } from '../names/find-label.ts';
import type { Leftovers } from '../names/temporary.ts';
import { readRange } from './disk.ts';

const PARALLEL_STATS = 256;
/** The errors for a file that was just deleted, a broken link or another user's file. */
const SKIPPED = ['ENOENT', 'ELOOP', 'ENOTDIR', 'EACCES', ...(onWindows ? ['EPERM'] : [])];

const loadPlatform = async () => (await import('@ffs/core/node')).nodePlatform;

/** Lists the regular files in one folder of a store, and remembers the labels that it found inside them. */
export class FolderListing {
  readonly #folder: string;
  readonly #prefix: string;
  readonly #maxImageBytes: number;
  readonly #leftovers: Leftovers;
  #known = new Map<string, StoredImage>();

  /** `prefix` is '' for the store's own folder, or a subfolder's name and a slash. */
  constructor(folder: string, prefix: string, maxImageBytes: number, leftovers: Leftovers) {
    this.#prefix = prefix;
    this.#leftovers = leftovers;
    this.#folder = folder;
    this.#maxImageBytes = maxImageBytes;
  }

  async read(signal?: AbortSignal): Promise<StoredImage[]> {
    const names = await this.#names();
    const images = new Map<string, StoredImage>();
    for (let start = 0; start < names.length; start += PARALLEL_STATS) {
      throwIfCancelled(signal);
      const files = await Promise.all(
        names.slice(start, start + PARALLEL_STATS).map((name) => this.#stat(this.#prefix + name)),
      );
      // One at a time, since a label may take a whole decoded image.
      for (const file of this.#leftovers.sift(files.flatMap((file) => file ?? [])))
        images.set(file.name, await this.#labelled(file));
    }
    this.#known = images;
    return [...images.values()].map((image) => ({ ...image }));
  }

  async #names(): Promise<string[]> {
    try {
      return await readdir(join(this.#folder, this.#prefix));
    } catch (error) {
      if (!this.#prefix || !['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '')) throw error;
      await stat(`${this.#folder}/.`);
      return [];
    }
  }

  async #stat(name: string) {
    try {
      const stats = await stat(join(this.#folder, name));
      return stats.isFile() ? { name, size: stats.size, time: Math.floor(stats.mtimeMs) } : undefined;
    } catch (error) {
      // A folder that can be read but not searched must not look empty.
      await stat(`${this.#folder}/${this.#prefix}.`);
      if (SKIPPED.includes(codeOf(error) ?? '')) return undefined;
      throw error;
    }
  }

  async #labelled(file: { name: string; size: number; time: number }): Promise<StoredImage> {
    const known = this.#known.get(file.name);
    if (known?.size === file.size && known.time === file.time) return known;
    const read = (end: number) => readRange(join(this.#folder, file.name), { start: 0, end });
    const label = await findLabel({ ...file, read }, this.#maxImageBytes, loadPlatform).catch((error) => {
      if (SKIPPED.includes(codeOf(error) ?? '')) return labelOfPath(file.name);
      throw error;
    });
    return { ...file, label, locator: file.name };
  }
}
