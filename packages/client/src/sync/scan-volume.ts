import { joinPath, type Volume } from '@ffs/core';
import { type LocalFiles, unfitName } from '../transfer/local-files.ts';
import type { Tally } from '../transfer/tally.ts';
import { wouldUpsetGit } from './names.ts';
import {
  type Agreed,
  asAgreed,
  childPath,
  type Found,
  folderVersion,
  type Seen,
  sameVersion,
  versionOf,
} from './trees.ts';

/** Whether a name in a folder is left out. */
export type Ignores = (folder: string, name: string, isFolder: boolean) => boolean;

/** Reads a folder of the volume. It skips each folder whose fingerprint is the agreed one, and renews the others. */
export class VolumeScan {
  /** The conflict copies that must get other names before they are fetched. */
  readonly gitConflicts: string[] = [];
  hasNewFingerprints = false;
  /** Whether a folder could not be read. Any file that seems gone may be in it. */
  isPartial = false;

  constructor(
    private readonly volume: Volume,
    private readonly top: string,
    private readonly ignores: Ignores,
    private readonly tally: Tally,
    private readonly disk: Pick<LocalFiles, 'flawOfName'>,
  ) {}

  async run(agreed: Agreed): Promise<Seen> {
    const stat = await this.volume.stat(this.top);
    if (!stat) agreed.fingerprint = undefined;
    return { ...folderVersion('', 0), children: stat ? await this.#children('', agreed) : new Map() };
  }

  async #children(folder: string, agreed: Agreed | undefined): Promise<Seen['children']> {
    const path = joinPath(this.top, folder);
    const fingerprint = await this.volume.fingerprintOf?.(path);
    if (fingerprint && fingerprint === agreed?.fingerprint) return asAgreed(agreed, 'volume').children;
    const children = new Map<string, Found>();
    let matches = 0;
    for await (const stat of this.volume.list(path)) {
      const { name } = stat;
      const before = agreed?.children?.get(name);
      let found: Found = 'unknown';
      const unfit = this.disk.flawOfName && unfitName(this.disk, childPath(folder, name));
      if (stat.special || this.ignores(folder, name, stat.kind === 'directory')) found = 'ignored';
      else if (unfit) this.tally.fail(childPath(folder, name), unfit);
      else if (stat.kind === 'directory') {
        await this.tally.attempt(childPath(folder, name), async () => {
          found = { ...versionOf(stat), children: await this.#children(childPath(folder, name), before) };
          if (before?.fingerprint && sameVersion(found, before.volume)) matches++;
        });
        this.isPartial ||= found === 'unknown';
      } else if (wouldUpsetGit(folder, name)) this.gitConflicts.push(childPath(folder, name));
      else if (before && sameVersion(stat, before.volume)) {
        found = before.volume;
        matches++;
      } else {
        const { kind, id, size, mtime, ctime, mode, position } = stat;
        found = { kind, id, size, mtime, ctime, mode, position };
      }
      children.set(name, found);
    }
    if (agreed?.children) {
      agreed.fingerprint =
        matches === children.size && matches === agreed.children.size ? fingerprint : undefined;
      this.hasNewFingerprints ||= agreed.fingerprint !== undefined;
    }
    return children;
  }
}
