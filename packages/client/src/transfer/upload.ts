import { isWellFormed, joinPath, refusal, type Stat, type Volume } from '@ffs/core';
import { hasPictureName } from '../media/kinds.ts';
import { attributesOf } from './compare.ts';
import type { LocalStat } from './local-files.ts';
import { lookAhead } from './look-ahead.ts';
import { garbledName } from './missing-names.ts';
import { SideBySide } from './side-by-side.ts';
import { holdsUnfit, isUnfitKind, keyOf, unfitAmong } from './similar-names.ts';
import { readSourceFolder, requireStillThere, type Source } from './source-tree.ts';
import type { Tally } from './tally.ts';
import { EntryUpload, type Pair, type PutOptions, type Thumbnail } from './upload-entry.ts';
import { VolumeChanges } from './volume-changes.ts';

/** A larger file keeps the threads busy by itself, and its blocks are best not mixed with others. */
const SMALL_BYTES = 256 * 1024;

type Listed = Pair & { listedIn: LocalStat };

const spared = (path: string, what: string, remedy = 'Rename, remove') =>
  refusal('ENOTSUP', path, `not deleted, since this system may not hold ${what}. ${remedy} or exclude it`);

/** Copies local files into a volume, folder by folder and in name order, so that neighbours share images. */
export class Upload {
  readonly #changes: VolumeChanges;
  readonly #entries: EntryUpload;
  readonly #newFiles = new SideBySide();

  constructor(
    private readonly volume: Volume,
    private readonly source: Source,
    private readonly tally: Tally,
    private readonly options: PutOptions,
  ) {
    this.#changes = new VolumeChanges(volume, tally, options.dryRun);
    this.#entries = new EntryUpload(volume, source.disk, this.#changes, tally, options);
  }

  async run(top: Pair, isFolder: boolean): Promise<void> {
    const pair = { ...top, listedIn: this.source.stat };
    try {
      await (isFolder ? this.#folder(pair, '') : this.#file(pair, () => this.#entries.thumbnailOf(pair)));
    } finally {
      await this.#newFiles.finish();
    }
  }

  async #file(pair: Listed, thumbnail: Thumbnail, mayOverlap = false): Promise<void> {
    const stat = await this.source.disk.stat(pair.local);
    if (!stat) return this.#vanished(pair);
    if (stat.kind === 'file' && stat.size > this.source.largestFile)
      return this.tally.notice('too-large', pair.local);
    if (stat.special?.type !== 'socket') this.#requireName(pair.path);
    if (pair.stored?.kind === 'directory' && this.options.delete) await this.#requireAllFit(pair.path);
    const store = () => this.#entries.store(pair, stat, thumbnail);
    const isSimple = !pair.stored && stat.kind === 'file' && stat.links < 2 && stat.size <= SMALL_BYTES;
    if (mayOverlap && isSimple) await this.#newFiles.start(stat.size, () => this.#attempt(pair, store));
    else await store();
  }

  /** `relative` is the folder's path below the source: empty, or with a final slash. */
  async #folder(pair: Listed, relative: string): Promise<void> {
    const { local, path, stored } = pair;
    const { volume, tally } = this;
    const stat = await this.source.disk.stat(local);
    if (stat?.kind !== 'directory') return this.#vanished(pair);
    if (this.options.ownFolders?.includes(stat.id)) return tally.notice('own-folder', local);
    this.#requireName(path);
    const { folders, others, missing, overruled, covers } = await readSourceFolder(
      this.source,
      relative,
      stat,
    );
    const old = stored?.kind === 'directory' ? stored : undefined;
    // Whether a stored folder has changed is told by the count, so nothing from elsewhere may be under way.
    if (old) await this.#newFiles.finish();
    const changesBefore = this.#changes.count;
    const unmatched = new Map<string, Stat>();
    if (old) for await (const entry of volume.list(path)) unmatched.set(entry.name, entry);
    else {
      await this.#changes.replace(path, stored, (place) => volume.mkdir(place, attributesOf(stat)));
      tally.record(stored ? 'replaced' : 'added', `${path}/`, 'directories');
    }
    const { flawOfName } = this.source.disk;
    const unfit =
      flawOfName && this.options.delete ? unfitAmong([...unmatched.keys()], flawOfName) : undefined;
    const keysOf = (names: string[]) => new Set(this.options.delete && old ? names.map(keyOf) : []);
    const folderKeys = keysOf(folders);
    const matchedKeys = keysOf([...folders, ...others].filter((name) => unmatched.has(name)));
    const pairOf = (name: string) => ({
      local: joinPath(local, name),
      path: joinPath(path, name),
      stored: unmatched.get(name),
      listedIn: stat,
    });

    for (const name of overruled) tally.notice('listed-but-excluded', joinPath(local, name));
    for (const error of missing) tally.fail(error.path ?? local, error);
    const thumbnails = lookAhead(others.filter(hasPictureName), (name) =>
      this.#entries.thumbnailOf(pairOf(name)),
    );
    for (const name of others) {
      const pair = pairOf(name);
      const mayOverlap = volume.format === 'native' && !this.options.dryRun && !hasPictureName(name);
      await this.#attempt(pair, () => this.#file(pair, () => thumbnails(name), mayOverlap));
      unmatched.delete(name);
    }
    for (const name of folders) {
      const pair = pairOf(name);
      await this.#attempt(pair, () => this.#folder(pair, `${relative}${name}/`));
      unmatched.delete(name);
    }
    if (old) await this.#newFiles.finish();
    for (const [name, listed] of this.options.delete ? unmatched : []) {
      if (!covers(name, listed.kind === 'directory')) continue;
      const extra = joinPath(path, name);
      await tally.attempt(extra, async () => {
        if (unfit?.has(name)) throw spared(extra, 'its name');
        if (unfit && isUnfitKind(listed)) throw spared(extra, 'a link, pipe or device', 'Remove');
        if (listed.kind === 'directory') await this.#requireAllFit(extra);
        // A disk that ignores case still has this name, so nobody has deleted it.
        const isAmong = async (keys: Set<string>) =>
          keys.has(keyOf(name)) && !!(unfit || (await this.source.disk.stat(joinPath(local, name))));
        if (!unfit && (await isAmong(matchedKeys))) throw spared(extra, 'its name');
        const isRespelled = listed.kind === 'directory' && (await isAmong(folderKeys));
        if (isRespelled && (await this.#holdsExcluded(extra, `${relative}${name}/`)))
          throw refusal(
            'ENOTEMPTY',
            extra,
            'not deleted, since it holds excluded files, and the local folder differs only in case. Rename that to match',
          );
        await this.#changes.prune(extra, listed);
      });
    }

    if (relative === '' && path === '/') return;
    const { changes: extended, reportUnread } = await this.#entries.readExtended({ ...pair, stored: old });
    await reportUnread?.();
    // Several sources may share the top folder, so their differences alone are no reason to write.
    const isOwn = relative !== '' || this.options.delete || old?.birthtime === stat.birthtime;
    const differs = old && isOwn && (extended.length > 0 || this.#entries.differs(stat, old));
    const update = () => this.#entries.update(path, stat, extended);
    if (!old) await this.#newFiles.startAfterOthers(() => tally.attempt(local, update));
    else if (differs || this.#changes.count > changesBefore) await update();
  }

  /** Before a stored folder is deleted or replaced. */
  async #requireAllFit(folder: string): Promise<void> {
    const { flawOfName } = this.source.disk;
    if (flawOfName && (await holdsUnfit(this.volume, folder, flawOfName)))
      throw spared(folder, 'something in it');
  }

  async #holdsExcluded(folder: string, relative: string): Promise<boolean> {
    const { excludes, excludesInAnyCase } = this.source;
    for await (const { name, kind } of this.volume.list(folder)) {
      const inner = relative + name + (kind === 'directory' ? '/' : '');
      if (excludes(inner) || excludesInAnyCase?.(inner)) return true;
      if (kind === 'directory' && (await this.#holdsExcluded(joinPath(folder, name), inner))) return true;
    }
    return false;
  }

  /** In a tree that is in use, something may go at any step between its listing and its reading. */
  #attempt(pair: Listed, work: () => Promise<void>): Promise<void> {
    const { local } = pair;
    return this.tally.attempt(local, () =>
      work().catch(async (error) => {
        if (error?.code !== 'ENOENT' || !error.syscall || (await this.source.disk.stat(local))) throw error;
        await this.#vanished(pair);
      }),
    );
  }

  async #vanished({ local, listedIn }: Listed): Promise<void> {
    await requireStillThere(this.source, local, listedIn.filesystem);
    const failure = await garbledName(this.source.disk, local, listedIn);
    if (failure) throw failure;
    this.tally.notice('vanished', local);
  }

  #requireName(path: string): void {
    if (!isWellFormed(path)) this.#changes.requireFormatFor('a name that is not UTF-8', true);
  }
}
