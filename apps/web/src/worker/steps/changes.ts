import { FfsError, type History, hasCode, joinPath, type PastFiles, type Stat, type Volume } from '@ffs/core';
import { nameOf, parentOf } from '../../paths.ts';
import type { Folder, Places, Spot } from './places.ts';
import { hasSameContents } from './same-contents.ts';

interface Source {
  moment: string;
  path: string;
}

type Change =
  /** What has a `source` was restored from there, with its contents. */
  | { kind: 'added'; spot: Spot; path: string; stat: Stat; source?: Source }
  | { kind: 'moved'; from: Spot; to: Spot; id: string }
  /** It was at `path` in `version`. */
  | { kind: 'removed'; spot: Spot; version: string; path: string };

const isSame = (a: Stat, b: Stat | undefined) =>
  a.id === b?.id && (a.kind === 'directory' || (a.size === b.size && a.mtime === b.mtime));

const foldersAbove = (path: string): string[] =>
  path === '/' ? [] : [parentOf(path), ...foldersAbove(parentOf(path))];

/** Makes the changes of one step to the open volume, and records them so that they can be reversed. */
export class Changes {
  readonly volume: Volume;
  readonly places: Places;
  /** The version that holds the step's result, once it is whole. */
  result: string | undefined;
  /** What `reverse` has removed. */
  readonly takenAway: Stat[] = [];
  readonly #made: Change[] = [];
  readonly #paths = new Set<string>();
  /** Where something has gone for good. What has taken its place is all that is left, so it is never reversed. */
  readonly #final = new Set<string>();
  readonly #pasts = new Map<string, PastFiles>();
  #version: string | undefined;
  /** The folders within which this step has changed something since `#version`. */
  readonly #touched = new Set<string>();

  constructor(volume: Volume, places: Places) {
    this.volume = volume;
    this.places = places;
  }

  /** False once something has gone from a volume without history. */
  get isReversible(): boolean {
    return this.#final.size === 0;
  }

  get isEmpty(): boolean {
    return this.#made.length === 0 && this.isReversible;
  }

  async require(path: string): Promise<Stat> {
    const stat = await this.volume.stat(path);
    if (stat) return stat;
    throw new FfsError('ENOENT', `“${nameOf(path)}” has been moved or deleted meanwhile.`, { path });
  }

  async mkdir(path: string): Promise<void> {
    await this.volume.mkdir(path);
    await this.added(path);
  }

  async makeFolders(path: string): Promise<void> {
    if (await this.volume.stat(path)) return;
    await this.makeFolders(parentOf(path));
    await this.mkdir(path);
  }

  #touch(path: string): void {
    this.#paths.add(path);
    for (const folder of foldersAbove(path)) this.#touched.add(folder);
  }

  /** Whether these changes are to something that `earlier` had changed, or within it. */
  buildOn(earlier: Changes): boolean {
    return [...this.#paths].some((path) => earlier.touches(path));
  }

  touches(path: string): boolean {
    return [path, ...foldersAbove(path)].some((at) => this.#paths.has(at));
  }

  /** The paths at which these changes have put contents. */
  get filled(): string[] {
    return this.#made.flatMap((change) =>
      change.kind === 'added' && (change.source || change.stat.kind !== 'directory') ? change.path : [],
    );
  }

  /** Whether these changes have written a file again that `earlier` had added, wherever that has moved. */
  rewrite(earlier: Changes): boolean {
    const idsOf = (changes: Changes) =>
      changes.#made.flatMap((change) => (change.kind === 'added' ? [change.stat.id] : []));
    const ids = new Set(idsOf(earlier));
    return idsOf(this).some((id) => ids.has(id));
  }

  async added(path: string, source?: Source): Promise<void> {
    this.#touch(path);
    this.#made.push({
      kind: 'added',
      spot: await this.places.spot(path),
      path,
      stat: await this.require(path),
      source,
    });
  }

  /** `to` must be free, even of what another device has stored since the caller looked. */
  async move(from: string, to: string): Promise<void> {
    const { id, kind } = await this.require(from);
    const spots = { from: await this.places.spot(from), to: await this.places.spot(to) };
    await this.volume.rename(from, to, { overwrite: false });
    if (kind === 'directory') this.places.moved(from, to);
    for (const path of [from, to]) this.#touch(path);
    this.#made.push({ kind: 'moved', ...spots, id });
  }

  /** Sees that the history has what is at `path`. Call the result once that has gone. */
  async willLose(path: string): Promise<() => void> {
    const { history } = this.volume;
    if (!history) return () => void this.#final.add(path);
    const [version, spot] = [await this.#versionWith(history, path), await this.places.spot(path)];
    return () => {
      this.#touch(path);
      this.#made.push({ kind: 'removed', spot, version, path });
    };
  }

  /** One version serves for the whole step, unless it lacks this file or this folder's contents. */
  async #versionWith(history: History, path: string): Promise<string> {
    const isStale = this.#touched.has(path) || this.touches(path);
    if (this.#version !== undefined && !isStale) {
      const then = await (await this.#past(this.#version)).stat(path);
      if (isSame(await this.require(path), then)) return this.#version;
    }
    this.#version = await history.keepPresent('Before a change in the browser');
    this.#touched.clear();
    return this.#version;
  }

  async #past(moment: string): Promise<PastFiles> {
    if (!this.volume.history) throw new FfsError('ENOTSUP', 'This volume keeps no history.');
    const past = this.#pasts.get(moment) ?? (await this.volume.history.at(moment));
    this.#pasts.set(moment, past);
    return past;
  }

  async remove(path: string): Promise<void> {
    const lost = await this.willLose(path);
    await this.volume.remove(path, { recursive: true });
    lost();
  }

  /** Where something that was at `path` belongs now that the folders above it may have moved. */
  async follow(moment: string, path: string): Promise<string> {
    if (path === '/') return path;
    const parent = parentOf(path);
    const id = (await (await this.#past(moment)).stat(parent))?.id;
    const found = await this.places.whereIs({ id, path: parent });
    return joinPath(found ?? (await this.follow(moment, parent)), nameOf(path));
  }

  /** Makes `target` what `path` was at `moment`. */
  async restore(moment: string, path: string, target: string): Promise<void> {
    const past = await this.#past(moment);
    const lost = (await this.volume.stat(target)) && (await this.willLose(target));
    await this.makeFolders(parentOf(target));
    await past.copyToPresent(path, target, { overwrite: lost !== undefined });
    lost?.();
    await this.added(target, { moment, path });
  }

  /**
   * Reverses `other`'s changes, the last first, and resolves with how many had to stay because the files have
   * changed since. With `traceless`, the files that it added are not put in the history first.
   */
  async reverse(other: Changes, traceless = false): Promise<number> {
    const gone = new Set<Folder>();
    const pathOf = async ({ folder, name }: Spot) => {
      const found = gone.has(folder) ? undefined : await this.places.find(folder);
      if (!found) gone.add(folder);
      return joinPath(found ?? folder.path, name);
    };
    const freePathOf = async (spot: Spot) => (spot.name === '' ? '/' : this.places.free(await pathOf(spot)));
    let stayed = 0;
    for (const change of other.#made.toReversed()) {
      if (change.kind === 'removed') {
        await this.restore(change.version, change.path, await freePathOf(change.spot));
      } else if (change.kind === 'moved') {
        if (!(await this.#moveBack(await pathOf(change.to), change.id, await freePathOf(change.from))))
          stayed++;
      } else if (other.#final.has(change.path)) {
        stayed++;
      } else if (change.spot.name === '') {
        // The top folder cannot stay beside its former self.
        if (change.source && !(await this.#equals('/', change.source))) return stayed + 1;
      } else if (!(await this.#takeAway(await pathOf(change.spot), change, other.result, traceless)))
        stayed++;
    }
    return stayed;
  }

  async #moveBack(path: string, id: string, back: string): Promise<boolean> {
    if ((await this.volume.stat(path))?.id !== id || back.startsWith(`${path}/`)) return false;
    await this.makeFolders(parentOf(back));
    await this.move(path, back);
    return true;
  }

  /** Whether `path` is what `source` was. Files that have moved since are known only by size and time. */
  async #equals(path: string, source: Source): Promise<boolean> {
    const { history } = this.volume;
    if (!history || path !== source.path) {
      const isFolder = (await this.require(path)).kind === 'directory';
      return !isFolder || hasSameContents(await this.#past(source.moment), source.path, this.volume, path);
    }
    // This reads only what differs, so it needs no store where nothing does.
    for await (const { change } of history.diff(source.moment, undefined, path)) {
      if (change !== 'attributes') return false;
    }
    return true;
  }

  async #takeAway(
    path: string,
    added: Change & { kind: 'added' },
    result: string | undefined,
    traceless: boolean,
  ) {
    const { stat, source } = added;
    const now = await this.volume.stat(path);
    if (!isSame(stat, now)) return false;
    // An edit can keep a file's size and time.
    const mayBeEdited = stat.kind === 'file' && now?.ctime !== stat.ctime;
    if (mayBeEdited && result && !(await this.#equals(path, { moment: result, path: added.path })))
      return false;
    if (source && stat.kind === 'directory' && !(await this.#equals(path, source))) return false;
    const whole = source !== undefined;
    // Any other folder goes only if it is empty, which is not worth a version for each.
    if (!whole) this.#touched.delete(path);
    const lost = traceless && !whole ? undefined : await this.willLose(path);
    try {
      await this.volume.remove(path, { recursive: whole });
    } catch (error) {
      if (hasCode(error, 'ENOTEMPTY')) return false;
      throw error;
    }
    lost?.();
    this.takenAway.push(stat);
    return true;
  }
}
