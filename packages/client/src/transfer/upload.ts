import { FfsError, joinPath, refusal, type Stat, type Volume } from '@ffs/core';
import type { PictureFacts } from '../policy/media.ts';
import { hasPictureName, mayHaveThumbnail } from '../policy/thumbnails.ts';
import { attributesOf, sameSizeAndTime, sameTime } from './compare.ts';
import { describeSpecial, type LocalFiles, type LocalStat, withLocalFile } from './local-files.ts';
import { lookAhead } from './look-ahead.ts';
import { readSourceFolder, type Source } from './source-tree.ts';
import { isLaterEdit, isUpToDate } from './stored-copy.ts';
import type { Tally } from './tally.ts';

export interface PutOptions {
  /** Also remove what the source no longer has, and let a file replace a folder. */
  delete?: boolean;
  dryRun?: boolean;
  /** Compare contents, not size and time. */
  checksum?: boolean;
  readPicture?: (picture: Uint8Array) => Promise<PictureFacts>;
  /** The ids of the store's folders and the volume's mounts, which would grow for ever if copied into it. */
  ownFolders?: string[];
  /** In place of a plain commit, for a front end that shows its progress. */
  commit?: () => Promise<void>;
}

/** A local path, and its counterpart in the volume. */
interface Pair {
  local: string;
  path: string;
  stored: Stat | undefined;
}

type Thumbnail = () => Promise<PictureFacts | undefined> | undefined;

/** Copies local files into a volume, folder by folder and in name order, so that neighbours share images. */
export class Upload {
  /** The classic format has no modes, owners, links or thumbnails. */
  readonly #native: boolean;
  /** Where each local file with several names was first stored. */
  readonly #firstNames = new Map<string, string>();
  /** For each stored file with several names that stays as it is, the id of the local file that it stands for. */
  readonly #keptLinks = new Map<string, string>();
  readonly #disk: LocalFiles;
  #writes = 0;

  constructor(
    private readonly volume: Volume,
    private readonly source: Source,
    private readonly tally: Tally,
    private readonly options: PutOptions,
  ) {
    this.#native = volume.format === 'native';
    this.#disk = source.disk;
  }

  file(pair: Pair): Promise<void> {
    return this.#entry(pair, () => this.#thumbnailOf(pair));
  }

  /** `relative` is the folder's path below the source: empty, or with a final slash. */
  async folder({ local, path, stored }: Pair, relative = ''): Promise<void> {
    const stat = await this.#disk.stat(local);
    if (!stat) return this.tally.notice('vanished', local);
    if (this.options.ownFolders?.includes(stat.id)) return this.tally.notice('own-folder', local);
    const { folders, others, misencoded } = await readSourceFolder(this.source, relative);
    const writesBefore = this.#writes;
    const unmatched = new Map<string, Stat>();
    if (stored?.kind === 'directory') {
      for await (const entry of this.volume.list(path)) unmatched.set(entry.name, entry);
    } else {
      if (stored) await this.#write(() => this.volume.remove(path));
      await this.#write(() => this.volume.mkdir(path, attributesOf(stat)));
      this.tally.record(stored ? 'replaced' : 'added', `${path}/`, 'directories');
    }
    const pairOf = (name: string) => ({
      local: joinPath(local, name),
      path: joinPath(path, name),
      stored: unmatched.get(name),
    });

    for (const name of misencoded) {
      const error = new FfsError(
        'EILSEQ',
        'the name is not valid UTF-8, so it is left out. Rename it to store it',
      );
      this.tally.fail(joinPath(local, name), error);
    }
    const thumbnails = lookAhead(others.filter(hasPictureName), (name) => this.#thumbnailOf(pairOf(name)));
    for (const name of others) {
      const pair = pairOf(name);
      await this.tally.attempt(pair.local, () => this.#entry(pair, () => thumbnails(name)));
      unmatched.delete(name);
    }
    for (const name of folders) {
      const pair = pairOf(name);
      await this.tally.attempt(pair.local, () => this.folder(pair, `${relative}${name}/`));
      unmatched.delete(name);
    }
    if (this.options.delete) await this.#prune(path, relative, unmatched);

    const touched = this.#writes > writesBefore;
    // Several sources may share the top folder, so their differences alone are no reason to write.
    const outdated =
      relative === '' ? touched && path !== '/' : touched || (stored && this.#differs(stat, stored));
    if (outdated) await this.#write(() => this.volume.setAttributes(path, attributesOf(stat)));
  }

  async #prune(folder: string, relative: string, unmatched: Map<string, Stat>): Promise<void> {
    for (const [name, listed] of unmatched) {
      const suffix = listed.kind === 'directory' ? '/' : '';
      if (this.source.excludes(relative + name + suffix)) continue;
      const path = joinPath(folder, name);
      await this.tally.attempt(path, async () => {
        // A checkpoint may have merged another device's edit since the listing, and an edit beats a delete.
        const now = await this.volume.stat(path);
        if (!now || (listed.links < 2 && (now.ctime !== listed.ctime || now.size !== listed.size))) return;
        await this.#write(() => this.volume.remove(path, { recursive: true }));
        this.tally.record('deleted', path + suffix);
      });
    }
  }

  async #entry(pair: Pair, thumbnail: Thumbnail): Promise<void> {
    const { local, path, stored } = pair;
    const stat = await this.#disk.stat(local);
    if (!stat) return this.tally.notice('vanished', local);
    const special = describeSpecial(stat);
    if (special) throw new FfsError('ENOTSUP', `${special} cannot be stored, so it is left out`);
    if (stored?.kind === 'directory') {
      if (!this.options.delete) {
        throw refusal('EISDIR', path, 'is a folder in the volume.', 'replace-folder');
      }
      await this.#write(() => this.volume.remove(path, { recursive: true }));
    }
    if (stat.kind === 'symlink') return this.#symlink(pair, stat);

    const inode = stat.links > 1 && this.#native ? stat.id : undefined;
    const firstName = inode && this.#firstNames.get(inode);
    if (firstName) return this.#hardLink(pair, stat, firstName);
    const { volume, tally } = this;
    const copy = stored && { volume, path, stored, disk: this.#disk, local, stat, signal: tally.signal };
    if (copy && !this.#mustUnlink(stat, stored) && (await isUpToDate(copy, this.options.checksum))) {
      if (stored.links > 1) this.#keptLinks.set(stored.id, stat.id);
      await this.#keep(path, stat, stored);
    } else {
      const replacesEdit = copy && (await isLaterEdit(copy));
      await this.#copy(pair, stat, thumbnail);
      if (replacesEdit) tally.notice('replaced-later-edit', path);
    }
    if (inode) this.#firstNames.set(inode, path);
  }

  /** Whether a stored hard link joins names that are separate files in the source. */
  #mustUnlink(stat: LocalStat, stored: Stat): boolean {
    if (stored.links < 2) return false;
    const keptFor = this.#keptLinks.get(stored.id);
    return keptFor ? keptFor !== stat.id : stat.links < stored.links && this.#differs(stat, stored);
  }

  async #keep(path: string, stat: LocalStat, stored: Stat): Promise<void> {
    if (!this.#differs(stat, stored)) return this.tally.recordUnchanged(stat.kind === 'file' ? stat.size : 0);
    await this.#write(() => this.volume.setAttributes(path, attributesOf(stat)));
    this.tally.record('updated', path);
  }

  async #copy(pair: Pair, stat: LocalStat, makeItsThumbnail: Thumbnail): Promise<void> {
    const { local, path, stored } = pair;
    const { tally } = this;
    if (this.options.dryRun) tally.bytes += stat.size;
    await this.#write(async () => {
      // The look-ahead skips files with the stored size and time, so their thumbnail is made here.
      const looksSame = stored && sameSizeAndTime(stat, stored);
      const picture = await (looksSame
        ? this.#thumbnailOf({ ...pair, stored: undefined })
        : makeItsThumbnail());
      await withLocalFile(this.#disk, local, async (file) => {
        const content = file.content((count) => {
          tally.bytes += count;
        });
        const options = {
          ...attributesOf(file.stat),
          sizeHint: file.stat.size,
          ...picture,
          verify: this.options.checksum,
          signal: tally.signal,
        };
        await this.volume.writeFile(path, content, options);
        if (!(await file.hasChanged())) return;
        tally.notice('changed-while-read', local);
        // If the change kept size and mtime, only another time makes the next put store it again.
        const now = await this.#disk.stat(local);
        if (now && sameSizeAndTime(now, file.stat))
          await this.volume.setAttributes(path, { mtime: file.stat.mtime - 1000 });
      });
    });
    tally.record(stored ? 'replaced' : 'added', path);
  }

  async #symlink({ local, path, stored }: Pair, stat: LocalStat): Promise<void> {
    const target = await this.#disk.readLink(local);
    if (stored?.target === target) return this.#keep(path, stat, stored);
    if (!this.#native)
      throw new FfsError('ENOTSUP', 'the classic format has no symbolic links, so it is left out');
    await this.#write(async () => {
      if (stored && stored.kind !== 'directory') await this.volume.remove(path);
      await this.volume.symlink(path, target, attributesOf(stat));
    });
    this.tally.record(stored ? 'replaced' : 'added', path);
  }

  async #hardLink({ path, stored }: Pair, stat: LocalStat, firstName: string): Promise<void> {
    const first = await this.volume.stat(firstName);
    if (
      first &&
      first.links > 1 &&
      first.id === stored?.id &&
      stored.links > 1 &&
      sameSizeAndTime(stat, stored)
    ) {
      return this.tally.recordUnchanged(stat.size);
    }
    await this.#write(async () => {
      if (stored && stored.kind !== 'directory') await this.volume.remove(path);
      await this.volume.link(firstName, path);
    });
    this.tally.skippedBytes += stat.size;
    this.tally.record(stored ? 'replaced' : 'added', path);
  }

  async #thumbnailOf({ local, path, stored }: Pair): Promise<PictureFacts | undefined> {
    const { readPicture } = this.options;
    if (!this.#native || !readPicture) return undefined;
    try {
      return await withLocalFile(this.#disk, local, async (file) => {
        if (!mayHaveThumbnail(path, file.stat.size)) return undefined;
        if (stored && sameSizeAndTime(file.stat, stored)) return undefined;
        return readPicture(await file.read(0, file.stat.size));
      });
    } catch {
      // The copy itself reports a file that cannot be read.
      return undefined;
    }
  }

  #differs(stat: LocalStat, stored: Stat): boolean {
    if (!sameTime(stat, stored)) return true;
    const sameMode = stat.kind === 'symlink' || stat.mode === stored.mode;
    return this.#native && !(sameMode && stat.uid === stored.uid && stat.gid === stored.gid);
  }

  async #write(change: () => Promise<void>): Promise<void> {
    if (!this.options.dryRun) await change();
    this.#writes++;
  }
}
