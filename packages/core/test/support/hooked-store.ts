import { FfsError, type PutOptions } from '../../src/index.ts';
import { MemoryStore } from './memory-store.ts';

export const hostDown = () => new FfsError('unreachable', 'The host is down.');

/** Lets a test act, or throw, at each call. */
export class HookedStore extends MemoryStore {
  before: (call: 'put' | 'delete') => unknown = () => {};
  /** What it throws fails an upload that has been stored. */
  afterPut: () => unknown = () => {};

  override async put(label: string, png: Uint8Array, options?: PutOptions) {
    await this.before('put');
    const image = await super.put(label, png, options);
    await this.afterPut();
    return image;
  }

  override async delete(locator: string) {
    await this.before('delete');
    return super.delete(locator);
  }

  unhook(): void {
    this.before = this.afterPut = () => {};
  }
}

/** Copies the store as it is now. The result copies back whatever has been deleted since, as new uploads. */
export function backUp(store: MemoryStore): () => void {
  const copy = new Map(store.files);
  return () => {
    for (const [name, file] of copy)
      if (!store.files.has(name)) store.files.set(name, { ...file, time: store.now() + 1 });
  };
}
