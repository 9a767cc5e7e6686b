import { type Files, joinPath, refusal } from '@ffs/core';
import type { LocalFiles } from './local-files.ts';
import type { Selection } from './selection.ts';
import type { Tally } from './tally.ts';

/**
 * Removes a local thing only if the patterns cover it and the volume has nothing of its name, whatever it is handed.
 * It follows no link, and enters no other filesystem.
 */
export class LocalPruning {
  #mountPoints: string[] = [];

  constructor(
    private readonly files: Files,
    private readonly disk: LocalFiles,
    private readonly selection: Selection,
    private readonly tally: Tally,
    private readonly options: { dryRun?: boolean; ownFolders?: string[] },
  ) {}

  /** Comes first. Throws if mounts cannot be told, or if `local` is or lies in the store or a mount of it. */
  async prepare(local: string): Promise<void> {
    this.#mountPoints = (await this.disk.mountPoints?.()) ?? [];
    for (
      let { real } = await this.disk.resolve(local);
      real.includes('/');
      real = real.slice(0, real.lastIndexOf('/'))
    ) {
      if (this.options.ownFolders?.includes((await this.disk.stat(real))?.id ?? ''))
        throw refusal(
          'EINVAL',
          local,
          'belongs to the store itself or a mount of it, so nothing in it is deleted',
        );
    }
  }

  async isMountPoint(folder: string): Promise<boolean> {
    const { disk } = this;
    const [itself, parent] = [
      await disk.stat(folder),
      await disk.stat(folder.slice(0, folder.lastIndexOf('/') + 1), { follow: true }),
    ];
    if (itself?.filesystem !== parent?.filesystem) return true;
    return this.#mountPoints.includes((await disk.resolve(folder)).real);
  }

  /** `path` is where it would be in the volume. `makesWay` for a file that is stored there. False if any of it stays. */
  async prune(local: string, path: string, makesWay = false): Promise<boolean> {
    let outcome = { isGone: false, removed: [] as string[] };
    await this.tally.attempt(local, async () => {
      outcome = await this.#remove(local, path, !makesWay);
    });
    for (const removed of outcome.removed) this.tally.record('deleted', removed);
    return outcome.isGone;
  }

  /** A folder that goes whole is all that `removed` names. */
  async #remove(
    local: string,
    path: string,
    mayBeStored: boolean,
  ): Promise<{ isGone: boolean; removed: string[] }> {
    const { disk, selection, tally } = this;
    const { dryRun, ownFolders } = this.options;
    await tally.pause();
    const found = await disk.stat(local);
    if (!found) return { isGone: true, removed: [] };
    const kept = { isGone: false, removed: [] };
    const stored = mayBeStored ? await this.files.stat(path) : undefined;
    if (found.kind !== 'directory') {
      if (stored || !selection.covers(path, false)) return kept;
      if (!dryRun) await disk.remove(local);
      return { isGone: true, removed: [local] };
    }
    if (selection.excludes(path, true)) return kept;
    const isOwn = ownFolders?.includes(found.id);
    if (isOwn || (await this.isMountPoint(local))) {
      tally.notice(isOwn ? 'own-folder' : 'mount-point', local);
      return kept;
    }
    const isShut = !dryRun && (found.mode & 0o700) !== 0o700;
    if (isShut) await disk.setMode(local, found.mode | 0o700);
    let [isGone, removed] = [!stored && selection.covers(path, true), [] as string[]];
    for (const { name } of await disk.list(local)) {
      const inner = await this.#remove(
        joinPath(local, name),
        joinPath(path, name),
        stored?.kind === 'directory',
      );
      isGone &&= inner.isGone;
      for (const each of inner.removed) removed.push(each);
    }
    if (isGone) removed = [`${local}/`];
    if (isGone && !dryRun) await disk.removeFolder(local);
    else if (isShut) await disk.setMode(local, found.mode);
    return { isGone, removed };
  }
}
