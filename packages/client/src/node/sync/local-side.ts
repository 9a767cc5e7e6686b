import fs from 'node:fs';
import { FfsError, joinPath, type Superseded } from '@ffs/core';
import { syncFolder } from '@ffs/core/disk';
import { hasErrno } from '@ffs/machine';
import type { Move } from '../../sync/moves.ts';
import { conflictPath, MARKER } from '../../sync/names.ts';
import type { Step } from '../../sync/plan.ts';
import {
  type Agreed,
  agreeOn,
  isFolder,
  lastName,
  parentOf,
  type Seen,
  sameVersion,
  setAgreed,
  type Version,
  versionOf,
} from '../../sync/trees.ts';
import { incomingFile, MANY_FILES } from '../../transfer/download-file.ts';
import type { LocalAttributes } from '../../transfer/local-files.ts';
import { SideBySide } from '../../transfer/side-by-side.ts';
import { applyAttributes } from '../files/attributes.ts';
import { makeSymlink, renameOver } from '../files/names.ts';
import { nodeFiles } from '../files/node-files.ts';
import { isResumable, makeAfresh, PartialFile, partialPathOf } from '../files/partial-file.ts';
import { exact } from '../files/paths.ts';
import { changeOf } from './changes.ts';
import type { Contents } from './contents.ts';
import { makePlaceToHold } from './held-files.ts';
import { makeNew, placeNew, renameToNew, sameButForName, takeName } from './local-names.ts';
import { requireNoWriter, writersOf } from './open-files.ts';
import { overtaken, type Run } from './run.ts';
import { versionAt } from './scan-local.ts';

/** Each file that waits for the disk takes memory, beside the three trees. */
const FILES_PER_BATCH = 2048;
/** If a smaller file does not fit, the sync stops. */
const LARGE_BYTES = 1024 * 1024;

/** Set-id bits never pass to another machine, and a disk that cannot hold a mode or a time still gets the file. */
function localAttributes({ kind, mode, mtime }: Version): LocalAttributes {
  return { mode: kind === 'file' ? mode & 0o777 : undefined, mtime, atime: Date.now(), onNotKept() {} };
}

function makeFolder(whole: string, mode: number): void {
  makeNew(whole, () => fs.mkdirSync(exact(whole), (mode & 0o777) | 0o700));
}

/** Makes a plan's changes to the local folder, and looks at each file again just before it touches it. */
export class LocalSide {
  /** The folders whose names have changed. */
  readonly #touched = new Set<string>();

  constructor(
    private readonly run: Run,
    private readonly agreed: Agreed,
    private readonly contents: Contents,
    private readonly backedByHistory: Map<Step, Superseded>,
  ) {}

  move({ from, to, moved, newFolders }: Move): void {
    for (const { path, mode } of newFolders) makeFolder(this.#enter(path), mode);
    const [source, target] = [this.#enter(from), this.#enter(to)];
    const isAsSeen = sameVersion(versionAt(source), moved);
    renameToNew(source, target);
    const now = versionAt(target);
    // The trees and the steps share this object, so they all learn of the rename's ctime.
    if (now && isAsSeen && sameButForName(now, moved)) moved.ctime = now.ctime;
  }

  setAside({ path, local }: Step): void {
    const { run } = this;
    const to = conflictPath(path, local as Seen, run.device);
    if (!sameVersion(versionAt(this.#enter(path)), local)) throw overtaken();
    renameToNew(run.at('local', path), run.at('local', to));
    setAgreed(this.agreed, path, undefined);
    run.wantsAnotherPass = true;
    run.tell({ side: 'local', change: 'conflict', path: to, from: path });
  }

  /** Removals come first, since they free room, and names on a disk that ignores case. */
  async apply(steps: Step[], leftovers: string[]): Promise<void> {
    const { run } = this;
    const sweep = (paths: string[]) => Promise.allSettled(paths.map((path) => nodeFiles.remove(path)));
    await sweep(leftovers.filter((path) => !isResumable(path)));
    const isDownload = ({ action, volume }: Step) => action === 'copy' && volume?.kind === 'file';
    for (const step of steps)
      if (step.action === 'remove') await run.attempt(step.path, () => this.#remove(step));
    for (const step of steps) {
      if (step.action === 'update' || (step.action === 'copy' && !isDownload(step)))
        await run.attempt(step.path, () => this.#bring(step));
    }
    const positionOf = ({ volume }: Step) => volume?.position ?? '';
    const downloads = steps
      .filter(isDownload)
      .sort((a, b) => (positionOf(a) < positionOf(b) ? -1 : Number(positionOf(a) > positionOf(b))));
    const files = new SideBySide();
    try {
      for (const [index, step] of downloads.entries()) {
        if (index % FILES_PER_BATCH === 0) await files.finish();
        await files.start(step.volume?.size ?? 0, (makeWay) =>
          run.attempt(step.path, () =>
            this.#bring(step, downloads.length >= MANY_FILES ? makeWay : undefined),
          ),
        );
      }
    } finally {
      await files.finish();
    }
    await sweep(leftovers.filter(isResumable));
  }

  /** A name that was agreed on and did not outlast a power cut would pass for a deletion. */
  async makeDurable(): Promise<void> {
    for (const folder of this.#touched) {
      await syncFolder(exact(this.run.at('local', folder)) as string).catch((error) => {
        if (!hasErrno(error, 'ENOENT', 'ENOTDIR')) throw error;
      });
    }
  }

  /** The whole path of a name that is about to change. No link may have taken the place of a folder above it. */
  #enter(path: string): string {
    const folder = parentOf(path);
    if (!this.#touched.has(folder)) {
      const whole = folder ? this.#enter(folder) : this.run.tops.local;
      if (!isFolder(versionAt(whole))) throw overtaken();
      this.#touched.add(folder);
    }
    return this.run.at('local', path);
  }

  #requireNoHiddenEdit(step: Step): Promise<void> {
    return this.contents.requireNoHiddenEdit(step, this.backedByHistory.get(step));
  }

  async #remove(step: Step): Promise<void> {
    await this.#requireNoHiddenEdit(step);
    const whole = this.#enter(step.path);
    if (isFolder(step.local)) fs.rmdirSync(exact(whole));
    else this.#replace(step, step.local as Seen, () => {});
    setAgreed(this.agreed, step.path, undefined);
    this.run.tell(changeOf(step));
  }

  #replace(step: Step, local: Version, fill: () => void): void {
    const { run } = this;
    const { path } = step;
    const to = conflictPath(path, local, run.device);
    const aside = run.at('local', to);
    const isClosed = local.kind !== 'file' || requireNoWriter(run.at('local', path));
    const isInHistory = this.backedByHistory.has(step);
    // A full disk must refuse this while the file still has its name.
    const place = isInHistory && !isClosed ? makePlaceToHold(run, path, local) : undefined;
    const discard = () => {
      if (!isInHistory) this.#keepInMarker(aside, path);
      else if (place || (local.kind === 'file' && writersOf(aside) !== 'none'))
        renameOver(aside, place ?? makePlaceToHold(run, path, local));
      else fs.unlinkSync(exact(aside));
    };
    if (takeName(run.at('local', path), local, aside, fill, discard)) return;
    run.wantsAnotherPass = true;
    run.tell({ side: 'local', change: 'conflict', path: to, from: path });
  }

  /** History lacks what was forgotten, thinned or lost, and what a mount replaced within a minute. */
  #keepInMarker(whole: string, path: string): void {
    const replaced = this.run.at('local', `${MARKER}/replaced`);
    fs.mkdirSync(replaced, { recursive: true });
    const kept = fs.mkdtempSync(joinPath(replaced, `${new Date().toISOString().slice(0, 10)}-`));
    renameOver(whole, joinPath(kept, lastName(path)));
    this.run.notice('kept-locally', path);
  }

  async #bring(step: Step, onWritten?: () => void): Promise<void> {
    const { run } = this;
    const { action, path } = step;
    const source = run.at('volume', path);
    // The commit may have merged a later change.
    const stored = await run.volume.stat(source);
    if (!stored || !sameVersion(versionOf(stored), step.volume)) throw overtaken();
    const whole = this.#enter(path);
    const attributes = localAttributes(stored);
    let local: Version | undefined;
    const place = (partial: string) => {
      const made = versionAt(partial) as Version;
      if (step.local) this.#replace(step, step.local, () => placeNew(partial, whole));
      else placeNew(partial, whole);
      const now = versionAt(whole);
      local = now?.size === made.size && now.mtime === made.mtime ? now : made;
    };
    if (action === 'update') local = this.#update(whole, step.local as Seen, stored);
    else if (stored.kind === 'file') {
      // Or it would be fetched in vain for as long as the program runs.
      if (step.local) requireNoWriter(whole);
      const incoming = incomingFile(run.volume, source, stored, run.tally);
      const check = () => this.#requireNoHiddenEdit(step);
      const file = {
        ...incoming,
        async *read(start: number) {
          yield* incoming.read(start);
          await check();
        },
        attributes,
        replace: false,
        onWritten,
      };
      await this.#ifItFits(path, stored.size, () => new PartialFile(whole, file).complete(place));
    } else if (stored.kind === 'directory') {
      makeFolder(whole, stored.mode);
      local = versionAt(whole);
    } else {
      await this.#requireNoHiddenEdit(step);
      const partial = partialPathOf(whole);
      makeAfresh(partial, () => makeSymlink(stored.target ?? '', partial, path));
      applyAttributes(partial, attributes);
      place(partial);
    }
    if (local) agreeOn(this.agreed, path, { local, volume: step.volume as Seen });
    if (!sameVersion(local, step.local)) run.tell(changeOf(step));
  }

  /** One large file must not hold up the rest, nor fill the disk again at each sync of a watch. */
  async #ifItFits(path: string, size: number, download: () => Promise<void>): Promise<void> {
    const { tooLarge, tops } = this.run;
    const noRoom = () =>
      new FfsError(
        'EFBIG',
        'is not fetched, since the disk has no space left for it. Make room, or exclude it.',
      );
    const disk = tooLarge.has(path) && fs.statfsSync(tops.local);
    if (disk && disk.bavail * disk.bsize < size) throw noRoom();
    await download().catch((error) => {
      if (size < LARGE_BYTES || !hasErrno(error, 'ENOSPC', 'EDQUOT')) throw error;
      tooLarge.add(path);
      throw noRoom();
    });
  }

  #update(whole: string, local: Version, stored: Version): Version | undefined {
    if (!sameVersion(versionAt(whole), local)) throw overtaken();
    const { mode = local.mode, mtime } = localAttributes(stored);
    if (mode === local.mode && Math.abs(mtime - local.mtime) < 1) return local;
    if (mode !== local.mode) fs.chmodSync(exact(whole), mode);
    applyAttributes(whole, { ...localAttributes(stored), mode: undefined });
    // An edit at this very moment would have lost its time. With the old ctime, the next pass compares the contents.
    this.run.wantsAnotherPass = true;
    return { ...local, ...versionAt(whole), ctime: local.ctime };
  }
}
