import { type Files, hasCode, refusal, type Stat } from '@ffs/core';
import { sameContent, sameHashes, sameMode, sameTime } from './compare.ts';
import { isHarmless, localChanges, storedExtendedAttributes } from './extended-attributes.ts';
import { describeSpecial, sameSpecial } from './file-types.ts';
import {
  type IncomingFile,
  type LocalAttributes,
  type LocalFiles,
  type LocalStat,
  withLocalFile,
} from './local-files.ts';
import type { SelectionOptions } from './selection.ts';
import { readSparse } from './stored-tree.ts';
import type { Tally } from './tally.ts';

export interface GetOptions extends SelectionOptions {
  /** Replace local files that differ. */
  overwrite?: boolean;
  /** The ids of the store's folders and the volume's mounts, which are never deleted. */
  ownFolders?: string[];
  dryRun?: boolean;
  /** Compare contents even where size and time agree. */
  checksum?: boolean;
  keepOwners?: boolean;
  /** Keep set-id bits, access lists, capabilities and devices. Never for a share, whose maker may be anyone. */
  trusted?: boolean;
}

export interface Item {
  path: string;
  local: string;
  stored: Stat;
  /** Its folder is new in this run. In a dry run that folder does not exist, so nothing in it can be examined. */
  inNewFolder?: boolean;
  onWritten?: IncomingFile['onWritten'];
}

/** Syncing the whole disk also waits for what other programs have written, so it pays only for this many. */
export const MANY_FILES = 256;

/** Fetches single files, links, pipes and devices. */
export class FileDownload {
  /** For each hard-linked file, where its first name was written. Undefined if that failed. */
  readonly #firstNames = new Map<string, Promise<string | undefined>>();
  /** The local files with several names that have been kept for a stored file. */
  readonly #keptLinks = new Set<string>();
  readonly #user: { uid?: number; gid?: number };

  constructor(
    private readonly files: Files,
    private readonly disk: LocalFiles,
    private readonly tally: Tally,
    private readonly options: GetOptions,
  ) {
    this.#user = disk.ownAttributes(0);
  }

  async fetch(item: Item): Promise<void> {
    const { links, id } = item.stored;
    if (links < 2) return this.#place(item);
    const earlier = this.#firstNames.get(id);
    if (earlier) return this.#place(item, await earlier);
    const placing = this.#place(item);
    this.#firstNames.set(
      id,
      placing.then(
        () => item.local,
        () => undefined,
      ),
    );
    return placing;
  }

  #modeOf({ kind, mode, uid, gid }: Stat): number | undefined {
    if (kind !== 'file') return kind === 'directory' ? mode : undefined;
    const { keepOwners, trusted } = this.options;
    // A set-id bit must not pass to another owner than the one who set it.
    let foreignBits = trusted && (keepOwners || uid === this.#user.uid) ? 0 : 0o4000;
    if (!trusted || !(keepOwners || gid === this.#user.gid)) foreignBits |= 0o2000;
    return mode & ~foreignBits;
  }

  /** It tells of what is held back. */
  async localAttributesOf({ path, local, stored }: Item): Promise<LocalAttributes> {
    const { uid, gid, atime, mtime } = stored;
    const { keepOwners, trusted } = this.options;
    const onNotKept: LocalAttributes['onNotKept'] = (what) => this.tally.notice(`${what}-not-kept`, local);
    const mode = this.#modeOf(stored);
    const wanted = await storedExtendedAttributes(this.files, path, stored);
    if (mode !== undefined && mode !== stored.mode) onNotKept('mode');
    if (!trusted && ![...wanted.keys()].every(isHarmless)) onNotKept('attributes');
    const owner = keepOwners ? { uid, gid } : undefined;
    return {
      mode,
      atime,
      mtime,
      owner,
      extendedChanges: (found) => localChanges(found, wanted, trusted),
      onNotKept,
    };
  }

  /** Whether the attributes differ. A folder's time is left out, since it follows the contents. */
  async differs({ path, local, stored }: Item, found: LocalStat): Promise<boolean> {
    const { keepOwners, trusted } = this.options;
    if (!sameMode(found, this.#modeOf(stored) ?? found.mode)) return true;
    if (found.kind !== 'directory' && !sameTime(found, stored)) return true;
    if (keepOwners && (found.uid !== stored.uid || found.gid !== stored.gid)) return true;
    const wanted = await storedExtendedAttributes(this.files, path, stored);
    return localChanges((await this.disk.extendedAttributes(local)) ?? new Map(), wanted, trusted).length > 0;
  }

  async #place(item: Item, firstName?: string): Promise<void> {
    const { local, stored } = item;
    const { disk, tally } = this;
    const { dryRun, overwrite } = this.options;
    const found = dryRun && item.inNewFolder ? undefined : await disk.stat(local);
    if (found?.kind === 'directory')
      throw refusal('EEXIST', local, 'a folder is in the way. Move it and try again');
    if (found) {
      if (await this.#keep(item, found, firstName)) return;
      if (!overwrite) throw refusal('EEXIST', local, 'exists and differs.', 'overwrite');
    }
    if (dryRun) tally.bytes += stored.kind === 'file' ? stored.size : 0;
    else if (firstName && (await disk.link(firstName, local))) tally.skippedBytes += stored.size;
    else {
      if (!(await this.#make(item, Boolean(found)))) return;
      if (firstName) tally.notice('link-not-kept', local);
    }
    tally.record(found ? 'replaced' : 'added', local);
  }

  /** Leaves the local file in place, with its attributes mended, if that can make it what is stored. */
  async #keep(item: Item, found: LocalStat, firstName: string | undefined): Promise<boolean> {
    const { local, stored } = item;
    const { disk, tally, options } = this;
    // Some network drives give all files one id.
    const isLinked =
      firstName !== undefined && found.links > 1 && (await disk.stat(firstName))?.id === found.id;
    if (!isLinked && ((firstName && options.overwrite) || !(await this.#isSame(item, found)))) return false;
    const differs = options.overwrite && !isLinked && (await this.differs(item, found));
    if (options.overwrite && !isLinked && found.links > 1) {
      // Its other names would change with it, and they may stand for other files or lie outside the target.
      if (this.#keptLinks.has(found.id) || (differs && found.links > stored.links)) return false;
      this.#keptLinks.add(found.id);
    }
    if (differs && !options.dryRun) await disk.setAttributes(local, await this.localAttributesOf(item));
    if (differs) tally.record('updated', local);
    else tally.recordUnchanged(stored.size);
    return true;
  }

  async #isSame({ path, local, stored }: Item, found: LocalStat): Promise<boolean> {
    const { disk, files, options, tally } = this;
    if (found.special || stored.special) return sameSpecial(found.special, stored.special);
    if (found.kind === 'symlink') return (await disk.readLink(local).catch(() => '')) === stored.target;
    if (stored.kind !== 'file' || found.size !== stored.size) return false;
    const byHashes = options.checksum
      ? undefined
      : await sameHashes(disk, local, files, path, () => tally.pause());
    if (byHashes !== undefined) return byHashes;
    if (!options.checksum && sameTime(found, stored)) return true;
    return withLocalFile(disk, local, (file) => sameContent(file, files, path, tally.signal));
  }

  /** False for a socket that cannot be made here. */
  async #make(item: Item, replace: boolean): Promise<boolean> {
    const { local, stored } = item;
    const { special, target } = stored;
    if (special?.type.endsWith('device') && !this.options.trusted)
      throw refusal('EPERM', local, `${describeSpecial(special)} is never made from a share`);
    const attributes = await this.localAttributesOf(item);
    try {
      if (special) await this.disk.makeSpecial(local, special, attributes);
      else if (target !== undefined) await this.disk.symlink(local, target, attributes);
      else {
        const contents = incomingFile(this.files, item.path, stored, this.tally);
        await this.disk.write(local, { ...contents, attributes, replace, onWritten: item.onWritten });
      }
      return true;
    } catch (error) {
      if (special?.type !== 'socket' || !hasCode(error, 'EPERM', 'ENOTSUP')) throw error;
      this.tally.notice('socket-left-out', local);
      return false;
    }
  }
}

/** A stored file's contents, as a disk takes them. */
export function incomingFile(
  files: Files,
  path: string,
  { id, size, mtime, ctime, position }: Stat,
  tally: Tally,
): Pick<IncomingFile, 'size' | 'version' | 'read' | 'mayResume'> {
  return {
    size,
    version: [id, size, mtime, ctime, position].join(),
    async *read(start) {
      tally.skippedBytes += start;
      for await (const piece of readSparse(files, path, size, start)) {
        await tally.pause();
        if (typeof piece === 'number') tally.skippedBytes += piece;
        else tally.bytes += piece.length;
        yield piece;
      }
    },
    mayResume: (error) => tally.signal.aborted || hasCode(error, 'unreachable', 'restricted'),
  };
}
