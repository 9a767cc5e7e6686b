import { type Files, hasCode, refusal, type Stat } from '@ffs/core';
import { isUntouchedSince, sameContent, sameHashes, sameTime } from './compare.ts';
import {
  describeSpecial,
  type LocalAttributes,
  type LocalFiles,
  type LocalStat,
  withLocalFile,
} from './local-files.ts';
import type { Tally } from './tally.ts';

export interface GetOptions {
  /** Replace local files that differ. */
  overwrite?: boolean;
  dryRun?: boolean;
  /** Compare contents even where size and time agree. */
  checksum?: boolean;
  keepOwners?: boolean;
  /** Keep set-id bits. Never for a share, whose maker may be anyone. */
  trusted?: boolean;
}

export interface Item {
  path: string;
  local: string;
  stored: Stat;
  /** Its folder is new in this run. In a dry run that folder does not exist, so nothing in it can be examined. */
  inNewFolder?: boolean;
}

/** Fetches single files and links. */
export class FileDownload {
  /** For each hard-linked file, where its first name was written. Undefined if that failed. */
  readonly #firstNames = new Map<string, Promise<string | undefined>>();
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

  localAttributesOf({ local, stored }: Item): LocalAttributes {
    const { kind, mode, uid, gid, atime, mtime } = stored;
    const { keepOwners, trusted } = this.options;
    // A set-id bit must not pass to another owner than the one who set it.
    let foreignBits = trusted && (keepOwners || uid === this.#user.uid) ? 0 : 0o4000;
    if (!trusted || !(keepOwners || gid === this.#user.gid)) foreignBits |= 0o2000;
    const onRefused = () => this.tally.notice('owner-not-kept', local);
    const owner = keepOwners ? { uid, gid, onRefused } : undefined;
    return { mode: kind === 'file' ? mode & ~foreignBits : mode, atime, mtime, owner };
  }

  async #place(item: Item, firstName?: string): Promise<void> {
    const { local, stored } = item;
    const { disk, tally } = this;
    const { dryRun, overwrite } = this.options;
    const found = dryRun && item.inNewFolder ? undefined : await disk.stat(local);
    if (found) {
      const obstacle = found.kind === 'directory' ? 'a folder' : describeSpecial(found);
      if (obstacle) throw refusal('EEXIST', local, `${obstacle} is in the way. Move it and try again`);
      if (await this.#isSame(item, found)) return this.#keep(item, found);
      if (!overwrite) throw refusal('EEXIST', local, 'exists and differs.', 'overwrite');
    }
    if (dryRun) tally.bytes += stored.kind === 'file' ? stored.size : 0;
    else if (stored.target !== undefined)
      await disk.symlink(local, stored.target, this.localAttributesOf(item));
    else if (firstName && (await disk.link(firstName, local))) tally.skippedBytes += stored.size;
    else await this.#copy(item, Boolean(found));
    tally.record(found ? 'replaced' : 'added', local);
  }

  async #isSame({ path, local, stored }: Item, found: LocalStat): Promise<boolean> {
    if (found.kind === 'symlink') return (await this.disk.readLink(local).catch(() => '')) === stored.target;
    if (stored.kind !== 'file' || found.size !== stored.size) return false;
    const { disk, files, options, tally } = this;
    if (options.checksum || !sameTime(found, stored))
      return withLocalFile(disk, local, (file) => sameContent(file, files, path, tally.signal));
    if (!options.overwrite && isUntouchedSince(stored, found)) return true;
    return (await sameHashes(disk, local, files, path, tally.signal)) ?? true;
  }

  async #keep(item: Item, found: LocalStat): Promise<void> {
    const { local, stored } = item;
    const differs = !sameTime(found, stored) || (found.mode & 0o777) !== (stored.mode & 0o777);
    if (found.kind !== 'file' || !differs || !this.options.overwrite)
      return this.tally.recordUnchanged(stored.size);
    if (!this.options.dryRun) await this.disk.setAttributes(local, this.localAttributesOf(item));
    this.tally.record('updated', local);
  }

  #copy(item: Item, replace: boolean): Promise<void> {
    const { path, local, stored } = item;
    const { files, tally } = this;
    const { id, size, mtime, ctime, position } = stored;
    return this.disk.write(local, {
      size,
      version: [id, size, mtime, ctime, position].join(),
      attributes: this.localAttributesOf(item),
      replace,
      async *read(start) {
        tally.skippedBytes += start;
        for await (const piece of files.read(path, { start })) {
          await tally.pause();
          tally.bytes += piece.length;
          yield piece;
        }
      },
      mayResume: (error) => tally.signal.aborted || hasCode(error, 'unreachable', 'restricted'),
    });
  }
}
