import { FfsError, type Files, joinPath, refusal } from '@ffs/core';
import { FileDownload, type GetOptions, type Item, MANY_FILES } from './download-file.ts';
import { isPartialName, type LocalFiles, type LocalStat, UNFINISHED_MODE, unfitName } from './local-files.ts';
import { LocalPruning } from './local-pruning.ts';
import type { Selection } from './selection.ts';
import { SideBySide } from './side-by-side.ts';
import { SimilarNames } from './similar-names.ts';
import { nameOf, readSparse } from './stored-tree.ts';
import type { Tally } from './tally.ts';

/** This many files are gathered, then read in the order in which the store holds them. */
const BATCH_FILES = 50_000;

/** Copies a folder of a volume to the disk. It never follows a link below the target. */
export class Download {
  readonly #single: FileDownload;
  readonly #pruning: LocalPruning;
  #batch: Item[] = [];
  /** What the volume lacks. It goes last, since it may be the only copy of a file that was renamed. */
  readonly #extras: { local: string; path: string }[] = [];
  readonly #sparedMounts = new Set<string>();
  /** Files that wait for a folder of their name to be deleted. */
  readonly #blocked: Item[] = [];
  /** Children before parents. Their modes and times are set last, since writing into them would undo that. */
  readonly #folders: { item: Item; keptMode?: number }[] = [];

  constructor(
    private readonly files: Files,
    private readonly selection: Selection,
    private readonly disk: LocalFiles,
    private readonly tally: Tally,
    private readonly options: GetOptions,
  ) {
    this.#pruning = new LocalPruning(files, disk, selection, tally, options);
    this.#single = new FileDownload(files, disk, tally, options);
  }

  file(item: Item): Promise<void> {
    return this.tally.attempt(item.path, () => this.#single.fetch(item));
  }

  /** A target that exists keeps its own attributes, unless it is to be a mirror of a stored folder. */
  async folder(item: Item): Promise<void> {
    const found = await this.disk.stat(item.local, { follow: true });
    if (found && this.options.delete) await this.#pruning.prepare(item.local);
    const itself = await this.disk.stat(item.local);
    const isMirror = this.options.delete && item.path !== '/' && itself?.kind === 'directory';
    if (found && !isMirror && !isUnfinished(itself)) await this.#visit(item, false);
    else await this.#enter(item);
    await this.#drain();
    // Something may have been mounted during a long download.
    if (this.#extras.length + this.#blocked.length > 0) await this.#pruning.prepare(item.local);
    await this.#delete(item.local);
    if (this.options.dryRun) return;
    for (const { item, keptMode } of this.#folders) {
      const kept =
        keptMode === undefined ? undefined : { mode: keptMode, owner: undefined, extendedChanges: undefined };
      await this.tally.attempt(item.local, async () =>
        this.disk.setAttributes(item.local, { ...(await this.#single.localAttributesOf(item)), ...kept }),
      );
    }
  }

  async #delete(top: string): Promise<void> {
    const { files, tally } = this;
    for (const mount of this.#sparedMounts) tally.notice('mount-point', mount);
    const readable: Item[] = [];
    // A folder must not make way for a file that turns out to be damaged.
    for (const item of this.#blocked) {
      const { path, stored } = item;
      await tally.attempt(path, async () => {
        if (stored.kind === 'file' && stored.size > 0 && !this.options.dryRun)
          for await (const _ of readSparse(files, path, stored.size)) await tally.pause();
        readable.push(item);
      });
    }
    // The local files that an idle include matches may be the only copies.
    const mayDelete = this.selection.confirm(tally) && !tally.hasMetDamage;
    if (mayDelete) for (const { local, path } of this.#extras) await this.#pruning.prune(local, path);
    else if (tally.hasMetDamage && this.#extras.length + this.#blocked.length > 0)
      tally.notice('nothing-deleted', top);
    for (const item of readable) {
      const isFree = mayDelete && (await this.#pruning.prune(item.local, item.path, true));
      await this.file({ ...item, inNewFolder: isFree });
    }
  }

  /** `mount` is the filesystem, mounted below the target, that the folder is or lies in. */
  async #enter(item: Item, mount?: string): Promise<void> {
    const { local } = item;
    const { dryRun, overwrite } = this.options;
    const found = dryRun && item.inNewFolder ? undefined : await this.disk.stat(local);
    // The volume may have a folder of the same name as the store's.
    if (found && this.options.ownFolders?.includes(found.id)) return this.tally.notice('own-folder', local);
    let keptMode: number | undefined;
    if (found?.kind === 'directory') {
      if (!isUnfinished(found)) {
        if (!overwrite) keptMode = found.mode;
        else if (await this.#single.differs(item, found)) this.tally.record('updated', `${local}/`);
      }
      if (!dryRun && (found.mode & 0o700) !== 0o700) await this.disk.setMode(local, found.mode | 0o700);
    } else {
      if (found && !this.selection.covers(item.path, false))
        throw refusal('EEXIST', local, 'is not a folder, and the patterns spare it. Move it and try again');
      if (found && !overwrite) {
        throw refusal('EEXIST', local, 'is not a folder, so nothing is written there.', 'overwrite');
      }
      if (found && !dryRun) await this.disk.remove(local);
      if (!dryRun) await this.disk.makeFolder(local);
      this.tally.record(found ? 'replaced' : 'added', `${local}/`, 'directories');
    }
    await this.#visit(item, found?.kind !== 'directory', mount);
    this.#folders.push({ item, keptMode });
  }

  async #visit({ path, local }: Item, inNewFolder: boolean, mount?: string): Promise<void> {
    const subfolders: Item[] = [];
    const postponed: Item[] = [];
    const names = new Set<string>();
    const isMirrored = this.options.delete && !inNewFolder;
    /** The local names, and whether each is a folder. */
    const present = new Map<string, boolean>();
    if (isMirrored) {
      await this.tally.attempt(local, async () => {
        for (const { name, isFolder } of await this.disk.list(local)) present.set(name, isFolder);
      });
    }
    // A folder may let files in and yet refuse a listing.
    const entries = inNewFolder || isMirrored ? [] : await this.disk.list(local).catch(() => []);
    const similar = new SimilarNames(this.disk, local, [
      ...present.keys(),
      ...entries.map(({ name }) => name),
    ]);
    const isBlocked = (item: Item) => this.options.overwrite && !mount && present.get(nameOf(item.path));
    await this.tally.attempt(path, async () => {
      for await (const stored of this.files.list(path)) {
        if (/^\.{0,2}$|[/\0]/.test(stored.name))
          throw new FfsError('damaged', 'holds a name that no file may have');
        if (await similar.leadsToTwin(stored.name)) this.selection.ignoreCaseAt(joinPath(path, stored.name));
        if (!(await this.selection.takes(path, stored))) continue;
        if (this.options.delete) names.add(stored.name);
        const unfit = this.disk.flawOfName && unfitName(this.disk, joinPath(path, stored.name));
        if (unfit) {
          this.tally.fail(joinPath(path, stored.name), unfit);
          continue;
        }
        const item = {
          path: joinPath(path, stored.name),
          local: joinPath(local, stored.name),
          stored,
          inNewFolder,
        };
        const twin = similar.presentTwinOf(stored.name);
        const owner = twin && (await this.files.stat(joinPath(path, twin))) && twin;
        // What an interrupted download left may have been stored, and must not meet its file on the way.
        if (similar.add(stored.name, owner) || isPartialName(stored.name)) postponed.push(item);
        else if (stored.kind === 'directory') subfolders.push(item);
        else if (isBlocked(item)) this.#blocked.push(item);
        else if (this.#batch.push(item) >= BATCH_FILES) await this.#drain();
      }
      const listed = new Set(present.keys());
      for (const name of listed) {
        if (names.has(name) || (await similar.standsForAnother(name, listed))) continue;
        // A put may have stored the mount as an empty folder, or while it was away.
        if (mount) this.#sparedMounts.add(mount);
        else this.#extras.push({ local: joinPath(local, name), path: joinPath(path, name) });
      }
    });
    const enter = async (item: Item) => {
      const isFolder = isMirrored && (await this.disk.stat(item.local))?.kind === 'directory';
      const isMount = !mount && isFolder && (await this.#pruning.isMountPoint(item.local));
      await this.#enter(item, isMount ? item.local : mount);
    };
    for (const item of subfolders) await this.tally.attempt(item.local, () => enter(item));
    if (postponed.length > 0) await this.#drain();
    for (const item of postponed) {
      await this.tally.attempt(item.local, async () => {
        if (!(this.options.dryRun && inNewFolder)) await similar.requireDistinct(item.local);
        if (item.stored.kind === 'directory') await enter(item);
        else if (isBlocked(item)) this.#blocked.push(item);
        else await this.#single.fetch(item);
      });
    }
  }

  async #drain(): Promise<void> {
    const batch = this.#batch.sort((a, b) => compare(a.stored.position, b.stored.position));
    this.#batch = [];
    const files = new SideBySide();
    try {
      for (const item of batch) {
        await files.start(item.stored.size, (makeWay) =>
          this.file(batch.length >= MANY_FILES ? { ...item, onWritten: makeWay } : item),
        );
      }
    } finally {
      await files.finish();
    }
  }
}

function isUnfinished(found: LocalStat | undefined): boolean {
  return found?.kind === 'directory' && (found.mode & 0o1777) === UNFINISHED_MODE;
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
