import { isWithin, type Stat } from '@ffs/core';
import { etagOf } from './etag.ts';
import type { Lock, Resource } from './library.ts';

/** The locks of one run, by path. They hold among its clients; other devices know nothing of them. */
export class Locks {
  readonly #paths = new Map<Lock, string>();
  /** The ETag of the version that each holder builds on. */
  readonly #seen = new WeakMap<Lock, string>();
  readonly #reserved = new Set<string>();

  /** Nephele fills it in, and then saves it. */
  draft(path: string, resource: Resource, etag: string): Lock {
    const lock: Lock = {
      ...{ resource, token: '', owner: {}, date: new Date(), timeout: 0 },
      ...{ scope: 'exclusive', depth: '0', provisional: true },
      save: async () => void this.#paths.set(lock, path),
      delete: async () => void this.#paths.delete(lock),
    };
    this.#seen.set(lock, etag);
    return lock;
  }

  /** Undefined if the path is not locked. */
  versionSeenAt(path: string): string | undefined {
    return this.on(path).map((lock) => this.#seen.get(lock))[0];
  }

  /** Notes a version that a client has made. */
  see(path: string, stat: Stat | undefined): void {
    if (stat) for (const lock of this.on(path)) this.#seen.set(lock, etagOf(stat));
  }

  /** For the last step of a conditional upload. Gives what ends that, or nothing if another is taking it. */
  reserve(path: string): (() => void) | undefined {
    if (this.#reserved.has(path)) return undefined;
    this.#reserved.add(path);
    return () => void this.#reserved.delete(path);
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
