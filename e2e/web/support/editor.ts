import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { writeTree } from '../../support/index.ts';
import { Drive } from './drive.ts';
import type { World } from './world.ts';

/** A visitor who changes files. */
export class Editor extends Drive {
  /** The banner about changes that wait for the store. */
  readonly unstored: Locator;
  readonly toast: Locator;
  readonly #world: World;

  constructor(page: Page, world: World) {
    super(page);
    this.#world = world;
    this.unstored = page.getByRole('alert').filter({ hasText: 'not stored yet' });
    this.toast = page.locator('.toast');
  }

  async #name(name: string, verb: string): Promise<void> {
    await this.page.getByLabel('Name', { exact: true }).fill(name);
    await this.button(verb, this.dialog).click();
    await this.row(name).waitFor();
  }

  async mkdir(name: string): Promise<void> {
    await this.button('New folder').click();
    await this.#name(name, 'Create');
  }

  async rename(name: string, to: string): Promise<void> {
    await this.act(name, 'Rename');
    await this.#name(to, 'Rename');
  }

  /** Moves a row, and the selection if the row is in it, to a folder beside it. */
  async move(name: string, folder: string): Promise<void> {
    await this.act(name, 'Move');
    await this.button(folder, this.dialog).click();
    await this.button('Move here').click();
  }

  add(files: Record<string, string | Uint8Array>): Promise<void> {
    const local = writeTree(this.#world.folder(), files);
    return this.upload(
      'Files',
      Object.keys(files).map((name) => join(local, name)),
    );
  }

  /** Everything in the browser's databases, as Latin-1 text. */
  databases(): Promise<string> {
    return this.page.evaluate(async () => {
      const result = <Value>(request: IDBRequest<Value>) =>
        new Promise<Value>((resolve) => request.addEventListener('success', () => resolve(request.result)));
      let all = '';
      for (const { name = '' } of await indexedDB.databases()) {
        const database = await result(indexedDB.open(name));
        for (const table of database.objectStoreNames) {
          const read = () => database.transaction(table).objectStore(table);
          all += (await result(read().getAllKeys())).join();
          for (const value of await result(read().getAll()))
            all +=
              value instanceof Uint8Array ? new TextDecoder('latin1').decode(value) : JSON.stringify(value);
        }
        database.close();
      }
      return all;
    });
  }
}
