import { isWithin, type Stat } from '@ffs/core';
import { etagOf } from './etag.ts';
import type { Lock, Resource } from './library.ts';

/** The locks of one run, by path. They hold among its clients; other devices know nothing of them. */
export class Locks {
  readonly #paths = new Map<Lock, string>();
  /** The ETags of the versions that each holder builds on: those that it locked, and those made here since. */
  readonly #seen = new WeakMap<Lock, Set<string>>();
  /** The locks on a folder alone. One on a file also covers a folder that takes the file's place. */
  readonly #shallow = new WeakSet<Lock>();
  /** For each long request, the locks that it began under, with their paths. */
  readonly #outlasting = new Set<[Lock, string][]>();
  readonly #reserved = new Set<string>();
  /** The ids of the conflict copies that were made here, until a listing shows them. */
  readonly unlistedCopies = new Set<string>();

  /** Nephele fills it in, and then saves it. */
  draft(path: string, resource: Resource, etags: string[], isShallow: boolean): Lock {
    const lock: Lock = {
      ...{ resource, token: '', owner: {}, date: new Date(), timeout: 0 },
      ...{ scope: 'exclusive', depth: '0', provisional: true },
      save: async () => void this.#paths.set(lock, path),
      delete: async () => void this.#paths.delete(lock),
    };
    this.#seen.set(lock, new Set(etags));
    if (isShallow) this.#shallow.add(lock);
    return lock;
  }

  /** Whether another device has written this file while it was locked. */
  isUnseen(path: string, stat: Stat): boolean {
    return (
      stat.kind === 'file' && this.watching(path).some((lock) => !this.#seen.get(lock)?.has(etagOf(stat)))
    );
  }

  /** Notes a version that a client has made. */
  see(path: string, stat: Stat | undefined): void {
    if (stat) this.seeAll(this.watching(path), [etagOf(stat)]);
  }

  seeAll(locks: Lock[], etags: string[]): void {
    for (const lock of locks) for (const etag of etags) this.#seen.get(lock)?.add(etag);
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

  /** Its own, and those on whole folders above it. */
  over(path: string): Lock[] {
    return this.#where((locked, lock) => this.#covers(lock, locked, path));
  }

  /** Those over it, and those that were when a request that is still under way began. */
  watching(path: string): Lock[] {
    const earlier = [...this.#outlasting].flat().filter(([lock, locked]) => this.#covers(lock, locked, path));
    return [...this.over(path), ...earlier.map(([lock]) => lock)];
  }

  /** Until `work` ends, the locks over and within `path` tell what is unseen, even if they run out. */
  async watchDuring(path: string, work: () => Promise<void>): Promise<void> {
    const locks = new Set([...this.over(path), ...this.within(path)]);
    const held = [...this.#paths].filter(([lock]) => locks.has(lock));
    this.#outlasting.add(held);
    await work().finally(() => this.#outlasting.delete(held));
  }

  #covers(lock: Lock, locked: string, path: string): boolean {
    return this.#shallow.has(lock) ? locked === path : isWithin(path, locked);
  }

  within(folder: string): Lock[] {
    return this.#where((locked) => isWithin(locked, folder));
  }

  dropWithin(folder: string): void {
    for (const lock of this.within(folder)) this.#paths.delete(lock);
  }

  #where(matches: (path: string, lock: Lock) => boolean): Lock[] {
    const found: Lock[] = [];
    for (const [lock, path] of this.#paths) {
      if (lock.date.getTime() + lock.timeout <= Date.now()) this.#paths.delete(lock);
      else if (matches(path, lock)) found.push(lock);
    }
    return found;
  }
}
