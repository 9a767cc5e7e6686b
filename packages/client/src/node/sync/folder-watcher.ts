import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { joinPath } from '@ffs/core';
import { onWindows } from '@ffs/core/disk';
import { hasErrno } from '@ffs/machine';
import { exact, slashed } from '../files/paths.ts';

/** Notices changes in the folders that the last scan has read. Node's recursive watch would open one for each file. */
export class FolderWatcher {
  /** When the first and the last change were noticed, since the last scan began. */
  changes: { first: number; last: number } | undefined;
  #watchers = new Map<string, fs.FSWatcher>();
  readonly #folders = new Set<string>();
  #unconfirmed = new Map<string, fs.FSWatcher>();

  constructor(
    private readonly matters: (folder: string, name: string) => boolean,
    private readonly onFailure: (error: Error) => void,
  ) {}

  /** Runs scans, which tell `add` of each folder before they read it. Folders that they leave out are dropped. */
  async during<T>(scans: () => Promise<T>): Promise<T> {
    this.changes = undefined;
    [this.#unconfirmed, this.#watchers] = [this.#watchers, new Map()];
    try {
      return await scans();
    } finally {
      for (const watcher of this.#unconfirmed.values()) watcher.close();
    }
  }

  readonly add = (path: string, id: string): void => {
    // Windows cannot rename a folder while one in it is watched. There the top, which comes first, covers all.
    if (onWindows && this.#folders.add(path).values().next().value !== path) return;
    const key = `${id} ${path}`;
    try {
      this.#watchers.set(key, this.#watchers.get(key) ?? this.#unconfirmed.get(key) ?? this.#watch(path));
      this.#unconfirmed.delete(key);
    } catch (error) {
      // The scan itself deals with a folder that is gone or closed.
      if (!hasErrno(error, 'ENOENT', 'ENOTDIR', 'EACCES')) this.onFailure(error as Error);
    }
  };

  #watch(path: string): fs.FSWatcher {
    const notice = () => {
      const now = performance.now();
      this.changes = { first: this.changes?.first ?? now, last: now };
    };
    const matters = (name: string) => {
      if (!onWindows) return this.matters(path, name);
      const whole = joinPath(path, slashed(name));
      return this.#folders.has(dirname(whole)) && this.matters(dirname(whole), basename(whole));
    };
    return fs
      .watch(exact(path), { recursive: onWindows }, (_, name) => (!name || matters(name)) && notice())
      .on('error', notice);
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }
}
