import fs from 'node:fs';
import { type FfsError, type Files, hasCode, refusal, type Stat } from '@ffs/core';
import { hasErrno } from '@ffs/machine';
import { sameTime, utimeOf } from './attributes.ts';
import { sameContent } from './local-file.ts';
import { makeAfresh, PartialFile, partialPathOf } from './partial-file.ts';
import { describeSpecial } from './source-tree.ts';
import type { Tally } from './tally.ts';

export interface DownloadOptions {
  overwrite?: boolean;
  dryRun?: boolean;
  checksum?: boolean;
  keepOwners?: boolean;
  /** False for a share, whose maker may be anyone. */
  trusted: boolean;
}

export interface Item {
  path: string;
  local: string;
  stored: Stat;
  /** Its folder was made in this run, so that a dry run has nothing to look at. */
  inNewFolder?: boolean;
}

export function inTheWay(local: string, reason: string): FfsError {
  return refusal('EEXIST', local, reason);
}

/** Fetches single files and links. Each is put together beside its name, and takes that name once whole. */
export class FileDownload {
  /** For each file with several names, the local name that has it, if that worked. */
  readonly #firstNames = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly files: Files,
    private readonly tally: Tally,
    private readonly options: DownloadOptions,
  ) {}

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

  /** Sets owner, mode and times on an open file or folder. */
  #applyAttributes(descriptor: number, stored: Stat): void {
    const { keepOwners, trusted } = this.options;
    if (keepOwners) fs.fchownSync(descriptor, stored.uid, stored.gid);
    // A set-id bit must not pass to another owner than the one who set it.
    let foreignBits = trusted && (keepOwners || stored.uid === process.getuid?.()) ? 0 : 0o4000;
    if (!trusted || !(keepOwners || stored.gid === process.getgid?.())) foreignBits |= 0o2000;
    try {
      fs.fchmodSync(descriptor, stored.kind === 'file' ? stored.mode & ~foreignBits : stored.mode);
    } catch (error) {
      // Disks without modes, such as FAT, refuse this. The content matters more.
      if (!hasErrno(error, 'EPERM', 'ENOTSUP', 'ENOSYS')) throw error;
    }
    fs.futimesSync(descriptor, utimeOf(stored.atime), utimeOf(stored.mtime));
  }

  async #place(item: Item, firstName?: string): Promise<void> {
    const { local, stored } = item;
    const { dryRun, overwrite } = this.options;
    const found = dryRun && item.inNewFolder ? undefined : fs.lstatSync(local, { throwIfNoEntry: false });
    if (found) {
      if (found.isDirectory()) throw inTheWay(local, 'a folder is in the way. Move it and run this again');
      if (!found.isFile() && !found.isSymbolicLink())
        throw inTheWay(local, `${describeSpecial(found)} is in the way`);
      if (await this.#isSame(item, found)) return this.#keep(item, found);
      if (!overwrite) throw inTheWay(local, 'exists and differs. Add --overwrite to replace it');
    }
    if (dryRun) this.tally.bytes += stored.kind === 'file' ? stored.size : 0;
    else if (stored.target !== undefined) this.#symlink(local, stored.target, stored);
    else if (firstName && hardLink(firstName, local)) this.tally.skippedBytes += stored.size;
    else await this.#copy(item, Boolean(found));
    this.tally.record(found ? 'replaced' : 'added', local);
  }

  async #isSame({ path, local, stored }: Item, found: fs.Stats): Promise<boolean> {
    if (found.isSymbolicLink()) return fs.readlinkSync(local) === stored.target;
    if (stored.kind !== 'file' || found.size !== stored.size) return false;
    if (!this.options.checksum && sameTime(found, stored)) return true;
    return sameContent(local, this.files, path, this.tally.signal);
  }

  #keep({ local, stored }: Item, found: fs.Stats): void {
    const differs = !sameTime(found, stored) || (found.mode & 0o777) !== (stored.mode & 0o777);
    if (!found.isFile() || !differs || !this.options.overwrite) this.tally.recordUnchanged(stored.size);
    else {
      if (!this.options.dryRun) this.applyAttributesAt(local, stored);
      this.tally.record('updated', local);
    }
  }

  applyAttributesAt(local: string, stored: Stat): void {
    const descriptor = fs.openSync(local, fs.constants.O_RDONLY | fs.constants.O_NOFOLLOW);
    try {
      this.#applyAttributes(descriptor, stored);
    } finally {
      fs.closeSync(descriptor);
    }
  }

  async #copy({ path, local, stored }: Item, replaces: boolean): Promise<void> {
    const partial = new PartialFile(local, stored);
    try {
      await partial.fetch(this.files, path, this.tally, (descriptor) =>
        this.#applyAttributes(descriptor, stored),
      );
      if (!replaces && fs.lstatSync(local, { throwIfNoEntry: false })) {
        throw inTheWay(
          local,
          'another file took this name meanwhile, perhaps because the disk ignores case. Fetch this one elsewhere',
        );
      }
      fs.renameSync(partial.path, local);
    } catch (error) {
      const mayResume = this.tally.signal.aborted || hasCode(error, 'unreachable', 'restricted');
      if (!partial.resumable || !mayResume) fs.rmSync(partial.path, { force: true });
      throw error;
    }
  }

  #symlink(local: string, target: string, stored: Stat): void {
    const partial = partialPathOf(local);
    makeAfresh(partial, () => fs.symlinkSync(target, partial));
    fs.renameSync(partial, local);
    if (this.options.keepOwners) fs.lchownSync(local, stored.uid, stored.gid);
    fs.lutimesSync(local, utimeOf(stored.atime), utimeOf(stored.mtime));
  }
}

/** False where the disk has no hard links, so that a copy is made instead. */
function hardLink(existing: string, local: string): boolean {
  const partial = partialPathOf(local);
  try {
    makeAfresh(partial, () => fs.linkSync(existing, partial));
  } catch {
    return false;
  }
  fs.renameSync(partial, local);
  return true;
}
