import { isWellFormed, refusal, type Stat, type Volume } from '@ffs/core';
import type { PictureFacts, PictureReader } from '../media/facts.ts';
import { mayHaveThumbnail } from '../media/kinds.ts';
import { attributesOf, sameSizeAndTime, sameTime } from './compare.ts';
import {
  changesAfterWrite,
  changesBetween,
  type ExtendedChanges,
  type LocalExtendedAttributes,
  storedExtendedAttributes,
} from './extended-attributes.ts';
import { sameSpecial } from './file-types.ts';
import { type LocalFiles, type LocalStat, withLocalFile } from './local-files.ts';
import { isLaterEdit, isUpToDate, originOf } from './stored-copy.ts';
import type { Tally } from './tally.ts';
import type { VolumeChanges } from './volume-changes.ts';

export interface PutOptions {
  /** Also remove what the source no longer has, and let a file replace a folder. */
  delete?: boolean;
  dryRun?: boolean;
  /** Compare contents, not size and time. */
  checksum?: boolean;
  readPicture?: PictureReader;
  /** The ids of the store's folders and the volume's mounts, which would grow for ever if copied into it. */
  ownFolders?: string[];
  /** In place of a plain commit, for a front end that shows its progress. */
  commit?: () => Promise<void>;
}

/** A local path, and its counterpart in the volume. */
export interface Pair {
  local: string;
  path: string;
  stored: Stat | undefined;
}

interface ExtendedReading {
  changes: ExtendedChanges;
  wanted?: LocalExtendedAttributes;
  /** For when the rest is stored: if the contents cannot be read either, that is the one failure to report. */
  reportUnread?(): Promise<void>;
}

export type Thumbnail = () => Promise<PictureFacts | undefined> | undefined;

/** Up to here it is cheaper to read unchanged files at every put than to commit for their origins alone. */
const CHEAP_REREAD_BYTES = 32 * 1024 * 1024;
const COST_OF_A_FILE_BYTES = 64 * 1024;

/** Stores single files, links, pipes and devices. */
export class EntryUpload {
  /** The classic format has no modes, owners, links or thumbnails. */
  readonly #native: boolean;
  /** Where each local file with several names was first stored. */
  readonly #firstNames = new Map<string, string>();
  /** For each stored file with several names that stays as it is, the id of the local file that it stands for. */
  readonly #keptLinks = new Map<string, string>();
  #rereadBytes = 0;

  constructor(
    private readonly volume: Volume,
    private readonly disk: LocalFiles,
    private readonly changes: VolumeChanges,
    private readonly tally: Tally,
    private readonly options: PutOptions,
  ) {
    this.#native = volume.format === 'native';
  }

  async store(pair: Pair, stat: LocalStat, thumbnail: Thumbnail): Promise<void> {
    const { local, path, stored } = pair;
    if (stat.special?.type === 'socket' && !(this.#native && this.volume.formatVersion !== 1))
      return this.tally.notice('socket-left-out', local);
    if (stored?.kind === 'directory' && !this.options.delete)
      throw refusal('EISDIR', path, 'is a folder in the volume.', 'replace-folder');
    // Since its first name was stored, it may have changed, or gone and left its number to another file.
    const inode = stat.links > 1 && this.#native ? `${stat.id}:${stat.ctime}` : undefined;
    const firstName = inode && this.#firstNames.get(inode);
    if (firstName) return this.#hardLink(pair, stat, firstName);

    const { changes: extended, wanted, reportUnread } = await this.readExtended(pair);
    const differs = stored !== undefined && (extended.length > 0 || this.differs(stat, stored));
    if (stored && !this.#mustUnlink(stat, stored, differs) && (await this.#isSame(pair, stat, stored))) {
      if (stored.links > 1) this.#keptLinks.set(stored.id, stat.id);
      if (differs) await this.update(path, stat, extended);
      if (differs) this.tally.record('updated', path);
      else this.tally.recordUnchanged(stat.kind === 'file' ? stat.size : 0);
    } else {
      const edited = stored?.kind === stat.kind && !stat.special ? stored : undefined;
      const attributes = await changesAfterWrite(this.volume, path, edited, wanted);
      await this.#replace(pair, stat, thumbnail);
      await this.changes.extendedAttributes(path, attributes);
      this.tally.record(stored ? 'replaced' : 'added', path);
    }
    if (inode) this.#firstNames.set(inode, path);
    await reportUnread?.();
  }

  /** Where the disk has no extended attributes, or cannot read one, the stored ones stay. */
  async readExtended({ local, path, stored }: Pair): Promise<ExtendedReading> {
    if (!this.#native) return { changes: [] };
    const wanted = await this.disk.extendedAttributes(local).catch((error: Error) => error);
    if (!wanted) return { changes: [] };
    if (wanted instanceof Error)
      return {
        changes: [],
        reportUnread: () => this.#reportUnread(local, 'its extended attributes', wanted),
      };
    const changes = changesBetween(await storedExtendedAttributes(this.volume, path, stored), wanted);
    const unread = [...wanted].filter((entry): entry is [string, Error] => entry[1] instanceof Error);
    if (unread.length === 0) return { changes, wanted };
    const what = unread.map(([name]) => `the attribute ${JSON.stringify(name)}`).join(' and ');
    return { changes, wanted, reportUnread: () => this.#reportUnread(local, what, unread[0][1]) };
  }

  async #reportUnread(local: string, what: string, { code }: Error & { code?: string }): Promise<void> {
    if (code !== 'ENOENT') {
      const message = `${what} cannot be read (${code}). The rest is stored. Check its rights and its disk.`;
      return this.tally.fail(local, Object.assign(new Error(message), { code }));
    }
    // It may come and go, as a database's journal does.
    if (await this.disk.stat(local)) this.tally.notice('attributes-not-kept', local);
  }

  differs(stat: LocalStat, stored: Stat): boolean {
    if (!sameTime(stat, stored)) return true;
    const { mode, uid, gid } = attributesOf(stat, stored);
    const sameMode = stat.kind === 'symlink' || mode === stored.mode;
    return this.#native && !(sameMode && uid === stored.uid && gid === stored.gid);
  }

  async update(path: string, stat: LocalStat, extended: ExtendedChanges): Promise<void> {
    const stored = stat.hasNoModes ? await this.volume.stat(path) : undefined;
    await this.changes.make(() => this.volume.setAttributes(path, attributesOf(stat, stored)));
    await this.changes.extendedAttributes(path, extended);
  }

  /** Whether a stored hard link joins names that are separate files in the source. */
  #mustUnlink(stat: LocalStat, stored: Stat, differs: boolean): boolean {
    if (stored.links < 2) return false;
    const keptFor = this.#keptLinks.get(stored.id);
    return keptFor ? keptFor !== stat.id : stat.links < stored.links && differs;
  }

  async #isSame({ local, path }: Pair, stat: LocalStat, stored: Stat): Promise<boolean> {
    if (stat.special) return sameSpecial(stat.special, stored.special);
    if (stat.kind === 'symlink') return stored.target === (await this.disk.readLink(local));
    const { volume, disk, tally, options } = this;
    const origin = originOf(stat);
    const proof = await isUpToDate({ volume, path, stored, disk, local, stat, tally }, options.checksum);
    if (proof === 'read' && origin && origin !== stored.origin && !options.dryRun) {
      this.#rereadBytes += stat.size + COST_OF_A_FILE_BYTES;
      const pays = this.changes.count > 0 || this.#rereadBytes > CHEAP_REREAD_BYTES;
      if (pays) await volume.setOrigin?.(path, origin, stored.ctime);
    }
    return proof !== false;
  }

  async #replace(pair: Pair, stat: LocalStat, thumbnail: Thumbnail): Promise<void> {
    const { local, path, stored } = pair;
    const { volume, disk, changes, tally } = this;
    if (stat.special) return changes.special(path, stored, stat.special, attributesOf(stat));
    if (stat.kind === 'symlink') {
      const target = await disk.readLink(local);
      const isText = isWellFormed(target);
      changes.requireFormatFor(isText ? 'symbolic links' : 'a link whose target is not UTF-8', !isText);
      return changes.replace(path, stored, (place) => volume.symlink(place, target, attributesOf(stat)));
    }
    const replacesEdit = stored && (await isLaterEdit({ volume, path, stored, disk, local, stat, tally }));
    if (this.options.dryRun) tally.bytes += stat.size;
    await changes.write(path, stored, (place) => this.#copy(pair, place, stat, thumbnail));
    if (replacesEdit) tally.notice('replaced-later-edit', path);
  }

  async #copy(pair: Pair, place: string, stat: LocalStat, makeItsThumbnail: Thumbnail): Promise<void> {
    const { local, stored } = pair;
    const { volume, tally } = this;
    // The look-ahead skips files with the stored size and time, so their thumbnail is made here.
    const looksSame = stored && sameSizeAndTime(stat, stored);
    const picture = await (looksSame ? this.thumbnailOf({ ...pair, stored: undefined }) : makeItsThumbnail());
    await withLocalFile(this.disk, local, async (file) => {
      const count = (bytes: number, isHole = false) => {
        tally[isHole ? 'skippedBytes' : 'bytes'] += bytes;
      };
      const options = {
        ...attributesOf(file.stat, stored),
        origin: originOf(file.stat),
        sizeHint: file.isSparse ? undefined : file.stat.size,
        ...picture,
        verify: this.options.checksum,
        signal: tally.signal,
      };
      if (file.isSparse && volume.writeSparseFile)
        await volume.writeSparseFile(place, file.sparseContent(count), options);
      else await volume.writeFile(place, file.content(count), options);
      if (!(await file.hasChanged())) return;
      tally.notice('changed-while-read', local);
      // Without hashes to compare, only another time makes the next put store it again.
      if (!volume.hasContent) await volume.setAttributes(place, { mtime: file.stat.mtime - 1000 });
    });
  }

  async #hardLink({ path, stored }: Pair, stat: LocalStat, firstName: string): Promise<void> {
    const first = await this.volume.stat(firstName);
    const size = stat.kind === 'file' ? stat.size : 0;
    const isLinked = first && first.links > 1 && first.id === stored?.id && stored.links > 1;
    // In a dry run the first name may still hold what it was to lose.
    if (isLinked && (!this.options.dryRun || sameSizeAndTime(stat, stored)))
      return this.tally.recordUnchanged(size);
    await this.changes.replace(path, stored, (place) => this.volume.link(firstName, place));
    this.tally.skippedBytes += size;
    this.tally.record(stored ? 'replaced' : 'added', path);
  }

  async thumbnailOf({ local, path, stored }: Pair): Promise<PictureFacts | undefined> {
    const { readPicture } = this.options;
    if (!this.#native || !readPicture) return undefined;
    try {
      return await withLocalFile(this.disk, local, async (file) => {
        if (!mayHaveThumbnail(path, file.stat.size)) return undefined;
        if (stored && sameSizeAndTime(file.stat, stored)) return undefined;
        return readPicture({ name: path, size: file.stat.size, read: file.read.bind(file) });
      });
    } catch {
      // The copy itself reports a file that cannot be read.
      return undefined;
    }
  }
}
