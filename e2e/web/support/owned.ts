import { cpSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import type { Volume } from '@ffs/core';
import { imagesIn, type Machine } from '../../support/index.ts';
import { prepared } from './prepared.ts';
import { editVolume, type World } from './world.ts';

export const write = (volume: Volume, path: string, content: string | Uint8Array) =>
  volume.writeFile(path, typeof content === 'string' ? Buffer.from(content) : content);

/** An empty volume in a folder store, which a test fills and reads through the core. */
export class OwnedVolume {
  readonly key = prepared().blank.key;
  readonly machine: Machine;
  readonly store: string;
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
    this.machine = world.box.machine({ FFS_PASSWORD: this.key });
    this.store = world.folder();
    cpSync(prepared().blank.store, this.store, { recursive: true, preserveTimestamps: true });
  }

  /** Commits a change as another device would, and gives the images that it added, largest first. */
  async edit(change: (volume: Volume) => Promise<unknown>, store = this.store): Promise<string[]> {
    const before = new Set(imagesIn(store).map(({ path }) => path));
    await editVolume(this.machine, store, async (volume) => void (await change(volume)));
    return imagesIn(store).flatMap(({ path }) => (before.has(path) ? [] : path));
  }

  /** Makes two changes that do not see each other. */
  async editApart(...changes: [Parameters<this['edit']>[0], Parameters<this['edit']>[0]]): Promise<void> {
    const elsewhere = this.#world.folder();
    cpSync(this.store, elsewhere, { recursive: true });
    await this.edit(changes[0]);
    await this.edit(changes[1], elsewhere);
    cpSync(elsewhere, this.store, { recursive: true, force: false });
  }

  async look<Seen>(look: (volume: Volume) => Promise<Seen> | Seen): Promise<Seen> {
    const seen: Seen[] = [];
    await this.edit(async (volume) => seen.push(await look(volume)));
    return seen[0];
  }

  /** Every file's text, by its path. */
  files(): Promise<Record<string, string>> {
    return this.look(async (volume) => {
      const found: Record<string, string> = {};
      const folders = [''];
      for (const folder of folders) {
        for await (const { name, kind } of volume.list(folder || '/')) {
          if (kind === 'directory') folders.push(`${folder}/${name}`);
          else found[`${folder}/${name}`] = await text(volume.read(`${folder}/${name}`));
        }
      }
      return found;
    });
  }

  serve(): Promise<string> {
    return this.#world.serve(this.machine, this.store);
  }
}
