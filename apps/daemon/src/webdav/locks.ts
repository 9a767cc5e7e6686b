import { isWithin } from '@ffs/core';
import type { Lock, Resource } from './library.ts';

/** The locks of one run, by path. They hold among its clients; other devices merge as always. */
export class Locks {
  readonly #paths = new Map<Lock, string>();

  /** Nephele fills it in, and then saves it. */
  draft(path: string, resource: Resource): Lock {
    const lock: Lock = {
      ...{ resource, token: '', owner: {}, date: new Date(), timeout: 0 },
      ...{ scope: 'exclusive', depth: '0', provisional: true },
      save: async () => void this.#paths.set(lock, path),
      delete: async () => void this.#paths.delete(lock),
    };
    return lock;
  }

  on(path: string): Lock[] {
    return this.#where((locked) => locked === path);
  }

  within(folder: string): Lock[] {
    return this.#where((locked) => isWithin(locked, folder));
  }

  dropWithin(folder: string): void {
    for (const lock of this.within(folder)) this.#paths.delete(lock);
  }

  #where(matches: (path: string) => boolean): Lock[] {
    const found: Lock[] = [];
    for (const [lock, path] of this.#paths) {
      if (lock.date.getTime() + lock.timeout <= Date.now()) this.#paths.delete(lock);
      else if (matches(path)) found.push(lock);
    }
    return found;
  }
}
